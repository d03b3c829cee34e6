"""Reads every page of a TIFF, which is how scanners save several."""

import io
from collections.abc import Iterator

from PIL import Image, ImageSequence

from puzzle_io.files import MAX_INPUT_BYTES, PathLike, read_bytes
from puzzle_io.pictures import FORMATS, decoding, open_picture
from tangram_jax.formats.sheets import Sheet


def tiff_sheets(path: PathLike) -> Iterator[Sheet]:
    """Each page in turn. A single one gets no number."""
    data = read_bytes(path, MAX_INPUT_BYTES)
    with decoding():
        image = Image.open(io.BytesIO(data), "r", FORMATS)
        is_document = getattr(image, "n_frames", 1) > 1
    for number, frame in enumerate(ImageSequence.Iterator(image), 1):
        yield Sheet(open_picture(frame), page=number if is_document else None)
