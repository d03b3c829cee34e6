"""The TFDS dataset `tangram`."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow_datasets as tfds
from PIL import Image

from puzzle_io import array_records
from puzzle_io.drawing import png_bytes
from tangram_jax.data import pairs, solutions
from tangram_jax.generator import distinct_figures
from tangram_jax.geometry.pieces import SET, Poses
from tangram_jax.placer import examples as placer_examples

# A hash of the silhouette decides its split in every config, so no test figure is trained on.
SPLIT_BUCKETS = {"train": slice(0, 90), "validation": slice(90, 95), "test": slice(95, 100)}
VALIDATION_SHARE = 20  # one imported training pair in this many, where there is no such split
Examples = Iterator[tuple[int | str, Mapping[str, object]]]


@dataclasses.dataclass
class TangramConfig(tfds.core.BuilderConfig):
    sizes: tuple[int, ...] = ()  # of the splits in SPLIT_BUCKETS; none for imported pairs
    habits: tuple[str | None, ...] = (None,)  # taken in turn; None is the generator's mixture
    # The shape and type of each feature, where the examples are not pictures.
    tensors: Mapping[str, tuple[tuple[int, ...], type]] = dataclasses.field(default_factory=dict)


def _png(pixels: np.ndarray) -> bytes:
    return png_bytes(Image.fromarray(pixels))  # TFDS's own encoder needs TensorFlow


def _drawn_example(poses: Poses) -> dict[str, object]:
    pattern, solution, masks = pairs.draw_pair(poses)
    centres = poses[:, 1:3] * pairs.LEG + pairs.SIZE / 2
    in_pixels = np.column_stack([poses[:, 0], centres, poses[:, 3]]).astype(np.float32)
    pictures = {"pattern": _png(pattern), "solution": _png(solution)}
    return {"masks": masks // 255, "poses": in_pixels, **pictures}


class Tangram(tfds.core.GeneratorBasedBuilder):
    """Tangram patterns with their solutions."""

    VERSION = tfds.core.Version("1.0.0")
    RELEASE_NOTES = {"1.0.0": "The first format."}  # noqa: RUF012
    MANUAL_DOWNLOAD_INSTRUCTIONS = "For `imported` only: pass a folder of pairs as `manual_dir`."
    BUILDER_CONFIGS = (
        TangramConfig("paper", description="Generated, at the paper's size.", sizes=(888, 46, 46)),
        TangramConfig("large", description="Generated.", sizes=(20_000, 500, 500)),
        TangramConfig("imported", description="The pairs in `manual_dir`."),
        TangramConfig(
            "edges",
            description="Generated figures, taken apart for the placer network.",
            sizes=(160_000, 500, 500),
            tensors=placer_examples.SHAPES,
        ),
        TangramConfig(
            "solutions",
            description="Generated figures as polygons, each with up to eight of its solutions.",
            sizes=(30_000, 256, 256),
            habits=(None, None, None, "loose"),
            tensors=solutions.SHAPES,
        ),
    )

    def __init__(self, *, file_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(file_format=file_format or array_records.file_format(), **kwargs)

    def _info(self) -> tfds.core.DatasetInfo:
        config, kinds = self.builder_config, tfds.features
        picture = kinds.Image(shape=(pairs.SIZE, pairs.SIZE, 1), encoding_format="png")
        features = {"pattern": picture, "solution": picture}
        if config.tensors:
            features = {
                name: kinds.Tensor(shape=shape, dtype=dtype, encoding="bytes")
                for name, (shape, dtype) in config.tensors.items()
            }
        elif config.sizes:
            masks_shape = (len(SET), pairs.SIZE, pairs.SIZE)
            features["masks"] = kinds.Tensor(shape=masks_shape, dtype=np.uint8, encoding="zlib")
            features["poses"] = kinds.Tensor(shape=(len(SET), 4), dtype=np.float32)
        else:
            features["name"] = kinds.Text()
        return tfds.core.DatasetInfo(
            builder=self,
            description=self.__doc__,
            features=kinds.FeaturesDict(features),
            supervised_keys=None if config.tensors else ("pattern", "solution"),
        )

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Examples]:
        if sizes := self.builder_config.sizes:
            return {
                s: self._generate_examples(s, n) for s, n in zip(SPLIT_BUCKETS, sizes, strict=True)
            }
        splits = pairs.find_pairs(Path(dl_manager.manual_dir))
        if "validation" not in splits and len(splits["train"]) > 1:
            held = list(splits["train"])[::VALIDATION_SHARE]
            splits["validation"] = {name: splits["train"].pop(name) for name in held}
        return {split: self._import_examples(files) for split, files in splits.items()}

    def _import_examples(self, files: dict[str, tuple[Path, Path]]) -> Examples:
        for name, pattern, solution in pairs.read_pairs(files):
            yield name, {"name": name, "pattern": _png(pattern), "solution": _png(solution)}

    def _generate_examples(self, split: str, count: int) -> Examples:
        rng = np.random.default_rng(SPLIT_BUCKETS[split].start)
        habits, share = self.builder_config.habits, SPLIT_BUCKETS[split]
        streams = (distinct_figures(seed, habit, share) for seed, habit in enumerate(habits))
        figures = itertools.chain.from_iterable(zip(*streams, strict=False))
        for key, poses in enumerate(itertools.islice(figures, count)):
            match self.builder_config.name:
                case "edges":
                    yield key, placer_examples.training_example(poses, rng)
                case "solutions":
                    yield key, solutions.solved_example(poses)
                case _:
                    yield key, _drawn_example(poses)
