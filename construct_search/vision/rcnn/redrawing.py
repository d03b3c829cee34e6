"""The second form of the paper's Algorithm 1: the figure is drawn and read again after each move.

The search is the usual one, except that it may use only the points that the two networks see.
"""

import numpy as np

from construct_search.geometry.shapes import Point
from construct_search.render import diagram
from construct_search.search import arrays
from construct_search.search.instance import Instance
from construct_search.vision.rcnn.coco import ACROSS, MASK_REACH, channel_of
from construct_search.vision.rcnn.reader import detect
from puzzle_io.drawing import to_image

PIXELS_PER_UNIT = 80  # of the instance's frame, so that circles across the whole figure are in view
_VIEW = diagram.View(PIXELS_PER_UNIT, complex(diagram.WIDTH, diagram.HEIGHT) / 2)


def points_seen(instance: Instance, points: arrays.Points, curves: arrays.Curves) -> np.ndarray:
    """Which of a figure's points are found in a picture of it, as a dot or as a crossing."""
    at = points[0] + 1j * points[1]
    dots = [Point(p) for p in at[: len(instance.point_names)]]
    items = [
        diagram.Item(_VIEW.of(s), diagram.GIVEN, 2) for s in (*arrays.shapes_of(curves), *dots)
    ]
    channel = channel_of(1 - np.asarray(to_image(diagram.draw_items(items)).convert("L")) / 255)
    found = [d for d in detect("primitives", channel) if d.kind == "point"]
    middles = np.array([d.middle for d in found + detect("intersections", channel)], complex)
    in_channel = (at * _VIEW.zoom + _VIEW.shift) * ACROSS / diagram.WIDTH
    return (np.abs(in_channel[:, None] - middles) < MASK_REACH / 2).any(1)
