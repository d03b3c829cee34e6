"""Reads the pages of a PDF, in points from the top left corner of each."""

from collections.abc import Iterator

import numpy as np

from puzzle_io.clock import Deadline
from puzzle_io.files import MAX_INPUT_BYTES, PathLike, read_bytes
from puzzle_io.pages import scaling
from puzzle_io.renderers import rendered
from tangram_jax.formats.sheets import Sheet

PAGE_SIZE = 2400  # pixels along the longer side: about 200 to the inch on A4


def pdf_sheets(path: PathLike, deadline: Deadline) -> Iterator[Sheet]:
    """Each page in turn."""
    document = read_bytes(path, MAX_INPUT_BYTES)
    index, count = 0, 1
    while index < count:
        head, _, data = rendered("PDF", document, deadline, index, PAGE_SIZE).partition(b"\n")
        *sizes, zoom = head.split()
        count, height, width = map(int, sizes)
        pixels = np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., :3].copy()
        index += 1
        yield Sheet(pixels, scaling(1 / float(zoom), 1 / float(zoom)), page=index)
