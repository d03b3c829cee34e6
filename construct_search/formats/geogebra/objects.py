"""The objects in a `.ggb` archive, by the positions that GeoGebra saved with them.

There y runs up, so every y is negated.
"""

import cmath
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from construct_search.geometry.shapes import Circle, Point, Shape, Straight
from construct_search.geometry.tolerances import SAME_PLACE
from puzzle_io import InputError

MAX_XML_BYTES = 8 << 20
MAX_OBJECTS = 5000
GEOMETRIC = ("point", "line", "segment", "ray", "conic", "conicpart", "polyline", "vector")
_LABEL = re.compile(r"[^\W\d_][^\W_]*(?:_(?:\{[^}]*\}|\w))?\w*'*")
_PAIR = re.compile(r"\(\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*\)")


class Source(NamedTuple):
    """The command or the expression that made an object."""

    command: str = ""
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()


class Saved(NamedTuple):
    label: str
    kind: str
    shape: Shape | None  # None for what is undefined, or is no point, line or circle
    source: Source
    ancestors: frozenset[str]
    colour: tuple[int, ...]
    is_shown: bool
    is_dashed: bool


def _construction(archive: bytes) -> Element:
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as files, files.open("geogebra.xml") as file:
            document = file.read(MAX_XML_BYTES + 1)
        if len(document) > MAX_XML_BYTES:
            raise InputError(f"its geogebra.xml is past the limit of {MAX_XML_BYTES >> 20} MB")
        construction = ElementTree.fromstring(document).find("construction")
    except KeyError:
        raise InputError("not a GeoGebra file: it holds no geogebra.xml") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError) as error:
        raise InputError(f"malformed GeoGebra file: {error}") from None
    if construction is None:
        raise InputError("the GeoGebra file holds no construction")
    if len(construction) > MAX_OBJECTS:
        raise InputError(f"the construction is past the limit of {MAX_OBJECTS} entries")
    return construction


def _attributes(element: Element, tag: str) -> dict[str, str]:
    child = element.find(tag)
    return {} if child is None else child.attrib


def _numbers(element: Element, tag: str, names: Sequence[str]) -> list[float]:
    """With NaN for what is missing, as GeoGebra writes for what is undefined."""
    return [float(_attributes(element, tag).get(name, "NaN")) for name in names]


def _circle(element: Element) -> Circle | None:
    """The matrix gives A0·x² + A1·y² + A2 + 2·A3·xy + 2·A4·x + 2·A5·y = 0."""
    xx, yy, constant, xy, x, y = _numbers(element, "matrix", [f"A{k}" for k in range(6)])
    if not abs(xx - yy) + abs(xy) < SAME_PLACE * abs(xx):
        return None
    center = complex(-x, y) / xx
    square = abs(center) ** 2 - constant / xx
    return Circle(center, square**0.5) if square > 0 else None


def _straight(element: Element, points: Sequence[complex]) -> Straight | None:
    """The coordinates give a whole line. Its ends are among the points of its command."""
    x, y, z = _numbers(element, "coords", "xyz")
    normal, kind = complex(x, -y), element.get("type")
    if not abs(normal) > 0 or cmath.isnan(z):
        return None
    foot = -z * normal / abs(normal) ** 2
    line = Straight("line", foot, foot + 1j * normal / abs(normal))
    on = [p for p in dict.fromkeys(points) if abs(line.offset(p)) < SAME_PLACE * (1 + abs(p))]
    if kind == "segment":
        ends = min(on, key=line.along, default=0), max(on, key=line.along, default=0)
        return Straight("segment", *sorted(ends, key=on.index)) if len(on) > 1 else None
    if on and (kind == "ray" or len(on) > 1):
        return Straight("ray" if kind == "ray" else "line", *[*on, on[0] + line.direction][:2])
    near = line.foot([*on, *points, foot][0])
    return Straight("line", near, near + line.direction) if kind == "line" else None


def _point(element: Element) -> Point | None:
    x, y, z = _numbers(element, "coords", "xyz")
    return Point(complex(x, -y) / z) if z and cmath.isfinite(complex(x, y) / z) else None


def _sources(construction: Element) -> Iterator[Source]:
    for entry in construction:
        if entry.tag == "command":
            inputs, outputs = ([*_attributes(entry, tag).values()] for tag in ("input", "output"))
            yield Source(entry.get("name", ""), inputs, outputs)
        elif entry.tag == "expression":
            yield Source("", [entry.get("exp", "")], [entry.get("label", "")])


def _objects(construction: Element) -> Iterator[Saved]:
    sources = {label: source for source in _sources(construction) for label in source.outputs}
    elements = {element.get("label", ""): element for element in construction.findall("element")}
    points = {label: _point(e) for label, e in elements.items() if e.get("type") == "point"}
    ancestors: dict[str, frozenset[str]] = {}

    def places(source: Source) -> Iterator[complex]:
        for text in (*source.inputs, *source.outputs):
            if point := points.get(text):
                yield point.at
            elif pair := _PAIR.fullmatch(text):
                yield complex(float(pair[1]), -float(pair[2]))

    for label, element in elements.items():
        kind, source = element.get("type", ""), sources.get(label, Source())
        parents = {word for text in source.inputs for word in _LABEL.findall(text)} & {*ancestors}
        ancestors[label] = frozenset(parents).union(*(ancestors[parent] for parent in parents))
        shape: Shape | None = points.get(label)
        if kind in ("conic", "conicpart"):
            shape = _circle(element)
        elif kind in ("line", "segment", "ray"):
            shape = _straight(element, list(places(source)))
        if kind in GEOMETRIC:
            colour = tuple(int(_attributes(element, "objColor").get(key, 0)) for key in "rgb")
            is_shown = _attributes(element, "show").get("object") != "false"
            is_dashed = _attributes(element, "lineStyle").get("type", "0") != "0"
            yield Saved(label, kind, shape, source, ancestors[label], colour, is_shown, is_dashed)


def saved_objects(archive: bytes) -> list[Saved]:
    """The geometric objects, in the order of their construction."""
    construction = _construction(archive)
    try:
        return list(_objects(construction))
    except (ValueError, OverflowError) as error:
        raise InputError(f"malformed GeoGebra file: {error}") from None
