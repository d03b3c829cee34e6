"""Recognises sets of pieces that are seen one by one, and the perspective that they are seen in."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from puzzle_io.clock import Deadline
from puzzle_io.pages import Homography, mapped, scaling
from puzzle_io.pictures import Pixels
from tangram_jax.geometry.check import Fit, check
from tangram_jax.geometry.outlines import Outline, as_complex
from tangram_jax.geometry.pieces import Piece, PieceSet, pieces_of
from tangram_jax.geometry.silhouette import Silhouette, union_of
from tangram_jax.vision.faces import holes_among, inwards, strangers_among
from tangram_jax.vision.matching import Guess, form_corners, guesses

# What is fitted: the logarithm of the scale, the faces' inset in legs, a stretch, and how the
# scale changes for each leg across the table. Each is drawn towards 0 with this weight.
PRIORS = np.array([0.0, 0.3, 0.05, 0.05, 0.5, 0.5])
INSET, STRETCH, CONVERGENCE = 1, slice(2, 4), slice(4, 6)
UNTILTED = 2  # so many of them are left for a view from straight above
ROUNDS = 5
NUDGE = 1e-6  # for derivatives
WORST_CORNER = 0.12  # legs from where its piece has it
WORST_MEAN = 0.05  # legs
WIDEST_RIM = 0.15  # legs
TRUE_PERSPECTIVE = 0.012  # change of scale for each leg; a stretched drawing has none
NO_STRETCH = 0.012  # as s in z + s * conj(z)
# A rim's width is only an estimate, so pieces that touch may seem to overlap.
SHRINKAGES = (1.0, 0.993, 0.985, 0.97, 0.95, 0.93)
MOST_REJECTED = 40  # guesses


class Sighting(NamedTuple):
    """The pieces of one set as they lie, on a flat table of about the picture's scale."""

    pieces: tuple[Piece, ...]
    region: Silhouette
    to_picture: Homography
    fit: Fit | None  # None where some are hidden or missing


class _Corners(NamedTuple):
    """The corners of all the faces of a guess, in a row."""

    seen: np.ndarray  # in legs from their mean
    true: np.ndarray  # on the forms
    inwards: np.ndarray  # how each moves as its sides move in by one
    owner: np.ndarray  # [piece, corner]: 1 over the piece's number of corners, or 0


def _corners_of(guess: Guess, seen: np.ndarray, piece_set: PieceSet) -> _Corners:
    true = [form_corners(piece_set, match.form, match.shift) for match in guess.matches]
    counts = np.array([len(corners) for corners in true])
    owner = np.repeat(np.diag(1 / counts), counts, 1)
    return _Corners(seen, np.concatenate(true), np.concatenate([*map(inwards, true)]), owner)


def _to_table(parameters: np.ndarray) -> Homography:
    (a, b), zoom = parameters[STRETCH], np.exp(parameters[0])
    rows = [[zoom * (1 + a), zoom * b, 0], [zoom * b, zoom * (1 - a), 0]]
    return np.array([*rows, [*parameters[CONVERGENCE], 1]])


def _posed(corners: _Corners, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each piece's best place and turn, and by how much each corner is then missed."""
    flat = as_complex(mapped(corners.seen.view(float).reshape(-1, 2), _to_table(parameters)))
    model = corners.true + parameters[INSET] * corners.inwards
    spread = corners.owner.T > 0
    middles, centres = corners.owner @ flat, corners.owner @ model
    turns = corners.owner @ ((flat - spread @ middles) * (model - spread @ centres).conj())
    turns /= abs(turns)
    places = middles - turns * centres
    return places, turns, flat - spread @ places - (spread @ turns) * model


def _fitted(corners: _Corners, free: int) -> np.ndarray:
    """Gauss-Newton on the first `free` parameters."""

    def residuals(parameters: np.ndarray) -> np.ndarray:
        return np.r_[_posed(corners, parameters)[2].view(float), PRIORS * parameters]

    parameters = np.zeros(len(PRIORS))
    for _ in range(ROUNDS):
        now = residuals(parameters)
        slopes = [
            (residuals(parameters + step) - now) / NUDGE
            for step in NUDGE * np.eye(len(PRIORS))[:free]
        ]
        parameters[:free] -= np.linalg.lstsq(np.transpose(slopes), now)[0]
    return parameters


def _parameters(corners: _Corners, is_photo: bool) -> np.ndarray | None:
    """The view in which the faces are the pieces, if there is one."""
    parameters = _fitted(corners, len(PRIORS))
    if not is_photo and np.hypot(*parameters[CONVERGENCE]) < TRUE_PERSPECTIVE:
        if np.hypot(*parameters[STRETCH]) > NO_STRETCH:
            return None
        parameters = _fitted(corners, UNTILTED)
    misses = abs(_posed(corners, parameters)[2])
    fits = misses.max() < WORST_CORNER and misses.mean() < WORST_MEAN
    return parameters if fits and abs(parameters[INSET]) < WIDEST_RIM else None


def _sighting(
    guess: Guess, faces: list[Outline], piece_set: PieceSet, is_photo: bool
) -> Sighting | None:
    seen = np.concatenate([as_complex(faces[match.face]) for match in guess.matches])
    middle = seen.mean()
    corners = _corners_of(guess, (seen - middle) / guess.scale, piece_set)
    if (parameters := _parameters(corners, is_photo)) is None:
        return None
    places, turns, misses = _posed(corners, parameters)
    leg = guess.scale / np.exp(parameters[0])
    from_legs = scaling(guess.scale, guess.scale, (middle.real, middle.imag))
    to_picture = from_legs @ np.linalg.inv(scaling(leg, leg) @ _to_table(parameters))
    owners = corners.owner.argmax(0)
    forms = [match.form for match in guess.matches]
    for shrinkage in SHRINKAGES:
        whole = leg * (places[owners] + shrinkage * turns[owners] * corners.true + misses)
        rings = shapely.linearrings(whole.view(float).reshape(-1, 2), indices=owners)
        region = union_of(shapely.make_valid(shapely.polygons(rings)))
        at = places / shrinkage
        poses = np.column_stack([forms, at.real, at.imag, np.angle(turns)])
        pieces = pieces_of(poses, leg * shrinkage, piece_set=piece_set)
        if len(pieces) < len(piece_set):
            return Sighting(pieces, region, to_picture, None)
        fit = check([(piece.kind, piece.vertices) for piece in pieces], region, piece_set)
        if not fit.faults:
            return Sighting(pieces, region, to_picture, fit)
    return None


def sightings(
    faces: list[Outline],
    piece_set: PieceSet,
    deadline: Deadline,
    least: int,
    photo: Pixels | None = None,
) -> Iterator[Sighting]:
    """The sets of which at least so many pieces show, the whole ones first.

    Only in a `photo` are pieces that look stretched taken to be seen at a slant.
    """
    rejected = 0
    while len(faces) >= least:
        used: set[int] = set()
        for guess in guesses(faces, piece_set, least):
            deadline.check()
            own = {match.face for match in guess.matches}
            is_partial = len(own) < len(piece_set)
            if used and is_partial:  # it may become whole once those faces are out of the way
                break
            if not used.isdisjoint(own):
                continue
            if not (sighting := _sighting(guess, faces, piece_set, photo is not None)):
                if (rejected := rejected + 1) > MOST_REJECTED:
                    return
            elif photo is not None and (
                false := holes_among(faces, own, photo) or strangers_among(faces, own)
            ):
                used |= false
            else:
                used |= own
                yield sighting
        if not used:
            return
        faces = [face for k, face in enumerate(faces) if k not in used]
