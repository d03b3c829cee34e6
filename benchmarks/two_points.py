"""Times the exhaustive search from two points beside the C++ yardstick. Needs g++."""

import math
import statistics
import subprocess
import tempfile

from absl import app, flags, logging
from common import SHARED, timed

from construct_search import Point, Problem, solve
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.machine import keep_freed_memory

MOVES = flags.DEFINE_list("moves", "6,7,8", "The lengths. 9 takes about two minutes.")
REPEATS = 7  # up to 8 moves
UNREACHABLE = Problem({"A": Point(0j), "B": Point(1 + 0j)}, ((Point(complex(math.pi, math.e)),),))


def main(_: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    keep_freed_memory()
    keep_compiled_programs()
    solve(UNREACHABLE, 600, 8, free_points=0)  # compiles
    with tempfile.TemporaryDirectory() as folder:
        source, yardstick = f"{SHARED.value}/yardsticks/two_points.cpp", f"{folder}/yardstick"
        subprocess.run(["g++", "-O3", "-march=native", source, "-o", yardstick], check=True)
        for moves in map(int, MOVES.value):
            runs = [
                (
                    timed(solve, UNREACHABLE, 600, moves, free_points=0)[0],
                    timed(subprocess.check_output, [yardstick, str(moves), "2"])[0],
                )
                for _ in range(REPEATS if moves < 9 else 1)
            ]
            ours, theirs = map(statistics.median, zip(*runs, strict=True))
            print(
                f"{moves} moves: {ours:.3f} s, yardstick {theirs:.3f} s, ratio {ours / theirs:.1f}"
            )


if __name__ == "__main__":
    app.run(main)
