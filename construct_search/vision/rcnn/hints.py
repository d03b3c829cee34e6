"""A side task for training only: to say of every stroke's pixel whether it is straight or round.

A crossing's class turns on a bend of a pixel or two, and a diagram has only a few crossings to
learn that from. It has thousands of such pixels.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import torch

from construct_search.vision.rcnn.coco import CLASSES

Record = dict[str, Any]  # one image, in detectron2's dataset format

IGNORED = 255
HEAD = "sem_seg_head."
SETTINGS = {
    "MODEL.META_ARCHITECTURE": "PanopticFPN",
    "MODEL.PANOPTIC_FPN.COMBINE.ENABLED": False,
    "MODEL.SEM_SEG_HEAD.IN_FEATURES": ["p2"],
    "MODEL.SEM_SEG_HEAD.CONVS_DIM": 8,
    "MODEL.SEM_SEG_HEAD.NORM": "",
    "MODEL.SEM_SEG_HEAD.NUM_CLASSES": 4,  # blank, straight, round, both
    "MODEL.SEM_SEG_HEAD.IGNORE_VALUE": IGNORED,
}
_FIRST_HINT = len(CLASSES["primitives"])


def hinted(mapper: Callable[[Record], Record], primitives: list[Record], record: Record) -> Record:
    """`mapper`'s example, with the labels of the side task flipped along with it."""
    hints = [
        note | {"category_id": _FIRST_HINT + note["category_id"]}
        for note in primitives[record["image_id"]]["annotations"]
        if CLASSES["primitives"][note["category_id"]] in ("line", "circle")
    ]
    example = mapper(record | {"annotations": record["annotations"] + hints})
    found = example["instances"]
    labels = np.zeros(found.image_size, np.uint8)
    for kind, parts in zip(found.gt_classes.tolist(), found.gt_masks.polygons, strict=True):
        if kind > _FIRST_HINT:
            outlines = [part.reshape(-1, 2).astype(np.int32) for part in parts]
            labels |= cv2.fillPoly(np.zeros_like(labels), outlines, kind - _FIRST_HINT)
    labels[labels == 0] = IGNORED
    labels[0, 0] = 0  # a mean over no pixels would be NaN
    return example | {
        "instances": found[found.gt_classes < _FIRST_HINT],
        "sem_seg": torch.from_numpy(labels).long(),
    }
