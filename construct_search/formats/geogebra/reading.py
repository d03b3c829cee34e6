"""Tells a GeoGebra figure's givens from its goal.

GeoGebra itself colours movable points and polygons, mostly blue, so colour alone won't do.
"""

import colorsys
from collections.abc import Sequence

from construct_search.formats.geogebra.objects import Saved, saved_objects
from construct_search.geometry.shapes import Shape
from construct_search.model.problem import Problem
from puzzle_io import InputError
from puzzle_io.files import PathLike, read_bytes

MAX_ARCHIVE_BYTES = 50 << 20
POLYGON_COLOURS = ((153, 51, 0), (21, 101, 192))  # the defaults of the classic and newer apps
BLUE = (0, 0, 255)
LEAST_CHROMA = 50  # of 255, between the channels of a colour that is no grey
PALE = 140  # of 255: a lighter grey is for helping lines
SAME_HUE = 45 / 360


def _is_coloured(colour: Sequence[int]) -> bool:
    return max(colour) - min(colour) >= LEAST_CHROMA


def _has_hue(thing: Saved, colour: Sequence[int]) -> bool:
    mine, wanted = (colorsys.rgb_to_hsv(*rgb)[0] for rgb in (thing.colour, colour))
    return _is_coloured(thing.colour) and abs((mine - wanted + 1 / 2) % 1 - 1 / 2) < SAME_HUE


def _is_movable(thing: Saved) -> bool:
    return not thing.ancestors or thing.source.command in ("Point", "PointIn")


def _named_colour(name: str) -> Sequence[int]:
    from PIL import ImageColor

    try:
        return ImageColor.getrgb(name)[:3]
    except ValueError:
        raise InputError(f"unknown colour {name!r}; try a name such as red, or #rrggbb") from None


def _goal(shown: Sequence[Saved], goal_color: str | None) -> list[Saved]:
    """What is constructed and was given a colour, or else what was constructed last."""
    constructed = [thing for thing in shown if not _is_movable(thing)]
    if goal_color:
        colour = _named_colour(goal_color)
        asked = [thing for thing in shown if _has_hue(thing, colour)]
        return [thing for thing in asked if not _is_movable(thing)] or asked
    coloured = [
        thing
        for thing in constructed
        if _is_coloured(thing.colour)
        and not (thing.source.command == "Polygon" and thing.colour in POLYGON_COLOURS)
    ]
    if not coloured:
        defined = [thing for thing in constructed if thing.shape]
        return [thing for thing in defined if thing.source is defined[-1].source]
    if blue := [thing for thing in coloured if _has_hue(thing, BLUE)]:
        return blue
    if not all(_has_hue(thing, coloured[0].colour) for thing in coloured):
        raise InputError("it has several colours and none is blue; name one as --goal_color")
    return coloured


def _is_helper(thing: Saved) -> bool:
    is_pale = not _is_coloured(thing.colour) and min(thing.colour) > PALE
    return thing.is_dashed or (is_pale and not _is_movable(thing))


def _shape(thing: Saved) -> Shape:
    if not thing.shape:
        raise InputError(
            f"the goal {thing.label} is undefined, or is no point, line or circle with a place "
            "that GeoGebra has saved"
        )
    return thing.shape


def problem_from_geogebra(path: PathLike, goal_color: str | None = None) -> Problem:
    """The goal, and as givens all else that is shown, solid and independent of the goal."""
    objects = saved_objects(read_bytes(path, MAX_ARCHIVE_BYTES))
    shown = [thing for thing in objects if thing.is_shown]
    if not (goal := _goal(shown, goal_color)):
        raise InputError("the figure has no goal: construct it in GeoGebra, and give it a colour")
    wanted = {thing.label for thing in goal}
    made_with = {label for thing in goal for label in thing.source.outputs}
    given = {
        thing.label.translate(str.maketrans("", "", "{}")): thing.shape
        for thing in shown
        if thing.shape and not _is_helper(thing)
        if thing.label not in wanted | made_with and wanted.isdisjoint(thing.ancestors)
    }
    if not given:
        raise InputError("the figure has no givens: all that is shown depends on the goal")
    return Problem(given, (tuple(map(_shape, goal)),))
