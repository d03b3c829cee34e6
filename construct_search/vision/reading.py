"""From a picture to a measured figure, and on to an exact problem."""

from collections.abc import Callable

from construct_search.vision.fit.joining import measured
from construct_search.vision.fit.leftovers import broken_stroke, unexplained
from construct_search.vision.fit.proposals import Proposals, propose
from construct_search.vision.fit.refitting import refitted
from construct_search.vision.infer.interpreting import Reading, interpret
from construct_search.vision.measured import Measured
from construct_search.vision.preprocess.ink import NO_GEOMETRY, Ink, ink_of
from construct_search.vision.preprocess.tidying import tidied
from puzzle_io import InputError
from puzzle_io.pictures import PictureLike, open_picture

Reader = Callable[[Ink], Proposals]


def measure_picture(
    picture: PictureLike, goal_color: str | None = None, reader: Reader = propose
) -> Measured:
    """What a diagram shows, with the error of each measurement."""
    pixels = open_picture(picture)
    ink = ink_of(pixels, goal_color)
    if (gap := broken_stroke(ink)) is not None:
        x, y = gap.real * ink.factor, gap.imag * ink.factor
        raise InputError(f"the stroke near ({x:.0f}, {y:.0f}) is dashed or broken; draw it solid")
    ink = tidied(ink)
    fitted = refitted(ink, reader(ink))
    figure = measured(fitted)
    if not figure.spots and not figure.traces:
        raise InputError(NO_GEOMETRY)
    doubt = ""
    if (stray := unexplained(ink, fitted)) is not None:
        x, y = stray.real * ink.factor, stray.imag * ink.factor
        doubt = f"the mark near ({x:.0f}, {y:.0f}) was not read as a point, a line or a circle"
    return figure._replace(size=(pixels.shape[1], pixels.shape[0]), scale=ink.factor, doubt=doubt)


def read_picture(
    picture: PictureLike, goal_color: str | None = None, reader: Reader = propose
) -> Reading:
    """Reads a diagram whose givens are black and whose goal is in one colour."""
    return interpret(measure_picture(picture, goal_color, reader))
