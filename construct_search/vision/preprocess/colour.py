"""Finds the goal's colour, and how much of it each pixel holds."""

import numpy as np
from jaxtyping import Bool, Complex, Float
from PIL import ImageColor

from puzzle_io import InputError

COLOURFUL = 0.3  # chroma over darkness; the colour fringes of black ink stay below it
FEWEST_COLOURED = 6  # pixels: the smallest dot
HUE_SPREAD = np.radians(32)  # within one colour, after compression
ASKED_SPREAD = np.radians(38)  # between a colour's name and its ink
BLUE = np.radians(225)  # between the blue of screens and that of pens
RAREST = 0.01  # share of the coloured pixels, below which a hue is noise
ONE_COLOUR = 0.85  # share of the coloured pixels that the only colour has
GREY_CHROMA = 32  # of 255

_CHROMA = np.exp(2j * np.pi * np.arange(3) / 3).astype(np.complex64)  # its angle is the hue


def _hue_of(name: str) -> float:
    try:
        chroma = np.array(ImageColor.getrgb(name)[:3]) @ _CHROMA
    except ValueError:
        raise InputError(f"{name!r} is not a colour's name or #rrggbb") from None
    if abs(chroma) < GREY_CHROMA:
        raise InputError(f"the goal's colour cannot be a grey such as {name!r}")
    return float(np.angle(chroma))


def _goal_hue(chroma: Complex[np.ndarray, "n"], goal_color: str | None) -> float | None:
    """Of the asked colour if any, else blue, else the one colour in the picture, if it has one."""

    def near(hue: float, spread: float) -> np.ndarray:
        return np.abs(np.angle(chroma * np.exp(-1j * hue))) < spread

    chosen = near(_hue_of(goal_color) if goal_color else BLUE, ASKED_SPREAD)
    if chosen.sum() < max(FEWEST_COLOURED, RAREST * len(chroma)):
        if goal_color:
            raise InputError(f"the picture has no goal: nothing is drawn in {goal_color}")
        if len(chroma) < FEWEST_COLOURED:
            return None
        chosen = near(np.angle(chroma.sum()), HUE_SPREAD)
        if chosen.mean() < ONE_COLOUR:
            raise InputError(
                "the picture has several colours and no blue: name one with --goal_color"
            )
    return float(np.angle(chroma[chosen].sum()))


def tint_of(
    absorbed: Float[np.ndarray, "height width 3"],
    darkness: Float[np.ndarray, "height width"],
    is_core: Bool[np.ndarray, "height width"],
    floor: float,
    goal_color: str | None,
) -> Float[np.ndarray, "height width"]:
    """The part of the darkness that is in the goal's colour, learnt from the strokes' cores."""
    chroma, dark = -absorbed[is_core] @ _CHROMA, darkness[is_core]
    coloured = np.abs(chroma) > np.maximum(COLOURFUL * dark, floor)
    hue = _goal_hue(chroma[coloured], goal_color)
    if hue is None:
        return np.zeros_like(darkness)
    axes = -_CHROMA * np.complex64(np.exp(-1j * hue))
    tint = absorbed @ axes.real.copy() - np.abs(absorbed @ axes.imag.copy())
    of_cores = tint[is_core]
    coloured &= of_cores > 0
    tint /= np.median(of_cores[coloured] / dark[coloured])
    return np.minimum(tint, darkness).clip(0)  # compression spreads colour onto the paper
