"""Parses an SVG so that it is safe to draw, and lists the outlines of its shapes."""

import functools
import io
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from puzzle_io import InputError
from tangram_jax.formats.renderers import PIXELS_PER_INCH
from tangram_jax.geometry.outlines import Outline

NAMESPACE = "{http://www.w3.org/2000/svg}"
MAX_ELEMENTS = 200_000  # with each `use` counted as all that it copies
MOST_OUTLINED = 5000  # elements, and
LONGEST_OUTLINED = 1 << 20  # bytes: a larger drawing is only traced
CURVE_SAMPLES = np.linspace(0, 1, 9)
_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,[\w+/=\s]*")

Window = tuple[float, float, float, float]  # left, top, width and height, in the file's units


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _links(element: Element) -> dict[str, str]:
    return {key: value.strip() for key, value in element.items() if _name(key) == "href"}


def _drop_outside_links(element: Element) -> None:
    """Whatever is not in the file itself stays unread."""
    for key, target in _links(element).items():
        # To an image, even `#a` is a file's name.
        is_inside = target.startswith("#") and _name(element.tag) not in ("image", "feImage")
        if is_inside or _EMBEDDED.fullmatch(target):
            element.set(key, target)
        else:
            del element.attrib[key]


def element_count(root: Element) -> int:
    """The number of elements once every `use` has been replaced by its copy."""
    by_id = {f"#{element.get('id')}": element for element in root.iter()}

    @functools.cache
    def count(element: Element) -> int:
        targets = _links(element).values() if _name(element.tag) == "use" else ()
        copies = [by_id[target] for target in targets if target in by_id]
        return 1 + sum(map(count, [*element, *copies]))

    return count(root)


def parsed(data: bytes) -> Element:
    """The document, without any link to another file or to the web."""
    try:
        root = ElementTree.fromstring(data)
        if _name(root.tag) != "svg":
            raise InputError(f"malformed SVG: its root is <{_name(root.tag)}>")
        for element in root.iter():
            element.tag = element.tag if "}" in element.tag else NAMESPACE + element.tag
            _drop_outside_links(element)
        if element_count(root) > MAX_ELEMENTS:
            raise InputError(f"with its copies, it is past the limit of {MAX_ELEMENTS} elements")
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"malformed SVG: {error}") from None
    except RecursionError:
        raise InputError("malformed SVG: it is nested too deeply, or uses itself") from None
    return root


def has_images(root: Element) -> bool:
    """Whether a picture is embedded in it."""
    return any(_links(image) for image in root.iter(NAMESPACE + "image"))


def with_attributes(root: Element, **attributes: str) -> bytes:
    """The document with its root's size and view box replaced."""
    kept = {key: value for key, value in root.items() if key not in ("viewBox", "width", "height")}
    kept["style"] = re.sub(r"(?<![\w-])(width|height)\s*:[^;]*;?", "", kept.get("style", ""))
    changed = Element(root.tag, kept | attributes)
    changed.extend(root)
    return ElementTree.tostring(changed)


def window_of(root: Element) -> Window | None:
    """What the document shows, unless it leaves that to the browser's window."""
    from svgelements import Length

    try:
        if view_box := root.get("viewBox"):
            left, top, width, height = map(float, view_box.replace(",", " ").split())
        else:
            lengths = (Length(root.get(side, "100%")) for side in ("width", "height"))
            left, top, width, height = 0, 0, *(size.value(ppi=PIXELS_PER_INCH) for size in lengths)
    except ValueError:
        return None
    window = left, top, width, height
    if not all(isinstance(number, int | float) and np.isfinite(number) for number in window):
        return None
    return window if min(width, height) > 0 else None


def outlines_of(root: Element, window: Window | None) -> tuple[Outline, ...]:
    """The closed paths of the shapes, in the file's units, whether or not they can be seen."""
    import svgelements as svg

    def points(part: svg.Subpath) -> Outline:
        straight = (svg.Move, svg.Line, svg.Close)
        steps = ([s.end] if isinstance(s, straight) else s.npoint(CURVE_SAMPLES) for s in part)
        return np.array([tuple(point) for step in steps for point in step], float).reshape(-1, 2)

    size = {"width": repr(window[2]), "height": repr(window[3])} if window else {}
    text = with_attributes(root, **size)
    if len(text) > LONGEST_OUTLINED or element_count(root) > MOST_OUTLINED:
        return ()
    try:
        elements = svg.SVG.parse(io.BytesIO(text), ppi=PIXELS_PER_INCH).elements()
        paths = [abs(svg.Path(shape)) for shape in elements if isinstance(shape, svg.Shape)]
        rings = [points(part) for path in paths for part in path.as_subpaths()]
    except Exception:  # it fails in many ways on what browsers forgive; tracing still works
        return ()
    return tuple(ring for ring in rings if len(ring) > 2 and np.isfinite(ring).all())
