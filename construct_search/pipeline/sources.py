"""One way in for every kind of problem."""

import importlib.util
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from construct_search.formats.problems import problem_from_json
from construct_search.formats.text.examples import examples
from construct_search.model.problem import Problem
from construct_search.model.statement import Statement, statement_of
from construct_search.model.suggestions import require_known, suggestion
from puzzle_io import InputError, clock
from puzzle_io.clock import NEVER, Deadline
from puzzle_io.documents import MAX_DOCUMENT_BYTES, read_json
from puzzle_io.files import STANDARD_INPUT, PathLike, read_bytes, suffix_of

if TYPE_CHECKING:
    from construct_search.vision.reading import Reader, Reading
    from puzzle_io.pictures import PictureLike, Pixels

type Source = Statement | Problem | Reading | Mapping[str, Any] | PictureLike
TEXT, SVG, GEOGEBRA = ".txt", ".svg", ".ggb"
READERS = ("fit", "mask_rcnn")


def from_text(text: str) -> Statement:
    """A problem in the text language. Its usual figure is its `problem`."""
    from construct_search.formats.text import reading

    return reading.from_text(text)


def _read_text(path: PathLike) -> str:
    try:
        return read_bytes(path, MAX_DOCUMENT_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the text is not in UTF-8; save it again with that encoding") from None


def require_detectron2() -> None:
    """Says how to get detectron2 where it is missing."""
    if not importlib.util.find_spec("detectron2"):
        raise InputError(
            "Mask R-CNN needs detectron2: run `make detectron` in the project's folder, "
            "then use .detectron/bin/construct"
        )


def reader_named(name: str) -> "Reader":
    """ "fit", or "mask_rcnn", which needs detectron2."""
    require_known("reader", "reader", [name], READERS)
    if name == "fit":
        from construct_search.vision.fit.proposals import propose

        return propose
    require_detectron2()
    with clock.paused():
        from construct_search.vision.rcnn.reader import propose as detect

    return detect


def load(
    source: Source, goal_color: str | None = None, reader: str = "fit", deadline: Deadline = NEVER
) -> "Statement | Reading":
    """The problem in a source. Each kind imports only what it needs, to start quickly."""
    if hasattr(source, "problem"):
        return source  # type: ignore[return-value]
    if isinstance(source, Problem | Mapping):
        return statement_of(source if isinstance(source, Problem) else problem_from_json(source))
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if suffix_of(source) == ".json":
            return statement_of(problem_from_json(read_json(source)))
        if suffix_of(source) == TEXT:
            return from_text(_read_text(source))
        if suffix_of(source) == GEOGEBRA:
            from construct_search.formats.geogebra.reading import problem_from_geogebra

            return statement_of(problem_from_geogebra(source, goal_color))
        if str(source) == path.stem != STANDARD_INPUT and not os.path.isfile(path):
            if source not in (bundled := examples()):
                raise InputError(f"no such file or example; {suggestion(source, bundled)}")
            return from_text(bundled[str(source)])
    return seen(source, goal_color, reader, deadline)[0]  # type: ignore[arg-type]


def seen(
    source: "PictureLike", goal_color: str | None, reader: str, deadline: Deadline = NEVER
) -> tuple["Reading", "Pixels"]:
    """The reading of a picture or of an SVG drawing, and the pixels that it was read from."""
    if isinstance(source, str | os.PathLike) and suffix_of(source) == SVG:
        from construct_search.vision.svg import drawn, read_drawn

        drawing = drawn(source, deadline)
        return read_drawn(drawing, goal_color, reader_named(reader), deadline), drawing.pixels
    from construct_search.vision.reading import read_picture
    from puzzle_io.pictures import open_picture

    pixels = open_picture(source)
    return read_picture(pixels, goal_color, reader_named(reader), deadline), pixels
