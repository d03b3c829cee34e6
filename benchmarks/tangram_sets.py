"""Judges and times the exact solver and the network on the real tangram sets."""

import tempfile
from pathlib import Path

import numpy as np
from absl import app
from common import SHARED, judge, timed
from PIL import Image

from tangram_jax import predict, solve
from tangram_jax.api import pieces_to_json, warm_up

SETS = {
    "yamada2024": "yamada2024/input_*/*.png",
    "yamada2024 test": "yamada2024/input_test/*.png",
    "tangan": "tangan/*A/*/*.png",
    "tangan valA": "tangan/valA/*/*.png",
    "kilogram": "kilogram/*.png",
}


def main(_: list[str]) -> None:
    exact, pictures = judge("tangram_judge"), judge("picture_judge")
    warm_up()
    print("set, figures, valid, wrong, median ms, 99% ms,  readable, network ms")
    for name, pattern in SETS.items():
        files = sorted(Path(SHARED.value, "tangram").glob(pattern))
        seconds, solutions = zip(*(timed(solve, file) for file in files), strict=True)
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
        times = (1000 * np.percentile(seconds, [50, 99])).round(1)
        valid = faults.count(None)
        row = name, len(files), valid, len(faults) - valid, *times, readable
        print(*row, round(1000 * np.median(drawing), 1), sep=", ", flush=True)


if __name__ == "__main__":
    app.run(main)
