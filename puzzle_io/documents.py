"""Reads JSON, and the numbers in it."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from puzzle_io.files import PathLike, read_bytes
from puzzle_io.outcome import InputError

MAX_DOCUMENT_BYTES = 1 << 20
MAX_COORDINATE = 1e15


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document = dict(pairs)
    if len(document) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} appears twice")
    return document


def read_json(path: PathLike) -> Any:
    """The parsed contents of a JSON file."""
    data = read_bytes(path, MAX_DOCUMENT_BYTES)
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError("malformed JSON: nested too deeply") from None
    except ValueError as error:
        raise InputError(f"malformed JSON: {error}") from None


def check_version(document: Mapping[str, Any], newest: int) -> None:
    """Refuses a document from a later release. One without a version is of version 1."""
    if (version := document.get("version", 1)) not in range(1, newest + 1):
        raise InputError(
            f"format version {version!r} is unknown; this release reads up to {newest}"
        )


def number(value: Any, where: str) -> float:
    """A finite number from JSON."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{where}: expected a number, not {json.dumps(value)[:40]}")
    if not abs(value) <= MAX_COORDINATE:
        raise InputError(f"{where}: numbers must be finite and within {MAX_COORDINATE:g}")
    return float(value)


def position(value: Any, where: str) -> complex:
    """`[x, y]` from JSON, as `x + y * 1j`."""
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(f"{where}: expected a position as [x, y]")
    return complex(number(value[0], where), number(value[1], where))
