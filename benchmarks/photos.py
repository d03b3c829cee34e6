"""Judges and times the solver on photographed pages and on photographs of real pieces."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from absl import app
from common import SHARED, judge, timed

from tangram_jax import solve
from tangram_jax.api import solution_to_json, warm_up

SETS = "pages", "exploradome"


def _truth_for(file: Path) -> dict[str, Any]:
    """Rounding has left an outline that crosses itself, on which the judge would raise."""
    truth = json.loads(file.with_suffix(".json").read_text())
    for figure in truth["figures"]:
        if "silhouette" in figure:
            region = shapely.from_wkt(figure["silhouette"])
            figure["silhouette"] = shapely.make_valid(region, method="structure").wkt
    return truth


def main(folders: list[str]) -> None:
    """Takes other folders of pictures, each beside its truth, as arguments."""
    sys.path.append(f"{SHARED.value}/judges")
    photo_judge = judge("photo_judge")
    warm_up()
    print("set, figures in a picture, pictures, figures, solved, wrong, median s, slowest s")
    for folder in map(Path, folders[1:] or [f"{SHARED.value}/tangram/{name}" for name in SETS]):
        rows: dict[int, list[tuple[float, ...]]] = {}
        for file in sorted(folder.glob("*.jpg")):
            truth = _truth_for(file)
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
