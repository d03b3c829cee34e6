"""What a picture's marks and captions state."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from construct_search.infer.diagram import Diagram, MarkedAngle, MarkedLength
from construct_search.vision.measured import Measured

ROUGHLY_EQUAL = 0.15  # of their size: ticks or arcs that differ by more were misread
_NUMBER, _COUNT, _PAIR = r"\d+(?:\.\d+)?", r"[1-9]\d?", "[A-Z]{2}"
_MULTIPLE = f"(?:{_COUNT})?{_PAIR}"


def _agreeing(sizes: Sequence[float], groups: Sequence[str]) -> list[bool]:
    """Whether each mark is about the size of another in its group."""
    return [
        sum(
            abs(size / other - 1) < ROUGHLY_EQUAL
            for other, g in zip(sizes, groups, strict=True)
            if g == group
        )
        > 1
        for size, group in zip(sizes, groups, strict=True)
    ]


def _stated_lengths(caption: str) -> list[tuple[str, Fraction]]:
    """The lengths in "AB=CD=2EF" or in "AB:BC=3:2", with numbers in their ratio."""
    if re.fullmatch(f"{_MULTIPLE}(={_MULTIPLE})+", caption):
        return [(side[-2:], 1 / Fraction(side[:-2] or 1)) for side in caption.split("=")]
    if ratio := re.fullmatch(f"({_PAIR})[:/]({_PAIR})=({_COUNT})[:/]({_COUNT})", caption):
        return [(ratio[1], Fraction(ratio[3])), (ratio[2], Fraction(ratio[4]))]
    return []


def _marked_lengths(figure: Measured, spots: Sequence[int]) -> Iterator[MarkedLength]:
    ticked = [mark for mark in figure.lengths if mark.ticks]
    sizes = [abs(figure.spots[m.ends[0]].at - figure.spots[m.ends[1]].at) for m in ticked]
    is_sound = dict(zip(ticked, _agreeing(sizes, [str(m.ticks) for m in ticked]), strict=True))
    for mark in figure.lengths:
        ends = spots.index(mark.ends[0]), spots.index(mark.ends[1])
        if mark.value:
            yield MarkedLength(ends, "numbers", mark.value)
        if is_sound.get(mark):
            yield MarkedLength(ends, f"{mark.ticks} ticks")
    labelled = {figure.spots[spot].label: k for k, spot in enumerate(spots)}
    for caption in figure.captions:
        stated = _stated_lengths(caption)
        if all(letter in labelled for pair, _ in stated for letter in pair):
            for pair, value in stated:
                yield MarkedLength((labelled[pair[0]], labelled[pair[1]]), caption, value)


def _marked_angles(figure: Measured, first_curve: int) -> Iterator[MarkedAngle]:
    sizes = [abs(np.angle(mark.headings[0] / mark.headings[1])) for mark in figure.angles]
    groups = [f"{mark.arcs} arcs" * bool(mark.arcs) for mark in figure.angles]
    for mark, group, is_sound in zip(figure.angles, groups, _agreeing(sizes, groups), strict=True):
        sides = first_curve + mark.sides[0], first_curve + mark.sides[1]
        yield MarkedAngle(sides, mark.headings, group if is_sound else "", mark.degrees)


def _is_formula(caption: str) -> bool:
    is_equation = "=" in caption and any(sign in caption for sign in "+/")
    return is_equation and not _stated_lengths(caption)


def with_marks(diagram: Diagram, figure: Measured, spots: Sequence[int]) -> Diagram:
    """A diagram whose items are these spots and then the traces, with what is stated of them."""
    text = " ".join(figure.captions)
    ratios = [tuple(map(Fraction, pair)) for pair in re.findall(f"({_NUMBER}):({_NUMBER})", text)]
    return diagram._replace(
        lengths=tuple(_marked_lengths(figure, spots)),
        angles=tuple(_marked_angles(figure, len(spots))),
        ratios=tuple(p / q for p, q in ratios if p and q),
        halves_area=bool(re.search(r"S\w?=S", text)),
        has_formula=any(_is_formula(caption) for caption in figure.captions),
        degrees=tuple(map(Fraction, re.findall(f"({_NUMBER})°", text))),
    )
