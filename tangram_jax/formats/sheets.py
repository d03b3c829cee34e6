"""What every picture, drawing and page of a document is read into."""

from dataclasses import dataclass, field

import numpy as np

from puzzle_io.pages import Homography
from puzzle_io.pictures import Pixels
from tangram_jax.geometry.outlines import Outline


@dataclass(frozen=True)
class Sheet:
    """Pixels, and where they lie in the input's own units."""

    pixels: Pixels
    to_input: Homography = field(default_factory=lambda: np.eye(3))
    page: int | None = None  # from 1, in a document
    is_vector: bool = False  # so nothing in it was photographed
    outlines: tuple[Outline, ...] = ()  # of a vector drawing's shapes, seen or not, in its units
    fallback: "Sheet | None" = None  # the same on another ground, if this shows no solved figure
    is_doubtful: bool = False  # a convex shape in it may well be a hole
