"""Times the exhaustive search from two points beside the C++ yardstick. Needs g++."""

import math
import statistics
import subprocess
import tempfile

from absl import app, flags, logging
from common import SHARED, timed

from construct_search import Point, Problem, solve
from construct_search.model.statement import statement_of
from construct_search.search.exhaustive import exhaust
from construct_search.search.goal import goal_on
from construct_search.search.instance import set_up
from puzzle_io.machine import keep_freed_memory

MOVES = flags.DEFINE_list("moves", "6,7,8", "The lengths. 9 takes about five minutes.")
REPEATS = 7  # up to 8 moves
UNREACHABLE = Problem({"A": Point(0j), "B": Point(1 + 0j)}, ((Point(complex(math.pi, math.e)),),))


def _ruled_out(moves: int) -> None:
    """Past 8 moves without `solve`, which would give most of its time to the other strategies."""
    if moves <= 8:
        solve(UNREACHABLE, 600, moves, free_points=0)
        return
    instance = set_up(statement_of(UNREACHABLE))
    for _ in exhaust(instance, goal_on(instance, instance.goals[0]), [()], moves):
        pass


def main(_: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    keep_freed_memory()
    solve(UNREACHABLE, 600, 8, free_points=0)  # compiles
    with tempfile.TemporaryDirectory() as folder:
        source, yardstick = f"{SHARED.value}/yardsticks/two_points.cpp", f"{folder}/yardstick"
        subprocess.run(["g++", "-O3", "-march=native", source, "-o", yardstick], check=True)
        for moves in map(int, MOVES.value):
            runs = [
                (
                    timed(_ruled_out, moves)[0],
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
