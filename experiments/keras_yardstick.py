"""The paper's four models in Keras and float32, the paper's own stack, to time ours against."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf
from keras import layers


def _block(x: keras.KerasTensor, convolution: keras.Layer, dropout: bool) -> keras.KerasTensor:
    x = convolution(x)
    x = layers.Dropout(0.2)(x) if dropout else x
    return layers.LeakyReLU(0.2)(layers.BatchNormalization()(x))


def _autoencoder(size: int, variational: bool) -> keras.Model:
    x = pattern = keras.Input((size, size, 1))
    skips = []
    for k, kernel in enumerate((11, 9, 9, 7, 7, 5, 5, 3)):
        x = _block(x, layers.Conv2D(48, kernel, 2 if k else 1, "same"), 0 < k < 7)
        skips.append(x)
    skips.pop()
    if variational:
        sample = layers.Lambda(lambda v: v[0] + tf.exp(v[1] / 2) * tf.random.normal(tf.shape(v[0])))
        x = sample([layers.Dense(2)(x), layers.Dense(2)(x)])
    for k, kernel in enumerate((5, 7, 7, 9, 9, 11, 11)):
        x = _block(x, layers.Conv2DTranspose(48, kernel, 2, "same"), k > 0)
        x = layers.Concatenate()([x, skips.pop()])
    x = layers.BatchNormalization()(layers.Conv2D(1, 1)(x))
    return keras.Model(pattern, layers.Activation("softplus")(x))


def _unet(size: int) -> keras.Model:
    def twice(x: keras.KerasTensor, channels: int, normalised: bool = True) -> keras.KerasTensor:
        for _ in range(2):
            x = layers.Conv2D(channels, 3, padding="same", activation="relu")(x)
            x = layers.BatchNormalization()(x) if normalised else x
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


def _discriminator(size: int) -> keras.Model:
    x = pair = keras.Input((size, size, 2))
    for k, channels in enumerate((64, 128, 128, 256, 256, 512, 512)):
        x = layers.Conv2D(channels, 4, 2 if k < 6 else 1, "same")(x)
        x = layers.LeakyReLU(0.2)(layers.BatchNormalization()(x) if k else x)
    return keras.Model(pair, layers.Conv2D(1, 4, padding="same")(x))


def build(model: str, size: int) -> tuple[Callable[..., np.ndarray], Callable[..., np.ndarray]]:
    """A training step on `(pattern, solution)`, and inference."""
    network = _unet(size) if model == "unet" else _autoencoder(size, model != "cae")
    critic = _discriminator(size) if model == "vae_gan" else None
    parts = [part for part in (network, critic) if part]
    optimisers = [keras.optimizers.Adam(2e-4, beta_1=0.5) for _ in parts]

    @tf.function
    def step(pattern: tf.Tensor, solution: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape(persistent=True) as tape:
            drawn = network(pattern, training=True)
            losses = [tf.reduce_mean(tf.maximum(5 * (drawn - solution), solution - drawn))]
            if critic:
                real, fake = (
                    critic(tf.concat([pattern, image], -1), training=True)
                    for image in (solution, drawn)
                )
                losses[0] += 0.01 * tf.reduce_mean(tf.nn.softplus(-fake))
                losses.append(tf.reduce_mean(tf.nn.softplus(-real) + tf.nn.softplus(fake)))
        for part, optimiser, loss in zip(parts, optimisers, losses, strict=True):
            optimiser.apply(tape.gradient(loss, part.trainable_weights), part.trainable_weights)
        return losses[0]

    infer = tf.function(lambda pattern: network(pattern, training=False))
    return lambda *pair: np.asarray(step(*pair)), lambda x: np.asarray(infer(x))
