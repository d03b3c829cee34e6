"""Draws what was read over the picture that it was read from."""

import numpy as np
from PIL import Image, ImageChops

from construct_search.geometry.shapes import Point, moved
from construct_search.infer.reading import Reading
from construct_search.render.diagram import Item, draw_items
from construct_search.vision.preprocess.photographs import laid_flat
from puzzle_io.drawing import to_image
from puzzle_io.pictures import Pixels

READ_AS_GIVEN, READ_AS_GOAL, ONLY_NAMED = "#00875a", "#d6249f", "#777777"
ACROSS = 1000  # pixels
WEIGHT, SLIGHT = 1.2, 0.3  # stroke widths: thin, so that the picture shows beneath
FADING = 0.7


def overlay(pixels: Pixels, reading: Reading) -> Image.Image:
    """The picture faded, with the givens in green, the goal in magenta, and their names."""
    zoom = ACROSS / max(reading.size)
    width, height = (max(1, round(extent * zoom)) for extent in reading.size)
    items = []
    for name, shape in reading.named.items():
        is_given, is_goal = name in reading.problem.given, name in reading.wanted
        colour = READ_AS_GIVEN if is_given else READ_AS_GOAL if is_goal else ONLY_NAMED
        weight = WEIGHT if is_given or is_goal or not isinstance(shape, Point) else SLIGHT
        items.append(
            Item(moved(shape, lambda p: (p - reading.origin) * zoom, zoom), colour, weight, name)
        )
    picture = Image.fromarray(np.squeeze(laid_flat(pixels))).convert("RGB").resize((width, height))
    faded = Image.blend(picture, Image.new("RGB", picture.size, "white"), FADING)
    return ImageChops.multiply(faded, to_image(draw_items(items, width, height)))
