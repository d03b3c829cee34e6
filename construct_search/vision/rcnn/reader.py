"""The `mask_rcnn` reader. The network decides what exists; the pixels only say exactly where."""

import functools
from collections.abc import Iterator
from importlib import resources
from typing import NamedTuple

import cv2
import numpy as np
import torch
from detectron2.modeling import build_model
from jaxtyping import Bool

from construct_search.vision.carriers import Carrier
from construct_search.vision.fit.leftovers import fringe_of
from construct_search.vision.fit.proposals import Proposals, blobs, bold_ridges
from construct_search.vision.fit.ridges import grow, lying_on
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.patches import Patch, centres, patch_of
from construct_search.vision.rcnn.coco import CLASSES, MASK_REACH, Channel, channels
from construct_search.vision.rcnn.network import MIN_CONFIDENCE, config_for
from puzzle_io import clock

SHIPPED = {"primitives": "slim_fine", "intersections": "slim"}
CLUTTER = ("label", "stray")
# Less than the paper's confidence will do for a curve, which the pixels must then bear out, and
# for clutter, whose two classes share their odds.
CONFIDENCES = {"line": 0.5, "circle": 0.5} | dict.fromkeys(CLUTTER, 0.3)
SEEDS = 8  # tried in each mask
FEWEST_RIDGE_POINTS = 12
DOT_REACH = 4  # stroke widths from its middle
THINNEST_DOT = 1.5  # pixels deep: the network has already said that a dot is there


class Detection(NamedTuple):
    kind: str
    middle: complex
    mask: Bool[np.ndarray, "rows columns"]


@functools.cache
@clock.paused()
def _shipped(task: str) -> torch.nn.Module:
    config = config_for(SHIPPED[task], len(CLASSES[task]))
    config.MODEL.ROI_HEADS.SCORE_THRESH_TEST = min(CONFIDENCES.values())
    model = build_model(config).eval()
    with (resources.files("construct_search") / "weights" / f"{task}.pt").open("rb") as file:
        model.load_state_dict(torch.load(file, map_location="cpu", weights_only=True))
    return model


def detect(task: str, channel: Channel) -> list[Detection]:
    """What one of the two models finds in a channel, surest first, in the channel's pixels."""
    with torch.no_grad():
        [output] = _shipped(task)([{"image": torch.tensor(channel).expand(3, -1, -1)}])
    found = output["instances"].to("cpu")
    kinds = [CLASSES[task][kind] for kind in found.pred_classes]
    confidences = found.get_fields().get("confidences", found.scores)
    return [
        Detection(kind, complex(*middle.tolist()), mask.numpy())
        for kind, score, middle, mask in zip(
            kinds, confidences, found.pred_boxes.get_centers(), found.pred_masks, strict=True
        )
        if score > CONFIDENCES.get(kind, MIN_CONFIDENCE)
    ]


def _carriers(ink: Ink, detections: list[Detection], zoom: float) -> Iterator[Carrier]:
    """For each detected curve, the stroke of its kind that best fills its mask and is not taken."""
    ridges = bold_ridges(ink)
    cells = (ridges.at.imag * zoom).astype(int), (ridges.at.real * zoom).astype(int)
    is_open, rng = np.ones(len(ridges.at), bool), np.random.default_rng(0)
    for kind, _, mask in detections:
        wanted = np.pad(mask, (0, 1))[cells] & is_open
        seeds = rng.permutation(np.flatnonzero(wanted))[:SEEDS]
        grown = [grow(ridges, seed, ink.width, ink.size) for seed in seeds]
        fitting = [c for c in grown if c and bool(c.radius) == (kind == "circle")]
        support = [wanted[lying_on(carrier, ridges)].sum() for carrier in fitting]
        if max(support, default=0) > FEWEST_RIDGE_POINTS:
            best = fitting[int(np.argmax(support))]
            is_open[lying_on(best, ridges, ink.width / 2 + 1)] = False
            yield best


def _clutter(ink: Ink, detections: list[Detection], kept: Proposals) -> Iterator[Patch]:
    """The black ink in each mask of lettering or of a scribble, less what lies on the figure."""
    is_black = (ink.level > ink.floor) & ~ink.of_goal
    for detection in detections:
        mask = cv2.resize(detection.mask.view(np.uint8), ink.level.shape[::-1]).view(bool)
        rows, columns = np.nonzero(mask & is_black)
        at, is_free = centres(rows, columns), np.ones(len(rows), bool)
        for carrier in kept.carriers:
            is_free &= np.abs(carrier.offset(at)) > fringe_of(ink.width)
        for dot in kept.dots:
            is_free &= np.abs(at - dot) > DOT_REACH * ink.width
        # What is no larger than a letter does no harm, unless it is a dot.
        if is_free.any() and np.abs(at - at.mean()).max() > ink.letter_size / 2:
            yield patch_of(rows[is_free], columns[is_free])


def propose(ink: Ink) -> Proposals:
    """The objects that the primitives model finds in the given and in the goal channel."""
    views = channels(ink)
    zoom = max(views[0].shape) / ink.size
    detections = [found for channel in views for found in detect("primitives", channel)]

    def of_kind(*kinds: str) -> list[Detection]:
        return [found for found in detections if found.kind in kinds]

    thickest = np.array(blobs(ink, THINNEST_DOT), complex)
    dots = [
        complex(thickest[np.abs(thickest - d.middle / zoom).argmin()])
        for d in of_kind("point")
        if (np.abs(thickest * zoom - d.middle) < MASK_REACH / 2).any()
    ]
    kept = Proposals(list(_carriers(ink, of_kind("line", "circle"), zoom)), dots)
    return kept._replace(clutter=tuple(_clutter(ink, of_kind(*CLUTTER), kept)))
