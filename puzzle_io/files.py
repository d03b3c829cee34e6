"""Reads a file or standard input within a size limit, and writes a file whole."""

import codecs
import functools
import os
import secrets
import sys
from pathlib import Path

from puzzle_io.outcome import InputError

PathLike = str | os.PathLike[str]
Content = str | bytes

STANDARD_INPUT = "-"
MAX_INPUT_BYTES = 200 << 20
_SIGNATURES = {b"{": ".json", b"[": ".json", b"<": ".svg", b"%PDF": ".pdf", b"PK\3\4": ".ggb"}


@functools.cache
def standard_input() -> bytes:
    """What was piped in, up to one byte past the limit."""
    return sys.stdin.buffer.read(MAX_INPUT_BYTES + 1) if sys.stdin else b""


def suffix_of(path: PathLike) -> str:
    """A file's suffix in lower case; for standard input, the one that its contents would have."""
    if path != STANDARD_INPUT:
        return Path(path).suffix.lower()
    start = standard_input()[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    for signature, suffix in _SIGNATURES.items():
        if start.startswith(signature):
            return suffix
    return ".png" if b"\0" in start else ".txt"  # pictures are told apart as they are decoded


def stem_of(path: PathLike) -> str:
    """What an input's results are named after."""
    return "stdin" if path == STANDARD_INPUT else Path(path).stem


def cause_of(error: OSError) -> str:
    """The system's words for an error, to end a sentence with."""
    return (error.strerror or str(error)).lower()


def _read_file(path: PathLike, limit: int) -> tuple[bytes, int]:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            return (b"" if size > limit else file.read(limit + 1)), size
    except OSError as error:
        raise InputError(f"cannot be read: {cause_of(error)}") from None


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The contents of a file, or of standard input for `-`, of at most `limit` bytes."""
    data, size = (standard_input(), 0) if path == STANDARD_INPUT else _read_file(path, limit)
    if max(size, len(data)) > limit:
        raise InputError(f"the file is past the limit of {limit >> 20} MB")
    if not data:
        raise InputError("the file is empty")
    return data


def encoded(content: Content) -> bytes:
    """Text in UTF-8, with a question mark for what has no encoding."""
    return content.encode(errors="replace") if isinstance(content, str) else content


def write_atomically(path: Path, content: Content) -> Path:
    """Writes a whole file or leaves the old one, even if the process is killed."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(encoded(content))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {cause_of(error)}") from None
    return path
