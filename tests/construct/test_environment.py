import jax
import jax.numpy as jnp
import numpy as np
import pytest
from figures import TWO_POINTS, reach

from construct_search import InputError, Point, Problem, Straight, kernel
from construct_search.kernel import CIRCLE, LINE, Capacity, Environment

ENVIRONMENT = Environment(Capacity(points=16, curves=5, targets=2), max_moves=4, random_moves=2)
step = jax.jit(ENVIRONMENT.step)
BISECTOR = [(CIRCLE, 0, 1), (CIRCLE, 1, 0), (LINE, 3, 2)]


@pytest.fixture(autouse=True)
def float64():
    with jax.enable_x64():
        yield


def after(problem, actions, environment=ENVIRONMENT):
    state = environment.init(problem)
    move = step if environment is ENVIRONMENT else jax.jit(environment.step)
    for action in actions:
        state = move(state, jnp.array(action))
    return state


def outcome(state):
    return float(state.rewards[0]), bool(state.terminated), bool(state.truncated)


def test_the_goal_is_rewarded_once_and_ends_the_episode():
    actions = [*BISECTOR, (LINE, 1, 0), (CIRCLE, 2, 0)]
    states = [after(reach(0.5), actions[:count]) for count in (3, 4, 5)]
    assert [*map(outcome, states)] == [(0, False, False), (1, True, False), (0, True, False)]
    assert states[2].step_count == states[2].figure.curve_count == 4


def test_any_one_goal_will_do_but_all_of_it_is_needed():
    bisector = Straight("line", 0.5 + 0j, 0.5 + 1j)
    assert after(Problem(TWO_POINTS, ((Point(9j),), (bisector,))), BISECTOR).terminated
    assert not after(Problem(TWO_POINTS, ((Point(9j), bisector),)), BISECTOR).terminated


@pytest.mark.parametrize(
    "action", [(CIRCLE, 0, 1), (LINE, 0, 0), (LINE, 9, 0), (CIRCLE, -15, 0), (2, 1, 0)]
)
def test_an_illegal_action_loses_and_draws_nothing(action):
    state = after(reach(0.5), [(CIRCLE, 0, 1), action])
    assert (outcome(state), state.figure.curve_count) == ((-1, True, False), 1)


def test_the_masks_follow_the_problems_tools():
    state = ENVIRONMENT.init(Problem(TWO_POINTS, ((Point(0.5 + 0j),),), ("circle",)))
    assert np.argwhere(state.legal_action_mask).tolist() == [[CIRCLE, 0, 1], [CIRCLE, 1, 0]]
    assert state.legal_tool_mask.tolist() == [False, True]
    assert np.flatnonzero(state.legal_first_point_mask[CIRCLE]).tolist() == [0, 1]


def test_overflow_and_the_limit_on_moves_truncate():
    state = after(reach(0.2), [*BISECTOR, (LINE, 1, 0)])
    assert (outcome(state), state.overflowed) == ((0, False, True), False)
    state = after(reach(0.2), BISECTOR[:2], Environment(Capacity(points=3, curves=4)))
    assert (outcome(state), state.overflowed) == ((0, False, True), True)
    with pytest.raises(InputError, match="2 given points, and the capacity is 1"):
        kernel.encode(reach(0.2), Capacity(points=1))


def test_every_random_puzzle_is_solved_by_some_flat_actions_under_vmap():
    states = jax.jit(jax.vmap(ENVIRONMENT.init))(jax.random.split(jax.random.key(0), 12))
    assert not states.terminated.any()
    assert all(np.isfinite(rows).all() for rows in states.observation)
    step_all, puzzle, solved = jax.jit(jax.vmap(ENVIRONMENT.step)), np.arange(12), set()
    for _ in range(ENVIRONMENT.random_moves):
        mask = states.legal_action_mask.reshape(len(puzzle), -1)
        rows, actions = np.nonzero(mask & ~states.terminated[:, None])
        states, puzzle = (
            step_all(jax.tree.map(lambda a, rows=rows: np.asarray(a)[rows], states), actions),
            puzzle[rows],
        )
        solved |= {*puzzle[states.rewards[:, 0] == 1]}
    assert len(solved) == 12
