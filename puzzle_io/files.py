"""Reads inputs within a size limit, and writes results without ever losing a file."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from puzzle_io.outcome import InputError

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The contents of a file of at most `limit` bytes."""
    try:
        with open(path, "rb") as file:
            data = (
                b"" if (size := os.fstat(file.fileno()).st_size) > limit else file.read(limit + 1)
            )
    except OSError as error:
        raise InputError(f"cannot be read: {(error.strerror or str(error)).lower()}") from None
    if max(size, len(data)) > limit:
        raise InputError(f"the file is past the limit of {limit >> 20} MB")
    if not data:
        raise InputError("the file is empty")
    return data


def write_atomically(path: Path, content: str | bytes) -> Path:
    """Writes a whole file or leaves the old one, even if the process is killed."""
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
    return path


def output_stems(
    inputs: Sequence[str], folder: Path, endings: Iterable[str], names: Sequence[str] = ()
) -> list[str]:
    """A path under `folder`, less its ending, for each of `names` (by default, of `inputs`).

    A number is added where two would collide, or where a result would replace an input.
    Case is ignored, as some file systems ignore it.
    """
    endings = list(endings)
    taken = {str(Path(name).resolve()).casefold() for name in inputs}
    root = folder.resolve()
    last_number: dict[str, int] = {}
    stems = []
    for wanted in (Path(name).stem for name in names or inputs):
        while True:
            number = last_number[wanted] = last_number.get(wanted, 0) + 1
            stem = wanted if number == 1 else f"{wanted}-{number}"
            files = {str(root / f"{stem}{ending}").casefold() for ending in endings}
            if taken.isdisjoint(files):
                break
        taken |= files
        stems.append(str(folder / stem))
    return stems
