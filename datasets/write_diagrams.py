"""Writes the synthetic diagrams that train Mask R-CNN, in COCO's format.

python datasets/write_diagrams.py --out=runs/diagrams
"""

import re
import sys
from pathlib import Path

from absl import app, flags

from construct_search.vision.rcnn.coco import CLASSES, SPLITS, annotation_file, write_split
from construct_search.vision.rcnn.diagrams import STYLES

_IMAGE = re.compile(rf"({'|'.join(SPLITS)})/\d{{6,}}-(given|goal)\.png")
_OPENING = b'{"info": {"description": "Synthetic diagrams'  # of our COCO files

OUT = flags.DEFINE_string("out", "runs/diagrams", "The folder: new, empty, or of earlier diagrams.")
COUNT = flags.DEFINE_integer("count", 1000, "Diagrams to train on.", lower_bound=1)
TEST_COUNT = flags.DEFINE_integer("test_count", 200, "Diagrams to test on.", lower_bound=1)
STYLE = flags.DEFINE_enum("style", "problems", list(STYLES), "What the diagrams look like.")
SEED = flags.DEFINE_integer("seed", 0, "The same seed gives the same diagrams.", lower_bound=0)


def _is_ours(path: Path, folder: Path) -> bool:
    if path in {annotation_file(folder, split, task) for split in SPLITS for task in CLASSES}:
        with path.open("rb") as file:
            return file.read(len(_OPENING)) == _OPENING
    return bool(_IMAGE.fullmatch(path.relative_to(folder).as_posix()))


def main(_: list[str]) -> None:
    folder = Path(OUT.value)
    for path in folder.rglob("[!.]*"):
        if path.is_file() and not _is_ours(path, folder):
            sys.exit(f"{folder} holds other files, such as {path.name}; choose another folder")
    for split, count in (("test", TEST_COUNT.value), ("train", COUNT.value)):
        write_split(folder, split, count, SEED.value, STYLE.value)
    print(f"wrote {OUT.value}")


if __name__ == "__main__":
    app.run(main)
