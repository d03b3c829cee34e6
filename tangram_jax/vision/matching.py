"""Guesses which faces are which pieces of one set.

One face, taken for one piece, gives the scale and the slant of the table around it. With those
undone, its neighbours must look like the other pieces.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Complex, Int

from tangram_jax.geometry.outlines import Outline, as_complex
from tangram_jax.geometry.pieces import PieceSet

MOST_SLANT = 0.2  # as s in z + s * conj(z): a view 48° off the vertical
SHAPE_SPREAD = 0.07  # of a face's size
SIZE_SPREAD = 0.14  # in its logarithm; a rim or a seam takes more from a small piece
DISTANCE_SPREAD = 4.0  # legs
WORST_MATCH = 7.0  # in squares of those spreads
FARTHEST = 7.0  # legs from the face that a guess starts at
LONELY = 4.5  # legs from every other piece: such a one belongs to another set

Points = Complex[np.ndarray, " corners"]


class Match(NamedTuple):
    face: int
    form: int
    shift: int  # the face's first corner is this one of the form


class Guess(NamedTuple):
    matches: tuple[Match, ...]
    cost: float
    scale: float  # pixels to a leg


class _Models(NamedTuple):
    """The forms with one number of corners, starting from each corner that differs."""

    forms: Int[np.ndarray, " models"]
    shifts: Int[np.ndarray, " models"]
    corners: Complex[np.ndarray, "models corners"]


def form_corners(piece_set: PieceSet, form: int, shift: int) -> Points:
    """A form's corners, in legs."""
    forms = piece_set.forms
    return np.roll(as_complex(forms.corners[form, : forms.sides[form]]), -shift)


def _centred(corners: np.ndarray) -> np.ndarray:
    return corners - corners.mean(-1, keepdims=True)


@functools.cache
def _models(piece_set: PieceSet) -> dict[int, _Models]:
    forms, models = piece_set.forms, {}
    for count in np.unique(forms.sides).tolist():
        pairs = [
            (form, shift)
            for form in np.flatnonzero(forms.sides == count).tolist()
            for shift in range(count // forms.symmetries[form])
        ]
        corners = np.array([form_corners(piece_set, form, shift) for form, shift in pairs])
        models[count] = _Models(np.array(pairs)[:, 0], np.array(pairs)[:, 1], _centred(corners))
    return models


def _views(face: Points, models: _Models) -> Iterator[tuple[complex, complex]]:
    """Each `a` and `b` for which `a * z + b * conj(z)` takes the face onto some form."""
    basis = np.stack([face, face.conj()], 1)
    factors = np.linalg.lstsq(basis, models.corners.T)[0]
    error = np.linalg.norm(basis @ factors - models.corners.T, axis=0)
    fits = error < 2 * SHAPE_SPREAD * np.linalg.norm(models.corners, axis=1)
    yield from factors.T[fits & (abs(factors[1]) < MOST_SLANT * abs(factors[0]))].tolist()


def _costs(faces: np.ndarray, models: _Models) -> np.ndarray:
    """How unlike each face is to each form, in shape and in size."""
    face_sizes, sizes = (
        np.linalg.norm(faces, axis=1)[:, None],
        np.linalg.norm(models.corners, axis=1),
    )
    likeness = np.abs(faces @ models.corners.conj().T) / (face_sizes * sizes)
    return (1 - likeness**2) / SHAPE_SPREAD**2 + (np.log(face_sizes / sizes) / SIZE_SPREAD) ** 2


def _assigned(options: list[tuple[float, Match]], piece_set: PieceSet) -> dict[Match, float]:
    """The cheapest matches that use no face, and no piece, twice."""
    left, used, chosen = piece_set.counts.copy(), set(), {}
    for cost, match in sorted(options):
        shape = piece_set.forms.shapes[match.form]
        if left[shape] and match.face not in used:
            left[shape] -= 1
            used.add(match.face)
            chosen[match] = cost
    return chosen


def _in_company(chosen: dict[Match, float], centres: np.ndarray) -> dict[Match, float]:
    places = centres[[match.face for match in chosen]]
    has_neighbour = (abs(places[:, None] - places) < LONELY).sum(1) > 1
    return {m: cost for (m, cost), kept in zip(chosen.items(), has_neighbour, strict=True) if kept}


def guesses(faces: list[Outline], piece_set: PieceSet, least: int) -> list[Guess]:
    """Ways to take at least so many faces for pieces of one set: the fullest and best first."""
    models, points = _models(piece_set), [as_complex(face) for face in faces]
    centres = np.array([face.mean() for face in points])
    by_count = {n: np.flatnonzero([len(face) == n for face in points]) for n in models}
    shapes = {n: np.reshape([_centred(points[k]) for k in by_count[n]], (-1, n)) for n in models}
    found: dict[tuple[Match, ...], Guess] = {}
    for seed, face in enumerate(points):
        for a, b in _views(_centred(face), models[len(face)]):
            places = a * (centres - centres[seed]) + b * (centres - centres[seed]).conj()
            options = []
            for count, model in models.items():
                is_near = abs(places[by_count[count]]) < FARTHEST
                near, seen = by_count[count][is_near], shapes[count][is_near]
                costs = _costs(a * seen + b * seen.conj(), model)
                options += [
                    (
                        costs[row, k] + abs(places[near[row]] / DISTANCE_SPREAD) ** 2,
                        Match(near[row], model.forms[k], model.shifts[k]),
                    )
                    for row, k in np.argwhere(costs < WORST_MATCH)
                ]
            chosen = _in_company(_assigned(options, piece_set), places)
            guess = Guess(tuple(sorted(chosen)), sum(chosen.values()), 1 / abs(a))
            if len(chosen) >= least and guess.cost <= found.get(guess.matches, guess).cost:
                found[guess.matches] = guess
    return sorted(found.values(), key=lambda guess: (-len(guess.matches), guess.cost))
