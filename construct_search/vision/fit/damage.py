"""Tells a worn picture from a sound one, and finds what restoring has not put right."""

import itertools
from collections.abc import Sequence

import numpy as np

from construct_search.vision.fit.leftovers import BOLD_COVER, DOT_FRINGE, hidden_end, leftovers
from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.fit.runs import Tone
from construct_search.vision.preprocess.ink import Ink, sample
from construct_search.vision.preprocess.patches import Patch, groups, joined
from construct_search.vision.preprocess.rings import HEADINGS
from construct_search.vision.text.words import Word

WORN_FLAWS = 3  # in all the strokes of a picture; a sound one has none
CRUMB = 2  # pixels of bold ink that restoring may leave beside a stroke
ANGULAR = tuple("AEFHKMNTWXYZ")  # letters that no part of a dot resembles
INSIDE, WHOLE = (0.2, 0.5), 0.8  # shares of a dot's radius, and the least ink there in a sound one
LABEL_REACH = 1.5  # of its own size, from the rim of its dot
SHORTEST_CAPTION = 3  # letters
ALIKE = 1.3  # the ratio of two dots' radii


def _is_beside(word: Word, at: complex) -> bool:
    """On its line, and no farther from it than it is high."""
    offset, height = at - word.patch.middle, word.patch.height
    return abs(offset.imag) <= height / 2 + 1 and abs(offset.real) < word.patch.width / 2 + height


def _lettering(ink: Ink, fitted: Fitted, words: Sequence[Word]) -> list[Word]:
    """The legible captions, and the labels of dots, if no dot has lost any ink."""
    insides = [dot.at + HEADINGS * dot.radius * share for dot in fitted.dots for share in INSIDE]
    if not insides or sample(ink.level, np.array(insides)).min() < WHOLE:
        return []

    def is_label(patch: Patch) -> bool:
        gap = min(abs(patch.middle - dot.at) - dot.radius for dot in fitted.dots)
        return gap < LABEL_REACH * patch.extent

    def is_caption(text: str) -> bool:
        return len(text) >= SHORTEST_CAPTION and "?" not in text

    return [word for word in words if is_caption(word.text) or is_label(word.patch)]


def _worn_dot(
    ink: Ink,
    fitted: Fitted,
    left: Sequence[Patch],
    words: Sequence[Word],
    lettering: Sequence[Word] = (),
) -> complex | None:
    """Scraps, or a seeming letter, that may be all that wear has left of a dot.

    What lies in or beside the `lettering` is taken to be part of it.
    """
    radius = max((dot.radius for dot in fitted.dots), default=1 + 2 * ink.width)
    reach = radius + 2 * DOT_FRINGE

    def is_apart(at: complex) -> bool:
        is_written = any(_is_beside(word, at) for word in lettering)
        return not is_written and all(abs(at - dot.at) > reach for dot in fitted.dots)

    bold = [patch for patch in left if patch.of(ink.level).max() > BOLD_COVER]
    scraps = [patch for patch in bold if patch.extent < 2 * reach and is_apart(patch.middle)]
    middles = np.array([patch.middle for patch in scraps], complex)
    for group in groups(np.abs(middles[:, None] - middles) < 2 * radius):
        patch = joined(scraps[k] for k in group)
        if np.count_nonzero(patch.of(ink.level) > BOLD_COVER) > CRUMB:
            return patch.middle
    for text, patch, _ in words:
        is_dot_sized = patch.extent < 2 * (radius + DOT_FRINGE)
        if is_dot_sized and text not in ANGULAR and is_apart(patch.middle):
            return patch.middle
    return hidden_end(fitted, bold)


def _odd_dot(fitted: Fitted) -> complex | None:
    """A dot of another size than the rest: a worn O passes for a ring."""
    smallest = min((dot.radius for dot in fitted.dots), default=0)
    return next((dot.at for dot in fitted.dots if dot.radius > ALIKE * smallest), None)


def _mottled_stroke(fitted: Fitted) -> complex | None:
    """A black stroke that has faded in part, or changes colour more than a goal over it would."""
    for carrier, runs in itertools.groupby(fitted.runs, lambda run: run.stroke.carrier):
        own = list(runs)
        tones = [tone for tone, _ in itertools.groupby(run.tone for run in own)]
        is_mixed = min(tones) < Tone.BLACK or len(tones) > (1 if carrier.radius else 3)
        if Tone.BLACK in tones and is_mixed:
            return complex(own[0].stroke.support[0])
    return None


def damage_in(ink: Ink, fitted: Fitted, words: Sequence[Word]) -> complex | None:
    """A place in a restored picture where the figure may have been misread."""
    scrap = _worn_dot(ink, fitted, leftovers(ink, fitted), words)
    return scrap or _odd_dot(fitted) or _mottled_stroke(fitted)


def is_worn(ink: Ink, fitted: Fitted, words: Sequence[Word]) -> bool:
    """By its strokes, or where they show little, by scraps that may be of dots or of strokes."""
    flaws = sum(run.flaws for run in fitted.runs if run.tone >= Tone.BLACK)
    if flaws >= WORN_FLAWS or (fitted.runs and not flaws):
        return flaws > 0
    left = leftovers(ink, fitted)
    lettering = _lettering(ink, fitted, [*words, *(Word("?", patch) for patch in left)])
    is_illegible = ("?" in word.text and all(word is not w for w in lettering) for word in words)
    return any(is_illegible) or _worn_dot(ink, fitted, left, words, lettering) is not None
