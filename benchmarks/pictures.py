"""Scores and times what is measured in pictures, before any relation is inferred.

`levels` compares the objects in the real pictures with their true JSON, and `worksheets` the
objects, marks and letters in seeded worksheets with what was drawn.
"""

import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from absl import app, flags
from common import ROOT, SHARED
from degrading import DEGRADATIONS, IN_PLACE, spoilt

from construct_search import InputError
from construct_search.formats.problems import problem_from_json
from construct_search.pipeline.sources import reader_named
from construct_search.vision.reading import figures_in, measure_picture, read_picture

sys.path.append(str(ROOT / "tests"))
from measuring import level_faults, mark_faults, object_faults
from worksheets import random_worksheet

PARTS = flags.DEFINE_list("parts", ["levels", "worksheets"], "What to measure.")
FOLDERS = flags.DEFINE_list("folders", ["euclidea-game", "euclidea"], "Under constructions/.")
READER = flags.DEFINE_string("reader", "fit", "Or mask_rcnn.")
DEGRADE = flags.DEFINE_enum("degrade", None, IN_PLACE, "Spoil the pictures first.")
SEEDS = flags.DEFINE_list("seeds", ["2000", "2100"], "The worksheets' first seed and their end.")


def _levels(folder: str) -> Iterator[str]:
    reader, times = reader_named(READER.value), []
    for file in sorted(Path(SHARED.value, "constructions", folder).glob("*.png")):
        truth = problem_from_json(json.loads(file.with_suffix(".json").read_text()))
        image = spoilt(file, DEGRADE.value)
        try:
            figure = measure_picture(image, reader=reader)
            began = time.perf_counter()
            read_picture(image, reader=reader)
            times.append(time.perf_counter() - began)
        except InputError:
            yield "refused"
            continue
        if faults := level_faults(figure, truth):
            print(f"  {file.stem}: {'; '.join(faults)}")
        yield "refused" if figure.doubt else "objects differ" if faults else "right"
    spread = f"median {statistics.median(times):.3f} s, slowest {max(times):.3f} s"
    print(f"{folder}: reading, with inference: {spread}")


def _worksheet(seed: int) -> str:
    image, scene, letters = random_worksheet(seed)
    image = DEGRADATIONS[DEGRADE.value](image.convert("RGB")) if DEGRADE.value else image
    try:
        figures = list(figures_in(image, reader=reader_named(READER.value)))
    except InputError:
        return "refused"
    figure = min(figures, key=lambda f: len(object_faults(f, scene.given, scene.goal)))
    if figure.doubt:
        return "refused"
    if faults := object_faults(figure, scene.given, scene.goal):
        print(f"  worksheet {seed}: {'; '.join(faults)}")
        return "objects differ"
    faults = mark_faults(figure, scene, letters)
    return "letters differ" if faults == ["letters"] else "marks differ" if faults else "right"


def main(_: list[str]) -> None:
    if "levels" in PARTS.value:
        for folder in FOLDERS.value:
            print(f"{folder}: {dict(Counter(_levels(folder)))}")
    if "worksheets" in PARTS.value:
        print(f"worksheets: {dict(Counter(map(_worksheet, range(*map(int, SEEDS.value)))))}")


if __name__ == "__main__":
    app.run(main)
