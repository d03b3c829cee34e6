"""The paper's four models in Keras, the paper's own stack, to check and to time ours against."""

import time
from collections.abc import Callable

import keras
import tensorflow as tf
from keras import KerasTensor, layers
from timing import Case, Row, Settings, peak_host_bytes, timings

from puzzle_io import InputError

# Written out rather than imported, so that a slip in the Flax models shows as a difference.
DROPOUT, LEAK, MOMENTUM, SHARPNESS = 0.2, 0.2, 0.9, 10
WMAE_WEIGHT, ADVERSARIAL_WEIGHT, RATE, ADAM_MOMENTUM = 5, 0.01, 2e-4, 0.5


def _scaled(channels: int, width: float) -> int:
    return max(1, round(channels * width))


def _normalised(x: KerasTensor) -> KerasTensor:
    return layers.BatchNormalization(momentum=MOMENTUM)(x)


def _block(x: KerasTensor, convolution: keras.Layer, dropout: bool) -> KerasTensor:
    x = convolution(x)
    x = layers.Dropout(DROPOUT)(x) if dropout else x
    return layers.LeakyReLU(LEAK)(_normalised(x))


class _Sample(layers.Layer):
    def call(self, mean: tf.Tensor, log_variance: tf.Tensor, training: bool = False) -> tf.Tensor:
        noise = tf.random.normal(tf.shape(mean), dtype=mean.dtype) if training else 0
        return mean + noise * tf.exp(log_variance / 2)


def autoencoder(size: int, width: float, variational: bool) -> keras.Model:
    """The CAE or the VAE, down to 2×2 cells."""
    x = pattern = keras.Input((size, size, 1))
    channels, levels, skips = _scaled(48, width), size.bit_length() - 2, []
    for k, kernel in enumerate((11, 9, 9, 7, 7, 5, 5, 3)[: levels + 1]):
        x = _block(x, layers.Conv2D(channels, kernel, 2 if k else 1, "same"), 0 < k < levels)
        skips.append(x)
    skips.pop()
    if variational:
        x = _Sample()(layers.Dense(2)(x), layers.Dense(2)(x))
    for k, kernel in enumerate((5, 7, 7, 9, 9, 11, 11)[-levels:]):
        x = _block(x, layers.Conv2DTranspose(channels, kernel, 2, "same"), k > 0)
        x = layers.Concatenate()([x, skips.pop()])
    logits = _normalised(layers.Conv2D(1, 1)(x))
    return keras.Model(pattern, keras.ops.softplus(SHARPNESS * logits) / SHARPNESS)


def unet(size: int, width: float) -> keras.Model:
    """The U-Net."""

    def twice(x: KerasTensor, channels: int, normalised: bool = True) -> KerasTensor:
        for _ in range(2):
            x = layers.Conv2D(_scaled(channels, width), 3, padding="same", activation="relu")(x)
            x = _normalised(x) if normalised else x
        return x

    x = pattern = keras.Input((size, size, 1))
    skips = []
    for channels in (64, 128, 256):
        skips.append(twice(x, channels))
        x = layers.MaxPooling2D()(skips[-1])
    x = twice(x, 512, normalised=False)
    for channels in (256, 128, 64):
        x = twice(layers.Concatenate()([layers.UpSampling2D()(x), skips.pop()]), channels)
    return keras.Model(pattern, layers.Conv2D(1, 1, activation="sigmoid")(x))


def discriminator(size: int, width: float) -> keras.Model:
    """From a pattern and a solution, joined by channel, to logits."""
    x = pair = keras.Input((size, size, 2))
    for k, channels in enumerate((64, 128, 128, 256, 256, 512, 512)):
        x = layers.Conv2D(_scaled(channels, width), 4, 2 if k < 6 else 1, "same")(x)
        x = layers.LeakyReLU(LEAK)(_normalised(x) if k else x)
    return keras.Model(pair, layers.Conv2D(1, 4, padding="same")(x))


def _training_step(network: keras.Model, critic: keras.Model | None) -> Callable:
    """It does a little less than ours: no augmentation, L2 penalty or KL term."""
    parts = [part for part in (network, critic) if part]
    optimisers = [keras.optimizers.Adam(RATE, beta_1=ADAM_MOMENTUM) for _ in parts]
    for part, optimiser in zip(parts, optimisers, strict=True):
        optimiser.build(part.trainable_weights)

    def step(pattern: tf.Tensor, solution: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape(persistent=True) as tape:
            drawn = tf.cast(network(pattern, training=True), tf.float32)
            errors = tf.maximum(WMAE_WEIGHT * (drawn - solution), solution - drawn)
            losses = [tf.reduce_mean(errors)]
            if critic:
                images = tf.concat([solution, tf.clip_by_value(drawn, 0, 1)], 0)
                pairs = tf.concat([tf.concat([pattern, pattern], 0), images], -1)
                real, fake = tf.split(tf.cast(critic(pairs, training=True), tf.float32), 2)
                losses[0] += ADVERSARIAL_WEIGHT * tf.reduce_mean(tf.nn.softplus(-fake))
                losses.append(tf.reduce_mean(tf.nn.softplus(-real) + tf.nn.softplus(fake)))
        for part, optimiser, loss in zip(parts, optimisers, losses, strict=True):
            optimiser.apply(tape.gradient(loss, part.trainable_weights), part.trainable_weights)
        return losses[0]

    return step


def _function_for(case: Case) -> Callable:
    assert case.size
    if case.workload == "unet":
        network = unet(case.size, case.width)
    else:
        network = autoencoder(case.size, case.width, case.workload != "cae")
    if case.mode == "infer":
        return lambda pattern, _: network(pattern, training=False)
    is_gan = case.workload == "vae_gan"
    return _training_step(network, discriminator(case.size, case.width) if is_gan else None)


def measure(case: Case, settings: Settings, jax_platform: str, uses_xla: bool) -> Row:
    """Call it in a process of its own. It refuses to run on another kind of device than JAX did."""
    kind = jax_platform.upper()
    if not (devices := tf.config.list_physical_devices(kind)):
        raise InputError(f"TensorFlow sees no {kind}, so a comparison would not be fair")
    tf.config.experimental.enable_tensor_float_32_execution(settings.precision == "default")
    keras.config.set_dtype_policy("mixed_bfloat16" if case.dtype == "bfloat16" else "float32")
    with tf.device(f"{kind}:0"):
        function = tf.function(_function_for(case), jit_compile=uses_xla)
        pair = tf.unstack(tf.random.uniform((2, case.batch, case.size, case.size, 1)))
        wait = tf.test.experimental.sync_devices
        began = time.perf_counter()
        function(*pair)
        wait()
        first = time.perf_counter() - began
        row = timings(case, lambda: function(*pair), wait, settings.seconds)
    details = tf.config.experimental.get_device_details(devices[0])
    on_device = kind != "CPU" and tf.config.experimental.get_memory_info(f"{kind}:0")["peak"]
    return row | {
        "compile_s": first - float(row["latency_ms"] or 0) / 1000,
        "peak_bytes": on_device or peak_host_bytes(),
        "platform": jax_platform,
        "device": details.get("device_name", jax_platform),
        "matmul_precision": settings.precision,
    }
