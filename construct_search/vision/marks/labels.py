"""Gives each letter to its point or curve, and each printed value to its angle or length."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from construct_search.vision.marks.layout import Layout, Wedge
from construct_search.vision.measured import AngleMark, LengthMark, Measured
from construct_search.vision.text.words import Word

POINT_NAME = re.compile(r"[A-Z](\d|')?")
CURVE_NAME = re.compile(r"[a-z]\d?")
DEGREES = re.compile(r"(\d+(?:\.\d+)?)°")
LENGTH = re.compile(r"([1-9]\d*(?:\.\d+)?|0\.\d*[1-9])(?:cm|mm|m)?")
NEAR = 1.6  # heights of a word, from its box to what it names
BESIDE = 1.3  # such heights, within which a glyph can only be a point's name
IN_ANGLE = 6.4  # such heights across an angle, where its value stands
UNDOTTED = 0.4  # such heights by which a crossing or a centre counts as further off
LOOK_ALIKE = ("0689", "356", "38", "17")  # digits that blur turns into each other
TO_SCALE = 0.5  # degrees
USUAL_STEP = 15  # degrees; a misreading seldom gives a multiple of it
AS_DRAWN = 3.0  # degrees between a printed angle and the one that it may belong to


def _distance(word: Word, at: complex) -> float:
    """From a word's box, in heights of the word."""
    box, apart = word.patch, at - word.patch.middle
    gaps = max(abs(apart.real) - box.width / 2, 0), max(abs(apart.imag) - box.height / 2, 0)
    return float(np.hypot(*gaps) / box.height)


def _foot(layout: Layout, trace: int, word: Word) -> tuple[float, float]:
    """How far a word is from the drawn part of a trace, and the nearest place on it."""
    run = layout.runs[trace]
    place = float(run.stroke.carrier.place(np.array(word.patch.middle)))
    if not run.stroke.carrier.radius:
        place = min(max(place, run.start[1]), run.end[0])
    return _distance(word, complex(run.stroke.carrier.at(np.array(place)))), place


def _matched(distances: dict[tuple[int, int], float], words: Sequence[Word]) -> dict[int, int]:
    """For each named object its word, nearest pairs first. No name is given twice."""
    word_of: dict[int, int] = {}
    for (word, k), distance in sorted(distances.items(), key=lambda item: item[1]):
        taken = {words[other].text for other in word_of.values()}
        if distance < NEAR and k not in word_of and words[word].text not in taken:
            word_of[k] = word
    return word_of


def _as_capital(word: Word, layout: Layout) -> Word:
    """Beside a point, an 8 is a B and a c is a C."""
    points = [spot.at for spot in layout.figure.spots if spot.role != "crossing"]
    is_beside = any(_distance(word, at) < BESIDE for at in points)
    is_plain = POINT_NAME.fullmatch(word.text) or DEGREES.fullmatch(word.text)
    return word._replace(text=word.capital) if word.capital and is_beside and not is_plain else word


def _named(layout: Layout, words: Sequence[Word]) -> tuple[Measured, set[int]]:
    spots, traces = list(layout.figure.spots), list(layout.figure.traces)
    of_spots: dict[tuple[int, int], float] = {}
    of_traces: dict[tuple[int, int], float] = {}
    for n, word in enumerate(words):
        if POINT_NAME.fullmatch(word.text):
            for k, spot in enumerate(spots):
                is_undotted = spot.role in ("crossing", "centre")
                of_spots[n, k] = _distance(word, spot.at) + UNDOTTED * is_undotted
        elif CURVE_NAME.fullmatch(word.text) and [w.text for w in words].count(word.text) == 1:
            of_traces |= {(n, k): _foot(layout, k, word)[0] for k in range(len(traces))}
    spot_words, trace_words = _matched(of_spots, words), _matched(of_traces, words)
    for k, n in spot_words.items():
        spots[k] = spots[k]._replace(label=words[n].text)
    for k, n in trace_words.items():
        traces[k] = traces[k]._replace(label=words[n].text)
    used = {*spot_words.values(), *trace_words.values()}
    return layout.figure._replace(spots=spots, traces=traces), used


def _angle_for(word: Word, degrees: Fraction, layout: Layout) -> Wedge | None:
    """The nearest angle of about that size, or else the marked one in which the value stands."""
    marked = {(mark.vertex, mark.headings) for mark in layout.figure.angles}
    costs = {}
    for wedge in layout.wedges:
        depth = float(np.min(wedge.distances(np.array(word.patch.middle))))
        outside = max(-depth, 0) / word.patch.height
        is_marked = (wedge.vertex, wedge.headings) in marked
        fits = abs(np.degrees(wedge.angle) - degrees) < AS_DRAWN
        distance = _distance(word, wedge.at) * min(wedge.angle, 1) + outside
        if (fits or (is_marked and not outside)) and distance < IN_ANGLE:
            costs[wedge] = not fits, distance - IN_ANGLE / 2 * is_marked
    return min(costs, key=costs.__getitem__, default=None)


def _misreading(digits: str, wedge: Wedge) -> str:
    """Why a printed angle is doubted, if one that looks like it is the angle that is drawn."""

    def is_drawn(number: str) -> bool:
        return abs(np.degrees(wedge.angle) - float(number)) < TO_SCALE

    alike = (
        digits[:k] + other + digits[k + 1 :]
        for k, digit in enumerate(digits)
        for other in "".join(group for group in LOOK_ALIKE if digit in group)
    )
    rival = None if is_drawn(digits) else next(filter(is_drawn, alike), None)
    is_doubted = rival and float(digits) % USUAL_STEP
    return f"an angle that is drawn as {rival}° seems to be marked {digits}°" if is_doubted else ""


def _with_angle(
    angles: Sequence[AngleMark], wedge: Wedge, degrees: Fraction
) -> tuple[AngleMark, ...]:
    same = [
        mark for mark in angles if (mark.vertex, mark.headings) == (wedge.vertex, wedge.headings)
    ]
    mark = same[0] if same else wedge.mark()
    return (*(other for other in angles if other not in same), mark._replace(degrees=degrees))


def _span_for(word: Word, layout: Layout) -> tuple[int, int] | None:
    lines = [k for k, run in enumerate(layout.runs) if not run.stroke.carrier.radius]
    for (distance, place), k in sorted((_foot(layout, k, word), k) for k in lines):
        if distance < NEAR and (span := layout.span_at(k, place)):
            return span
    return None


def with_words(layout: Layout, words: Sequence[Word]) -> Measured:
    """The figure with its names and values. Words that belong to nothing are its captions."""
    words = [_as_capital(word, layout) for word in words]
    figure, used = _named(layout, words)
    for word in (word for n, word in enumerate(words) if n not in used):
        if any(w.text == "?" and _distance(word, w.patch.middle) < 1 for w in words):
            continue  # part of it touched a stroke, and half a number is another number
        angle, length = DEGREES.fullmatch(word.text), LENGTH.fullmatch(word.text)
        if angle and (wedge := _angle_for(word, Fraction(angle[1]), layout)):
            figure = figure._replace(angles=_with_angle(figure.angles, wedge, Fraction(angle[1])))
            figure = figure._replace(doubt=figure.doubt or _misreading(angle[1], wedge))
        elif length and (span := _span_for(word, layout)):
            mark = LengthMark(span, value=Fraction(length[1]))
            figure = figure._replace(lengths=(*figure.lengths, mark))
        else:
            figure = figure._replace(captions=(*figure.captions, word.text))
    return figure
