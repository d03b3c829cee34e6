"""One way in for every kind of input."""

import os
from collections.abc import Iterator
from typing import TypeAlias

import shapely

from puzzle_io import InputError
from puzzle_io.documents import read_json
from puzzle_io.files import suffix_of
from puzzle_io.pictures import PictureLike, open_picture
from tangram_jax.formats import picture, polygons, svg
from tangram_jax.formats.picture import Reading

Source: TypeAlias = PictureLike | shapely.Geometry


def readings(source: Source) -> Iterator[Reading]:
    """The silhouettes that an input may show, the likeliest first. A blank page shows none."""
    suffix = suffix_of(source) if isinstance(source, str | os.PathLike) else ""
    if isinstance(source, shapely.Geometry):
        if not (source.is_valid and source.area > 0):
            raise InputError("the geometry must be a valid region with an area")
        region = source
    elif suffix == ".json":
        region = polygons.silhouette_from_json(read_json(str(source)))
    elif suffix == ".svg":
        region = svg.silhouette_from_svg(str(source))
    else:
        return picture.readings(open_picture(source))
    return iter([] if region.is_empty else [Reading(region, 0.0)])
