"""Solves a puzzle from its source, and states the result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from puzzle_io import InputError
from puzzle_io.clock import Deadline
from tangram_jax.formats.piece_sets import SetLike, load_pieces
from tangram_jax.formats.polygons import FORMAT_VERSION
from tangram_jax.formats.sources import Source, readings
from tangram_jax.geometry.check import Fit, Placed, check
from tangram_jax.geometry.pieces import TANGRAM, Piece, PieceSet
from tangram_jax.solver.solution import Solution, as_given, solve_silhouette, warm_up

BLANK = "there is no figure in it"


def solve(
    source: Source,
    timeout: float | Deadline = 10.0,
    find_all: bool = False,
    pieces: SetLike = TANGRAM,
) -> Solution:
    """Solves a picture (a path, array or Pillow image), a JSON or SVG file, or a shapely region.

    With `find_all`, `solutions` lists every distinct solution. `pieces` is anything that
    `load_pieces` takes. Raises `InputError` for an input that cannot be read.
    """
    piece_set = load_pieces(pieces)
    warm_up()
    deadline = Deadline.of(timeout)
    try:
        return deadline.run(lambda: _solve(source, deadline, find_all, piece_set))
    except TimeoutError as error:
        return Solution("timeout", str(error))


def _solve(source: Source, deadline: Deadline, find_all: bool, piece_set: PieceSet) -> Solution:
    first = None
    for reading in readings(source):
        solution = solve_silhouette(
            reading.silhouette, reading.grain, deadline, find_all, piece_set
        )
        if solution.status == "solved":
            return solution
        first = first or solution
        if solution.status == "timeout":
            return replace(first, status="timeout", message=solution.message)
    return first or Solution("no_solution", f"not a tangram: {BLANK}")


def check_answer(source: Source, pieces: Sequence[Placed], piece_set: SetLike = TANGRAM) -> Fit:
    """Judges anybody's pieces, each a kind and its vertices, against the figure in `source`."""
    placed = [(kind, np.asarray(vertices, float)) for kind, vertices in pieces]
    piece_set = load_pieces(piece_set)
    fits = [
        check(placed, as_given(reading.silhouette, reading.grain, piece_set), piece_set)
        for reading in readings(source)
    ]
    if not fits:
        raise InputError(BLANK)
    return next((fit for fit in fits if not fit.faults), fits[0])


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


def solution_to_json(solution: Solution, shown: int | None = None) -> dict[str, Any]:
    """An answer's fields, with only the `shown` largest pieces."""
    fields: dict[str, Any] = {"version": FORMAT_VERSION}
    if solution.message:
        fields["message"] = solution.message
    if fit := solution.fit:
        fields["pieces"] = pieces_to_json(solution.pieces[:shown])
        fields["fit"] = {
            "leg": solution.pieces[0].leg,
            "iou": fit.iou,
            "overlap": fit.overlap,
            "deviation": fit.deviation,
        }
    return fields
