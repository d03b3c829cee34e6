"""The entry for `tfds build datasets/constructions`, which looks for a builder in this file."""

from construct_search.learning import dataset


class Constructions(dataset.Constructions):
    """Straightedge-and-compass problems with verified solutions."""
