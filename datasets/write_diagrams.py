"""Writes the synthetic diagrams that train Mask R-CNN, in COCO's format.

python datasets/write_diagrams.py --out=runs/diagrams
"""

from pathlib import Path

from absl import app, flags

from construct_search.vision.rcnn.coco import write_split
from construct_search.vision.rcnn.diagrams import STYLES

OUT = flags.DEFINE_string("out", "runs/diagrams", "The folder to write to.")
COUNT = flags.DEFINE_integer("count", 1000, "Diagrams to train on.", lower_bound=1)
TEST_COUNT = flags.DEFINE_integer("test_count", 200, "Diagrams to test on.", lower_bound=1)
STYLE = flags.DEFINE_enum("style", "problems", list(STYLES), "What the diagrams look like.")
SEED = flags.DEFINE_integer("seed", 0, "The same seed gives the same diagrams.", lower_bound=0)


def main(_: list[str]) -> None:
    for split, count in (("test", TEST_COUNT.value), ("train", COUNT.value)):
        write_split(Path(OUT.value), split, count, SEED.value, STYLE.value)
    print(f"wrote {OUT.value}")


if __name__ == "__main__":
    app.run(main)
