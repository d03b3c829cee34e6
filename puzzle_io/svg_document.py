"""Parses an SVG so that it is safe to draw."""

import functools
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from puzzle_io import InputError
from puzzle_io.renderers import PIXELS_PER_INCH

NAMESPACE = "{http://www.w3.org/2000/svg}"
MAX_ELEMENTS = 200_000  # with each `use` counted as all that it copies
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


def fitted(root: Element, window: Window, size: int) -> tuple[bytes, float]:
    """The document with a window drawn so many pixels across, and the file's units to a pixel."""
    left, top, *extent = window
    step = max(extent) / size
    width, height = (max(1, int(round(side / step, 6))) for side in extent)
    view_box = f"{left!r} {top!r} {width * step!r} {height * step!r}"
    return with_attributes(root, width=str(width), height=str(height), viewBox=view_box), step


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
