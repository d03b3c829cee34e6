"""The second form of the paper's Algorithm 1: the figure is drawn and read again after each move.

A construction may use only the crossings that the network sees. Reading can only take points away,
so it is put off until the search has reached the goal, and then done for each move on the way.
"""

import functools
from collections.abc import Sequence

import numpy as np

from construct_search.geometry.shapes import Point, Shape, anchors
from construct_search.model.construction import Construction
from construct_search.render import diagram
from construct_search.vision.rcnn.coco import ACROSS, MASK_REACH, channel_of
from construct_search.vision.rcnn.reader import detect
from puzzle_io.drawing import to_image

FILLED = 0.7  # of the frame's width or height, by the construction's points


def _view_of(shapes: Sequence[Shape]) -> diagram.View:
    box = diagram.box_of(Point(place) for shape in shapes for place in anchors(shape))
    corner = complex(diagram.WIDTH, diagram.HEIGHT)
    return box.view(box.zoom_to_fit(FILLED * corner), corner)


@functools.lru_cache(maxsize=256)
def _crossings_seen(shapes: tuple[Shape, ...]) -> np.ndarray:
    """In a picture of shapes that are in pixels."""
    image = to_image(diagram.draw_items([diagram.Item(s, diagram.GIVEN, 2) for s in shapes]))
    found = detect("intersections", channel_of(1 - np.asarray(image.convert("L")) / 255))
    return np.array([detection.middle for detection in found], complex) * diagram.WIDTH / ACROSS


def sees_every_crossing(construction: Construction) -> bool:
    """Whether each crossing is found in a picture of the curves that were drawn before it."""
    objects = construction.objects
    points = [shape for shape in objects.values() if isinstance(shape, Point)]
    view = _view_of([*construction.given.values(), *points])
    drawn = tuple(map(view.of, construction.given.values()))
    for step in construction.steps:
        shape = view.of(objects[step.id])
        if not isinstance(shape, Point):
            drawn += (shape,)
        elif step.op == "intersect":
            misses = np.abs(_crossings_seen(drawn) - shape.at) * ACROSS / diagram.WIDTH
            if not (misses < MASK_REACH / 2).any():
                return False
    return True
