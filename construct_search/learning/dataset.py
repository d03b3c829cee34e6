"""The TFDS dataset `constructions`. Importing this module registers it."""

import dataclasses
import itertools
import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import tensorflow_datasets as tfds

from construct_search.formats.answers import construction_to_json
from construct_search.formats.problems import problem_from_json, problem_to_json
from construct_search.kernel.encoding import padded
from construct_search.learning.examples import examples
from construct_search.model.problem import Problem
from puzzle_io import array_records

# A hash of the problem decides its split in every config, so no test problem is trained on.
SPLIT_SHARES = {"train": range(90), "validation": range(90, 95), "test": range(95, 100)}
MAX_MOVES = 8
UNKNOWN = -1
Examples = Iterator[tuple[int, Mapping[str, object]]]

array_records.register_reader()


@dataclasses.dataclass
class ConstructionsConfig(tfds.core.BuilderConfig):
    sizes: tuple[int, ...] = ()  # of the splits in SPLIT_SHARES
    walks: tuple[int, ...] = (4, 5)  # the lengths of the random walks that set the goals


class Constructions(tfds.core.GeneratorBasedBuilder):
    """Straightedge-and-compass problems with verified solutions."""

    VERSION = tfds.core.Version("1.0.0")
    RELEASE_NOTES = {"1.0.0": "The first format."}  # noqa: RUF012
    BUILDER_CONFIGS = (
        ConstructionsConfig("small", description="Up to 5 moves.", sizes=(1000, 100, 100)),
        ConstructionsConfig(
            "large", description="Up to 6 moves.", sizes=(20_000, 500, 500), walks=(4, 5, 6)
        ),
    )

    def __init__(self, *, file_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(file_format=file_format or array_records.file_format(), **kwargs)

    def _info(self) -> tfds.core.DatasetInfo:
        kinds = tfds.features
        features = {
            "problem": kinds.Text(),
            "answer": kinds.Text(),
            "actions": kinds.Tensor(shape=(MAX_MOVES, 3), dtype=np.int32),
            "moves": np.int32,
            "shortest": np.int32,
        }
        return tfds.core.DatasetInfo(
            builder=self, description=self.__doc__, features=kinds.FeaturesDict(features)
        )

    def _split_generators(self, _: tfds.download.DownloadManager) -> dict[str, Examples]:
        sizes = zip(SPLIT_SHARES, self.builder_config.sizes, strict=True)
        return {split: self._generate_examples(split, size) for split, size in sizes}

    def _generate_examples(self, split: str, size: int) -> Examples:
        made = examples(SPLIT_SHARES[split], self.builder_config.walks)
        for key, (problem, construction, actions, is_shortest) in enumerate(
            itertools.islice(made, size)
        ):
            yield (
                key,
                {
                    "problem": json.dumps(problem_to_json(problem)),
                    "answer": json.dumps(construction_to_json(construction)),
                    "actions": padded(actions, MAX_MOVES, 0, UNKNOWN),
                    "moves": len(actions),
                    "shortest": len(actions) if is_shortest else UNKNOWN,
                },
            )


def solved_problems(builder: Constructions, split: str) -> list[tuple[Problem, np.ndarray]]:
    """Each problem of a split, which is prepared if need be, with its padded actions."""
    builder.download_and_prepare(
        download_config=tfds.download.DownloadConfig(try_download_gcs=False)
    )
    source = builder.as_data_source(split)
    rows = source.__getitems__(range(len(source)))
    return [(problem_from_json(json.loads(row["problem"])), row["actions"]) for row in rows]
