"""Writes a construction as a GeoGebra file, in the format that GeoGebra 5 and 6 save."""

import io
import textwrap
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from construct_search.geometry.crossings import covers
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, kind_of
from construct_search.geometry.tolerances import SCALE
from construct_search.model.construction import Construction
from construct_search.model.formulas import formulas_of
from construct_search.render.diagram import View
from construct_search.render.elements import LOOKS, Draft, Look
from construct_search.render.geogebra.book import Book, Defined, decimal
from construct_search.render.geogebra.by_formula import define_by_formula
from construct_search.render.geogebra.by_incidence import define_by_incidence
from construct_search.render.geogebra.window import FRAME, empty_document
from construct_search.render.pictures import box_for
from construct_search.render.task import Task
from construct_search.verification.rules import with_plain_rules
from puzzle_io.drawing import fit_for_xml

_LINE_HEIGHT, _LINE_LETTERS = 22, 80  # of the words at the top, in pixels and in characters
_GRIP = Look("#f5b400", 1, "")
_CAPTION = "3"  # the label mode that shows the caption
_THICKNESS = 2  # GeoGebra's units in a pixel of width


def _flag(parent: Element, tag: str, **flags: bool) -> None:
    SubElement(parent, tag, {key: str(value).lower() for key, value in flags.items()})


def _type_of(shape: Shape | bool | None) -> str:
    if shape is None or isinstance(shape, bool):
        return "numeric" if shape is None else "boolean"
    return "conic" if isinstance(shape, Circle) else kind_of(shape)


def _element(entry: Defined, look: Look | None, is_named: bool) -> Element:
    """An object's look, and a point's place. Without a look it is hidden."""
    element = Element("element", type=_type_of(entry.shape), label=entry.label)
    _flag(element, "show", object=look is not None, label=is_named)
    if look:
        channels = dict(zip("rgb", map(str, bytes.fromhex(look.colour[1:])), strict=True))
        SubElement(element, "objColor", channels, alpha="0")
    else:
        _flag(element, "auxiliary", val=True)
    if entry.name not in (None, entry.label):
        # A space of no width keeps GeoGebra from reading %n as a field, or $...$ as LaTeX.
        caption = "\u200b" + fit_for_xml(str(entry.name)).replace("%", "%\u200b")
        SubElement(element, "labelMode", val=_CAPTION)
        SubElement(element, "caption", val=caption)
    match entry.shape:
        case Point(at) if not entry.formula:
            SubElement(element, "coords", x=decimal(at.real), y=decimal(-at.imag), z="1")
        case Straight() | Circle() if look:
            thickness = str(round(_THICKNESS * look.width))
            SubElement(element, "lineStyle", thickness=thickness, type="0", typeHidden="1")
        case bool(state):
            _flag(element, "value", val=state)
    return element


def _definition(entry: Defined) -> Iterator[Element]:
    if entry.formula:
        # Without its type, a pair of coordinates with a name in lower case is a vector.
        kind = {"type": "point"} if isinstance(entry.shape, Point) else {}
        yield Element("expression", kind, label=entry.label, exp=entry.formula)
    if entry.command:
        command = Element("command", name=entry.command)
        SubElement(command, "input", {f"a{k}": text for k, text in enumerate(entry.inputs)})
        SubElement(command, "output", a0=entry.label)
        yield command


def _words(lines: list[str]) -> Iterator[Element]:
    """Lines of text that stay at the top of the view."""
    for number, line in enumerate(lines, 1):
        label, text = f"text_{{{number}}}", fit_for_xml(line).replace('"', "”")
        yield Element("expression", label=label, exp=f'"{text}"')
        element = Element("element", type="text", label=label)
        _flag(element, "show", object=True, label=False)
        _flag(element, "auxiliary", val=True)
        SubElement(element, "absoluteScreenLocation", x="10", y=str(_LINE_HEIGHT * number))
        yield element


def _follows_its_text(construction: Construction) -> bool:
    """GeoGebra cannot keep an equation among free points, so such givens count as coordinates."""
    statement = construction.statement
    return bool(statement and statement.is_family and not formulas_of(statement).assumed)


def _book_of(construction: Construction, placing: View) -> Book:
    book, objects = Book(), {n: placing.of(shape) for n, shape in construction.objects.items()}
    if construction.statement and _follows_its_text(construction):
        define_by_formula(book, construction.statement)
    else:
        define_by_incidence(book, {name: objects[name] for name in construction.given})
    for step, plainly in zip(construction.steps, with_plain_rules(construction), strict=True):
        book.step(step if step.rule else plainly, objects[step.id])
    return book


def _point_at(book: Book, at: complex) -> str | None:
    points = [entry for entry in book.entries.values() if entry.name]
    return next((e.label for e in points if covers(e.shape, Point(at), SCALE)), None)  # type: ignore[arg-type]


def _looks(book: Book, draft: Draft, placing: View) -> dict[str, Look]:
    """By label. A side of the goal is added as a segment, so that its whole line can stay thin."""
    construction = draft.construction
    looks = {book.labels[name]: LOOKS["helper"] for name in draft.notable}
    picked = [step.id for step in construction.steps if step.op == "free_point"]
    looks |= {book.labels[name]: _GRIP for name in picked}
    for name, want in zip(construction.reaching, map(placing.of, construction.goal), strict=True):
        label = book.labels[name]
        if isinstance(want, Straight) and want.kind == "segment":
            a, b = (_point_at(book, end) for end in want.ends)
            label = book.add(None, want, "Segment", a, b) if a and b else label
        looks[label] = LOOKS["goal"]
    looks |= {book.labels[name]: LOOKS["given"] for name in construction.given}
    for entry in book.entries.values():
        if isinstance(entry.shape, bool):
            looks[entry.label] = LOOKS["given"]
        elif entry.name is None and entry.command in ("", "Point") and not entry.formula:
            looks[entry.label] = _GRIP
    return looks


def geogebra_file(draft: Draft, task: Task) -> bytes:
    """A `.ggb` in which the construction follows its givens."""
    view, placing = FRAME.view_of(box_for(draft)), View(1.0, 0j)
    if not _follows_its_text(draft.construction):  # its tolerances are absolute, unlike our scale
        view, placing = placing, view
    book = _book_of(draft.construction, placing)
    looks = _looks(book, draft, placing)
    words = [task.words if not task.needs_picture else task.title, *task.notes]
    lines = [line for text in words for line in textwrap.wrap(text, _LINE_LETTERS)]
    document = empty_document(view, _LINE_HEIGHT * len(lines))
    body = SubElement(document, "construction", title=fit_for_xml(task.title), author="", date="")
    body.extend(_words(lines))
    row = len(lines)
    for entry in book.entries.values():
        is_named = entry.name is not None and entry.name not in draft.sides
        element = _element(entry, looks.get(entry.label), is_named)
        body.extend([*_definition(entry), element])
        if isinstance(entry.shape, bool):
            row += 1
            SubElement(element, "labelOffset", x="10", y=str(_LINE_HEIGHT * row))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        content = tostring(document, "utf-8", xml_declaration=True)
        archive.writestr(zipfile.ZipInfo("geogebra.xml"), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
