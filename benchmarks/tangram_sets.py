"""Judges and times the exact solver and the network on the real tangram sets."""

import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from absl import app
from common import SHARED, judge, timed
from PIL import Image

from tangram_jax import Solution, predict, solve
from tangram_jax.solver import search
from tangram_jax.solving import pieces_to_json, warm_up

SETS = {
    "yamada2024": "yamada2024/input_*/*.png",
    "yamada2024 test": "yamada2024/input_test/*.png",
    "tangan": "tangan/*A/*/*.png",
    "tangan valA": "tangan/valA/*/*.png",
    "kilogram": "kilogram/*.png",
}


def _timed_solve(file: Path) -> tuple[float, float, Solution]:
    """The seconds in all, those in the search itself, and the solution."""
    searching, resume = [], search.resume

    def timed_resume(*arguments: Any) -> Any:
        seconds, result = timed(resume, *arguments)
        searching.append(seconds)
        return result

    with mock.patch.object(search, "resume", timed_resume):
        seconds, solution = timed(solve, file)
    return seconds, sum(searching), solution


def main(_: list[str]) -> None:
    exact, pictures = judge("tangram_judge"), judge("picture_judge")
    warm_up()
    print("set, figures, valid, wrong, median ms, 99% ms, then for the slowest tenth the mean ms")
    print("in all, searching and for the network, then readable and the network's median ms")
    for name, pattern in SETS.items():
        files = sorted(Path(SHARED.value, "tangram").glob(pattern))
        seconds, searching, solutions = zip(*map(_timed_solve, files), strict=True)
        faults = [
            exact.fault(pieces_to_json(solution.pieces), exact.read_silhouette(file))
            for file, solution in zip(files, solutions, strict=True)
            if solution.status == "solved"
        ]
        readable, drawing = 0, []
        with tempfile.NamedTemporaryFile(suffix=".png") as scratch:
            for file in files:
                took, picture = timed(predict, file)
                Image.fromarray(picture).save(scratch.name)
                readable += pictures.readable(file, Path(scratch.name))
                drawing.append(took)
        tenth = np.argsort(seconds)[-len(files) // 10 :]
        slowest = np.array([seconds, searching, drawing])[:, tenth].mean(1)
        times = (1000 * np.r_[np.percentile(seconds, [50, 99]), slowest]).round(1)
        valid = faults.count(None)
        row = name, len(files), valid, len(faults) - valid, *times, readable
        print(*row, round(1000 * np.median(drawing), 1), sep=", ", flush=True)


if __name__ == "__main__":
    app.run(main)
