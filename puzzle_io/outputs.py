"""Writes results into a folder, without replacing anything that is the user's."""

import hashlib
import itertools
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from puzzle_io.files import Content, cause_of, encoded, write_atomically
from puzzle_io.interrupts import writing
from puzzle_io.outcome import InputError

LEDGER = ".geometry-puzzles.jsonl"
LEDGER_VERSION = 1
EARLIER = "earlier"  # the subfolder for results that no longer hold

# Contents by path, in which `{}` stands for the stem: "{}.svg", "{}-steps/01.svg".
Files = Mapping[str, Content]


class Record(NamedTuple):
    """A line of the ledger: a file as it was written."""

    file: str  # relative to the folder
    sha256: str
    kind: str  # of result, as `Outputs` was told
    name: str  # the stem that was asked for
    repeat: int  # how many inputs of that name came before it in its batch
    answer: str  # a digest of the answer that the file shows


class Saved(NamedTuple):
    written: list[str]
    notes: list[str]  # on what was kept or moved


def _digest(content: Content) -> str:
    return hashlib.sha256(encoded(content)).hexdigest()


def _read_ledger(path: Path) -> Iterator[Record]:
    """A line that can't be understood is skipped, which leaves its file to the user."""
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError, KeyError, AttributeError):
                fields = json.loads(line)
                if fields.pop("version") == LEDGER_VERSION:
                    record = Record(**fields)
                    if not Path(record.file).anchor and ".." not in Path(record.file).parts:
                        yield record


def _stems(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in itertools.count(2))


class Outputs:
    """One run's access to an output folder.

    A ledger in the folder holds a digest of each file written. Only a file that still matches it,
    and is none of this run's `inputs`, is ever replaced or moved. The ledger is only appended to,
    so that runs can share a folder. Results outdate only those of their own `kind`.
    """

    def __init__(self, folder: Path, kind: str, inputs: Iterable[str] = ()) -> None:
        self.folder, self._kind = folder, kind
        self._inputs = {os.path.realpath(name).casefold() for name in inputs}
        self._records: dict[str, Record] = {}
        self._files_of: defaultdict[str, set[str]] = defaultdict(set)
        self._repeats: Counter[str] = Counter()
        self._written: set[str] = set()  # case is ignored, as some file systems ignore it
        for record in _read_ledger(folder / LEDGER):
            self._remember(record)

    def save(self, name: str, files: Files, answer: str = "") -> Saved:
        """Writes one result under the stem `name`, or with a number added where that is taken.

        The files of an earlier result of that name are moved aside, unless they show the same
        `answer`. So a run that failed saves no files.
        """
        result = Record("", "", self._kind, name, self._repeats[name], _digest(answer))
        self._repeats[name] += 1
        try:
            with writing:
                placed, kept = self._place(name, files)
                for file, content in placed.items():
                    self._write(result._replace(file=file), content)
                outdated = self._outdated(result)
                for record in outdated:
                    self._move_aside(record)
        except OSError as error:
            raise InputError(f"cannot write to {self.folder}: {cause_of(error)}") from None
        notes = [f"kept {self.folder / file}, which may hold your own work" for file in kept[:1]]
        if outdated:
            notes.append(f"moved the earlier result to {self.folder / EARLIER}")
        return Saved([str(self.folder / file) for file in placed], notes)

    def _remember(self, record: Record) -> None:
        self._records[record.file] = record
        self._files_of[record.name].add(record.file)

    def _is_ours(self, file: str, name: str) -> bool:
        path, record = self.folder / file, self._records.get(file)
        if not record or record.name != name or os.path.realpath(path).casefold() in self._inputs:
            return False
        with suppress(OSError):
            is_plain = path.is_file() and not path.is_symlink()
            return is_plain and _digest(path.read_bytes()) == record.sha256
        return False

    def _is_free(self, file: str, name: str) -> bool:
        return not os.path.lexists(self.folder / file) or self._is_ours(file, name)

    def _place(self, name: str, files: Files) -> tuple[Files, list[str]]:
        """The files under the first stem that is free for all of them, and what was in the way."""
        stems = _stems(name)
        kept: list[str] = []
        while True:
            stem = next(stems)
            placed = {pattern.format(stem): content for pattern, content in files.items()}
            if self._written.isdisjoint(file.casefold() for file in placed):
                if not (taken := [file for file in placed if not self._is_free(file, name)]):
                    return placed, kept
                kept += taken

    def _write(self, record: Record, content: Content) -> None:
        write_atomically(self.folder / record.file, content)
        self._written.add(record.file.casefold())
        record = record._replace(sha256=_digest(content))
        if self._records.get(record.file) != record:
            with open(self.folder / LEDGER, "a", encoding="utf-8") as ledger:
                ledger.write(json.dumps({"version": LEDGER_VERSION} | record._asdict()) + "\n")
            self._remember(record)

    def _outdated(self, result: Record) -> list[Record]:
        records = (self._records[file] for file in sorted(self._files_of[result.name]))
        return [
            record
            for record in records
            if (record.kind, record.repeat) == (result.kind, result.repeat)
            and record.answer != result.answer
            and self._is_ours(record.file, result.name)
        ]

    def _move_aside(self, record: Record) -> None:
        path, aside = self.folder / record.file, Path(EARLIER, record.file)
        targets = (aside.with_stem(stem).as_posix() for stem in _stems(aside.stem))
        target = next(file for file in targets if self._is_free(file, record.name))
        self._write(record._replace(file=target, kind=EARLIER), path.read_bytes())
        path.unlink()
        if path.parent != self.folder:
            with suppress(OSError):  # it isn't empty
                path.parent.rmdir()
