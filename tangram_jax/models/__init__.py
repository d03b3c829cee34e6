"""The networks, as pure Flax modules."""

import jax
import jax.numpy as jnp

from tangram_jax.models.convolution import Convolution
from tangram_jax.models.paper import Autoencoder, Discriminator, UNet
from tangram_jax.models.placer import Placer

__all__ = [
    "Autoencoder",
    "Convolution",
    "Discriminator",
    "Placer",
    "UNet",
    "paper_parameter_counts",
]


def paper_parameter_counts() -> dict[str, tuple[int, int]]:
    """Each model's numbers at the paper's size, and how many of them are batch-norm statistics."""
    image, key = jnp.zeros((1, 256, 256, 1)), jax.random.key(0)
    variables = jax.eval_shape(
        lambda: {
            "cae": Autoencoder().init(key, image, False),
            "vae": Autoencoder(variational=True).init(key, image, False),
            "unet": UNet().init(key, image, False),
            "discriminator": Discriminator().init(key, image, image, False),
        }
    )
    parts = variables["vae"], variables["discriminator"]
    variables["vae_gan"] = {kind: [part[kind] for part in parts] for kind in parts[0]}

    def count(tree: object) -> int:
        return sum(leaf.size for leaf in jax.tree.leaves(tree))

    order = ("cae", "vae", "unet", "discriminator", "vae_gan")
    return {name: (count(variables[name]), count(variables[name]["batch_stats"])) for name in order}
