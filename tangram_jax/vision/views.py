"""The ways to lay a picture flat and to see its ink, the likeliest first."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely

from puzzle_io.lighting import evenly_lit
from puzzle_io.pages import Homography, Page, find_page, flatten, mapped, scaling
from puzzle_io.pictures import Pixels, reduced
from tangram_jax.geometry.pieces import TANGRAM
from tangram_jax.geometry.silhouette import Silhouette, tidied
from tangram_jax.vision import grounds
from tangram_jax.vision.grounds import Ink

WORKING_SIZE = 1024  # pixels across; for one large figure, more would cost time and add nothing
FINEST_SIZE = 3072  # for a sheet of many
STOUT = 12  # pixels of area for each of outline: thinner marks are traced again, more finely
CROP_MARGIN = 0.2  # of the ink's extent
WHITE = 200  # what paper is lit to, which leaves room for ink that is lighter
FRAMED = 1.1  # times a figure's extent: ink that reaches farther may include a frame
ASPECT_STEP = 0.03  # the solver forgives half of this
LEAST_CORRECTION = 0.006
ASPECT_PRIOR = 0.02  # of agreement, lost at the ends of the range: it settles a tie
AGREEING = 0.8  # of the edges lie at multiples of 45°, or they say nothing of the aspect
EDGE_WOBBLE = 2.0  # pixels


class View(NamedTuple):
    """A picture, or a page in it, as seen from straight above."""

    pixels: Pixels
    to_picture: Homography
    ink: Ink  # in those pixels
    is_photo: bool = False  # so it may show clutter, and far shapes are other figures

    def doubted(self, is_doubtful: bool = True) -> "View":
        """The same view, in which a convex shape proves nothing."""
        return self._replace(ink=self.ink._replace(is_doubtful=True)) if is_doubtful else self


Plane = Iterator[View]  # the same surface, with its ink told from its ground in several ways


def moved(region: Silhouette, homography: Homography) -> Silhouette:
    """A region under a homography."""
    return shapely.transform(region, lambda points: mapped(points, homography))


def _is_coarse(marks: Silhouette) -> bool:
    parts = shapely.get_parts(marks)
    return bool((shapely.area(parts) / shapely.length(parts)).max(initial=0) < STOUT)


def _whole_picture(pixels: Pixels, inks_of: Callable[[Pixels], Iterator[Ink]]) -> Plane:
    small, factor = reduced(pixels, WORKING_SIZE)
    for number, ink in enumerate(inks_of(small)):
        if number == 0 and factor > 1 and _is_coarse(ink.marks):
            yield from _closer(pixels, ink.marks, factor, inks_of)
            return
        yield View(small, scaling(factor, factor), ink)


def _closer(
    pixels: Pixels, marks: Silhouette, factor: int, inks_of: Callable[[Pixels], Iterator[Ink]]
) -> Plane:
    bounds = (0, 0, *pixels.shape[1::-1]) if marks.is_empty else np.multiply(marks.bounds, factor)
    low, high = np.reshape(bounds, (2, 2))
    margin = CROP_MARGIN * (high - low).max() + 2 * factor
    (left, top), (right, bottom) = (
        np.maximum(low - margin, 0).astype(int),
        (high + margin).astype(int),
    )
    crop, factor = reduced(np.ascontiguousarray(pixels[top:bottom, left:right]), FINEST_SIZE)
    for ink in inks_of(crop):
        yield View(crop, scaling(factor, factor, (left, top)), ink)


def _printed(pixels: Pixels, to_picture: Homography, is_doubtful: bool = False) -> Plane:
    lit = evenly_lit(pixels, WHITE)
    for ink in grounds.printed_inks(lit, WHITE):
        yield View(lit, to_picture, ink, is_photo=True).doubted(is_doubtful)


def _squarest(ink: Silhouette, widenings: np.ndarray) -> float:
    """Of some factors on a page's width, the one that best puts edges at multiples of 45°."""
    rings = shapely.get_rings(shapely.get_parts(tidied(ink).simplify(EDGE_WOBBLE)))
    agreement, total = np.zeros(len(widenings)), 0.0
    for ring in rings:
        steps = np.diff(shapely.get_coordinates(ring), axis=0)
        weights = (steps**2).sum(1)
        headings = np.angle(steps[:, 0] * widenings[:, None] + 1j * steps[:, 1])
        agreement += np.abs(np.exp(8j * headings) @ weights)
        total += weights.sum()
    if agreement.max() <= AGREEING * total:
        return 1.0
    strain = np.log(widenings) / np.abs(np.log(widenings)).max()
    return float(widenings[np.argmax(agreement / total - ASPECT_PRIOR * strain**2)])


def _page_planes(pixels: Pixels, page: Page) -> Iterator[Plane]:
    """A page at each aspect that its outline allows. The figures only choose among those."""

    def plane(widening: float) -> Plane:
        return _printed(*flatten(pixels, page._replace(aspect=page.aspect * widening)))

    low, high = np.array(page.aspect_range) / page.aspect
    first, best = plane(1.0), 1.0
    if (view := next(first, None)) is None:
        return
    if high / low > 1 + ASPECT_STEP:
        best = _squarest(view.ink.marks, np.geomspace(low, high, 41))
    yield plane(best) if abs(best - 1) > LEAST_CORRECTION else itertools.chain([view], first)
    for steps in (1, -1, 2, -2, 3, -3):
        if low < (widening := best * (1 + ASPECT_STEP) ** steps) < high:
            yield itertools.islice(plane(widening), 1)


def _may_be_framed(ink: Silhouette) -> bool:
    def extent(region: Silhouette) -> float:
        return np.ptp(np.reshape(region.bounds, (2, 2)), axis=0).sum()

    if shapely.get_num_geometries(ink) < 2 or (figure := tidied(ink)).is_empty:
        return False
    return extent(ink) > FRAMED * extent(figure)


def likeliest_figure(pixels: Pixels) -> tuple[Silhouette, float]:
    """The silhouette in a picture of one figure, and the size of the pixels that it was seen in."""
    inks_of = grounds.drawn_inks if grounds.is_plain(pixels) else grounds.unevenly_lit_inks
    view = next(_whole_picture(pixels, inks_of))
    return moved(tidied(view.ink.marks, TANGRAM), view.to_picture), view.to_picture[0, 0]


def drawing_planes(pixels: Pixels, may_be_tilted: bool) -> Iterator[Plane]:
    """The planes of a picture in flat colours. A clean figure needs no search for a page."""

    def pages() -> Iterator[Plane]:
        if may_be_tilted and (page := find_page(pixels)) and page.is_tilted:
            yield from _page_planes(pixels, page)

    views = _whole_picture(pixels, grounds.drawn_inks)
    first = next(views)
    is_framed = first.ink.is_card or _may_be_framed(first.ink.marks)
    if is_framed:
        yield from pages()
    yield itertools.chain([first], views)
    if not is_framed:
        yield from pages()


def photo_planes(pixels: Pixels, page: Page | None, is_cluttered: bool) -> Iterator[Plane]:
    """The planes of a photograph or a scan: its page, if it has one, and then all of it."""
    if page:
        yield from _page_planes(pixels, page)
    small, factor = reduced(pixels, FINEST_SIZE)
    if not is_cluttered:
        views = _whole_picture(pixels, grounds.unevenly_lit_inks)
        yield (view._replace(is_photo=True) for view in views)
    yield _printed(small, scaling(factor, factor), is_cluttered)
    if is_cluttered:  # or a figure is cropped tightly, in a picture that was compressed
        views = _whole_picture(pixels, grounds.drawn_inks)
        yield (view._replace(is_photo=True).doubted() for view in views)
