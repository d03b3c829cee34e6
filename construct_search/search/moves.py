"""Moves packed into integers that sort by when they became possible."""

from typing import TYPE_CHECKING

import numpy as np
from jaxtyping import Int

if TYPE_CHECKING:
    import jax

Codes = Int[np.ndarray, "n"]

NONE = -1
LINE_THROUGH, ABOUT_LATER, ABOUT_EARLIER = range(3)  # the three curves of two points


def pack[Whole: (int, np.ndarray, jax.Array)](later: Whole, earlier: Whole, which: Whole) -> Whole:
    """The code for one of the curves of two points."""
    return later << 10 | earlier << 2 | which


def unpack[Whole: (int, np.ndarray, jax.Array)](code: Whole) -> tuple[Whole, Whole, Whole]:
    """The inverse of `pack`."""
    return code >> 10, code >> 2 & 255, code & 3


def encode[Whole: (int, np.ndarray, jax.Array)](tool: Whole, i: Whole, j: Whole) -> Whole:
    """The code for the kernel's `(tool, i, j)`."""
    swap = (i < j) * (j - i)
    return pack(i + swap, j - swap, tool + tool * (i < j))
