"""Tells a figure that was stretched or sheared from one that was merely laid by hand."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from puzzle_io.clock import Deadline
from tangram_jax.geometry.check import Fit
from tangram_jax.geometry.outlines import as_complex
from tangram_jax.geometry.silhouette import Silhouette
from tangram_jax.solver.attempts import (
    SCHEDULE,
    Figure,
    Filling,
    edges_for,
    fillings,
    leniency_of,
    schedule_for,
)
from tangram_jax.solver.corners import CORNER, find_corners
from tangram_jax.solver.outline import Edges, angle_step
from tangram_jax.solver.polish import best_stretch, stretched

# A stretch is the complex number s of the map z + s * conj(z), which undoes the figure's own.
LEAST_STRETCH = 0.03  # in a picture: scanners and hands are off by nearly as much
LEAST_EXACT_STRETCH = 0.005
CLEARLY_BETTER = 0.6  # of the misfit as it is
UNMISTAKABLE = 0.075  # untidy published tangrams can seem stretched by up to 0.07
BETTER = 0.9  # of the misfit, which is enough for such a stretch
ROUGH_GUESS = 0.005  # a guess that needs a greater correction is tried again
TIGHT = 0.03  # a misfit that pixels explain
_PARTS = np.linspace(-0.15, 0.15, 31)
SURVEYED = np.ravel(_PARTS[:, None] + 1j * _PARTS)  # stretches of up to 35% in any direction
MODESTY = 0.25  # so that the least of several equally good stretches wins
AGREEMENT = 0.9  # of the edges with the set's directions, that makes a stretch worth a search
AGREEMENT_GAIN = 0.02  # over the figure as it is


def amount_of(stretch: complex) -> float:
    """By what share a stretch makes a circle longer than it is wide."""
    return 2 * abs(stretch) / (1 - abs(stretch))


def describe(stretch: complex) -> str:
    """What was done to a figure that `stretch` undoes."""
    amount, degrees = amount_of(stretch), round(math.degrees(np.angle(-stretch)) / 2) % 180
    along = {0: "in width", 90: "in height"}.get(degrees, f"along a line at {degrees}°")
    words = f"stretched by {amount:.{int(amount < LEAST_STRETCH)}%} {along}"
    shear = math.degrees(math.atan(amount / math.sqrt(1 + amount)))
    return f"{words}, or sheared by {shear:.1f}°" if degrees % 90 else words


def _misfit(fit: Fit) -> float:
    """The worst error in legs, plus about twice the mean one."""
    return (fit.deviation or 0.0) + 1 - fit.iou + fit.overlap


def _from_pieces(figure: Figure, filling: Filling) -> complex:
    """The stretch that lets a whole filling fit best."""
    assert filling.layout and filling.tracing
    edges, _ = edges_for(filling.tracing, SCHEDULE[0])
    leniency = leniency_of(SCHEDULE[0], figure.piece_set)
    corners = np.zeros(2 * len(edges), CORNER)
    corners = corners[: find_corners(edges, np.zeros(0, complex), leniency, corners)]
    forms, step = figure.piece_set.forms, angle_step(figure.piece_set)
    tips = corners["at"][corners["is_crisp"]]
    return best_stretch(filling.layout, forms, filling.tracing.samples, tips, step)


def _from_directions(edges: Edges, step: float) -> complex:
    """The least stretch that turns the edges onto directions `step` apart, or 0 if none helps."""
    directions, weights = as_complex(edges[:, 2:4]), edges[:, 4] ** 2 / (edges[:, 4] ** 2).sum()

    def agreement(stretches: np.ndarray) -> np.ndarray:
        turned = directions + stretches[:, None] * directions.conj()
        return np.abs((turned * (1 / np.abs(turned))) ** round(2 * math.pi / step) @ weights)

    needed = max(AGREEMENT, agreement(np.zeros(1))[0] + AGREEMENT_GAIN)
    if needed > 1:
        return 0j
    agreements = agreement(SURVEYED)
    best = np.argmax(agreements - MODESTY * np.abs(SURVEYED) ** 2)
    return complex(SURVEYED[best]) if agreements[best] > needed else 0j


def _undone(figure: Figure, stretch: complex) -> Figure:
    def move(points: np.ndarray) -> np.ndarray:
        moved = stretched(as_complex(points), stretch)
        return np.stack([moved.real, moved.imag], 1)

    region: Silhouette = shapely.transform(figure.region, move)
    return figure._replace(given=region, region=region)


def _tried(figure: Figure, stretch: complex, deadline: Deadline) -> tuple[complex, float] | None:
    """A guessed stretch as the pieces correct it, and its misfit, if they fit at all."""
    undone = _undone(figure, stretch)
    for filling in fillings(undone, schedule_for(undone), deadline, rounds=1):
        if filling.solves and filling.fit:
            return stretch + _from_pieces(undone, filling), _misfit(filling.fit)
    return None


def _guesses(figure: Figure, closest: Filling) -> Iterator[complex]:
    if closest.fit:
        yield _from_pieces(figure, closest)
    if closest.tracing and len(closest.tracing.edges):
        yield _from_directions(closest.tracing.edges, angle_step(figure.piece_set))


def telling_stretch(figure: Figure, closest: Filling, deadline: Deadline) -> complex | None:
    """A stretch under which the figure fits clearly better than `closest` fits it, if any."""
    least = LEAST_STRETCH if figure.grain else LEAST_EXACT_STRETCH
    misfit = _misfit(closest.fit) if closest.fit and closest.solves else math.inf
    if misfit <= (TIGHT if figure.grain else 0):
        return None
    for guess in _guesses(figure, closest):
        if not least < amount_of(guess) < 1:
            continue
        result = _tried(figure, guess, deadline)
        if result and abs(result[0] - guess) > ROUGH_GUESS:
            result = _tried(figure, result[0], deadline)
        stretch, new_misfit = result or (0j, math.inf)
        needed = BETTER if amount_of(stretch) > UNMISTAKABLE else CLEARLY_BETTER
        if amount_of(stretch) > least and new_misfit < needed * misfit:
            return stretch
    return None
