"""A user's own model or loss, named as `FILE.py:NAME`."""

import functools
import importlib.util
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import flax.linen as nn

from puzzle_io import InputError
from tangram_jax.training.config import split_reference


@functools.cache
def _imported(file: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"_own_{Path(file).stem}", file)
    assert spec and spec.loader  # as the name ends in .py
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def own_callable(reference: str) -> Callable:
    """Imports the file, and gives the class or function that is named."""
    file, name = split_reference(reference)
    if not Path(file).is_file():
        raise InputError(f"cannot load {name}: there is no file {file}")
    found = getattr(_imported(file), name, None)
    if not callable(found):
        raise InputError(f"{file} defines no class or function {name}")
    return found


def own_model(reference: str, width: float) -> nn.Module:
    """The named Flax module, which is given `width` if it takes one."""
    build = own_callable(reference)
    takes_width = "width" in inspect.signature(build).parameters
    if width != 1 and not takes_width:
        raise InputError(f"{reference} takes no width, so width must be 1")
    model = build(width=width) if takes_width else build()
    if not isinstance(model, nn.Module):
        raise InputError(f"{reference} is not a module of flax.linen")
    return model
