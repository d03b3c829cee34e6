"""Training on figures with several solutions, as the shipped VAE-GAN was."""

import dataclasses
import functools
import itertools

import cv2
import jax
import numpy as np
import optax
import pytest
import shapely

from tangram_jax import InputError, generate, predict
from tangram_jax.data.solutions import solved_example
from tangram_jax.generator import distinct_figures, silhouette_of
from tangram_jax.geometry.raster import painted
from tangram_jax.paper.examples import augmented, pairs_of
from tangram_jax.paper.readability import is_readable
from tangram_jax.paper.task import draw
from tangram_jax.tasks import load_run, task_for, warm_started
from tangram_jax.training import loop
from tangram_jax.training.config import Config
from tangram_jax.training.shipped import shipped
from tangram_jax.training.soap import scale_by_soap

TINY = Config("vae", "mse", dataset="solutions", size=16, width=1 / 12, batch=4, steps=30)


@pytest.fixture(scope="module")
def figures():
    some = itertools.islice(distinct_figures(5), 12)
    return {"outlines": np.stack([solved_example(poses)["outlines"] for poses in some])}


def grey(images):
    return np.uint8(255 * np.asarray(images)[..., 0])


def test_the_solutions_of_a_figure_differ_and_cover_the_same_region(figures):
    assert max(len(np.unique(outlines, axis=0)) for outlines in figures["outlines"]) > 1
    for outlines in figures["outlines"]:
        regions = [shapely.union_all(shapely.polygons(one), grid_size=1e-4) for one in outlines]
        assert max(regions[0].symmetric_difference(other).area for other in regions) < 0.05


def test_the_true_pictures_are_readable_at_64_pixels(figures):
    patterns, small = grey(pairs_of(figures, 256).pattern), grey(pairs_of(figures, 64).solutions)
    for pattern, solutions in zip(patterns, small, strict=True):
        enlarged = cv2.resize(solutions[-1], pattern.shape, interpolation=cv2.INTER_CUBIC)
        assert is_readable(pattern, enlarged)


def test_a_pattern_does_not_give_its_solution_away(figures):
    first, last = (pairs_of({"outlines": figures["outlines"][:, [k]]}, 64).pattern for k in (0, -1))
    assert np.abs(first - last).max() < 0.1


def test_varied_solutions_stay_on_their_pattern(figures):
    pattern, solutions = augmented(jax.random.key(0), figures, 64, noise=0)
    assert np.maximum(solutions - pattern[:, None], 0).sum() < 1e-3 * solutions.sum()


def test_the_loss_is_that_of_the_nearest_solution(figures):
    task = task_for(TINY)
    weights, score = jax.jit(task.init)(jax.random.key(0)), jax.jit(task.score)
    each = [score(*weights, {"outlines": figures["outlines"][:, [k]]})["loss"] for k in range(8)]
    assert np.allclose(score(*weights, figures)["loss"], np.min(each, 0), atol=2e-4)
    assert np.ptp(each, axis=0).max() > 4e-4


def test_soap_beats_adam_where_the_curvature_is_slanted():
    rng = np.random.default_rng(0)
    mixing = np.linalg.qr(rng.normal(size=(9, 9)))[0] * np.logspace(0, -2, 9)
    target = np.float32(rng.normal(size=(3, 3, 4, 2)))

    def loss(kernel):
        return (((kernel - target).reshape(9, -1).T @ mixing) ** 2).sum()

    def final(scaling):
        optimiser = optax.chain(scaling, optax.scale_by_learning_rate(0.05))

        def step(_, carried):
            updates, state = optimiser.update(jax.grad(loss)(carried[0]), carried[1])
            return carried[0] + updates, state

        start = np.zeros_like(target)
        return loss(jax.lax.fori_loop(0, 200, step, (start, optimiser.init(start)))[0])

    assert final(scale_by_soap()) < final(optax.scale_by_adam()) / 10


def test_a_vae_starts_a_gan_with_the_same_generator(figures, tmp_path):
    first = dataclasses.replace(TINY, optimiser="soap", learning_rate=5e-3)
    _, history = loop.train(task_for(first), tmp_path, figures, figures, 10)
    assert history[-1]["train/loss"] < 0.8 * history[0]["train/loss"]
    second = dataclasses.replace(first, model="vae_gan", start_from=str(tmp_path))
    parameters, _ = jax.jit(warm_started(task_for(second)).init)(jax.random.key(1))
    trained = load_run(tmp_path)[1].parameters
    assert jax.tree.all(jax.tree.map(np.array_equal, parameters["generator"], trained["generator"]))
    assert "discriminator" in parameters
    with pytest.raises(InputError, match="other layers"):
        warm_started(task_for(dataclasses.replace(second, width=0.25)))


def test_the_shipped_gan_draws_the_cuts_of_unseen_figures(figures):
    config, *weights = shipped("vae_gan")
    pattern, solutions = pairs_of(figures, config.size)
    drawn = jax.jit(functools.partial(draw, config))(*weights, pattern)

    def error(pictures):
        return np.abs(pictures[:, None] - solutions).mean((2, 3, 4)).min(1).mean()

    assert error(drawn) < 0.7 * error(pattern)


def test_its_pictures_come_back_to_the_figures_own_place():
    readable = 0
    for pieces in generate(10, seed=9, habit="loose"):
        apart = [dataclasses.replace(p, center=1.15 * np.array(p.center)) for p in pieces]
        turned = shapely.affinity.rotate(silhouette_of(apart), 17, origin=(0, 0))
        pattern = painted(shapely.transform(turned, lambda xy: 50 * xy + 200), (400, 400))
        readable += is_readable(pattern, predict(pattern, "vae_gan"))
    assert readable >= 7
    with pytest.raises(InputError, match="placer or vae_gan"):
        predict(pattern, "unet")
