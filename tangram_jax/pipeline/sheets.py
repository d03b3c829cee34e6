"""Finds and solves every figure on a sheet, trying one way of seeing it after another."""

import io
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import shapely
from PIL import Image

from puzzle_io.pages import find_page, scaling
from puzzle_io.pictures import reduced
from tangram_jax.formats.sheets import Sheet
from tangram_jax.geometry.silhouette import Silhouette, leg_of
from tangram_jax.pipeline.figures import BARE, Task, as_seen, lie_alike, solve_figure
from tangram_jax.pipeline.grouping import figures_in
from tangram_jax.pipeline.results import is_solved
from tangram_jax.solver.solution import Backdrop, Solution, solve_silhouette
from tangram_jax.vision import grounds, views
from tangram_jax.vision.faces import faces_in
from tangram_jax.vision.layout import in_reading_order
from tangram_jax.vision.recognition import sightings
from tangram_jax.vision.views import Plane, View, moved

TABLE_SIZE = 2048  # pixels across a photograph in which pieces are looked for
LEAST_SEEN = 3  # pieces: fewer may be any clutter
SCALE_ERROR = 0.08  # a few pieces give only a rough scale
NO_PAGE = "if it is seen at a slant, show all four sides of its page or frame"
BACKDROP_SIZE = 1600  # pixels across
BACKDROP_QUALITY = 85


def _overlaps(region: Silhouette, figures: Iterable[Solution]) -> bool:
    return any(shapely.intersects(region, figure.silhouette) for figure in figures)


def _solve_view(sheet: Sheet, view: View, task: Task, settled: list[Solution]) -> list[Solution]:
    """The figures of a view that lie clear of the `settled` ones."""

    def is_wanted(region: Silhouette) -> bool:
        return not (settled and _overlaps(moved(region, sheet.to_input @ view.to_picture), settled))

    def solve(region: Silhouette, share: float) -> Solution:
        return solve_figure(sheet, view, region, task.within(share))

    view = view.doubted(sheet.is_doubtful)
    return [figure.solution for figure in figures_in(view, solve, task.piece_set, is_wanted)]


def _solve_plane(sheet: Sheet, plane: Plane, task: Task) -> list[Solution]:
    """The figures of a plane's first view, and whatever later views solve besides."""
    solved: list[Solution] = []
    failed: list[Solution] = []
    for view in plane:
        found = _solve_view(sheet, view, task, solved)
        new = list(filter(is_solved, found))
        if not solved and (new or not failed):
            failed = [figure for figure in found if not is_solved(figure)]
        else:
            failed = [figure for figure in failed if not _overlaps(figure.silhouette, new)]
        solved += new
        if (solved and not failed and not view.ink.is_partial) or task.deadline.passed:
            break
    return solved + failed


def _solve_planes(sheet: Sheet, planes: Iterator[Plane], task: Task) -> list[Solution]:
    """The figures of the first plane that has a solved one, or else of the first that has any."""
    first: list[Solution] = []
    for plane in planes:
        figures = _solve_plane(sheet, plane, task)
        if any(map(is_solved, figures)):
            return figures
        first = first or figures
        if task.deadline.passed:
            if any(figure.status == "timeout" for figure in first):
                return first
            task.deadline.check()
    return first


def _reconciled(seen: list[Solution], figures: list[Solution]) -> list[Solution]:
    """The solved silhouettes, and the sets that were seen elsewhere.

    A silhouette gives way where it is only a piece or two, or is that very set in another order.
    """

    def gives_way(figure: Solution, sighting: Solution) -> bool:
        if not _overlaps(figure.silhouette, [sighting]):
            return False
        if lie_alike(sighting.pieces or sighting.closest, figure.pieces):
            return False
        reach = shapely.buffer(sighting.silhouette, BARE * leg_of(sighting.silhouette))
        return reach.covers(figure.silhouette) or not is_solved(sighting)

    kept = [f for f in filter(is_solved, figures) if not any(gives_way(f, s) for s in seen)]
    kept += [sighting for sighting in seen if not _overlaps(sighting.silhouette, kept)]
    return kept + [f for f in figures if not is_solved(f) and not _overlaps(f.silhouette, kept)]


def _is_printed(sheet: Sheet, view: View, partial: Solution, task: Task) -> bool:
    """Whether the few pieces that were seen are the loose parts of a solid figure."""
    ink = shapely.get_parts(view.ink.marks)
    there = moved(partial.silhouette, np.linalg.inv(sheet.to_input @ view.to_picture))
    shown = sum(shapely.Polygon(piece.outline).area for piece in partial.closest)
    leg = np.sqrt(there.area / shown)
    region = shapely.multipolygons(ink[shapely.dwithin(ink, there.convex_hull, leg)])
    if abs(leg_of(region) / leg - 1) > SCALE_ERROR or len(region.geoms) >= len(task.piece_set):
        return False
    return is_solved(solve_silhouette(region, 1.0, task.deadline, piece_set=task.piece_set))


def _solve_photo(sheet: Sheet, task: Task) -> list[Solution]:
    page = find_page(sheet.pixels)
    is_cluttered = page is None and grounds.is_cluttered(sheet.pixels)
    small, factor = reduced(sheet.pixels, TABLE_SIZE)
    least = min(LEAST_SEEN, len(task.piece_set)) if is_cluttered else len(task.piece_set)
    to_input = sheet.to_input @ scaling(factor, factor)
    faces = faces_in(small, task.piece_set, least)
    found = sightings(faces, task.piece_set, task.deadline, least, small)
    seen = [as_seen(sighting, to_input, task.piece_set) for sighting in found]
    has_whole_set = any(map(is_solved, seen))
    if has_whole_set and is_cluttered:
        return seen
    planes = views.photo_planes(sheet.pixels, page, is_cluttered)
    if seen:
        plane = next(planes)
        first = next(plane)
        if is_cluttered and not any(_is_printed(sheet, first, partial, task) for partial in seen):
            return seen
        return _reconciled(seen, _solve_plane(sheet, itertools.chain([first], plane), task))
    figures = _solve_planes(sheet, planes, task)
    if is_cluttered and not any(map(is_solved, figures)):
        return [replace(figure, message=f"{figure.message}; {NO_PAGE}") for figure in figures]
    return figures


def _backdrop(sheet: Sheet) -> Backdrop:
    small, factor = reduced(sheet.pixels, BACKDROP_SIZE)
    jpeg = io.BytesIO()
    image = Image.fromarray(small.squeeze(2) if small.shape[2] == 1 else small)
    image.save(jpeg, "JPEG", quality=BACKDROP_QUALITY)
    from_input = np.linalg.inv(sheet.to_input @ scaling(factor, factor))
    return Backdrop(jpeg.getvalue(), *image.size, from_input)


def solve_sheet(sheet: Sheet, task: Task) -> list[Solution]:
    """An answer for each figure, in reading order."""
    is_photo = not sheet.is_vector and not grounds.is_plain(sheet.pixels)
    if is_photo:
        figures = _solve_photo(sheet, task)
    else:
        planes = views.drawing_planes(sheet.pixels, may_be_tilted=not sheet.is_vector)
        figures = _solve_planes(sheet, planes, task)
    if sheet.fallback and all(figure.status == "no_solution" for figure in figures):
        others = solve_sheet(sheet.fallback, task)
        if any(map(is_solved, others)):
            return others
    if len(figures) > 1:
        figures = [figures[k] for k in in_reading_order([f.silhouette for f in figures])]
    is_scene = is_photo or len(figures) > 1 or sheet.page
    if not (is_scene or any(figure.perspective is not None for figure in figures)):
        return figures
    backdrop = _backdrop(sheet) if figures else None
    return [replace(figure, page=sheet.page, backdrop=backdrop) for figure in figures]
