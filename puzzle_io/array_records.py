"""Lets `tfds.load` read array records, the one format that TFDS can write without TensorFlow."""

import importlib.util
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tensorflow_datasets.core import file_adapters

from puzzle_io import InputError

if TYPE_CHECKING:
    import tensorflow as tf


def file_format() -> str:
    """TFDS's name for the format, where it is installed."""
    if not importlib.util.find_spec("array_record"):
        raise InputError("the dataset needs array-record, which is only for Linux and Arm Macs")
    return "array_record"


def _records(path: bytes) -> Iterator[bytes]:
    from array_record.python.array_record_module import ArrayRecordReader

    reader = ArrayRecordReader(path.decode())
    try:
        for _ in range(reader.num_records()):
            yield reader.read()
    finally:
        reader.close()


def _as_tf_data(filename: "tf.Tensor", buffer_size: int | None = None) -> "tf.data.Dataset":
    import tensorflow as tf

    signature = tf.TensorSpec((), tf.string)
    return tf.data.Dataset.from_generator(_records, args=(filename,), output_signature=signature)


def register_reader() -> None:
    """Fills in the one method that TFDS leaves unimplemented for this format.

    Overriding the builder's reader instead would miss `tfds.load("tangram:1.0.0")`, which
    opens the files without the builder.
    """
    file_adapters.ArrayRecordFileAdapter.make_tf_data = staticmethod(_as_tf_data)
