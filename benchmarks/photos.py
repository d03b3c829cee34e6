"""Judges and times the solver on photographed pages and on photographs of real pieces."""

import json
import sys
from pathlib import Path

import numpy as np
from absl import app
from common import SHARED, judge, timed

from tangram_jax import solve
from tangram_jax.api import solution_to_json, warm_up

SETS = "pages", "exploradome"


def main(folders: list[str]) -> None:
    """Takes other folders of pictures, each beside its truth, as arguments."""
    sys.path.append(f"{SHARED.value}/judges")
    photo_judge = judge("photo_judge")
    warm_up()
    print("set, figures in a picture, pictures, figures, solved, wrong, median s, slowest s")
    for folder in map(Path, folders[1:] or [f"{SHARED.value}/tangram/{name}" for name in SETS]):
        rows: dict[int, list[tuple[float, ...]]] = {}
        for file in sorted(folder.glob("*.jpg")):
            truth = json.loads(file.with_suffix(".json").read_text())
            seconds, solution = timed(solve, file)
            answer = {"status": solution.status} | solution_to_json(solution)
            rows.setdefault(len(truth["figures"]), []).append(
                (*photo_judge.score(answer, truth), seconds)
            )
        for count, scores in sorted(rows.items()):
            solved, total, wrong, times = np.transpose(scores)
            counts = (int(column.sum()) for column in (total, solved, wrong))
            row = (
                folder.name,
                count,
                len(scores),
                *counts,
                *np.round([np.median(times), times.max()], 2),
            )
            print(*row, sep=", ", flush=True)


if __name__ == "__main__":
    app.run(main)
