"""Judges and times the solver on other sets of pieces, and lists the Stomachion's solutions."""

import json
from pathlib import Path

import numpy as np
import shapely
from absl import app
from common import SHARED, judge, timed

from tangram_jax import load_pieces, solve
from tangram_jax.api import pieces_to_json, warm_up

SMALL_SET = 8  # pieces


def _report(name: str, results: list[tuple[float, str]]) -> None:
    seconds, verdicts = zip(*results, strict=True)
    times = (1000 * np.percentile(seconds, [50, 100])).round(1)
    counts = len(results), verdicts.count("valid"), verdicts.count("wrong")
    print(name, *counts, *times, sep=", ", flush=True)


def main(_: list[str]) -> None:
    read_silhouette = judge("tangram_judge").read_silhouette
    fault = judge("dissection_judge").fault
    warm_up()
    small: list[tuple[float, str]] = []
    large: list[tuple[float, str]] = []
    print("set, figures, valid, wrong, median ms, slowest ms")
    for path in sorted(Path(SHARED.value, "dissections").glob("*/pieces.json")):
        piece_set, kinds, results = load_pieces(path), json.loads(path.read_text())["pieces"], []
        for file in sorted(path.parent.glob("*.png")):
            seconds, solution = timed(solve, file, pieces=piece_set)
            verdict = solution.status
            if verdict == "solved":
                is_wrong = fault(pieces_to_json(solution.pieces), read_silhouette(file), kinds)
                verdict = "wrong" if is_wrong else "valid"
            results.append((seconds, verdict))
        _report(f"{path.parent.name} ({len(piece_set)} pieces)", results)
        (small if len(piece_set) <= SMALL_SET else large).extend(results)
    _report(f"up to {SMALL_SET} pieces", small)
    _report("larger", large)

    square = shapely.box(0, 0, 12, 12)
    seconds, solution = timed(solve, square, timeout=60, find_all=True, pieces="stomachion")
    counts = f"{len(solution.solutions)} solutions, {solution.up_to_symmetry} up to symmetry"
    print(f"the Stomachion's square: {counts}, in {seconds:.1f} s", solution.message)


if __name__ == "__main__":
    app.run(main)
