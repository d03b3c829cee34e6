"""Trains one of EuclidNet's two models, and prints its row of the paper's Table 1.

    .detectron/bin/python experiments/train_mask_rcnn.py --task=primitives --backbone=slim

Running it again resumes. Further operands override detectron2's config: SOLVER.BASE_LR 0.01
"""

import json
import sys
from pathlib import Path

from absl import app, flags
from detectron2.engine import launch

from construct_search.vision.rcnn.coco import CLASSES
from construct_search.vision.rcnn.imagenet import USUAL
from construct_search.vision.rcnn.network import BACKBONES
from construct_search.vision.rcnn.training import train
from puzzle_io import InputError
from puzzle_io.files import write_atomically
from puzzle_io.machine import keep_freed_memory

TASK = flags.DEFINE_enum("task", "primitives", list(CLASSES), "Which of the two models.")
BACKBONE = flags.DEFINE_enum("backbone", "slim", list(BACKBONES), "The ResNets are the paper's.")
DATA = flags.DEFINE_string("data", "runs/diagrams", "The output of datasets/write_diagrams.py.")
WORKDIR = flags.DEFINE_string("workdir", None, "Default: runs/TASK-BACKBONE.")
STEPS = flags.DEFINE_integer("steps", None, "Instead of the backbone's own number.", lower_bound=1)
START = flags.DEFINE_string("start_from", "", "A TASK.pt to start from, instead of random weights.")
IMAGENET = flags.DEFINE_string(
    "imagenet",
    None,
    "A ResNet's first weights: timm's, by name on Hugging Face or as a folder. Empty for none.",
)
HINTS = flags.DEFINE_bool("hints", False, "Also learn which pixels are of lines and of circles.")
BFLOAT16 = flags.DEFINE_bool("bfloat16", False, "Mixed precision, for devices that have it.")
SEED = flags.DEFINE_integer("seed", 0, "Of the first weights and the batches.", lower_bound=0)
GPUS = flags.DEFINE_integer("gpus", 1, "GPUs to train on, where there are any.", lower_bound=1)


def _run(
    data: Path,
    task: str,
    backbone: str,
    workdir: Path,
    overrides: list[str],
    hints: bool,
    pretrained: str,
) -> None:
    if scores := train(data, task, backbone, workdir, overrides, hints, pretrained):
        write_atomically(workdir / "scores.json", json.dumps(scores, indent=1))
        for kind, row in scores.items():
            print(task, backbone, kind, *(f"{name} {value:.3f}" for name, value in row.items()))


def main(argv: list[str]) -> None:
    keep_freed_memory()
    workdir = Path(WORKDIR.value or f"runs/{TASK.value}-{BACKBONE.value}")
    overrides = ["MODEL.WEIGHTS", START.value, "SOLVER.BFLOAT16", str(BFLOAT16.value)]
    overrides += ["SEED", str(SEED.value), *argv[1:]]
    overrides += ["SOLVER.MAX_ITER", str(STEPS.value)] if STEPS.value else []
    pretrained = USUAL.get(BACKBONE.value, "") if IMAGENET.value is None else IMAGENET.value
    arguments = Path(DATA.value), TASK.value, BACKBONE.value, workdir, overrides, HINTS.value
    try:
        launch(_run, GPUS.value, dist_url="auto", args=(*arguments, pretrained))
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    app.run(main)
