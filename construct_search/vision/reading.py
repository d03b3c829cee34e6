"""From a picture to a measured figure, and on to an exact problem."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from construct_search.infer.reading import Reading
from construct_search.vision.customs import meanings_of
from construct_search.vision.fit.damage import damage_in, is_worn
from construct_search.vision.fit.joining import joined_figure
from construct_search.vision.fit.leftovers import (
    blackened_goal,
    hidden_end,
    leftovers,
    missed_dot,
    pale_dot,
    ringed_crossing,
    unexplained,
    without_arrowheads,
)
from construct_search.vision.fit.proposals import Proposals, pale_carriers, propose
from construct_search.vision.fit.refitting import Fitted, refitted
from construct_search.vision.fit.runs import Tone
from construct_search.vision.fit.sifting import without_hatching
from construct_search.vision.interpreting import interpret
from construct_search.vision.marks.marking import marked
from construct_search.vision.measured import Measured
from construct_search.vision.preprocess.ink import NO_GEOMETRY, Ink, ink_of
from construct_search.vision.preprocess.patches import Patch, mask_of
from construct_search.vision.preprocess.photographs import laid_flat
from construct_search.vision.preprocess.tidying import tidied
from construct_search.vision.text.words import Word
from puzzle_io import InputError
from puzzle_io.clock import NEVER, Deadline
from puzzle_io.pictures import PictureLike, open_picture

Reader = Callable[[Ink], Proposals]


def _doubt(
    ink: Ink, fitted: Fitted, damage: complex | None, strays: Sequence[complex | None]
) -> str:
    """Why the figure may not be all that is drawn, if there is a reason."""

    def place(at: complex) -> str:
        return f"({at.real * ink.scale:.0f}, {at.imag * ink.scale:.0f})"

    for run in fitted.runs:
        if run.is_broken and run.tone != Tone.GREY:
            return f"the stroke through {place(run.stroke.support[0])} is too broken to be read"
    if damage is not None:
        return f"the picture is too worn near {place(damage)} to be read"
    for at in strays:
        if at is not None:
            return f"the mark near {place(at)} was not read as a point, a line or a circle"
    return ""


class _Found(NamedTuple):
    """A picture's objects, before they are given a meaning."""

    whole: Ink
    ink: Ink  # without the clutter
    fitted: Fitted
    words: list[Word]
    clutter: tuple[Patch, ...]


def _found(ink: Ink, reader: Reader, deadline: Deadline) -> _Found:
    deadline.check()
    whole, rings, words = tidied(ink)
    deadline.check()
    carriers, dots, clutter = reader(whole)
    deadline.check()
    ink = whole.without(is_clutter := mask_of(clutter, whole.level.shape))
    rings = [ring for ring in rings if not is_clutter[int(ring.at.imag), int(ring.at.real)]]
    fitted = refitted(ink, Proposals(carriers + pale_carriers(ink, carriers), dots), rings)
    return _Found(whole, ink, fitted, words, clutter)


def figures_in(
    picture: PictureLike,
    goal_color: str | None = None,
    reader: Reader = propose,
    deadline: Deadline = NEVER,
) -> Iterator[Measured]:
    """What a diagram shows. There are several figures only where custom allows several meanings."""
    pixels = laid_flat(opened := open_picture(picture))
    found = _found(ink_of(pixels, goal_color), reader, deadline)
    if is_worn(found.ink, found.fitted, found.words):
        found = _found(ink_of(pixels, goal_color, is_worn=True), reader, deadline)
    whole, ink, fitted, words, clutter = found
    if not fitted.dots and not fitted.runs:
        raise InputError(NO_GEOMETRY)
    missed = None if reader is propose else missed_dot(whole, fitted)
    hidden = hidden_end(fitted, clutter) or pale_dot(ink, fitted) or blackened_goal(fitted)
    damage = damage_in(ink, fitted, words) if ink.is_restored else None
    fitted, patches = without_arrowheads(fitted, leftovers(ink, fitted))
    for meant, ends in meanings_of(fitted._replace(runs=without_hatching(ink, fitted.runs))):
        deadline.check()
        figure, left = marked(ink, meant, *joined_figure(meant, ends), patches, words)
        strays = ringed_crossing(whole, fitted, figure), unexplained(ink, left, fitted.dots)
        doubt = _doubt(ink, meant, damage, [missed, hidden, *strays]) or figure.doubt
        figure = figure._replace(ignored=tuple(patch.middle for patch in clutter), doubt=doubt)
        figure = figure._replace(is_photographed=pixels is not opened)
        yield figure._replace(size=(pixels.shape[1], pixels.shape[0]), scale=ink.scale)


def measure_picture(
    picture: PictureLike, goal_color: str | None = None, reader: Reader = propose
) -> Measured:
    """The likeliest figure in a diagram, with the error of each measurement."""
    return next(figures_in(picture, goal_color, reader))


def read_picture(
    picture: PictureLike,
    goal_color: str | None = None,
    reader: Reader = propose,
    deadline: Deadline = NEVER,
    interpret: Callable[[Measured], Reading] = interpret,
) -> Reading:
    """Reads a diagram whose givens are black and whose goal is in one colour, or dashed."""
    outcome: Reading | InputError = InputError(NO_GEOMETRY)
    for figure in figures_in(picture, goal_color, reader, deadline):
        try:
            outcome = interpret(figure)
        except InputError as error:
            outcome = outcome if isinstance(outcome, Reading) else error
            continue
        if outcome.status != "no_solution" or figure.doubt:
            break
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
