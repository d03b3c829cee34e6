"""A drawing as a list of marks, which can be written as SVG or as PNG."""

import base64
import functools
import importlib.util
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

import numpy as np
import resvg_py
from jaxtyping import Float
from PIL import Image

from puzzle_io.files import Content, PathLike, write_atomically
from puzzle_io.outcome import InputError

DASH = 3.5  # widths of its line
HALO, BASELINE = (
    0.2,
    0.35,
)  # of a label's size: its halo's width, and how far below its middle it stands
_FIRST_MISSING_LETTER = 0x900  # DejaVu Sans lacks Asia's scripts, which start here
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Area:
    """A polygon: the first ring, less the others."""

    rings: Sequence[Float[np.ndarray, "n 2"]]
    fill: str
    edge: str | None = None
    width: float = 1.0
    opacity: float = 1.0  # of the fill


@dataclass(frozen=True)
class Stroke:
    points: Float[np.ndarray, "n 2"]
    colour: str
    width: float
    dashed: bool = False


@dataclass(frozen=True)
class Ring:
    at: complex
    radius: float
    colour: str
    width: float
    dashed: bool = False


@dataclass(frozen=True)
class Dot:
    at: complex
    radius: float
    colour: str


@dataclass(frozen=True)
class Label:
    at: complex  # the middle of the text, or of its left edge
    text: str
    size: float
    colour: str
    centred: bool = True
    halo: bool = False  # of white, which keeps it legible over lines
    degrees: float = 0.0  # by which it is turned, from +x towards +y


@dataclass(frozen=True)
class Photo:
    """A picture, stretched to this size from the drawing's top-left corner."""

    jpeg: bytes
    width: float
    height: float


Mark = Area | Stroke | Ring | Dot | Label | Photo


@dataclass(frozen=True)
class Drawing:
    """Marks in the order of painting. `insets` are drawings with their top-left corners."""

    width: int
    height: int
    marks: Sequence[Mark] = ()
    insets: Sequence[tuple[complex, "Drawing"]] = ()
    paper: str = "#ffffff"


def contact_sheet(cells: Sequence[tuple[str, Drawing]], columns: int) -> Drawing:
    """Drawings in a grid, each above its caption."""
    gap, size = 12, 13
    width = max(drawing.width for _, drawing in cells) + gap
    height = max(drawing.height for _, drawing in cells) + 3 * size
    columns = min(columns, len(cells))
    corners = [
        complex(k % columns * width + gap, k // columns * height + gap) for k in range(len(cells))
    ]
    room = int(width / (0.58 * size))
    captions = [
        Label(at + 1j * (drawing.height + size), _shortened(text, room), size, "#333333", False)
        for at, (text, drawing) in zip(corners, cells, strict=True)
    ]
    insets = [(at, drawing) for at, (_, drawing) in zip(corners, cells, strict=True)]
    return Drawing(
        columns * width + gap, -(-len(cells) // columns) * height + gap, captions, insets
    )


def _shortened(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 3] + "..."


def fit_for_xml(text: str) -> str:
    """A text without the characters that XML forbids."""
    return _NOT_XML.sub("\ufffd", text)


def as_text(text: str) -> str:
    """A user's text, safe inside any XML or HTML element or attribute."""
    return escape(fit_for_xml(text))


def _coordinates(points: np.ndarray) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points.tolist())


def _pen(colour: str, width: float, dashed: bool) -> str:
    dashes = f' stroke-dasharray="{DASH * width:.3g}"' if dashed else ""
    return f'fill="none" stroke="{colour}" stroke-width="{width:.3g}"{dashes}'


def _text(label: Label) -> str:
    place = f'x="{label.at.real:.1f}" y="{label.at.imag + BASELINE * label.size:.1f}"'
    style = f'font-size="{label.size:g}" fill="{label.colour}"'
    if label.centred:
        style += ' text-anchor="middle"'
    if label.degrees:
        style += f' transform="rotate({label.degrees:.1f} {label.at.real:.1f} {label.at.imag:.1f})"'
    if label.halo:
        style += f' stroke="#ffffff" stroke-width="{HALO * label.size:g}" paint-order="stroke"'
    return f"<text {place} {style}>{as_text(label.text)}</text>"


def _element(mark: Mark) -> str:
    match mark:
        case Photo(jpeg, width, height):
            size = f'width="{width:g}" height="{height:g}" preserveAspectRatio="none"'
            data = base64.b64encode(jpeg).decode()
            return f'<image {size} href="data:image/jpeg;base64,{data}"/>'
        case Area(rings, fill, edge, width, opacity):
            path = " ".join(f"M{_coordinates(ring)}Z" for ring in rings)
            stroke = f' stroke="{edge}" stroke-width="{width:g}"' if edge else ""
            sheer = f' fill-opacity="{opacity:g}"' if opacity < 1 else ""
            return f'<path d="{path}" fill="{fill}" fill-rule="evenodd"{sheer}{stroke}/>'
        case Stroke(points, colour, width, dashed):
            return f'<polyline points="{_coordinates(points)}" {_pen(colour, width, dashed)}/>'
        case Ring(at, radius, colour, width, dashed):
            place = f'cx="{at.real:.2f}" cy="{at.imag:.2f}" r="{radius:.2f}"'
            return f"<circle {place} {_pen(colour, width, dashed)}/>"
        case Dot(at, radius, colour):
            place = f'cx="{at.real:.2f}" cy="{at.imag:.2f}"'
            return f'<circle {place} r="{radius:g}" fill="{colour}"/>'
        case Label():
            return _text(mark)


def _svg(drawing: Drawing, attributes: str) -> str:
    size = f'width="{drawing.width}" height="{drawing.height}"'
    return "\n".join(
        [
            f'<svg {attributes} {size} viewBox="0 0 {drawing.width} {drawing.height}">',
            f'<rect {size} fill="{drawing.paper}"/>',
            *(_svg(inset, f'x="{at.real:g}" y="{at.imag:g}"') for at, inset in drawing.insets),
            *map(_element, drawing.marks),
            "</svg>",
        ]
    )


def to_svg(drawing: Drawing) -> str:
    """The drawing as an SVG document."""
    style = 'font-family="sans-serif" stroke-linejoin="round"'
    return _svg(drawing, f'xmlns="http://www.w3.org/2000/svg" {style}') + "\n"


@functools.cache
def font_file() -> str:
    """matplotlib's copy of DejaVu Sans, found without the cost of importing matplotlib."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec and spec.origin
    return str(Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf")


def to_png(drawing: Drawing) -> bytes:
    """The drawing as a PNG file."""
    svg = to_svg(drawing)
    return resvg_py.svg_to_bytes(
        svg,
        font_files=[font_file()],
        sans_serif_family="DejaVu Sans",
        skip_system_fonts=all(ord(letter) < _FIRST_MISSING_LETTER for letter in set(svg)),
    )


def to_image(drawing: Drawing) -> Image.Image:
    """The drawing as pixels."""
    return Image.open(io.BytesIO(to_png(drawing))).convert("RGB")


def png_bytes(image: Image.Image) -> bytes:
    """An image as a PNG file."""
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def file_content(drawing: Drawing, file_format: str) -> Content:
    """The drawing as a file in "svg" or "png"."""
    return to_svg(drawing) if file_format == "svg" else to_png(drawing)


def save(drawing: Drawing, path: PathLike) -> None:
    """Writes a `.svg` or a `.png` file."""
    if (suffix := Path(path).suffix.lower()) not in (".svg", ".png"):
        raise InputError(f"cannot write {path}: a drawing's name ends in .svg or .png")
    write_atomically(Path(path), file_content(drawing, suffix[1:]))
