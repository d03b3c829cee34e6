"""Tells along which stretches a line or a circle is drawn, and in what ink."""

import itertools
import operator
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from scipy import ndimage

from construct_search.vision.fit.walking import Walk, tint_at
from construct_search.vision.measured import Stroke
from construct_search.vision.preprocess.dashes import FEWEST_DASHES, widest_gap
from construct_search.vision.preprocess.ink import BOLD, GOAL_TINT, Ink, sample

COLOUR_BLEED = 4.0  # pixels that JPEG spreads a colour
LIGHT_GOAL = 0.65  # of black's darkness: a colour that lightness alone tells from black
DRAINED_TINT = 0.17
OWN_MARGIN = 1.2  # pixels past another stroke's edge, from where ink is this stroke's own
PALE_PEAK = 0.45  # of full ink: a stroke that is paler even at its middle is a helper
TICK_STEPS = 21  # a vote among so many steps outlasts a group of ticks
HIDDEN_STROKES = 4  # widths: a gap this short is where something white lies over the stroke
FADING = 3  # steps over which the end of a stroke fades
WORN_GAP = 2  # steps
WORN_SPACING = 100  # steps: a sound stroke has fewer breaks than one in so many
DIP = 0.65  # of the ink in the cross-sections around
LONGEST_DASH = 8  # gaps; longer pieces are those of a solid stroke that has cracked
UNEVEN = 0.3  # spread of the dashes' period, beyond which a stroke is worn and not dashed


class Tone(IntEnum):
    GREY = 0
    THIN = 1  # dark, but far lighter than other black strokes
    BLACK = 2
    GOAL = 3


class Run(NamedTuple):
    """A stretch of a stroke in one ink. Each end is known to lie between two places."""

    stroke: Stroke
    tone: Tone
    start: tuple[float, float]  # the outer place may be infinite: the run leaves the picture
    end: tuple[float, float]
    width: float
    is_dashed: bool = False
    breaks: int = 0  # of a solid stroke
    flaws: int = 0  # its breaks, and the places where it has lost much of its ink

    @property
    def is_broken(self) -> bool:
        """Whether it has so many breaks that its ends and dots cannot be trusted."""
        return self.breaks >= FEWEST_DASHES + self.length / WORN_SPACING

    @property
    def length(self) -> float:
        """Of the part that is certainly drawn."""
        return self.end[0] - self.start[1]

    def reaches(self, at: np.ndarray | complex, slack: float) -> np.ndarray:
        """Whether points of the carrier are within the part that may be drawn."""
        carrier = self.stroke.carrier
        beyond = carrier.place(np.asarray(at)) - self.start[0] + slack
        if carrier.radius:
            return beyond % (2 * np.pi * carrier.radius) <= self.end[1] - self.start[0] + 2 * slack
        return (beyond >= 0) & (carrier.place(np.asarray(at)) <= self.end[1] + slack)


class Sections(NamedTuple):
    """What a cross-section holds at each step of a walk. Only a stroke's `own` are measured."""

    walk: Walk
    own: Bool[np.ndarray, "n"]
    mass: Float[np.ndarray, "n"]  # the width in pixels that it would have in full ink
    is_goal: Bool[np.ndarray, "n"]
    is_light: Bool[np.ndarray, "n"]


def _is_light(ink: Ink, sections: np.ndarray) -> np.ndarray:
    """Like the goal, and unlike black. JPEG drains a thin stroke's colour, but not its shade."""
    is_light = sample(ink.darkness, sections).max(1, initial=0) < (ink.black + ink.goal) / 2
    return is_light & (ink.goal < LIGHT_GOAL * ink.black)


def sections_of(ink: Ink, walk: Walk, clearance: np.ndarray) -> Sections:
    own = clearance > min(ink.width / 2 + OWN_MARGIN, ink.width + 1 / 2)
    across = np.linspace(-1, 1, 11) * (ink.width + 1)
    sections = walk.at[own, None] + walk.carrier.normal(walk.at[own, None]) * across
    profile = sample(ink.level, sections).clip(0)
    mass = np.zeros(len(own))
    mass[own] = profile.sum(1) * (across[1] - across[0])
    is_pure = clearance[own] >= min(ink.width + COLOUR_BLEED, np.median(clearance[own]))
    tint = tint_at(ink, sections[is_pure, 2:-2], 1)
    is_light = np.zeros_like(own)
    is_light[own] = _is_light(ink, sections[:, 2:-2])
    excess = tint - np.where(is_light[own][is_pure], DRAINED_TINT, GOAL_TINT)
    is_goal = np.interp(walk.places, walk.places[own][is_pure], excess) > 0
    # Pale ink is a stroke's own only where it stands out from both sides, as shading does not.
    stands_out = walk.level[own] > profile[:, [0, -1]].max(1) + ink.floor / 2
    own[own] = stands_out | (walk.level[own] > PALE_PEAK)
    return Sections(walk, own, mass, is_goal, is_light)


def heaviest_of(strokes: Sequence[Sections]) -> float:
    """The mass of the usual black stroke, beside which a thin or grey one is a helper."""
    masses = [s.mass[s.own & s.walk.inked & ~s.is_goal] for s in strokes]
    longest = max(map(len, masses), default=0)
    usual = [np.median(mass) for mass in masses if len(mass) > max(longest / 5, TICK_STEPS)]
    return float(max(usual, default=0))


def _stretches(steps: np.ndarray, gap: float) -> list[np.ndarray]:
    return np.split(steps, np.flatnonzero(np.diff(steps) > gap + 1) + 1) if len(steps) else []


def _gap_of(pieces: Sequence[np.ndarray]) -> int:
    return int(np.median([after[0] - before[-1] for before, after in itertools.pairwise(pieces)]))


def _is_dashed(pieces: Sequence[np.ndarray], own: np.ndarray) -> bool:
    if sum(own[piece].any() for piece in pieces) < FEWEST_DASHES:
        return False
    periods = np.diff([piece[0] for piece in pieces[1:]])  # the first dash may be cut short
    period = np.median(periods)
    if np.median([len(piece) for piece in pieces]) > LONGEST_DASH * _gap_of(pieces):
        return False
    return bool(np.mean(np.abs(periods - period) <= UNEVEN * period + 1 / 2) > 3 / 5)


def _trimmed(steps: np.ndarray, shortest: float) -> np.ndarray:
    """A stretch without the scraps beyond its ends, such as a letter that stands in line."""
    pieces = _stretches(steps, WORN_GAP)
    long = [piece for piece in pieces if len(piece) > shortest]
    if not long or sum(map(len, long)) < len(steps) / 2:
        return steps
    return steps[(steps >= long[0][0]) & (steps <= long[-1][-1])]


def _drawn(ink: Ink, inked: np.ndarray, own: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """The inked steps of each stretch, and the gap between its dashes or else zero."""
    for chain in _stretches(np.flatnonzero(inked), widest_gap(ink)):
        pieces = _stretches(chain, 0)
        longest = 2 * np.median([len(piece) for piece in pieces]) + 2 * ink.width
        solid = [np.zeros(0, int)]
        sized = [(own[piece].sum() <= longest, piece) for piece in pieces]
        for is_short, group in itertools.groupby(sized, operator.itemgetter(0)):
            dashes = [piece for _, piece in group]
            if is_short and _is_dashed(dashes, own):
                yield np.concatenate(dashes), _gap_of(dashes)
            else:
                solid += [piece for piece in dashes if ink.is_restored or own[piece].sum() > 1]
        if ink.is_restored:  # a scrap in line is likelier to be the stroke's own than a letter
            yield from ((steps, 0) for steps in _stretches(np.concatenate(solid), widest_gap(ink)))
            continue
        for stretch in _stretches(np.concatenate(solid), HIDDEN_STROKES * ink.width + 2):
            yield _trimmed(stretch, ink.letter_size / 2), 0


def _parts(tones: np.ndarray, shortest: float) -> list[tuple[Tone, np.ndarray]]:
    """The indices in each tone, once the parts that are too short have joined a neighbour."""
    tones = ndimage.median_filter(tones, min(TICK_STEPS, len(tones)), mode="reflect")
    while True:
        parts = np.split(np.arange(len(tones)), np.flatnonzero(np.diff(tones)) + 1)
        k = int(np.argmin([len(part) for part in parts]))
        if len(parts) == 1 or len(parts[k]) >= shortest:
            return [(Tone(tones[part[0]]), part) for part in parts]
        neighbours = parts[max(k - 1, 0) : k] + parts[k + 1 : k + 2]
        tones[parts[k]] = tones[max(neighbours, key=len)[0]]


def _past(walk: Walk, step: int, sign: int) -> float:
    """How far past its last inked step a stroke's ink would reach if it ended sharply."""
    level = walk.level.take(step + sign * np.arange(-FADING, FADING), mode="clip")
    return float((level / level[: FADING + 1].max()).clip(0, 1).sum() - FADING - 1 / 2)


def _dips(mass: np.ndarray) -> int:
    """How often a stroke, away from its ends, thins and recovers."""
    is_thin = mass < DIP * ndimage.median_filter(mass, TICK_STEPS, mode="reflect")
    return len(_stretches(np.flatnonzero(is_thin[FADING:-FADING]), WORN_GAP))


def _split(
    ink: Ink, stroke: Stroke, sections: Sections, heaviest: float, steps: np.ndarray, gap: int
) -> Iterator[Run]:
    """A stretch as one run for each ink."""
    walk, mine = sections.walk, steps[sections.own[steps]]
    if len(mine) <= 3 + ink.width:
        return
    mass, peak = (ndimage.maximum_filter1d(x[mine], 3) for x in (sections.mass, walk.level))
    tests = [peak < PALE_PEAK, sections.is_goal[mine], mass < BOLD * heaviest]
    is_drained = sections.is_light[mine] & (sections.is_goal[mine].mean() > 1 / 2)
    tones = np.select(
        [*tests, is_drained], [Tone.GREY, Tone.GOAL, Tone.THIN, Tone.GOAL], Tone.BLACK
    )
    parts = _parts(tones, 2 * COLOUR_BLEED + 2 * ink.width)
    places = _places_on(stroke, walk)
    first = places[steps[0]] - (gap or _past(walk, steps[0], -1))
    last = places[steps[-1]] + (gap or _past(walk, steps[-1], 1))
    if not stroke.carrier.radius:
        first = first if walk.in_frame.take(steps[0] - 2 - gap, mode="clip") else -np.inf
        last = last if walk.in_frame.take(steps[-1] + 2 + gap, mode="clip") else np.inf
    starts = [places[mine[part[0]]] for _, part in parts]
    ends = [places[mine[part[-1]]] for _, part in parts]
    for k, (tone, part) in enumerate(parts):
        width = float(np.median(mass[part] / peak[part]))
        start, end = ([first, *ends][k], starts[k]), (ends[k], [*starts, last][k + 1])
        breaks = len(_stretches(steps[(steps >= mine[part[0]]) & (steps <= mine[part[-1]])], 0)) - 1
        flaws = breaks + _dips(sections.mass[mine[part]])
        yield Run(stroke, tone, start, end, width, gap > 0, *(() if gap else (breaks, flaws)))


def _places_on(stroke: Stroke, walk: Walk) -> np.ndarray:
    """A walk's steps as places on the carrier that was refitted from it."""
    if stroke.carrier.radius:
        return walk.places * stroke.carrier.radius / walk.carrier.radius
    return stroke.carrier.place(walk.at)


def runs_of(ink: Ink, stroke: Stroke, sections: Sections, heaviest: float) -> list[Run]:
    """In the order of their places. A bold stroke may go on as a pale one."""
    walk = sections.walk

    def runs_in(inked: np.ndarray, own: np.ndarray) -> list[Run]:
        chosen = sections._replace(own=own)
        drawn = _drawn(ink, inked, own)
        return [r for pair in drawn for r in _split(ink, stroke, chosen, heaviest, *pair)]

    runs = runs_in(walk.inked, sections.own)
    is_left, places = sections.own.copy(), _places_on(stroke, walk)
    for run in runs:
        is_left &= (places < run.start[0] - ink.width) | (places > run.end[1] + ink.width)
    if is_left.sum() > ink.letter_size / 2:
        pale = runs_in(walk.level > ink.floor, is_left)
        runs += [run for run in pale if run.tone < Tone.BLACK]
    return sorted(runs, key=lambda run: run.start[1])
