"""One way in for every kind of input."""

import os
from collections.abc import Iterator

import shapely

from puzzle_io import InputError
from puzzle_io.clock import Deadline
from puzzle_io.documents import read_json
from puzzle_io.files import suffix_of
from puzzle_io.pictures import PictureLike, open_picture
from tangram_jax.formats import pdf, polygons, svg, tiff
from tangram_jax.formats.sheets import Sheet
from tangram_jax.geometry.silhouette import Silhouette

type Source = PictureLike | shapely.Geometry


def _suffix(source: Source) -> str:
    return suffix_of(source) if isinstance(source, str | os.PathLike) else ""


def exact_region(source: Source) -> Silhouette | None:
    """The silhouette of an input that is given as polygons, or None for one that is to be seen."""
    if isinstance(source, shapely.Geometry):
        if not (source.is_valid and source.area > 0):
            raise InputError("the geometry must be a valid region with an area")
        return source
    if _suffix(source) == ".json":
        return polygons.silhouette_from_json(read_json(str(source)))
    return None


def sheets(source: PictureLike, deadline: Deadline) -> Iterator[Sheet]:
    """A picture, a drawing, or each page of a document."""
    match _suffix(source):
        case ".pdf":
            yield from pdf.pdf_sheets(str(source), deadline)
        case ".svg":
            yield svg.svg_sheet(str(source), deadline)
        case ".tif" | ".tiff":
            yield from tiff.tiff_sheets(str(source))
        case _:
            yield Sheet(open_picture(source))
