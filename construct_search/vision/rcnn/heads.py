"""Mask R-CNN's heads, fitted to thin strokes whose boxes overlap."""

from typing import Any

import torch
from detectron2.layers import paste_masks_in_image
from detectron2.modeling import ROI_HEADS_REGISTRY, ROI_MASK_HEAD_REGISTRY, StandardROIHeads
from detectron2.modeling.roi_heads.mask_head import MaskRCNNConvUpsampleHead
from detectron2.structures import Instances
from jaxtyping import Float

POSITION_GAIN = 8  # so that the embedding reaches the features' size within a short training
SAME_MASK = 0.5  # intersection over union
COARSE = 2  # pixels to one of those in which masks are compared


@ROI_MASK_HEAD_REGISTRY.register()
class PositionalMaskHead(MaskRCNNConvUpsampleHead):
    """Knows where in its box a cell is. Of two parallel lines, only one is the box's diagonal."""

    def __init__(self, config: Any, shape: Any) -> None:
        super().__init__(config, shape)
        self.position = torch.nn.Parameter(torch.zeros(shape.channels, shape.height, shape.width))

    def layers(
        self, pooled: Float[torch.Tensor, "boxes channels rows columns"]
    ) -> Float[torch.Tensor, "boxes classes mask_rows mask_columns"]:
        return super().layers(pooled + POSITION_GAIN * self.position)


def _distinct(found: Instances) -> list[int]:
    """Non-maximum suppression by masks, within each class, for detections that are surest first."""
    size = [-(-extent // COARSE) for extent in found.image_size]
    masks = paste_masks_in_image(found.pred_masks[:, 0], found.pred_boxes.tensor / COARSE, size)
    pixels = masks.flatten(1).float()
    shared, areas = pixels @ pixels.T, pixels.sum(1)
    is_same = shared > SAME_MASK * (areas[:, None] + areas - shared)
    is_same = (is_same & (found.pred_classes[:, None] == found.pred_classes)).cpu()
    kept: list[int] = []
    for k in range(len(found)):
        kept += [] if is_same[k, kept].any() else [k]
    return kept


@ROI_HEADS_REGISTRY.register()
class StrokeHeads(StandardROIHeads):
    """Two lines may share a box, so masks, not boxes, rank the detections and tell them apart."""

    def __init__(self, config: Any, shapes: Any) -> None:
        super().__init__(config, shapes)
        self.mask_pooler.canonical_level -= 1  # a long stroke is no thicker than a short one

    def forward_with_given_boxes(self, features: Any, boxes: list[Instances]) -> list[Instances]:
        return [self._ranked(found) for found in super().forward_with_given_boxes(features, boxes)]

    def _ranked(self, found: Instances) -> Instances:
        odds = found.pred_masks.flatten(1)
        quality = (odds * (odds > 1 / 2)).sum(1) / (odds > 1 / 2).sum(1).clamp(1)
        # As in Mask Scoring R-CNN, thresholds are for the class's confidence alone.
        found.confidences, found.scores = found.scores, found.scores * quality
        found = found[found.scores.argsort(descending=True)]
        return found[_distinct(found)] if len(found) else found
