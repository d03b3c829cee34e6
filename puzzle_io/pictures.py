"""Opens a picture as pixels, and tells its ink from its paper."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO

import cv2
import numpy as np
import pillow_heif
from jaxtyping import Float, UInt8
from PIL import Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from puzzle_io.files import MAX_INPUT_BYTES, PathLike, read_bytes
from puzzle_io.outcome import InputError

MAX_PIXELS = 50_000_000
FORMATS = ("PNG", "JPEG", "HEIF", "WEBP", "GIF", "BMP", "TIFF")
PictureLike = PathLike | np.ndarray | Image.Image
Pixels = UInt8[np.ndarray, "height width channels"]  # one channel or three

_TOO_LARGE = f"the picture is past the limit of {MAX_PIXELS // 10**6} megapixels"
_PAPER_GRID = 48  # cells across, for estimating the light
_PAPER_DEGREE = 4
_WHITE, _DARK = 225, 100  # grey levels that are lost on white, and on black
_WHITE_RIM = 0.03  # of the ink's edge; a white piece of a figure makes up more
_STROKE_RIM = 0.15  # of the ink lies at its edge, in strokes up to 13 pixels wide
_CARD = 0.8  # of a picture is opaque, where only its corners or margins are clear

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # ours is stricter
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")
pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


class _JpegOfAnyResolution(JpegImagePlugin.JpegImageFile):
    """Pillow 13 refuses a whole JPEG for junk in its EXIF resolution, which we never use."""

    def _read_dpi_from_exif(self) -> None:
        pass


_DECODERS = (*FORMATS, "JPEG-ANY-DPI")
Image.register_open(_DECODERS[-1], _JpegOfAnyResolution, lambda head: head[:2] == b"\xff\xd8")


@contextmanager
def decoding() -> Iterator[None]:
    """Turns Pillow's errors into an `InputError` that names the cause."""
    try:
        yield
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise InputError(f"not a picture in one of {', '.join(FORMATS)}") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"the picture is damaged: {' '.join(str(error).split())}") from None


def _upright(source: PathLike | Image.Image) -> Image.Image:
    data = b"" if isinstance(source, Image.Image) else read_bytes(source, MAX_INPUT_BYTES)
    with decoding():
        image = (
            source if isinstance(source, Image.Image) else Image.open(BytesIO(data), "r", _DECODERS)
        )
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.load()
    image = image.copy() if image is source else image
    # Junk raises errors of many kinds. With a sound orientation, they come after the turn.
    with suppress(Exception):
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _from_array(array: np.ndarray) -> Image.Image:
    array = array[..., 0] if array.shape[2:] == (1,) else array
    if array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or not array.size:
        raise InputError(f"an array of shape {array.shape} is not a picture")
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise InputError(_TOO_LARGE)
    if array.dtype != np.uint8 or array.max() == 1:
        array = array.astype(np.float32)
        if not np.isfinite(array).all():
            raise InputError("the picture holds NaN or infinite values")
        low = min(array.min(), 0)
        array = ((array - low) * (255 / ((array.max() - low) or 1))).round().astype(np.uint8)
    return Image.fromarray(array)


def _ground_for(rgba: UInt8[np.ndarray, "height width 4"]) -> str:
    """White, as viewers show a clear ground, unless white ink would merge with that."""
    solid = (rgba[..., 3] > rgba[..., 3].max() // 2).view(np.uint8)
    rim = solid - cv2.erode(solid, np.ones((3, 3), np.uint8))
    white = cv2.inRange(rgba, np.array([_WHITE] * 3 + [0]), np.array([255] * 4))
    dark = cv2.inRange(rgba, np.array([0] * 4), np.array([_DARK] * 3 + [255]))
    count = cv2.countNonZero
    if count(white & rim) <= _WHITE_RIM * count(rim):
        return "white"
    if not count(dark & solid):
        return "black"
    # Dark ink must stay in sight. Beside thin strokes or on a card, white is only their backing.
    is_drawing = count(rim) > _STROKE_RIM * count(solid) or count(solid) > _CARD * solid.size
    return "white" if is_drawing else "gray"


def _flattened(image: Image.Image) -> Image.Image:
    image = image.convert("RGBA")
    ground = Image.new("RGBA", image.size, _ground_for(np.asarray(image)))
    return Image.alpha_composite(ground, image)


def open_picture(source: PictureLike) -> Pixels:
    """The picture upright, opaque and in 8 bits."""
    image = _from_array(source) if isinstance(source, np.ndarray) else _upright(source)
    if not image.width * image.height:
        raise InputError("the picture has no pixels")
    if image.mode.startswith(("I", "F")):  # `convert` would clip these instead of scaling them
        image = _from_array(np.asarray(image))
    if image.has_transparency_data:
        image = _flattened(image)
    pixels = np.asarray(image.convert("L" if image.mode in ("1", "L") else "RGB"))
    return np.atleast_3d(pixels)


def reduced(pixels: Pixels, longest: int) -> tuple[Pixels, int]:
    """The picture averaged down by a whole factor to at most `longest` pixels, and that factor."""
    factor = math.ceil(max(pixels.shape[:2]) / longest)
    if factor == 1:
        return pixels, 1
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    return np.atleast_3d(np.asarray(image.reduce(factor))), factor


def _rim(pixels: np.ndarray) -> np.ndarray:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def paper_of(pixels: Pixels) -> Float[np.ndarray, "#height #width channels"]:
    """The colour that the background has at each pixel, however unevenly it is lit."""
    rim = _rim(pixels)
    colour = np.median(rim, axis=0).astype(np.float32)
    if (rim == colour).all(1).mean() > 0.9 and (pixels[::8, ::8] == colour).all(2).mean() > 0.3:
        return colour[None, None]
    cells = np.atleast_3d(cv2.resize(pixels, (_PAPER_GRID,) * 2, interpolation=cv2.INTER_AREA))
    across = np.polynomial.legendre.legvander(np.linspace(-1, 1, _PAPER_GRID), _PAPER_DEGREE)
    values = cells.reshape(_PAPER_GRID**2, -1).astype(float)
    paper = np.pad(np.zeros((_PAPER_GRID - 4,) * 2, bool), 2, constant_values=True).ravel()
    surface: np.ndarray = np.broadcast_to(colour, values.shape)
    # Start from the rim with a stiff surface, and let it bend as it takes in more of the paper.
    for degree in (0, 1, 1, 2, 2, 2, 3, 3, _PAPER_DEGREE, _PAPER_DEGREE):
        orders = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i)]
        basis = np.stack([np.outer(across[:, i], across[:, j]).ravel() for i, j in orders], 1)
        error = np.abs(values - surface).max(1)
        paper = (error <= 3 * np.median(error[paper]) + 2) & (paper | (degree >= 2))
        stiffness = np.diag([1e-2 * (i + j) ** 2 for i, j in orders])
        known = basis[paper]
        surface = basis @ np.linalg.solve(known.T @ known + stiffness, known.T @ values[paper])
    grid = surface.reshape(cells.shape).astype(np.float32)
    return np.atleast_3d(cv2.resize(grid, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR))
