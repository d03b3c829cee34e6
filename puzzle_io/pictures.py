"""Opens a picture as pixels, and tells its ink from its paper."""

import io
import math
import warnings

import cv2
import numpy as np
from jaxtyping import Float, UInt8
from PIL import Image, ImageOps, UnidentifiedImageError

from puzzle_io.files import PathLike, read_bytes
from puzzle_io.outcome import InputError

MAX_PICTURE_BYTES = 200 << 20
MAX_PIXELS = 50_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
PictureLike = PathLike | np.ndarray | Image.Image
Pixels = UInt8[np.ndarray, "height width channels"]  # one channel or three

_TOO_LARGE = f"the picture is past the limit of {MAX_PIXELS // 10**6} megapixels"
_PAPER_GRID = 48  # cells across, for estimating the light
_PAPER_DEGREE = 4

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # ours is stricter


def _decode(path: PathLike) -> Image.Image:
    data = io.BytesIO(read_bytes(path, MAX_PICTURE_BYTES))
    try:
        image = Image.open(data, formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise InputError(f"not a picture in one of {', '.join(FORMATS)}") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise InputError(f"the picture is damaged: {error}") from None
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


def _flattened(image: Image.Image) -> Image.Image:
    """On white, as viewers show it, unless the ink on a clear ground is itself white."""
    image = image.convert("RGBA")
    sample = np.asarray(image.resize((256, 256), Image.Resampling.NEAREST))
    ink = sample[sample[..., 3] > 127][:, :3]
    is_white = len(ink) < 256 * 256 and len(ink) and (ink.min(1) > 225).mean() > 0.03
    ground = Image.new("RGBA", image.size, "black" if is_white and ink.mean() > 128 else "white")
    return Image.alpha_composite(ground, image)


def open_picture(source: PictureLike) -> Pixels:
    """The picture upright, opaque and in 8 bits."""
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    image = source if isinstance(source, Image.Image) else _decode(source)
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
