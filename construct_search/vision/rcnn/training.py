"""Trains and scores one of the two models with detectron2's own trainer."""

import functools
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from detectron2.config import CfgNode
from detectron2.data import DatasetCatalog, DatasetMapper, build_detection_train_loader
from detectron2.data import transforms as augment
from detectron2.data.datasets import register_coco_instances
from detectron2.engine import DefaultTrainer
from detectron2.evaluation import COCOEvaluator
from detectron2.utils import comm
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from construct_search.vision.rcnn import hints
from construct_search.vision.rcnn.coco import SPLITS, annotation_file
from construct_search.vision.rcnn.network import apply, config_for
from puzzle_io.files import write_atomically

THRESHOLDS = {"AP50": 0, "AP75": 5, "AP90": 8}  # places among COCO's ten, from 0.5 to 0.95


def register(folder: Path, task: str) -> list[str]:
    """Makes the dataset's splits known to detectron2, and returns their names."""
    names = [f"{folder.resolve()}:{split}-{task}" for split in SPLITS]
    for name, split in zip(names, SPLITS, strict=True):
        if name not in DatasetCatalog:
            register_coco_instances(
                name, {}, str(annotation_file(folder, split, task)), str(folder / split)
            )
    return names


class _Trainer(DefaultTrainer):
    def run_step(self) -> None:
        # detectron2's own mixed precision is for CUDA only.
        with torch.autocast(self.cfg.MODEL.DEVICE, torch.bfloat16, self.cfg.SOLVER.BFLOAT16):
            super().run_step()

    @classmethod
    def build_optimizer(cls, config: CfgNode, model: Any) -> Any:
        if config.SOLVER.OPTIMIZER == "SGD":
            return super().build_optimizer(config, model)
        rate, decay = config.SOLVER.BASE_LR, config.SOLVER.WEIGHT_DECAY
        return torch.optim.AdamW(
            model.parameters(), rate, (0.9, 0.98), weight_decay=decay, fused=True
        )

    @classmethod
    def build_model(cls, config: CfgNode) -> Any:
        return super().build_model(config).to(memory_format=torch.channels_last)

    @classmethod
    def build_train_loader(cls, config: CfgNode) -> Any:
        flips = [augment.RandomFlip(), augment.RandomFlip(horizontal=False, vertical=True)]
        mapper = DatasetMapper(config, True, augmentations=flips)
        if config.DATASETS.HINTS:
            primitives = DatasetCatalog.get(config.DATASETS.HINTS)
            mapper = functools.partial(hints.hinted, mapper, primitives)
        return build_detection_train_loader(config, mapper=mapper)

    @classmethod
    def build_evaluator(cls, config: CfgNode, dataset_name: str) -> Any:
        return COCOEvaluator(dataset_name, output_dir=config.OUTPUT_DIR)


def _scores(truth: Path, detections: Path) -> dict[str, dict[str, float]]:
    """COCO's figures for boxes and masks, with the AP90 that detectron2 leaves out."""
    table = {}
    for kind in ("bbox", "segm") if detections.read_text() != "[]" else ():
        known = COCO(truth)
        evaluation = COCOeval(known, known.loadRes(str(detections)), kind)
        evaluation.evaluate()
        evaluation.accumulate()
        precision = evaluation.eval["precision"][..., 0, -1]
        precision = precision[..., (precision >= 0).all((0, 1))]
        table[kind] = {"mAP": float(precision.mean())} | {
            n: float(precision[k].mean()) for n, k in THRESHOLDS.items()
        }
    return table


def train(
    folder: Path,
    task: str,
    backbone: str,
    workdir: Path,
    overrides: Sequence[str] = (),
    hinted: bool = False,
) -> dict[str, dict[str, float]]:
    """Trains, or resumes, then writes float16 weights and scores the test split."""
    config = config_for(backbone)
    config.DATASETS.TRAIN, config.DATASETS.TEST = ((name,) for name in register(folder, task))
    config.DATASETS.HINTS = register(folder, "primitives")[0] if hinted else ""
    config.OUTPUT_DIR = str(workdir)
    apply(config, hints.SETTINGS if hinted else {})
    config.merge_from_list(list(overrides))
    workdir.mkdir(parents=True, exist_ok=True)
    trainer = _Trainer(config)
    trainer.resume_or_load(resume=True)
    trainer.train()
    if not comm.is_main_process():
        return {}
    weights = trainer.checkpointer.model.state_dict()
    halved = {
        name: value.half() if value.is_floating_point() else value
        for name, value in weights.items()
        if not name.startswith(hints.HEAD)
    }
    torch.save(halved, buffer := io.BytesIO())
    write_atomically(workdir / f"{task}.pt", buffer.getvalue())
    return _scores(annotation_file(folder, "test", task), workdir / "coco_instances_results.json")
