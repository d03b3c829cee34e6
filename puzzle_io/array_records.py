"""Lets `tfds.load` read array records, the one format that TFDS can write without TensorFlow."""

import contextlib
import importlib.util
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from tensorflow_datasets.core import file_adapters

from puzzle_io import InputError

if TYPE_CHECKING:
    import tensorflow as tf
    from array_record.python.array_record_module import ArrayRecordReader

BLOCK = 256  # records in one read


def file_format() -> str:
    """TFDS's name for the format, where it is installed."""
    if not importlib.util.find_spec("array_record"):
        raise InputError("the dataset needs array-record, which is only for Linux and Arm Macs")
    return "array_record"


@contextlib.contextmanager
def _opened(path: bytes) -> Iterator["ArrayRecordReader"]:
    from array_record.python.array_record_module import ArrayRecordReader

    with contextlib.closing(ArrayRecordReader(path.decode())) as reader:
        yield reader


def _count(path: bytes) -> np.int64:
    with _opened(path) as reader:
        return np.int64(reader.num_records())


def _block(path: bytes, start: np.int64) -> np.ndarray:
    with _opened(path) as reader:
        stop = min(int(start) + BLOCK, reader.num_records())
        return np.array(reader.read(list(range(int(start), stop))), dtype=object)


def _as_tf_data(filename: "tf.Tensor", buffer_size: int | None = None) -> "tf.data.Dataset":
    """Stateless reads by position, since a generator's place cannot be checkpointed."""
    import tensorflow as tf

    def block_at(start: "tf.Tensor") -> "tf.Tensor":
        records = tf.numpy_function(_block, [filename, start], tf.string, stateful=False)
        return tf.ensure_shape(records, [None])

    count = tf.numpy_function(_count, [filename], tf.int64, stateful=False)
    return tf.data.Dataset.range(0, tf.ensure_shape(count, []), BLOCK).map(block_at).unbatch()


def register_reader() -> None:
    """Fills in the one method that TFDS leaves unimplemented for this format.

    Overriding the builder's reader instead would miss `tfds.load("tangram:1.0.0")`, which
    opens the files without the builder.
    """
    file_adapters.ArrayRecordFileAdapter.make_tf_data = staticmethod(_as_tf_data)
