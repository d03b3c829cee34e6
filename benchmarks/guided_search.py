"""Would the network's prediction speed up the exact solver, by ordering its candidates?

It counts the search's nodes on the slowest tenth of the real puzzles, with and without that order.
"""

from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from absl import app, logging
from common import SHARED, timed

from tangram_jax import predict, prediction, solve
from tangram_jax.api import warm_up
from tangram_jax.geometry.pieces import KIND_OF_FORM, KINDS, Piece
from tangram_jax.geometry.silhouette import leg_of
from tangram_jax.solver import search

PATTERNS = ("yamada2024/input_*/*.png", "tangan/*A/*/*.png", "kilogram/*.png")


def _predicted(file: Path) -> tuple[float, np.ndarray]:
    """The network's seconds, and each piece's kind and centre in the solver's frame."""
    with mock.patch.object(prediction, "cut_picture") as painter:
        seconds, _ = timed(predict, file)
    region, pieces, _ = painter.call_args.args
    leg = leg_of(region)

    def row(piece: Piece) -> list[float]:
        return [
            KINDS.index(piece.kind),
            *(np.subtract(piece.center, region.bounds[:2]) / leg),
        ]

    return seconds, np.array([row(piece) for piece in pieces])


def _nodes(file: Path, hints: np.ndarray | None) -> int:
    resume, count = search.resume, 0

    def one_node(field: Any, stack: search.Stack, _: int) -> Any:
        nonlocal count
        level, result = stack.depth[0], resume(field, stack, 1)
        count += result[1]
        if hints is not None and stack.depth[0] == level + 1:
            options = stack.options[level, : stack.counts[level]]
            apart = np.linalg.norm(options[:, None, 1:3] - hints[:, 1:], axis=2)
            apart += 9 * (KIND_OF_FORM[options[:, :1].astype(int)] != hints[:, 0])
            options[:] = options[np.argsort(apart.min(1))]
        return result

    with mock.patch.object(search, "resume", one_node):
        solve(file, timeout=600)
    return count


def main(_: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    warm_up()
    files = [file for pattern in PATTERNS for file in Path(SHARED.value, "tangram").glob(pattern)]
    slowest = sorted((timed(solve, file)[0], file) for file in files)[-len(files) // 10 :]
    _predicted(files[0])
    rows = []
    for seconds, file in slowest:
        predicting, hints = _predicted(file)
        rows.append((1000 * seconds, 1000 * predicting, _nodes(file, None), _nodes(file, hints)))
    report = "solving {:.1f} ms, predicting {:.1f} ms; {:.0f} nodes as usual, {:.0f} when guided"
    print(report.format(*np.mean(rows, 0)))


if __name__ == "__main__":
    app.run(main)
