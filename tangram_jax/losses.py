"""The paper's three losses, which are also its metrics. Pixels run from 0 to 1."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from puzzle_io import InputError

Images = Float[Array | np.ndarray, "batch height width channels"]
PerImage = Float[Array, "batch"]

SSIM_SIGMA = 1.5  # with 11 taps and these constants, as Wang and others defined it
SSIM_TAPS = 11
SSIM_C1, SSIM_C2 = 0.01**2, 0.03**2


def _checked(drawn: Images, truth: Images) -> tuple[Array, Array]:
    """Both in at least float32. Whole numbers are refused, as their range would be a guess."""
    if drawn.ndim != 4 or drawn.shape != truth.shape or 0 in drawn.shape[1:]:
        shapes = f"{drawn.shape} and {truth.shape}"
        raise InputError(f"expected two equal shapes of [batch, height, width, channels]: {shapes}")
    for images in (drawn, truth):
        if jnp.issubdtype(images.dtype, jnp.integer):
            raise InputError(f"pixels must be floats from 0 to 1, not {images.dtype}")
    dtype = jnp.result_type(drawn, truth, jnp.float32)
    return jnp.asarray(drawn, dtype), jnp.asarray(truth, dtype)


@jax.jit
def mse(drawn: Images, truth: Images) -> PerImage:
    """The mean squared error."""
    drawn, truth = _checked(drawn, truth)
    return jnp.square(drawn - truth).mean((1, 2, 3))


@jax.jit
def wmae(drawn: Images, truth: Images, c: float = 5.0) -> PerImage:
    """The mean absolute error, with weight `c` on pixels that came out too light."""
    drawn, truth = _checked(drawn, truth)
    return jnp.where(drawn > truth, c * (drawn - truth), truth - drawn).mean((1, 2, 3))


def _window(extent: int) -> Float[np.ndarray, "windows extent"]:
    """Each row averages one window that lies wholly inside the image."""
    offset = np.arange(extent) - np.arange(extent - SSIM_TAPS + 1)[:, None] - SSIM_TAPS // 2
    weights = np.exp(-0.5 * (offset / SSIM_SIGMA) ** 2) * (np.abs(offset) <= SSIM_TAPS // 2)
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


@jax.jit
def ssim(drawn: Images, truth: Images) -> PerImage:
    """The structural similarity, which is 1 for equal images, averaged over the channels."""
    x, y = (jnp.moveaxis(images, -1, 1) for images in _checked(drawn, truth))
    if min(x.shape[2:]) < SSIM_TAPS:
        raise InputError(f"SSIM needs pictures of at least {SSIM_TAPS} by {SSIM_TAPS} pixels")
    rows, columns = map(_window, x.shape[2:])
    moments = jnp.stack([x, y, x * x + y * y, x * y])
    # Variances are small differences of these, so an accelerator must not round the products.
    mx, my, squares, xy = jnp.einsum(
        "ah,mnchw,bw->mncab", rows, moments, columns, precision="highest"
    )
    luminance = (2 * mx * my + SSIM_C1) / (mx * mx + my * my + SSIM_C1)
    structure = (2 * (xy - mx * my) + SSIM_C2) / (squares - mx * mx - my * my + SSIM_C2)
    return (luminance * structure).mean((1, 2, 3))


def dissimilarity(name: str, drawn: Images, truth: Images, c: float = 5.0) -> PerImage:
    """One of "mse", "ssim" and "wmae", such that less is better."""
    match name:
        case "mse":
            return mse(drawn, truth)
        case "ssim":
            return 1 - ssim(drawn, truth)
        case "wmae":
            return wmae(drawn, truth, c)
    raise InputError(f"unknown loss {name!r}; expected mse, ssim or wmae")
