"""The seven pieces and their poses. Lengths are in legs of the small triangle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

_R2 = math.sqrt(2)
# Each outline turns from +x towards +y, and its first side lies along +x.
_OUTLINES: dict[str, Sequence[tuple[float, float]]] = {
    "large_triangle": [(0, 0), (2, 0), (0, 2)],
    "medium_triangle": [(0, 0), (_R2, 0), (0, _R2)],
    "small_triangle": [(0, 0), (1, 0), (0, 1)],
    "square": [(0, 0), (1, 0), (1, 1), (0, 1)],
    "parallelogram": [(0, 0), (1, 0), (2, 1), (1, 1)],
}
KINDS = tuple(_OUTLINES)
SET = (0, 0, 1, 2, 2, 3, 4)  # the seven pieces, as indices into KINDS
TOTAL_AREA = 8.0

# For compiled code, a form is a kind, or one more for the flipped parallelogram.
# A pose is a row `(form, x, y, radians)`, about the piece's centre.
FLIPPED = len(KINDS)
Poses = Float[np.ndarray, "pieces 4"]


def _centred(outline: Sequence[tuple[float, float]]) -> np.ndarray:
    return np.array(outline, float) - np.mean(outline, axis=0)


_FORMS = [_centred(outline) for outline in _OUTLINES.values()]
_FORMS.append(_FORMS[-1][::-1] * [1, -1])
CORNER_COUNT = np.array([len(form) for form in _FORMS])
CORNERS = np.stack([form[np.arange(5) % len(form)] for form in _FORMS])  # closed, and padded
KIND_OF_FORM = np.minimum(np.arange(len(_FORMS)), FLIPPED - 1)
AREAS = np.array([2, 1, 0.5, 1, 1, 1])
# The `(form, corner)` pairs that differ by more than a turn.
DISTINCT_CORNERS = np.array([(f, k) for f, n in enumerate((3, 3, 3, 1, 2, 2)) for k in range(n)])
_PERIOD = (360, 360, 360, 90, 180)  # degrees after which a kind looks the same


@dataclass(frozen=True)
class Piece:
    """One rigid piece. `angle` is in degrees from +x towards +y; a flip comes before it."""

    kind: str
    center: tuple[float, float]
    angle: float
    flipped: bool
    leg: float

    @property
    def vertices(self) -> Float[np.ndarray, "corners 2"]:
        form = FLIPPED if self.flipped else KINDS.index(self.kind)
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.leg * _FORMS[form] @ np.array([[cos, sin], [-sin, cos]]) + self.center


def pieces_of(
    poses: Poses, leg: float = 1.0, origin: Sequence[float] | np.ndarray = (0, 0)
) -> tuple[Piece, ...]:
    """Poses in legs from `origin`, as pieces in the order of KINDS."""
    return tuple(
        Piece(
            kind=KINDS[kind],
            center=(float(origin[0] + leg * x), float(origin[1] + leg * y)),
            angle=round(math.degrees(radians), 9) % _PERIOD[kind],
            flipped=bool(form == FLIPPED),
            leg=float(leg),
        )
        for form, x, y, radians in poses[np.argsort(poses[:, 0], kind="stable")]
        for kind in [KIND_OF_FORM[int(form)]]
    )
