"""Writes a construction as a GeoGebra file. There y runs up, so every y is negated."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from construct_search.geometry.shapes import Circle, Point, kind_of
from construct_search.model.construction import Construction
from construct_search.render import diagram
from construct_search.render.geogebra.book import Book, Defined, decimal
from construct_search.render.geogebra.by_formula import define_by_formula
from construct_search.render.geogebra.by_incidence import define_by_incidence
from construct_search.render.scenes import finished
from puzzle_io.drawing import fit_for_xml

_GRIP = "#f5b400"
_CAPTION = "3"  # GeoGebra's label mode that shows the caption


def _element(entry: Defined, colour: str | None) -> Element:
    """An object's look, and a point's place. Without a colour it is hidden."""
    shape = entry.shape
    kind = "numeric" if shape is None else "conic" if isinstance(shape, Circle) else kind_of(shape)
    element = Element("element", type=kind, label=entry.label)
    shown = {"object": colour is not None, "label": entry.name is not None}
    SubElement(element, "show", {key: str(value).lower() for key, value in shown.items()})
    if colour:
        channels = dict(zip("rgb", map(str, bytes.fromhex(colour[1:])), strict=True))
        SubElement(element, "objColor", channels, alpha="0")
    else:
        SubElement(element, "auxiliary", val="true")
    if entry.name not in (None, entry.label):
        # A space of no width keeps GeoGebra from reading %n as a field, or $...$ as LaTeX.
        caption = "\u200b" + fit_for_xml(str(entry.name)).replace("%", "%\u200b")
        SubElement(element, "labelMode", val=_CAPTION)
        SubElement(element, "caption", val=caption)
    if isinstance(shape, Point):
        SubElement(element, "coords", x=decimal(shape.at.real), y=decimal(-shape.at.imag), z="1")
    elif shape:
        SubElement(
            element, "lineStyle", thickness="2" if colour == diagram.HELPER else "4", type="0"
        )
    return element


def _elements(entry: Defined, colour: str | None) -> Iterator[Element]:
    if entry.formula:
        yield Element("expression", label=entry.label, exp=entry.formula)
    if entry.command:
        command = Element("command", name=entry.command)
        SubElement(command, "input", {f"a{k}": text for k, text in enumerate(entry.inputs)})
        SubElement(command, "output", a0=entry.label)
        yield command
    yield _element(entry, colour)


def _settings(view: diagram.View) -> Element:
    settings, zoom = Element("euclidianView"), decimal(view.zoom)
    origin = {"xZero": decimal(view.shift.real), "yZero": decimal(view.shift.imag)}
    SubElement(settings, "size", width=str(diagram.WIDTH), height=str(diagram.HEIGHT))
    SubElement(settings, "coordSystem", origin, scale=zoom, yscale=zoom)
    SubElement(settings, "evSettings", axes="false", grid="false", pointCapturing="0")
    return settings


def geogebra_file(construction: Construction) -> bytes:
    """A `.ggb` in which the construction follows its givens."""
    book, view, objects = Book(), diagram.view_for(construction), construction.objects
    if construction.statement:
        define_by_formula(book, construction.statement)
    else:  # GeoGebra's tolerances are absolute, and JSON has any scale
        view, objects = diagram.View(1.0, 0j), {n: view.of(s) for n, s in objects.items()}
        define_by_incidence(book, {name: objects[name] for name in construction.given})
    for step in construction.steps:
        book.step(step, objects[step.id])
    colours: dict[str | None, str] = {
        **dict.fromkeys(finished(construction).shown, diagram.HELPER),
        **dict.fromkeys(construction.reaching, diagram.GOAL),
        **dict.fromkeys(construction.given, diagram.GIVEN),
    }
    document = Element("geogebra", format="4.0")
    document.append(_settings(view))
    body = SubElement(document, "construction")
    for entry in book.entries:
        is_grip = entry.name is None and entry.command in ("", "Point") and not entry.formula
        body.extend(_elements(entry, _GRIP if is_grip else colours.get(entry.name)))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        content = tostring(document, "utf-8", xml_declaration=True)
        archive.writestr(zipfile.ZipInfo("geogebra.xml"), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
