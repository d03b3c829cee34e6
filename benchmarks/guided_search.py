"""Could the network's prediction speed up the exact solver, by ordering its candidates?

At best it would save all of the search. This sets that time, on the tenth of the real puzzles that
take the longest search, beside the time of a prediction.
"""

from pathlib import Path
from unittest import mock

import numpy as np
from absl import app, logging
from common import SHARED, timed

from tangram_jax import predict, solve
from tangram_jax.geometry.pieces import Poses
from tangram_jax.solver.search import Search

PATTERNS = ("yamada2024/input_*/*.png", "tangan/*A/*/*.png", "kilogram/*.png")


def _search_of(file: Path) -> tuple[float, int]:
    """The seconds and the nodes that the search takes, without reading or verifying."""
    resume, seconds, nodes = Search.resume, 0.0, 0

    def measured(search: Search, most: int) -> tuple[Poses | None, int]:
        nonlocal seconds, nodes
        took, (poses, visited) = timed(resume, search, most)
        seconds, nodes = seconds + took, nodes + visited
        return poses, visited

    with mock.patch.object(Search, "resume", measured):
        solve(file)
    return seconds, nodes


def main(_: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    files = [file for pattern in PATTERNS for file in Path(SHARED.value, "tangram").glob(pattern)]
    solve(files[0])
    predict(files[0])
    slowest = sorted((*_search_of(file), file) for file in files)[-len(files) // 10 :]
    rows = [(nodes, 1000 * took, 1000 * timed(predict, file)[0]) for took, nodes, file in slowest]
    print("{:.0f} nodes in {:.1f} ms; predicting takes {:.1f} ms".format(*np.mean(rows, 0)))


if __name__ == "__main__":
    app.run(main)
