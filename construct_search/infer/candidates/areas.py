"""Candidate relations of area: a line that cuts a polygon into equal parts."""

from collections.abc import Iterator, Sequence

import numpy as np

from construct_search.infer.candidates.odds import CAPTIONED
from construct_search.infer.candidates.points import offsets, stirs
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import Relation, Salience
from construct_search.infer.terms import Term, term

HALVED = 0.02  # the liking, where no caption speaks of areas


def _parts(corners: Sequence[Term], line: Term, sides: np.ndarray) -> list[list[Term]]:
    """The corners of what lies on either side of a line, given the side that each corner is on."""
    parts: list[list[Term]] = [[], []]
    for k, corner in enumerate(corners):
        following = (k + 1) % len(corners)
        for part, side in zip(parts, (1, -1), strict=True):
            if sides[k] in (0, side):
                part.append(corner)
            if sides[k] * sides[following] < 0:
                part.append(term("crossing", term("join", corner, corners[following]), line))
    return parts


def halved_polygons(scene: Scene) -> Iterator[Relation]:
    is_captioned = scene.layout.diagram.halves_area
    odds, salience = (CAPTIONED, Salience.PLAIN) if is_captioned else (HALVED, Salience.HIDDEN)
    lines = scene.lines.take(np.flatnonzero(stirs(scene.lines.at) | stirs(scene.lines.way)))
    for corners in scene.polygons:
        across = offsets(scene.group([(corner, 1) for corner in corners]), lines)[0].imag
        sides = np.sign(across) * (np.abs(across) > scene.tolerance)
        for k in np.flatnonzero((sides > 0).any(0) & (sides < 0).any(0)):
            parts = _parts(corners, lines.terms[k], sides[:, k])
            areas = tuple(term("area", *part) for part in parts)
            operands = lines.terms[k], *areas, term("area", *corners)
            yield Relation("halves", operands, areas, (1, -1), odds=odds, salience=salience)
