"""Decides what is figure and what is ground. A hole or a notch is never the figure."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from puzzle_io.pages import DARK_FLOOR
from puzzle_io.pictures import Pixels, paper_of
from tangram_jax.geometry.silhouette import Silhouette
from tangram_jax.vision import ink as inks
from tangram_jax.vision.cards import without_cards
from tangram_jax.vision.ink import FAINTEST, Ground, border_of
from tangram_jax.vision.marks import is_convex

FLAT = 3  # grey levels by which compression disturbs a flat colour
PLAIN_BORDER = 0.9  # of a picture's border is one colour, unless a figure or clutter lies there
PLAIN_COLOURS = 10  # a drawing's ground, its pieces and its lines
BORDER_CELLS = 64  # along each side
SURFACE_STEP = 0.2  # in the logarithm, from one cell to the next: light changes more gently
MOST_STEPS = 3  # a figure's tip, or a thumb
FAINTEST_IN_PHOTO = 40  # grey levels; what is left of a shadow has less
GRAIN_SHARE = 75  # percent of a photograph's border: how far wood or cloth varies
BOLDER = 1.3  # times the faint level: a bold level that is any closer shows nothing new
MOST_NESTED_CARDS = 3
TOUCHING = 1.5  # pixels from the picture's edge
SPANNING = 0.02  # of the picture's side: the margin that a tight crop may leave
ALONG_EDGE = 0.05  # of a mark's outline lies on the picture's edge, so it isn't just a tip
SLIVER = 0.03  # of the ink: a little of the table that shows at a page's edge
BORDERED = 0.8  # of the picture: light ink of this size may be paper in a dark border
THINLY_BORDERED = 0.95  # and so may dark ink of this size


class Ink(NamedTuple):
    """The marks on a ground."""

    marks: Silhouette
    # Where holes, notches or stray pieces may have come along, a convex shape proves nothing.
    is_doubtful: bool = False
    is_card: bool = False  # some of it lies on a card, which may be a page in perspective
    is_partial: bool = False  # something large, such as a shadow, was left out and may hide more


def is_plain(pixels: Pixels) -> bool:
    """Whether a picture was drawn in flat colours, not photographed."""
    border = border_of(pixels)
    if (np.abs(border - np.median(border, 0)).max(1) <= FLAT).mean() > PLAIN_BORDER:
        return True
    # A figure that is cropped tightly shares the border with its ground.
    is_repeated = (border[1:] == border[:-1]).all(1)
    counts = np.unique(border, axis=0, return_counts=True)[1]
    commonest = np.sort(counts)[-PLAIN_COLOURS:].sum() / len(border)
    return bool(min(is_repeated.mean(), commonest) > PLAIN_BORDER)


def is_cluttered(pixels: Pixels) -> bool:
    """Whether a photograph's border shows more than one surface."""
    small = cv2.resize(pixels, (BORDER_CELLS, BORDER_CELLS), interpolation=cv2.INTER_AREA)
    cells = np.log(np.atleast_3d(small).astype(float) + DARK_FLOOR)
    sides = np.array([cells[0], cells[-1], cells[:, 0], cells[:, -1]])
    return bool((np.abs(np.diff(sides, axis=1)).max(2) > SURFACE_STEP).sum() > MOST_STEPS)


def _levels(pixels: Pixels, ground: Ground, faintest: int = FAINTEST) -> Iterator[Ink]:
    contrast = inks.contrast_with(ground, pixels)
    for cards in range(MOST_NESTED_CARDS + 1):
        level = inks.faint_level(contrast, faintest)
        marks = inks.trace(contrast, level)
        if cards == MOST_NESTED_CARDS or (past := without_cards(pixels, contrast, marks)) is None:
            break
        contrast = past
    yield Ink(marks, is_card=cards > 0)
    # A hard shadow or a watermark can pass for a pale piece.
    if (bold := inks.bold_level(contrast)) > BOLDER * level:
        yield Ink(inks.trace(contrast, bold), is_doubtful=True)
    if BOLDER * (fine := inks.line_level(contrast, faintest)) < level:
        yield Ink(inks.trace(contrast, fine), is_doubtful=True)


def _margins(regions: np.ndarray | Silhouette, pixels: Pixels) -> np.ndarray:
    """How far regions stay from the picture's left, top, right and bottom."""
    height, width = pixels.shape[:2]
    return shapely.bounds(regions) * [1, 1, -1, -1] + [0, 0, width, height]


def _spans(marks: Silhouette, pixels: Pixels) -> bool:
    """Whether marks reach all four sides, other than by just filling corners."""
    parts = shapely.get_parts(marks)
    touches = _margins(parts, pixels) < TOUCHING + SPANNING * max(pixels.shape)
    in_corner = (touches.sum(1) == 2) & (touches[:, 0] != touches[:, 2])
    return bool(touches.any(0).all()) and not (in_corner.all() and all(map(is_convex, parts)))


def _off_the_edge(ink: Ink, pixels: Pixels) -> Ink:
    """Without what reaches in from outside a photograph, unless there is nothing else."""
    parts = shapely.get_parts(ink.marks)
    sides_touched = (_margins(parts, pixels) < TOUCHING).sum(1)
    if not (inner := parts[sides_touched == 0]).size or len(inner) == len(parts):
        return ink
    # A table touches several sides. What touches one may be a figure, and the rest its pieces.
    is_cut_off = shapely.area(parts[sides_touched == 1]).sum() > shapely.area(inner).sum()
    marks = shapely.multipolygons(inner)
    is_partial = marks.area < (1 - SLIVER) * ink.marks.area
    return Ink(marks, ink.is_doubtful or is_cut_off, ink.is_card, is_partial)


def _is_notch(part: Silhouette, pixels: Pixels, is_light: bool) -> bool:
    """Whether a mark is rather the ground, showing beside a figure that was cropped tightly."""
    height, width = pixels.shape[:2]
    picture = shapely.box(0, 0, width, height)
    if part.dwithin(shapely.multipoints(shapely.get_coordinates(picture)), TOUCHING):
        return True
    along = part.exterior.intersection(picture.exterior.buffer(TOUCHING)).length
    return is_light and is_convex(part) and along > ALONG_EDGE * part.length


def _without_notches(ink: Ink, pixels: Pixels, is_light: bool) -> Ink:
    parts = shapely.get_parts(ink.marks)
    touches = _margins(parts, pixels).min(1) < TOUCHING
    if not touches.any() or _spans(ink.marks, pixels):
        return ink
    is_notch = touches.copy()
    is_notch[touches] = [_is_notch(part, pixels, is_light) for part in parts[touches]]
    return Ink(shapely.multipolygons(parts[~is_notch]), True) if is_notch.any() else ink


def _tight_crops(pixels: Pixels, usual: np.ndarray) -> Iterator[Ink]:
    """Figures that cover most of the border, on the lightest and the darkest of what is left."""
    border = border_of(pixels)
    others = border[np.abs(border - usual).max(1) > 2 * FAINTEST]
    colours, counts = np.unique(others, axis=0, return_counts=True)
    common = colours[counts >= counts.max(initial=0) / PLAIN_COLOURS]
    by_lightness = common[np.argsort(-common.sum(1, dtype=int))].astype(np.float32)
    for ground in by_lightness[:: max(1, len(by_lightness) - 1)]:
        ink = next(_levels(pixels, ground[None, None]))
        if _spans(ink.marks, pixels):
            yield ink


def _within_border(pixels: Pixels, ink: Ink, is_light: bool) -> Iterator[Ink]:
    """The marks on a picture that has a line, or a scanner's black, all around it."""
    outlines = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(ink.marks)))
    share = shapely.area(outlines).max(initial=0) / pixels[..., 0].size
    if share > (BORDERED if is_light else THINLY_BORDERED):
        paper = np.median(pixels[::4, ::4], (0, 1), keepdims=True)
        inner = _off_the_edge(next(_levels(pixels, paper)), pixels)
        yield inner._replace(is_doubtful=True)


def drawn_inks(pixels: Pixels) -> Iterator[Ink]:
    """What may be the ink of a drawing, the likeliest first."""
    border = border_of(pixels)
    # The median of several colours may be none of them.
    ground = border[np.abs(border - np.median(border, 0)).sum(1).argmin()].astype(np.float32)
    is_light = ground.mean() < 128
    levels = _levels(pixels, ground[None, None])
    first = next(levels)
    touches = not first.marks.is_empty and _margins(first.marks, pixels).min() < TOUCHING
    kept = _without_notches(first, pixels, is_light)
    # Where either colour could be the figure, the darker one is.
    is_sure = not kept.is_doubtful and not (is_light and _spans(first.marks, pixels))
    if is_sure:
        yield kept
    if touches:
        yield from _tight_crops(pixels, ground)
    if not is_sure:
        yield kept
    yield from (_without_notches(ink, pixels, is_light) for ink in levels)
    yield from _within_border(pixels, first, is_light)


def unevenly_lit_inks(pixels: Pixels) -> Iterator[Ink]:
    """What may be the ink on a ground of any colour, whose light changes gently."""
    paper = paper_of(pixels)
    grain = np.percentile(border_of(inks.contrast_with(paper, pixels)), GRAIN_SHARE)
    return (_off_the_edge(ink, pixels) for ink in _levels(pixels, paper, FAINTEST + 3 * int(grain)))


def printed_inks(lit: Pixels, white: int) -> Iterator[Ink]:
    """What may be the ink on paper that has been lit evenly, to `white`."""
    paper = np.full((1, 1, lit.shape[2]), white, np.float32)
    return (_off_the_edge(ink, lit) for ink in _levels(lit, paper, FAINTEST_IN_PHOTO))
