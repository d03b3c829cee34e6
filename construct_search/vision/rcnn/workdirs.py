"""Records which model a work folder trains, as detectron2 would resume any other in it."""

import json
import zlib
from pathlib import Path
from typing import NamedTuple

from construct_search.vision.rcnn.coco import CLASSES
from puzzle_io import InputError
from puzzle_io.documents import check_version, read_json
from puzzle_io.files import write_atomically
from puzzle_io.outcome import naming

FILE, FORMAT_VERSION = "run.json", 1
LAST_CHECKPOINT = "last_checkpoint"  # detectron2's file, which holds that checkpoint's name


class Run(NamedTuple):
    """What must stay the same when a run resumes."""

    task: str
    backbone: str
    hints: bool
    seed: int
    imagenet: str  # the weights that its backbone began with


def has_checkpoint(workdir: Path) -> bool:
    """Whether a run in this folder would resume."""
    return (workdir / LAST_CHECKPOINT).exists()


def _recorded(workdir: Path) -> dict[str, object]:
    if not (workdir / FILE).exists():  # release 0.2.0 left only the name of its finished model
        finished = [task for task in CLASSES if (workdir / f"{task}.pt").exists()]
        return {"imagenet": ""} | ({"task": " and ".join(finished)} if finished else {})
    with naming(workdir / FILE):
        document = read_json(workdir / FILE)
        if not isinstance(document, dict) or not isinstance(document.get("run"), dict):
            raise InputError("not the record of a run")
        check_version(document, FORMAT_VERSION)
        return document["run"]


def check(workdir: Path, run: Run) -> None:
    """Refuses a work folder that holds another run. One that saved nothing doesn't count."""
    old, new = _recorded(workdir), run._asdict()
    changed = [
        f"{k}={old[k] or repr(old[k])} (not {new[k]})" for k in new if old.get(k, new[k]) != new[k]
    ]
    if changed and has_checkpoint(workdir):
        differences = ", ".join(changed)
        raise InputError(f"{workdir} holds a run with {differences}; choose another work folder")


def record(workdir: Path, run: Run) -> None:
    """Notes the run in its work folder."""
    document = {"version": FORMAT_VERSION, "run": run._asdict()}
    write_atomically(workdir / FILE, json.dumps(document, indent=2) + "\n")


def seed_for(workdir: Path, seed: int, rank: int) -> int:
    """A seed for this process, which differs after resuming so that no batches are repeated."""
    last = workdir / LAST_CHECKPOINT
    return zlib.crc32(f"{seed} {rank} {last.read_text() if last.exists() else ''}".encode())
