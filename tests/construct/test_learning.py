import json
import re
import sys
from pathlib import Path

import jax
import pytest

from construct_search import solve, verify
from construct_search.formats.answers import answer_steps
from construct_search.kernel import Environment
from construct_search.learning import dataset, examples, policy
from tangram_jax.training.config import Config
from tangram_jax.training.loop import train

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "experiments"))


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    config = dataset.ConstructionsConfig("tiny", sizes=(20, 4, 4), walks=(3, 4))
    return dataset.Constructions(config=config, data_dir=tmp_path_factory.mktemp("data"))


def test_the_answers_hold_and_the_actions_win(builder):
    environment = Environment()
    step = jax.jit(environment.step)
    solved = dataset.solved_problems(builder, "train")
    for (problem, actions), row in zip(solved, builder.as_data_source("train"), strict=True):
        assert not verify(problem, answer_steps(json.loads(row["answer"]))).fault
        assert row["shortest"] == row["moves"] > 0
        with jax.enable_x64():
            state = environment.init(problem)
            for action in actions[: row["moves"]]:
                state = step(state, action)
        assert state.rewards.tolist() == [1]


def test_the_splits_share_no_problem(builder):
    problems = [
        p for split in dataset.SPLIT_SHARES for p, _ in dataset.solved_problems(builder, split)
    ]
    assert len({*map(examples.identity, problems)}) == 28


def test_a_policy_learns_and_the_beam_takes_it_from_its_checkpoint(builder, tmp_path):
    import train_policy

    config = Config(
        model="policy", dataset="tiny", batch=8, steps=40, learning_rate=0.01, width=0.25
    )
    moves = policy.demonstrations(dataset.solved_problems(builder, "train"))
    _, history = train(train_policy.policy_task(config), tmp_path, moves, moves, save_every=20)
    assert history[-1]["train/loss"] < history[0]["train/loss"]

    loaded = train_policy.load_policy(tmp_path)

    def advise_once(figures, targets):
        chosen, _ = loaded(figures, targets)
        assert (chosen[:, 0, 1:] < figures.point_count[:, None]).all()
        asked.append(len(chosen))
        raise KeyboardInterrupt

    asked = []
    assert solve("incircle", 300, policy=advise_once).interrupted
    assert asked
    for problem, actions in dataset.solved_problems(builder, "test"):
        settings = train_policy.beam.Settings(200, 2.5, loaded)
        assert train_policy.beam_solves(problem, actions, settings)


def test_the_manuals_example_with_mctx_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/search.md").read_text("utf-8"), re.S)
    names = {}
    exec(next(block for block in blocks if "mctx" in block), names)
    assert names["state"].rewards.tolist() == [[1]]
