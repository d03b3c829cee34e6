"""Counts how many true figures are refused, and named as stretched, once they are stretched."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from absl import app
from common import SHARED
from PIL import Image
from shapely import affinity

from tangram_jax import generate, silhouette_of, solve
from tangram_jax.formats.sources import Source

FIGURES = 100  # of each set
PICTURES = {"kilogram": "kilogram/*.png", "tangan valA": "tangan/valA/*/*.png"}


def _widened_picture(file: Path, factor: float) -> Source:
    picture = Image.open(file).convert("L")
    return picture.resize((round(picture.width * factor), picture.height))


def _report(name: str, figures: Sequence, widened: Callable[..., Source]) -> None:
    for percent in (0, 5, 10):
        solutions = [solve(widened(figure, 1 + percent / 100)) for figure in figures]
        counts = Counter("named" if "stretched" in s.message else s.status for s in solutions)
        columns = [counts[outcome] for outcome in ("solved", "named", "no_solution")]
        print(name, f"{percent}%", len(figures), *columns, sep=", ", flush=True)


def main(_: list[str]) -> None:
    print("set, stretch, figures, solved, refused as stretched, refused otherwise")
    turns = np.random.default_rng(0).uniform(0, 360, FIGURES)
    regions = [silhouette_of(figure) for figure in generate(FIGURES, seed=1)]
    turned = [affinity.rotate(region, turn) for region, turn in zip(regions, turns, strict=True)]
    _report("generated polygons", turned, affinity.scale)
    for name, pattern in PICTURES.items():
        files = sorted(Path(SHARED.value, "tangram").glob(pattern))[:FIGURES]
        _report(name, files, _widened_picture)


if __name__ == "__main__":
    app.run(main)
