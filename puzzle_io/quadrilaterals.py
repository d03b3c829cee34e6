"""Finds the quadrilaterals that a picture's long straight edges enclose."""

from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Bool, Float

MOST_SEGMENTS = 250  # the longest ones; the rest are texture and lettering
MOST_LINES = 36  # the search grows with the fourth power of this
SHORTEST_SEGMENT = 0.015  # of the picture's longer side
SHORTEST_SIDE = 0.15  # likewise
OFF_LINE = 1.2  # pixels by which a segment's ends may miss the line that it continues
OFF_LINE_SLOPE = 0.008  # and by this much more for each pixel beyond the line's first segment
SAME_HEADING = 0.995  # a cosine: about 6°
SHARPEST_CORNER = 0.6  # the sine of 37°; a right angle looks sharper only at a grazing view
LEAST_SEEN = 0.6  # of a side; a thumb, a shadow or the picture's edge may hide the rest
HIDDEN_COST = 0.4  # so that a page whose edge is partly in shadow still beats a frame on it

Segments = Float[np.ndarray, "segments 2 2"]
Corners = Float[np.ndarray, "4 2"]


class Line(NamedTuple):
    """A directed line, whose lighter side is always on the same hand."""

    origin: Float[np.ndarray, "2"]
    direction: Float[np.ndarray, "2"]
    seen: Float[np.ndarray, "stretches 2"]  # where an edge shows, as distances from the origin


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _lengths(segments: Segments) -> np.ndarray:
    return np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)


def _segments(grey: np.ndarray) -> Segments:
    """Straight edges, the longest first."""
    scale = 0.8  # the detector's own reduction, which shifts what it finds
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, scale).detect(grey)[0]
    if found is None:
        return np.empty((0, 2, 2))
    segments = found.reshape(-1, 2, 2).astype(float) + 0.5 / scale
    segments = segments[_lengths(segments) > SHORTEST_SEGMENT * max(grey.shape)]
    return segments[np.argsort(-_lengths(segments))[:MOST_SEGMENTS]]


def _line_through(segments: Segments) -> Line:
    weights = np.repeat(_lengths(segments), 2)
    points = segments.reshape(-1, 2)
    origin = weights @ points / weights.sum()
    heading = np.angle(weights @ ((points - origin) @ [1, 1j]) ** 2) / 2  # of the principal axis
    direction = np.array([np.cos(heading), np.sin(heading)])
    direction = direction * np.sign(direction @ (segments[0, 1] - segments[0, 0]))
    return Line(origin, direction, (segments - origin) @ direction)


def _lines(segments: Segments) -> list[Line]:
    """Joins the segments that continue one another, and keeps the best supported lines."""
    lengths = _lengths(segments)
    directions = (segments[:, 1] - segments[:, 0]) / lengths[:, None]
    offsets = segments[None] - segments.mean(1)[:, None, None]
    across = np.abs(_cross(directions[:, None, None], offsets))
    beyond = np.maximum(np.linalg.norm(offsets, axis=-1) - lengths[:, None, None] / 2, 0)
    continues = (across < OFF_LINE + OFF_LINE_SLOPE * beyond).all(2)
    continues &= directions @ directions.T > SAME_HEADING
    free, groups = np.ones(len(segments), bool), []
    for first in range(len(segments)):
        if free[first]:
            groups.append(continues[first] & free)
            free = free & ~continues[first]
    groups.sort(key=lambda group: -lengths[group].sum())
    return [_line_through(segments[group]) for group in groups[:MOST_LINES]]


def _seen_before(line: Line, distances: np.ndarray) -> np.ndarray:
    starts, ends = line.seen.T
    return (np.clip(distances[:, None], starts, ends) - starts).sum(1)


def _cycles(is_side: Bool[np.ndarray, "before line after"]) -> np.ndarray:
    """Each four lines of which every one makes a side between its neighbours."""
    a, b, c = np.nonzero(is_side)
    row, d = np.nonzero(is_side[b, c] & is_side[c, :, a] & is_side[:, a, b].T)
    cycles = np.stack([a[row], b[row], c[row], d], 1)
    return cycles[cycles.argmin(1) == 0]


def quadrilaterals(grey: np.ndarray) -> list[Corners]:
    """Convex outlines that are lighter, or darker, inside; those with most edge in view first.

    Corners run clockwise on the screen, and may lie outside the picture.
    """
    if len(lines := _lines(_segments(grey))) < 4:
        return []
    origins = np.array([line.origin for line in lines])
    directions = np.array([line.direction for line in lines])
    turn = _cross(directions[:, None], directions)
    is_corner = np.abs(turn) > SHARPEST_CORNER
    # How far along each line every other one crosses it.
    crossing = _cross(origins - origins[:, None], directions) / np.where(is_corner, turn, 1)
    before = np.array([_seen_before(line, at) for line, at in zip(lines, crossing, strict=True)])
    length = crossing[None] - crossing.T[:, :, None]
    seen = before[None] - before.T[:, :, None]
    is_side = (length > SHORTEST_SIDE * max(grey.shape)) & (seen > LEAST_SEEN * length)
    is_side &= is_corner[:, :, None] & is_corner & (turn[:, :, None] * turn > 0)
    cycles = _cycles(is_side)
    previous, following = np.roll(cycles, 1, 1), np.roll(cycles, -1, 1)
    shown, whole = seen[previous, cycles, following], length[previous, cycles, following]
    corners = origins[cycles] + directions[cycles] * crossing[cycles, following][..., None]
    clockwise = turn[cycles[:, 0], cycles[:, 1]] > 0
    corners = np.where(clockwise[:, None, None], corners, corners[:, ::-1])
    hidden = whole - shown
    return list(corners[np.argsort((HIDDEN_COST * hidden - shown).sum(1))])
