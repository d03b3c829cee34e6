import dataclasses
import itertools
import json
import re
import shutil
import socket
import time
from pathlib import Path

import jax
import numpy as np
import pytest
from figures import picture, placed

from tangram_jax import InputError, Predictor, generate
from tangram_jax.data.loading import load_arrays, prepared
from tangram_jax.data.pairs import draw_pair
from tangram_jax.generator import distinct_figures
from tangram_jax.paper.evaluation import evaluated
from tangram_jax.placer.examples import training_example
from tangram_jax.tasks import load_run, task_for
from tangram_jax.training import loop
from tangram_jax.training.config import Config
from tangram_jax.training.loop import Diverged
from tangram_jax.training.sweeps import swept

TINY = Config(size=16, width=1 / 12, batch=4, steps=60, learning_rate=3e-3)


def train(config, *arguments):
    return loop.train(task_for(config), *arguments)


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return prepared("paper", tmp_path_factory.mktemp("data")).data_dir_root


@pytest.fixture(scope="module")
def pairs(data_dir):
    return load_arrays(prepared("paper", data_dir), "validation", TINY.size)


@pytest.fixture(scope="module")
def unbroken(data_dir, pairs, tmp_path_factory):
    workdir = tmp_path_factory.mktemp("unbroken")
    train(TINY, workdir, load_arrays(prepared("paper", data_dir), "train", TINY.size), pairs, 5)
    return workdir


@pytest.fixture
def launch(run, data_dir):
    flags = [f"--{k}={v}" for k, v in dataclasses.asdict(TINY).items()]
    return lambda *more, **options: run(
        "experiments/train.py",
        *flags,
        f"--data_dir={data_dir}",
        "--workdir=run",
        "--save_every=5",
        *more,
        **options,
    )


def losses_of(workdir):
    return [row["train/loss"] for row in load_run(workdir)[2]]


def test_the_loss_falls_and_tensorboard_gets_it(unbroken):
    assert losses_of(unbroken)[-1] < 0.8 * losses_of(unbroken)[0]
    events = next((unbroken / "tensorboard").iterdir()).read_bytes()
    assert b"validation/ssim" in events and b"validation/samples" in events


def test_the_best_checkpoint_is_a_work_folder(unbroken):
    best = min(load_run(unbroken)[2], key=lambda row: row["validation/loss"])
    assert load_run(unbroken / "best")[1].step == best["step"]


def test_the_documented_own_model_is_swept_profiled_and_evaluated(run, launch, data_dir, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/training.md").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(re.search(r"# mine\.py\n(.*?)```", manual, re.S)[1])
    own = "--model=mine.py:Shallow", "--loss=mine.py:cubed"
    done = launch(*own, "--steps=10", "--sweep=seed=0,1", "--profile=2")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("step 10 of 10 after") == 2
    assert list(tmp_path.glob("run/seed=1/tensorboard/plugins/profile/*/*.xplane.pb"))
    folders = "run/seed=0", "run/seed=1", f"--data_dir={data_dir}", "--split=validation"
    lines = run("experiments/evaluate.py", "--json", *folders).stdout.splitlines()
    for line, folder in zip(map(json.loads, lines), folders[:2], strict=True):
        first, last = load_run(tmp_path / folder)[2]
        assert last["validation/loss"] < first["validation/loss"]
        assert line["scores"]["wmae"] == pytest.approx(last["validation/wmae"], rel=1e-4)
    table = run("experiments/evaluate.py", *folders, "absent")
    assert table.returncode == 2 and "absent" in table.stderr
    assert len(table.stdout.splitlines()) == 3 and "±" in table.stdout


OWN = """
import flax.linen as nn

class Normed(nn.Module):
    @nn.compact
    def __call__(self, pattern, train):
        return nn.BatchNorm(not train)(nn.Conv(1, (3, 3))(pattern))

class Wide(nn.Module):
    @nn.compact
    def __call__(self, pattern, train):
        return nn.Dense(2)(pattern)

def whole(drawn, truth):
    return (drawn - truth).mean()
"""


def test_an_own_model_keeps_its_batch_statistics(pairs, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    config = Config(f"{tmp_path}/own.py:Normed", size=16, steps=2, dtype="bfloat16")
    train(config, tmp_path / "run", pairs, pairs)
    state = load_run(tmp_path / "run")[1]
    assert state.statistics["generator"]["BatchNorm_0"]["mean"] != 0
    assert {leaf.dtype.name for leaf in jax.tree.leaves(state[1:3])} == {"float32"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "absent.py:Normed"}, "no file"),
        ({"model": "own.py:Absent"}, "defines no"),
        ({"model": "own.py:Wide"}, "drew the shape"),
        ({"model": "own.py:Normed", "width": 2}, "takes no width"),
        ({"model": "own.py:Normed", "loss": "own.py:whole"}, "one value for each picture"),
    ],
)
def test_a_broken_contract_is_named(settings, cause, pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text(OWN)
    with pytest.raises(InputError, match=cause):
        train(swept(settings | {"size": 16}, {})[""], tmp_path / "run", pairs, pairs)


def test_the_discriminator_has_its_own_rate():
    config = Config("vae_gan", learning_rate=3e-3, discriminator_rate=1e-4)
    optimiser, ones = task_for(config).optimiser, {"generator": 1.0, "discriminator": 1.0}
    updates, _ = optimiser.update(ones, optimiser.init(ones))
    assert updates == pytest.approx({"generator": -3e-3, "discriminator": -1e-4}, rel=1e-4)


@pytest.mark.parametrize("model", ["unet", "vae_gan"])
def test_bfloat16_gives_nearly_the_loss_of_float32(model, pairs):
    config = dataclasses.replace(TINY, model=model, width=1 / 16)
    full, half = (task_for(dataclasses.replace(config, dtype=d)) for d in ("float32", "bfloat16"))
    key = jax.random.key(0)
    arguments = *jax.jit(full.init)(key), pairs, key
    expected, given = (jax.jit(task.loss)(*arguments)[0] for task in (full, half))
    assert given != expected and float(given) == pytest.approx(float(expected), rel=0.03)
    gradients, (statistics, _) = jax.eval_shape(jax.grad(half.loss, has_aux=True), *arguments)
    assert {leaf.dtype.name for leaf in jax.tree.leaves((gradients, statistics))} == {"float32"}


def test_a_killed_run_resumes_and_ends_equal_to_an_unbroken_one(launch, unbroken, tmp_path):
    process = launch(wait=False)
    while not list(tmp_path.glob("run/checkpoints/1[05]*")) and process.poll() is None:
        time.sleep(0.005)
    process.kill()
    process.communicate()
    assert not (tmp_path / "run/checkpoints/60").exists()
    assert launch().returncode == 0
    resumed, whole = load_run(tmp_path / "run"), load_run(unbroken)
    assert jax.tree.all(jax.tree.map(np.array_equal, resumed[1:], whole[1:]))


def test_two_hosts_train_as_one_does_and_their_checkpoint_opens_on_one(launch, unbroken, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"--coordinator=127.0.0.1:{probe.getsockname()[1]}"
    hosts = [
        launch("--steps=10", address, "--processes=2", f"--process_id={k}", wait=False)
        for k in (0, 1)
    ]
    errors = [host.communicate(timeout=300)[1] for host in hosts]
    assert [host.returncode for host in hosts] == [0, 0], errors
    shutil.move(tmp_path / "run", tmp_path / "moved")
    assert losses_of(tmp_path / "moved") == pytest.approx(losses_of(unbroken)[:2], rel=2e-3)


def test_a_moved_run_goes_on_with_more_devices(launch, unbroken, tmp_path):
    shutil.copytree(unbroken, tmp_path / "run")
    assert launch("--steps=65", env={"JAX_NUM_CPU_DEVICES": "2"}).returncode == 0
    assert losses_of(tmp_path / "run")[:-1] == losses_of(unbroken)


def test_other_imported_pairs_are_refused(pairs, tmp_path):
    config = dataclasses.replace(TINY, dataset="imported", steps=1)
    train(config, tmp_path, pairs, pairs)
    with pytest.raises(InputError, match="a run on other pairs"):
        train(config, tmp_path, {name: array[1:] for name, array in pairs.items()}, pairs)


def test_a_run_that_saved_nothing_does_not_block_its_folder(pairs, tmp_path):
    config = dataclasses.replace(TINY, dataset="imported", steps=1)
    poisoned = pairs | {"pattern": pairs["pattern"] * np.float32("nan")}
    with pytest.raises(Diverged):
        train(dataclasses.replace(config, steps=2, dataset="large"), tmp_path, poisoned, pairs)
    train(config, tmp_path, pairs, pairs)
    assert load_run(tmp_path)[0] == config


def test_only_the_last_two_checkpoints_are_kept(unbroken):
    assert {path.name for path in (unbroken / "checkpoints").iterdir()} == {"55", "60"}


def test_another_config_is_refused(unbroken, pairs):
    with pytest.raises(InputError, match=r"loss=wmae \(not mse\)"):
        train(dataclasses.replace(TINY, loss="mse"), unbroken, pairs, pairs)


def test_a_nan_stops_the_run_and_leaves_the_last_checkpoint(unbroken, pairs, tmp_path):
    shutil.copytree(unbroken, tmp_path / "run")
    poisoned = pairs | {"pattern": pairs["pattern"] * np.float32("nan")}
    with pytest.raises(Diverged):
        train(dataclasses.replace(TINY, steps=61), tmp_path / "run", poisoned, pairs, 1)
    assert losses_of(tmp_path / "run") == losses_of(unbroken)


@pytest.mark.parametrize(
    ("model", "loss"), [("unet", "ssim"), ("vae_gan", "mse"), ("placer", "wmae")]
)
def test_every_model_learns_and_predicts_at_the_inputs_size(model, loss, pairs, tmp_path):
    config = dataclasses.replace(
        TINY,
        model=model,
        loss=loss,
        steps=40,
        width=1 / 16,
        dataset="edges" if model == "placer" else "paper",
    )
    if model == "placer":
        examples = [
            training_example(poses, np.random.default_rng(0))
            for poses in itertools.islice(distinct_figures(0), 8)
        ]
        pairs = jax.tree.map(lambda *parts: np.stack(parts), *examples)
    _, (first, last) = train(config, tmp_path, pairs, pairs, 20)
    assert last["train/loss"] < first["train/loss"]
    image = picture(*placed(generate(1)[0]))
    assert Predictor(tmp_path)(image).shape == image.size[::-1]
    pattern, solution, _ = draw_pair(next(distinct_figures(0)))
    pair = {"pattern": pattern[None, ..., None], "solution": solution[None, ..., None]}
    scores = evaluated(*load_run(tmp_path), pair).scores
    assert 0 < scores["mse"] < 1 and not scores["readable"]
    assert scores["ceiling"] == ("valid" in scores) == (model == "placer")


def test_a_damaged_or_mismatched_checkpoint_is_a_clear_error(unbroken, tmp_path):
    for name in ("wider", "damaged"):
        shutil.copytree(unbroken, tmp_path / name)
    config = tmp_path / "wider/config.json"
    config.write_text(config.read_text().replace(str(TINY.width), "0.5"))
    for path in (tmp_path / "damaged/checkpoints").rglob("d/*"):
        path.write_bytes(b"junk")
    for name, cause in (
        ("wider", "not of the model"),
        ("damaged", "damaged"),
        ("absent", "cannot be read"),
    ):
        with pytest.raises(InputError, match=cause):
            Predictor(tmp_path / name)


def test_damage_to_any_file_is_harmless_or_one_error(unbroken, tmp_path, capfd):
    whole = load_run(unbroken)[1]
    shutil.copytree(unbroken, tmp_path / "run")
    causes = []
    for path in [p for p in (tmp_path / "run/checkpoints/60").rglob("*") if p.is_file()]:
        sound = path.read_bytes()
        middle = len(sound) // 2
        path.write_bytes(sound[:middle] + bytes(len(sound) - middle))
        try:
            assert jax.tree.all(jax.tree.map(np.array_equal, load_run(tmp_path / "run")[1], whole))
        except InputError as error:
            causes.append(str(error))
        path.write_bytes(sound)
    assert causes and all("damaged" in cause and "\n" not in cause for cause in causes)
    assert "Traceback" not in capfd.readouterr().err
