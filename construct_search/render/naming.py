"""Finds room for the names in a picture. The player's `naming.js` does the same as points move."""

from collections.abc import Mapping, Sequence

import numpy as np
from jaxtyping import Complex, Float

Places = Complex[np.ndarray, "n"]
Costs = Float[np.ndarray, "n"]

# In ems: the height of a name.
LETTER_WIDTH = 0.6
CAPITAL_HEIGHT = 0.75
GAPS = (0.6, 1.0)  # between a name and its object; the second is for crowded places
SAMPLE_SPACING = 0.25  # between the places that stand for a curve
# What it costs to cover one of these, where a place on a curve costs 1.
DOT_COST, NAME_COST, FRAME_COST = 12, 6, 100
STRAYING_COST = 1.5  # for the wider gap
END_SHARE = 0.1  # of a curve: at its ends a name would seem to be a point's
TRIES = 16  # around a point, or along each side of a curve
_AROUND = np.exp(2j * np.pi * (np.arange(TRIES) / TRIES - 1 / 4))  # upwards wins a tie
_ACROSS_A_NAME = (np.linspace(-1, 1, 3)[:, None] + 1j * np.linspace(-1, 1, 2)).ravel()


def _stretched(directions: Places, half: complex) -> Places:
    return directions.real * half.real + 1j * directions.imag * half.imag


def _spots(path: Places, half: complex, gap: float) -> Places:
    """Where a name's middle could go: around a point, or on either side of a curve."""
    reach = half + gap * (1 + 1j)
    if len(path) == 1:
        return path + _stretched(_AROUND, reach)
    picks = (np.linspace(END_SHARE, 1 - END_SHARE, TRIES) * (len(path) - 2)).astype(int)
    sideways = _stretched(1j * np.exp(1j * np.angle(np.diff(path)[picks])), reach)
    return np.r_[path[picks] + sideways, path[picks] - sideways]


def _crowding(spots: Places, half: complex, others: Places, costs: Costs, em: float) -> Costs:
    """What each spot costs for the places within an em of a name there."""
    low, high = (complex(pick(spots.real), pick(spots.imag)) for pick in (np.min, np.max))
    off, reach = others - (low + high) / 2, (high - low) / 2 + half + em * (1 + 1j)
    is_close = (np.abs(off.real) < reach.real) & (np.abs(off.imag) < reach.imag)
    others, costs = others[is_close], costs[is_close]
    across, down = (
        np.abs(part(spots).astype(np.float32)[:, None] - part(others).astype(np.float32))
        for part in (np.real, np.imag)
    )
    near = spot, other = np.nonzero((across < half.real + em) & (down < half.imag + em))
    clear = np.hypot(np.maximum(across[near] - half.real, 0), np.maximum(down[near] - half.imag, 0))
    shares = np.maximum(1 - clear / em, 0) ** 4
    return np.bincount(spot, shares * costs[other], len(spots)).astype(float)


def name_places(
    named: Mapping[str, Places],
    paths: Sequence[Places],
    corner: complex,
    em: float,
    settled: Mapping[str, complex] | None = None,
) -> dict[str, complex]:
    """Puts each name, in order, beside its own path where the `paths` leave most room.

    Names that are `settled` stay where they are.
    """
    others = np.concatenate([*paths, np.zeros(0)])
    counts = np.array([*map(len, paths)], int)
    costs = np.repeat(np.where(counts == 1, DOT_COST, 1), counts)
    places = dict(settled or {})
    for name in [*places, *(name for name in named if name not in places and len(named[name]))]:
        half = em * complex(LETTER_WIDTH * len(name), CAPITAL_HEIGHT) / 2
        if name not in places:
            spots = np.concatenate([_spots(named[name], half, gap * em) for gap in GAPS])
            off = spots - corner / 2
            is_cut = np.abs(off.real) + half.real > corner.real / 2
            is_cut |= np.abs(off.imag) + em / 2 > corner.imag / 2
            cost = _crowding(spots, half, others, costs, em) + FRAME_COST * is_cut
            cost[len(spots) // 2 :] += STRAYING_COST
            places[name] = complex(spots[cost.argmin()])
        others = np.r_[others, places[name] + _stretched(_ACROSS_A_NAME, half)]
        costs = np.r_[costs, np.full(len(_ACROSS_A_NAME), NAME_COST)]
    return places
