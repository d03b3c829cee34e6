import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from skimage.metrics import structural_similarity

from tangram_jax import InputError, losses
from tangram_jax.cpu_conv import by_products
from tangram_jax.paper.examples import augmented
from tangram_jax.paper.layers import MOMENTUM, BatchNorm, Convolution, by_lax, dropout
from tangram_jax.paper.models import Discriminator
from tangram_jax.paper.task import adversarial_losses
from tangram_jax.placer.network import Placer

rng = np.random.default_rng(0)


@pytest.mark.parametrize("resample", ["same", "down", "up"])
@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ((4, 40, 34, 16), 11),
        ((4, 32, 32, 24), 3),
        ((2, 33, 32, 16), 4),
        ((2, 9, 7, 3), 5),
        ((4, 48, 48, 16), 9),
        ((2, 16, 16, 1), 9),
        ((1, 1, 1, 8), 4),
    ],
)
def test_the_fast_convolution_has_lax_values_and_gradients(shape, size, resample):
    maps, kernel = (np.float32(rng.normal(size=s)) for s in (shape, (size, size, shape[-1], 16)))

    def with_gradients(convolve):
        result, backward = jax.vjp(lambda m, k: convolve(m, k, resample), maps, kernel)
        return result, *backward(jax.random.normal(jax.random.key(0), result.shape))

    for ours, theirs in zip(
        *(jax.jit(with_gradients, static_argnums=0)(f) for f in (by_products, by_lax)), strict=True
    ):
        assert np.abs(ours - theirs).max() < 1e-4 * np.abs(theirs).max()


def test_the_fast_convolution_has_forward_derivatives_and_can_be_mapped():
    maps, kernel = (np.float32(rng.normal(size=s)) for s in ((2, 2, 32, 32, 24), (3, 3, 24, 16)))

    def derivatives(convolve):
        def along(maps):
            return jax.jvp(lambda m, k: convolve(m, k, "same"), (maps, kernel), (maps**2, -kernel))

        return jax.jit(jax.vmap(along))(maps)[1]

    assert np.allclose(derivatives(by_products), derivatives(by_lax), atol=0.02)


def test_another_back_end_traces_only_xlas_convolution(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    maps = np.ones((1, 16, 16, 8), np.float32)
    traced = str(jax.make_jaxpr(Convolution(8, 3).init_with_output)(jax.random.key(0), maps))
    assert "conv_general_dilated" in traced and "dot_general" not in traced


def test_parts_are_convolved_as_if_enlarged_and_joined():
    coarse, fine = (np.float32(rng.normal(size=(2, n, n, 16))) for n in (12, 24))
    layer = Convolution(16, 3)
    variables = jax.jit(layer.init)(jax.random.key(0), coarse, fine)
    joined = np.concatenate([coarse.repeat(2, 1).repeat(2, 2), fine], -1)
    expected = by_lax(joined, variables["params"]["kernel"], "same")
    assert np.allclose(jax.jit(layer.apply)(variables, coarse, fine), expected, atol=1e-4)


@pytest.mark.parametrize("train", [True, False])
def test_batch_norm_agrees_with_flax_and_shares_its_variables(train):
    maps = np.float32(rng.normal(2, 3, size=(4, 5, 5, 3)))
    theirs = nn.BatchNorm(not train, momentum=MOMENTUM, epsilon=1e-3)
    variables = jax.tree.map(
        lambda leaf: leaf + np.float32(rng.random(3)), theirs.init(jax.random.key(0), maps)
    )
    ours = BatchNorm().apply(variables, maps, train, mutable="batch_stats")
    expected = theirs.apply(variables, maps, mutable="batch_stats")
    assert jax.tree.all(jax.tree.map(lambda a, b: np.allclose(a, b, atol=1e-5), ours, expected))


def test_generator_and_discriminator_each_get_only_its_own_gradient():
    class Critic(nn.Module):
        @nn.compact
        def __call__(self, pattern, picture, train):
            return nn.Dense(1)(BatchNorm()(nn.Dense(3)(pattern * picture), train) ** 2)

    critic, (pattern, solution, drawn) = Critic(), rng.random((3, 4, 16, 16, 1))
    variables = jax.jit(critic.init, static_argnums=3)(jax.random.key(0), pattern, drawn, False)

    def verdicts(variables, picture):
        pairs = jnp.concatenate([pattern, pattern]), jnp.concatenate([solution, picture])
        return jnp.split(critic.apply(variables, *pairs, True, mutable="batch_stats")[0], 2)

    def together(variables, drawn):
        return sum(adversarial_losses(critic, variables, pattern, solution, drawn)[:2])

    def apart(variables, drawn):
        fixed, still = jax.lax.stop_gradient((variables, drawn))
        real, fake = verdicts(variables, still)
        own = nn.softplus(-real) + nn.softplus(fake)
        return (own + nn.softplus(-verdicts(fixed, drawn)[1])).mean()

    gradients = (jax.jit(jax.grad(loss, (0, 1)))(variables, drawn) for loss in (together, apart))
    assert jax.tree.all(jax.tree.map(lambda a, b: np.allclose(a, b, 1e-3, 1e-6), *gradients))


def test_the_discriminator_learns_a_difference_that_whole_batches_share():
    critic, shape = Discriminator(1 / 16), (8, 16, 16, 1)
    blank, adam = np.zeros(shape, np.float32), optax.adam(1e-2)
    variables = critic.init(jax.random.key(0), blank, blank, False)

    def loss(weights, key):
        true, drawn = jax.random.uniform(key, (2, *shape)) / 2
        return adversarial_losses(
            critic, variables | {"params": weights}, blank, true + 0.2, drawn
        )[1]

    def step(carried, key):
        value, gradients = jax.value_and_grad(loss)(carried[0], key)
        updates, state = adam.update(gradients, carried[1])
        return (optax.apply_updates(carried[0], updates), state), value

    start = variables["params"], adam.init(variables["params"])
    _, values = jax.lax.scan(step, start, jax.random.split(jax.random.key(1), 100))
    assert values[-10:].mean() < np.log(4) / 2  # log 4 is the loss of guessing


def test_wmae_and_mse_by_hand():
    truth, drawn = np.float32([[0, 0, 1, 1], [0.5, 0, 0.75, 1]]).reshape(2, 1, 2, 2, 1)
    assert losses.wmae(drawn, truth) == pytest.approx((5 * 0.5 + 0.25) / 4)
    assert losses.wmae(drawn, truth, 1.0) == pytest.approx(0.75 / 4)
    assert losses.mse(drawn, truth) == pytest.approx((0.25 + 0.0625) / 4)


@pytest.mark.parametrize("name", ["mse", "ssim", "wmae"])
def test_a_loss_gives_the_right_value_or_an_error(name):
    light, dark = np.ones((1, 16, 16, 1), np.float32), np.zeros((1, 16, 16, 1), np.float32)
    for dtype in (bool, np.float16):
        value = losses.dissimilarity(name, dark.astype(dtype), light.astype(dtype))
        assert value == losses.dissimilarity(name, dark, light)
    with pytest.raises(InputError, match="floats from 0 to 1, not uint8"):
        losses.dissimilarity(name, dark, light.astype(np.uint8))
    with pytest.raises(InputError, match="equal shapes"):
        losses.dissimilarity(name, dark, light[..., 0])
    with pytest.raises(InputError, match="unknown loss"):
        losses.dissimilarity(name.upper(), dark, light)


def test_ssim_refuses_a_picture_smaller_than_its_window():
    with pytest.raises(InputError, match="at least 11"):
        losses.ssim(*np.ones((2, 1, 10, 40, 1)))


@pytest.mark.parametrize("shape", [(3, 40, 31, 1), (2, 11, 13, 3)])
def test_ssim_agrees_with_scikit_image(shape):
    truth = np.float32(rng.random(shape) > 0.5)
    drawn = np.float32(0.6 * truth + 0.4 * rng.random(truth.shape))
    options = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 1}
    expected = [
        structural_similarity(a, b, channel_axis=-1, **options)
        for a, b in zip(drawn, truth, strict=True)
    ]
    assert np.allclose(losses.ssim(drawn, truth), expected, atol=1e-5)


def test_augmentation_keeps_pairs_aligned_and_uses_all_eight_symmetries():
    images = np.tile(np.float32(rng.random((1, 8, 8, 1))), (200, 1, 1, 1))
    batch = dict.fromkeys(("pattern", "solution"), 255 * images)
    pattern, solutions = augmented(jax.random.key(0), batch, 8, noise=0.1)
    solution = solutions[:, 0]
    assert len(np.unique(solution, axis=0)) == 8
    assert np.std(pattern - solution) == pytest.approx(0.1, rel=0.05)


def test_dropout_drops_a_fifth_independently():
    ones = np.ones((8, 64, 64, 48), np.float32)
    kept = np.asarray(dropout(jax.random.key(0), ones, 0.2)).reshape(-1, 48)
    assert (kept == 0).mean() == pytest.approx(0.2, abs=0.003)
    assert kept.mean() == pytest.approx(1, abs=0.005)
    assert np.abs(np.corrcoef(kept.T) - np.eye(48)).max() < 0.04


def test_the_placer_ignores_position_rotation_and_padding():
    start, heading = rng.normal(size=(2, 6)) + 1j * rng.normal(size=(2, 6))
    lengths, left = rng.uniform(0.5, 2, 6), np.array([[2, 0, 1, 1, 1]])

    def edges(turn, shift, room):
        at, along = start * turn + shift, heading / abs(heading) * turn
        return np.pad(
            np.stack([at.real, at.imag, along.real, along.imag, lengths], 1),
            ((0, room - 6), (0, 0)),
        )[None]

    placer = Placer(0.25)
    variables = jax.jit(placer.init)(jax.random.key(0), edges(1, 0, 6), left)
    first, second = (
        jax.jit(placer.apply)(variables, e, left).logits
        for e in (edges(1, 0, 6), edges(np.exp(2j), 3, 9))
    )
    assert np.allclose(first, second[:, :6], atol=1e-3)
    assert (first[..., 3:6] < -1e3).all()  # no medium triangle is left
