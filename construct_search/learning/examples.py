"""Generated problems, each with a verified solution as steps and as the environment's actions."""

import itertools
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Array, Int

from construct_search.geometry import symmetry
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, moved
from construct_search.kernel import Capacity, Figure, candidate_moves, encode, encoding, play
from construct_search.kernel import curves as geometry
from construct_search.kernel.figure import curve_of, move_at
from construct_search.kernel.puzzles import random_puzzle
from construct_search.model.construction import Construction, construction_of
from construct_search.model.problem import TOOLS, Problem
from construct_search.model.statement import statement_of
from construct_search.search.finding import Finding
from construct_search.search.portfolio import search
from puzzle_io.clock import Deadline

CAPACITY = Capacity()
WALKS_AT_ONCE = 64
MOST_PAUSES = 60  # of one search; a count, so that the dataset doesn't depend on the clock
SHARES = 100  # a problem's hash falls into one of so many
DECIMALS = 5  # of a goal that are hashed; far fewer than it has

_A, _B, _C = Point(0j), Point(1 + 0j), Point(0.3719 + 0.8263j)
# Each kind of givens has one figure. So a method always has the same goal, and the same hash.
FIGURES: dict[str, dict[str, Shape]] = {
    "two points": {"A": _A, "B": _B},
    "three points": {"A": _A, "B": _B, "C": _C},
    "point and line": {"A": _A, "C": _C, "m": Straight("line", _A.at, _B.at)},
    "point and circle": {"A": _A, "B": _B, "c": Circle(_A.at, 0.5813)},
    "angle": {
        "A": _A,
        "B": _B,
        "r": Straight("ray", _A.at, _B.at),
        "s": Straight("ray", _A.at, _C.at),
    },
}


class Example(NamedTuple):
    problem: Problem
    construction: Construction
    actions: Int[np.ndarray, "moves 3"]
    is_shortest: bool  # proved, among constructions without free points


def _framed(given: Mapping[str, Shape]) -> dict[str, Shape]:
    frame = frame_of([*given.values()])
    return {name: frame.inside(shape) for name, shape in given.items()}


def identity(problem: Problem) -> int:
    """A hash that a generated problem shares with its mirror images."""

    def rounded(goal: Shape) -> bytes:
        match goal:
            case Point(at):
                numbers = [at.real, at.imag]
            case Circle(center, radius):
                numbers = [center.real, center.imag, radius]
            case Straight():
                foot, turn = goal.foot(0j), goal.direction**2
                numbers = [foot.real, foot.imag, turn.real, turn.imag]
        return str([round(number * 10**DECIMALS) for number in numbers]).encode()

    motions = symmetry.symmetries([*problem.given.values()])
    least = min(rounded(moved(problem.goals[0][0], motion)) for motion in motions)
    return zlib.crc32(problem.name.encode() + least)


@jax.jit
def _goals(seed: Array, figure: Figure, moves: int) -> tuple[Array, Array]:
    keys = jax.random.split(jax.random.key(seed), WALKS_AT_ONCE)
    puzzles = jax.vmap(lambda key: random_puzzle(key, figure, moves, 1))(keys)
    return puzzles.targets.points[:, :, 0].T, puzzles.targets.curves[:, :, 0].T


def _walked_problems(name: str, seed: int, moves: int) -> list[Problem]:
    given = _framed(FIGURES[name])
    with jax.enable_x64():
        figure = encode(Problem(given, ((given["A"],),)), CAPACITY).figure
        points, curves = jax.device_get(_goals(seed, figure, moves))
    is_point = ~np.isnan(points[0])
    goals = [
        *(Point(complex(x, y)) for x, y in points.T[is_point]),
        *encoding.shapes_of(curves[:, ~is_point]),
    ]
    return [Problem(given, ((goal,),), name=name) for goal in goals]


@jax.jit
def _drawing(figure: Figure, curve: Array) -> tuple[Figure, Array, Array]:
    """The figure with a curve, the candidate move that draws it, and whether there is one."""
    mask = candidate_moves(figure).ravel()
    drawn = jax.vmap(lambda k: curve_of(figure, move_at(figure, k)), 0, 1)(np.arange(len(mask)))
    fits = mask & geometry.same_carrier(drawn, curve)
    move = move_at(figure, fits.argmax())
    return play(figure, move), move, fits.any()


def _actions(problem: Problem, construction: Construction) -> Int[np.ndarray, "moves 3"] | None:
    """The actions that draw a construction's curves; None if the figure outgrows CAPACITY."""
    frame = frame_of([*problem.given.values()], problem.goals[0])
    drawn = [construction.objects[step.id] for step in construction.steps if step.op in TOOLS]
    actions = []
    with jax.enable_x64():
        figure = encode(problem, CAPACITY).figure
        for curve in encoding.curves_of(map(frame.inside, drawn)).T:
            figure, move, is_possible = _drawing(figure, curve)
            if not is_possible or figure.overflowed:
                return None
            actions.append(move)
    return np.array(actions, np.int32)


def _solved(problem: Problem, moves: int) -> Example | None:
    statement, deadline, pauses = statement_of(problem), Deadline(), itertools.count()

    def watch(_: Finding) -> None:
        if next(pauses) == MOST_PAUSES:
            deadline.interrupt()

    finding = search(statement, deadline, moves, free_points=0, watch=watch)
    if not finding.steps:
        return None
    construction = construction_of(statement, finding.steps)
    actions = _actions(problem, construction)
    if actions is None or not len(actions):
        return None
    return Example(problem, construction, actions, finding.shortest)


def examples(shares: range, walks: Sequence[int]) -> Iterator[Example]:
    """Endless distinct examples with hashes in `shares`, from random walks of some lengths."""
    seen: set[int] = set()
    for turn, (moves, name) in enumerate(itertools.cycle(itertools.product(walks, FIGURES))):
        problems = {
            identity(p): p for p in _walked_problems(name, turn * SHARES + shares.start, moves)
        }
        fresh = [key for key in problems if key % SHARES in shares and key not in seen]
        for key in fresh[: WALKS_AT_ONCE // 8]:  # so that even a small split has every kind
            seen.add(key)
            if example := _solved(problems[key], moves):
                yield example
