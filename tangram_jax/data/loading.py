"""Reads splits of the dataset into memory, where a training step can index them at no cost."""

import hashlib
from pathlib import Path

import cv2
import numpy as np
import tensorflow_datasets as tfds
from tqdm import tqdm

from puzzle_io import InputError
from tangram_jax.data import pairs
from tangram_jax.data.builder import Tangram

_READ_AT_ONCE = 256


def _folder_for_import(manual_dir: str, data_dir: str | None) -> Path:
    """One data folder per set of files, as TFDS would serve the first import for ever."""
    digest = hashlib.sha256()
    for split in pairs.find_pairs(Path(manual_dir)).values():
        for path in (path for pair in split.values() for path in pair):
            digest.update(str(path.relative_to(manual_dir)).encode() + path.read_bytes())
    root = Path(data_dir or tfds.core.constants.DATA_DIR).expanduser()
    return root / "tangram-imports" / digest.hexdigest()[:16]


def prepared(config: str, data_dir: str | None = None, manual_dir: str | None = None) -> Tangram:
    """The builder of one config, with its files written."""
    if config not in Tangram.builder_configs:
        raise InputError(
            f"unknown dataset {config!r}; expected one of {', '.join(Tangram.builder_configs)}"
        )
    if (config == "imported") != bool(manual_dir):
        raise InputError("`manual_dir` and the dataset `imported` go together")
    builder = Tangram(
        config=config, data_dir=_folder_for_import(manual_dir, data_dir) if manual_dir else data_dir
    )
    options = tfds.download.DownloadConfig(manual_dir=manual_dir, try_download_gcs=False)
    builder.download_and_prepare(download_config=options)
    return builder


def reduced(picture: np.ndarray, size: int) -> np.ndarray:
    """A picture of one channel, averaged down to `size` each way."""
    return cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA)[..., None]


def load_arrays(builder: Tangram, split: str, size: int = pairs.SIZE) -> dict[str, np.ndarray]:
    """What training needs of a split, stacked, with pictures averaged down to `size`."""
    if split not in builder.info.splits:
        raise InputError(f"the dataset has no {split} split")
    tensors = builder.builder_config.tensors
    source = builder.as_data_source(split)
    rows = range(len(source))
    examples = (
        e for k in rows[::_READ_AT_ONCE] for e in source.__getitems__(rows[k : k + _READ_AT_ONCE])
    )

    arrays = {}
    for row, example in enumerate(
        tqdm(examples, f"reading {split}", len(rows), disable=None, leave=False)
    ):
        for name in tensors or ("pattern", "solution"):
            value = example[name] if tensors else reduced(example[name], size)
            if not row:
                arrays[name] = np.empty((len(source), *value.shape), value.dtype)
            arrays[name][row] = value
    return arrays
