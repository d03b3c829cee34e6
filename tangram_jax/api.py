"""Solves a puzzle from its source, and states the result."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from puzzle_io import InputError, Status
from puzzle_io.clock import Deadline
from puzzle_io.pages import mapped
from tangram_jax.formats.piece_sets import SetLike, load_pieces
from tangram_jax.formats.polygons import FORMAT_VERSION
from tangram_jax.formats.sources import Source, exact_region, sheets
from tangram_jax.geometry.check import Fit, Placed, check
from tangram_jax.geometry.pieces import TANGRAM, Piece, PieceSet
from tangram_jax.pipeline.figures import Task
from tangram_jax.pipeline.results import BLANK, gathered
from tangram_jax.pipeline.sheets import solve_sheet
from tangram_jax.solver.solution import Solution, as_given, solve_silhouette, warm_up
from tangram_jax.vision.views import moved

TIMEOUT = 10.0  # seconds


def solve(
    source: Source,
    timeout: float | Deadline = TIMEOUT,
    find_all: bool = False,
    pieces: SetLike = TANGRAM,
) -> Solution:
    """Solves a picture (a path, array or Pillow image), an SVG, PDF or JSON file, or a region.

    An input with several figures has an answer for each under `figures`. With `find_all`,
    `solutions` lists every distinct solution. `pieces` is anything that `load_pieces` takes.
    Raises `InputError` for an input that cannot be read.
    """
    piece_set = load_pieces(pieces)
    warm_up()
    task = Task(piece_set, Deadline.of(timeout), find_all)
    figures: list[Solution] = []  # kept out here, so that pages done in time are not lost
    try:
        task.deadline.run(lambda: figures.extend(_answers(source, task)))
    except (TimeoutError, InputError) as error:
        page = figures[-1].page if figures else None
        if isinstance(error, InputError) and not page:
            raise
        status: Status = "timeout" if isinstance(error, TimeoutError) else "error"
        rest = Solution(status, f"after page {page}: {error}" if page else str(error))
        return gathered([*figures, rest])
    return gathered(figures)


def _answers(source: Source, task: Task) -> Iterator[Solution]:
    if (region := exact_region(source)) is not None:
        yield solve_silhouette(region, 0.0, task.deadline, task.find_all, task.piece_set)
        return
    for sheet in sheets(source, task.deadline):
        yield from solve_sheet(sheet, task)


def _fit_on(figure: Solution, placed: Sequence[Placed], piece_set: PieceSet) -> Fit:
    if figure.perspective is None:
        return check(placed, figure.silhouette, piece_set)
    to_flat = np.linalg.inv(figure.perspective)
    flat = [(kind, mapped(vertices, to_flat)) for kind, vertices in placed]
    return check(flat, moved(figure.silhouette, to_flat), piece_set)


def check_answer(source: Source, pieces: Sequence[Placed], piece_set: SetLike = TANGRAM) -> Fit:
    """Judges anybody's pieces, each a kind and its vertices, against the figure in `source`.

    Of several figures, it takes the one that they fit best.
    """
    placed = [(kind, np.asarray(vertices, float)) for kind, vertices in pieces]
    piece_set = load_pieces(piece_set)
    if (region := exact_region(source)) is not None:
        return check(placed, as_given(region, 0.0, piece_set), piece_set)
    # Only solving tells which shapes make up a figure.
    solution = solve(source, pieces=piece_set)
    figures = [figure for figure in solution.figures or [solution] if figure.silhouette]
    if not figures:
        raise InputError(solution.message if solution.status == "timeout" else BLANK)
    fits = [_fit_on(figure, placed, piece_set) for figure in figures]
    return max(fits, key=lambda fit: (not fit.faults, fit.iou))


def pieces_to_json(pieces: Sequence[Piece]) -> list[dict[str, Any]]:
    """Pieces as the answer format spells them."""
    return [
        {
            "kind": piece.kind,
            "vertices": piece.vertices.tolist(),
            "center": list(piece.center),
            "angle": piece.angle,
            "flipped": piece.flipped,
        }
        for piece in pieces
    ]


def _figure_to_json(solution: Solution, shown: int | None, list_all: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if solution.message:
        fields["message"] = solution.message
    if solution.page:
        fields["page"] = solution.page
    if fit := solution.fit:
        fields["pieces"] = pieces_to_json(solution.pieces[:shown])
        fields["fit"] = {
            "leg": solution.pieces[0].leg,
            "iou": fit.iou,
            "overlap": fit.overlap,
            "deviation": fit.deviation,
        }
    if list_all:
        fields["solutions"] = [pieces_to_json(pieces[:shown]) for pieces in solution.solutions]
        fields["up_to_symmetry"] = solution.up_to_symmetry
    return fields


def solution_to_json(
    solution: Solution, shown: int | None = None, list_all: bool = False
) -> dict[str, Any]:
    """An answer's fields, with only the `shown` largest pieces."""
    fields = {"version": FORMAT_VERSION} | _figure_to_json(solution, shown, list_all)
    if solution.figures:
        fields["figures"] = [
            {"status": figure.status}
            | ({"bounds": list(figure.silhouette.bounds)} if figure.silhouette else {})
            | _figure_to_json(figure, shown, list_all)
            for figure in solution.figures
        ]
    return fields
