"""The Mask R-CNN configs: the paper's two, and a slim one that a CPU can train."""

from collections.abc import Mapping

import torch
from detectron2 import model_zoo
from detectron2.config import CfgNode, get_cfg
from detectron2.layers import ShapeSpec
from detectron2.modeling import BACKBONE_REGISTRY, FPN
from detectron2.modeling.backbone.fpn import LastLevelMaxPool
from detectron2.modeling.backbone.resnet import BasicBlock, BasicStem, ResNet
from detectron2.utils.file_io import PathManager

from construct_search.vision.rcnn.coco import ACROSS
from construct_search.vision.rcnn.heads import PositionalMaskHead, StrokeHeads

PathManager.set_logging(False)  # iopath's telemetry has no back end, and prints a traceback

MIN_CONFIDENCE = 0.7
_SLIM_STEM, _SLIM_STAGES = 24, (32, 64, 96, 128)

_FOR_DIAGRAMS = {
    "MODEL.WEIGHTS": "",
    "MODEL.BACKBONE.FREEZE_AT": 0,
    "MODEL.RESNETS.NORM": "BN",
    "MODEL.PIXEL_MEAN": [0.0] * 3,
    "MODEL.PIXEL_STD": [64.0] * 3,
    "MODEL.ANCHOR_GENERATOR.SIZES": [[13], [30], [64], [128], [240]],
    "MODEL.ANCHOR_GENERATOR.ASPECT_RATIOS": [[0.125, 0.4, 1.0, 2.5, 8.0]],
    "MODEL.ROI_HEADS.SCORE_THRESH_TEST": MIN_CONFIDENCE,
    "MODEL.ROI_HEADS.NMS_THRESH_TEST": 0.65,  # different lines often have much the same box
    "INPUT.MIN_SIZE_TRAIN": (0,),
    "INPUT.MIN_SIZE_TEST": 0,
    "INPUT.MAX_SIZE_TEST": ACROSS,
    "SEED": 0,
}
_PAPER = {
    "SOLVER.OPTIMIZER": "SGD",
    "SOLVER.BASE_LR": 0.001,
    "SOLVER.IMS_PER_BATCH": 16,
    "SOLVER.MAX_ITER": 200 * 1000,
    "SOLVER.STEPS": (),
}
_SLIM = {
    "MODEL.BACKBONE.NAME": "slim_resnet_fpn",
    "MODEL.FPN.OUT_CHANNELS": 48,
    "MODEL.RPN.BATCH_SIZE_PER_IMAGE": 128,
    "MODEL.RPN.PRE_NMS_TOPK_TRAIN": 100,
    "MODEL.RPN.POST_NMS_TOPK_TRAIN": 120,
    "MODEL.RPN.PRE_NMS_TOPK_TEST": 200,
    "MODEL.RPN.POST_NMS_TOPK_TEST": 300,
    "MODEL.RPN.IOU_THRESHOLDS": [0.3, 0.55],
    "MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE": 40,
    "MODEL.ROI_HEADS.POSITIVE_FRACTION": 0.4,
    "MODEL.ROI_BOX_HEAD.FC_DIM": 256,
    "MODEL.ROI_BOX_HEAD.POOLER_SAMPLING_RATIO": 2,
    "MODEL.ROI_BOX_HEAD.CLS_AGNOSTIC_BBOX_REG": True,
    "MODEL.ROI_MASK_HEAD.CONV_DIM": 32,
    "MODEL.ROI_MASK_HEAD.NUM_CONV": 3,
    "MODEL.ROI_MASK_HEAD.POOLER_SAMPLING_RATIO": 2,
    "DATALOADER.NUM_WORKERS": 0,
    "SOLVER.OPTIMIZER": "AdamW",
    "SOLVER.IMS_PER_BATCH": 4,
    "SOLVER.BASE_LR": 0.0015,
    "SOLVER.WEIGHT_DECAY": 0.02,
    "SOLVER.LR_SCHEDULER_NAME": "WarmupCosineLR",
    "SOLVER.WARMUP_ITERS": 150,
    "SOLVER.MAX_ITER": 15_000,
    "SOLVER.CHECKPOINT_PERIOD": 500,
}
_FINE = {
    "MODEL.ROI_HEADS.NAME": StrokeHeads.__name__,
    "MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE": 64,
    "MODEL.ROI_HEADS.NMS_THRESH_TEST": 0.9,
    "MODEL.ROI_MASK_HEAD.NAME": PositionalMaskHead.__name__,
    "MODEL.RPN.NMS_THRESH": 0.8,
    "MODEL.RPN.POST_NMS_TOPK_TRAIN": 200,
    "DATALOADER.BY_OBJECTS": True,
}
BACKBONES = {"slim": _SLIM, "slim_fine": _SLIM | _FINE, "resnet50": _PAPER, "resnet101": _PAPER}


@BACKBONE_REGISTRY.register()
def slim_resnet_fpn(config: CfgNode, _: ShapeSpec) -> FPN:
    """ResNet-18's layout with a tenth of its weights; detectron2's builder fixes the widths."""
    names, widths = config.MODEL.FPN.IN_FEATURES, (_SLIM_STEM, *_SLIM_STAGES)
    stages = [
        ResNet.make_stage(
            BasicBlock,
            2,
            in_channels=widths[k],
            out_channels=widths[k + 1],
            stride_per_block=[2 if k else 1, 1],
        )
        for k in range(len(_SLIM_STAGES))
    ]
    body = ResNet(BasicStem(3, _SLIM_STEM), stages, out_features=names)
    return FPN(body, names, config.MODEL.FPN.OUT_CHANNELS, top_block=LastLevelMaxPool())


def apply(config: CfgNode, settings: Mapping[str, object]) -> None:
    """Sets options by their dotted names."""
    config.merge_from_list([part for item in settings.items() for part in item])


def config_for(backbone: str, classes: int = 3) -> CfgNode:
    """One of BACKBONES, from random weights, on a GPU if there is one."""
    config = get_cfg()
    depth = 101 if backbone == "resnet101" else 50
    config.merge_from_file(
        model_zoo.get_config_file(f"COCO-InstanceSegmentation/mask_rcnn_R_{depth}_FPN_3x.yaml")
    )
    config.SOLVER.OPTIMIZER, config.SOLVER.BFLOAT16 = "", False  # options of our own
    config.DATALOADER.BY_OBJECTS = False
    apply(config, _FOR_DIAGRAMS | BACKBONES[backbone])
    config.MODEL.ROI_HEADS.NUM_CLASSES = classes
    config.MODEL.DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
    return config
