"""Grids of configs."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

from puzzle_io import InputError
from tangram_jax.training.config import Config, is_reference, split_reference

Setting = str | int | float | bool
Settings = Mapping[str, Setting]


def _anchored(value: Setting) -> Setting:
    """A user's file by its whole path, so that the work folder opens from anywhere."""
    if not isinstance(value, str) or not is_reference(value):
        return value
    file, name = split_reference(value)
    return f"{Path(file).expanduser().resolve()}:{name}"


def short(value: Setting) -> str:
    """A setting as it appears in names: a user's model or loss without its file."""
    return split_reference(str(value))[1]


def swept(base: Settings, axes: Mapping[str, Sequence[Setting]]) -> dict[str, Config]:
    """A config for each combination of the axes' values, by the name of its folder."""
    configs = {}
    for values in itertools.product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        name = ",".join(f"{key}={short(value)}" for key, value in point.items())
        if name in configs:
            raise InputError(f"the sweep holds {name} twice")
        settings: dict = {key: _anchored(value) for key, value in {**base, **point}.items()}
        configs[name] = Config(**settings)
    return configs


def by_setting(configs: Sequence[Config]) -> dict[str, list[int]]:
    """The places of configs that differ only in their seeds, named by what sets them apart."""
    rows = [dataclasses.asdict(config) for config in configs]
    varied = [k for k in rows[0] if k != "seed" and len({row[k] for row in rows}) > 1]
    groups: dict[str, list[int]] = {}
    for place, row in enumerate(rows):
        name = " ".join(f"{key}={row[key]}" for key in varied or ("model", "loss"))
        if any(rows[other] == row for other in groups.get(name, [])):
            name += f" ({place + 1})"  # another checkpoint of one run is no repeat of it
        groups.setdefault(name, []).append(place)
    return groups
