"""Straightedge-and-compass geometry as pure functions, for `jax.jit` and `jax.vmap`.

Call them inside `with jax.enable_x64():`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
