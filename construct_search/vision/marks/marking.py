"""Reads what is left beside the strokes and dots as marks and letters."""

from collections.abc import Sequence

from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.fit.runs import Run
from construct_search.vision.marks.angles import angle_marks
from construct_search.vision.marks.labels import with_words
from construct_search.vision.marks.layout import layout_of
from construct_search.vision.marks.ticks import tick_marks
from construct_search.vision.measured import Measured
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.patches import Patch, without
from construct_search.vision.text.words import Word, stray_letters


def _with_lettered_corners(figure: Measured) -> Measured:
    """A letter makes a given point of a corner between givens, as a dot does."""
    spots = [
        spot._replace(is_helper=False)
        if spot.label and spot.role == "end" and all(figure.traces[k].is_given for k in spot.curves)
        else spot
        for spot in figure.spots
    ]
    return figure._replace(spots=spots)


def marked(
    ink: Ink,
    fitted: Fitted,
    figure: Measured,
    runs: Sequence[Run],
    patches: list[Patch],
    words: Sequence[Word],
) -> tuple[Measured, list[Patch]]:
    """The figure with its marks, names and values, and the patches that are none of these."""
    layout = layout_of(figure, runs, fitted)
    angles, patches = angle_marks(ink, layout, patches)
    lengths, patches = tick_marks(ink, layout, patches)
    letters = list(stray_letters(ink, patches, words))
    layout = layout._replace(figure=figure._replace(angles=tuple(angles), lengths=tuple(lengths)))
    figure = _with_lettered_corners(with_words(layout, [*words, *letters]))
    return figure, without(patches, [letter.patch for letter in letters])
