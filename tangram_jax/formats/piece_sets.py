"""Reads a set of pieces from JSON, or finds a bundled one by name."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path

from puzzle_io import InputError
from puzzle_io.documents import check_version, read_json
from puzzle_io.files import PathLike
from puzzle_io.outcome import naming
from tangram_jax.formats.polygons import FORMAT_VERSION, ring_from_json
from tangram_jax.geometry.pieces import PieceSet
from tangram_jax.geometry.sets import NAMES, Kind, piece_set, traditional

type SetLike = PieceSet | PathLike | Mapping[str, object]

_bundled = functools.cache(traditional)


def _kind_from_json(entry: object, index: int) -> Kind:
    if not isinstance(entry, dict) or not isinstance(kind := entry.get("kind"), str) or not kind:
        raise InputError(f"pieces[{index}]: expected an object with a name as its `kind`")
    if unknown := entry.keys() - {"kind", "count", "vertices"}:
        raise InputError(f"piece {kind!r}: unknown key {min(unknown)!r}")
    return kind, entry.get("count", 1), ring_from_json(entry.get("vertices"), f"piece {kind!r}")


def piece_set_from_json(document: object) -> PieceSet:
    """The set of `{"pieces": [{"kind": ..., "count": ..., "vertices": ...}]}`."""
    if not isinstance(document, Mapping) or not isinstance(document.get("pieces"), list):
        raise InputError("expected `pieces`, a list of objects with `kind`, `count` and `vertices`")
    check_version(document, FORMAT_VERSION)
    return piece_set([_kind_from_json(entry, k) for k, entry in enumerate(document["pieces"])])


def load_pieces(pieces: SetLike) -> PieceSet:
    """A bundled set by its name, or the set in a JSON file or in the parsed contents of one."""
    if isinstance(pieces, PieceSet):
        return pieces
    if not isinstance(pieces, str | os.PathLike):
        return piece_set_from_json(pieces)
    if pieces in NAMES:
        return _bundled(str(pieces))
    with naming(pieces):
        if not Path(pieces).suffix and not os.path.exists(pieces):
            raise InputError(f"neither a file nor a bundled set; those are {', '.join(NAMES)}")
        return piece_set_from_json(read_json(pieces))
