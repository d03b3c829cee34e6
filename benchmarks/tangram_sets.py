"""Judges and times the exact solver and the networks on the real tangram sets.

Arguments pick some of the parts: solver, poses, placer and vae_gan.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from absl import app, flags
from common import SHARED, judge, timed
from PIL import Image

from puzzle_io.pictures import open_picture
from tangram_jax import predict, solve
from tangram_jax.api import pieces_to_json, warm_up
from tangram_jax.geometry.check import check
from tangram_jax.placer.assembling import network_with, place_pieces
from tangram_jax.training.shipped import SHIPPED, shipped
from tangram_jax.vision.views import likeliest_figure

SETS = {
    "yamada2024": "yamada2024/input_*/*.png",
    "yamada2024 test": "yamada2024/input_test/*.png",
    "tangan": "tangan/*A/*/*.png",
    "tangan valA": "tangan/valA/*/*.png",
    "kilogram": "kilogram/*.png",
}
CHOSEN = flags.DEFINE_list("sets", list(SETS), "Which of the sets.")


def _solver(files: list[Path]) -> str:
    exact = judge("tangram_judge")
    seconds, solutions = zip(*(timed(solve, file) for file in files), strict=True)
    faults = [
        exact.fault(pieces_to_json(solution.pieces), exact.read_silhouette(file))
        for file, solution in zip(files, solutions, strict=True)
        if solution.status == "solved"
    ]
    median, slow = 1000 * np.percentile(seconds, [50, 99])
    valid = faults.count(None)
    return f"{valid} valid, {len(faults) - valid} wrong, median {median:.1f} ms, 99% {slow:.1f} ms"


def _network(model: str, files: list[Path]) -> str:
    readable, seconds = 0, []
    with tempfile.NamedTemporaryFile(suffix=".png") as scratch:
        for file in files:
            took, picture = timed(predict, file, model)
            Image.fromarray(picture).save(scratch.name, compress_level=0)
            readable += judge("picture_judge").readable(file, Path(scratch.name))
            seconds.append(took)
    return f"{readable} readable, median {1000 * np.median(seconds):.1f} ms"


def _poses(files: list[Path]) -> str:
    network, valid = network_with(shipped("placer")[1]), 0
    for file in files:
        region, _ = likeliest_figure(open_picture(file))
        pieces = place_pieces(network, region)
        valid += not check([(piece.kind, piece.vertices) for piece in pieces], region).faults
    return f"{valid} pass `check`"


PARTS = {"solver": _solver, "poses": _poses} | {name: partial(_network, name) for name in SHIPPED}


def main(argv: list[str]) -> None:
    warm_up()
    for name in CHOSEN.value:
        files = sorted(Path(SHARED.value, "tangram").glob(SETS[name]))
        for part in argv[1:] or PARTS:
            print(f"{name}, {len(files)} figures, {part}: {PARTS[part](files)}", flush=True)


if __name__ == "__main__":
    app.run(main)
