"""Solves one figure of a view: by its silhouette, and by its seams where they show."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from puzzle_io.clock import Deadline
from puzzle_io.pages import Homography, scaling
from tangram_jax.formats.sheets import Sheet
from tangram_jax.geometry.check import check
from tangram_jax.geometry.outlines import Outline, as_complex
from tangram_jax.geometry.pieces import Piece, PieceSet
from tangram_jax.geometry.raster import painted
from tangram_jax.geometry.silhouette import Silhouette, leg_of
from tangram_jax.pipeline.results import in_input, is_solved
from tangram_jax.solver.solution import SMALLEST_LEG, Solution, as_given, solve_silhouette
from tangram_jax.vision.faces import EDGE_STRENGTHS, faces_among, faces_in
from tangram_jax.vision.recognition import Sighting, sightings
from tangram_jax.vision.snapping import snapped
from tangram_jax.vision.views import View, moved

SEAMED = 0.85  # of the perimeter of all the pieces: an outline this long runs through every seam
INNER_SAMPLES = 128  # across a figure, for seeing whether it has one colour
MOTLEY = 0.01  # of a figure's inside is of another colour, where it shows seams or pieces
SURROUND = 0.3  # legs that are looked at around a figure
SAME_PLACE = 0.15  # legs between the centres of a piece as solved and as seen
RESOLVING = 0.05  # of the time that is left, for finding the solution that the seams show
BARE = 0.2  # legs: if some of a figure is any farther from the pieces seen, they are not all


class Task(NamedTuple):
    """What the caller asked for."""

    piece_set: PieceSet
    deadline: Deadline
    find_all: bool

    def within(self, fraction: float) -> "Task":
        return self._replace(deadline=self.deadline.share(fraction))


def as_seen(sighting: Sighting, to_input: Homography, piece_set: PieceSet) -> Solution:
    """The answer that a set of pieces gives by lying there."""
    pieces, region = sighting.pieces, sighting.region
    if sighting.fit:
        solution = Solution("solved", "", region, (pieces,), sighting.fit, up_to_symmetry=1)
    else:
        message = f"only {len(pieces)} of the {len(piece_set)} pieces can be seen"
        solution = Solution("no_solution", message, region, closest=pieces)
    return in_input(solution, to_input @ sighting.to_picture)


def _shows_seams(view: View, region: Silhouette, piece_set: PieceSet) -> bool:
    if region.length > SEAMED * piece_set.perimeter * leg_of(region):
        return True
    left, top, right, bottom = np.clip(region.bounds, 0, None).astype(int)
    step = max(1, max(right - left, bottom - top) // INNER_SAMPLES)
    samples = view.pixels[top:bottom:step, left:right:step]
    tones = np.bincount(samples.sum(2, dtype=int).ravel(), minlength=2)
    if np.sort(tones)[:-2].sum() <= MOTLEY * tones.sum():  # only ink and ground
        return False
    mask = painted(
        moved(region, scaling(1 / step, 1 / step, (-left / step, -top / step))), samples.shape
    )
    inside = samples[cv2.erode(mask, np.ones((5, 5), np.uint8), borderValue=(0,)) > 0]
    if not len(inside):
        return False
    is_other = np.abs(inside - np.median(inside[::8], 0)).max(1) > EDGE_STRENGTHS[1]
    return bool(is_other.mean() > MOTLEY)


def _faces(view: View, region: Silhouette, piece_set: PieceSet) -> list[Outline]:
    if leg_of(region) < SMALLEST_LEG or not _shows_seams(view, region, piece_set):
        return []
    margin = SURROUND * leg_of(region)
    left, top, right, bottom = np.clip(region.envelope.buffer(margin).bounds, 0, None).astype(int)
    faces = faces_in(view.pixels[top:bottom, left:right], piece_set, len(piece_set))
    faces = [np.add(face, (left, top)) for face in faces]
    return [face for face in faces if region.contains(shapely.Polygon(face).point_on_surface())]


def _lying_on(region: Silhouette, faces: list[Outline], task: Task) -> Solution | None:
    """The pieces that cover a region, in its own coordinates, if these faces show them all."""
    for sighting in sightings(faces, task.piece_set, task.deadline, len(task.piece_set)):
        seen = as_seen(sighting, np.eye(3), task.piece_set)
        if shapely.buffer(seen.silhouette, BARE * leg_of(region)).covers(region):
            return seen
    return None


def lie_alike(first: tuple[Piece, ...], second: tuple[Piece, ...]) -> bool:
    """Whether each of the first pieces lies where one of the second does."""
    here, there = (as_complex(np.array([p.center for p in some])) for some in (first, second))
    return bool(abs(here[:, None] - there).min(1).max() < SAME_PLACE * first[0].leg)


def _solve_region(
    region: Silhouette, grain: float, faces: Callable[[], list[Outline]], task: Task
) -> Solution:
    """The solver's answer, unless the seams show another."""
    piece_set = task.piece_set
    solution = solve_silhouette(region, grain, task.deadline, task.find_all, piece_set)
    is_settled = task.find_all or shapely.get_num_geometries(region) == len(piece_set)
    # Polygons that the solver refuses are no nearer a solution for having seams.
    if (is_solved(solution) and is_settled) or not (is_solved(solution) or grain):
        return solution
    try:
        seen = _lying_on(region, faces(), task)
    except TimeoutError:
        return solution
    if seen is None or (is_solved(solution) and lie_alike(seen.pieces, solution.pieces)):
        return solution
    if grain and is_solved(solution):  # the solver places pieces more exactly than their faces do
        every = solve_silhouette(region, grain, task.within(RESOLVING).deadline, True, piece_set)
        alike = (pieces for pieces in every.solutions if lie_alike(seen.pieces, pieces))
        seen = replace(seen, solutions=(next(alike, seen.pieces),))
    placed = [(piece.kind, piece.vertices) for piece in seen.pieces]
    fit = check(placed, as_given(region, grain, piece_set), piece_set)
    if not fit.faults:
        return replace(seen, fit=fit, silhouette=solution.silhouette)
    return seen if grain else solution  # wide seams, or perspective, spoil the silhouette


def solve_figure(sheet: Sheet, view: View, region: Silhouette, task: Task) -> Solution:
    """The answer for a region of a view, in the input's coordinates."""
    to_input = sheet.to_input @ view.to_picture
    try:
        task.deadline.check()
    except TimeoutError as error:
        return Solution("timeout", str(error), moved(region, to_input))
    if sheet.outlines and sheet.is_vector:
        exact = snapped(moved(region, to_input), to_input[0, 0], sheet.outlines)
        if exact is not None:
            shapes = functools.partial(faces_among, sheet.outlines, exact, task.piece_set)
            return _solve_region(exact, 0.0, shapes, task)
    faces = functools.partial(_faces, view, region, task.piece_set)
    return in_input(_solve_region(region, 1.0, faces, task), to_input)
