"""Trains and scores one of the two models with detectron2's own trainer."""

import functools
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from detectron2.config import CfgNode
from detectron2.data import (
    DatasetCatalog,
    DatasetMapper,
    build_detection_train_loader,
    get_detection_dataset_dicts,
)
from detectron2.data import transforms as augment
from detectron2.data.datasets import register_coco_instances
from detectron2.data.samplers import RepeatFactorTrainingSampler
from detectron2.engine import DefaultTrainer
from detectron2.evaluation import COCOEvaluator
from detectron2.utils import comm
from detectron2.utils.env import seed_all_rng
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from construct_search.vision.rcnn import hints, imagenet, workdirs
from construct_search.vision.rcnn.coco import SPLITS, annotation_file
from construct_search.vision.rcnn.network import apply, config_for
from puzzle_io import InputError
from puzzle_io.files import write_atomically

THRESHOLDS = {"AP50": 0, "AP75": 5, "AP90": 8}  # places among COCO's ten, from 0.5 to 0.95


def register(folder: Path, task: str) -> list[str]:
    """Makes the dataset's splits known to detectron2, and returns their names."""
    names = [f"{folder.resolve()}:{split}-{task}" for split in SPLITS]
    for name, split in zip(names, SPLITS, strict=True):
        if not (file := annotation_file(folder, split, task)).is_file():
            raise InputError(f"{file} is missing; write it with datasets/write_diagrams.py")
        if name not in DatasetCatalog:
            register_coco_instances(name, {}, str(file), str(folder / split))
    return names


def _mix_precision(model: torch.nn.Module, device: str) -> None:
    """Has training's forward pass, and only that, use bfloat16. detectron2's own way needs CUDA."""
    forward = model.forward

    def mixed(batch: list[dict[str, object]]) -> object:
        with torch.autocast(device, torch.bfloat16, enabled=model.training):
            return forward(batch)

    model.forward = mixed


def _by_objects(config: CfgNode) -> RepeatFactorTrainingSampler:
    """Draws an image as often as it has objects. One with a single line teaches little."""
    images = get_detection_dataset_dicts(config.DATASETS.TRAIN)
    counts = torch.tensor([float(len(image["annotations"])) for image in images])
    return RepeatFactorTrainingSampler(counts / counts.mean())


class _Trainer(DefaultTrainer):
    @classmethod
    def build_optimizer(cls, config: CfgNode, model: torch.nn.Module) -> torch.optim.Optimizer:
        if config.SOLVER.OPTIMIZER == "SGD":
            return super().build_optimizer(config, model)
        rate, decay = config.SOLVER.BASE_LR, config.SOLVER.WEIGHT_DECAY
        return torch.optim.AdamW(
            model.parameters(), rate, (0.9, 0.98), weight_decay=decay, fused=True
        )

    @classmethod
    def build_model(cls, config: CfgNode) -> torch.nn.Module:
        model = super().build_model(config).to(memory_format=torch.channels_last)
        if config.MODEL.IMAGENET:
            imagenet.load_into(model.backbone.bottom_up, config.MODEL.IMAGENET)
        if config.SOLVER.BFLOAT16:
            _mix_precision(model, config.MODEL.DEVICE)
        return model

    @classmethod
    def build_train_loader(cls, config: CfgNode) -> Iterable[list[dict[str, object]]]:
        flips = [augment.RandomFlip(), augment.RandomFlip(horizontal=False, vertical=True)]
        mapper = DatasetMapper(config, True, augmentations=flips)
        if config.DATASETS.HINTS:
            primitives = DatasetCatalog.get(config.DATASETS.HINTS)
            mapper = functools.partial(hints.hinted, mapper, primitives)
        sampler = _by_objects(config) if config.DATALOADER.BY_OBJECTS else None
        return build_detection_train_loader(config, mapper=mapper, sampler=sampler)

    @classmethod
    def build_evaluator(cls, config: CfgNode, dataset_name: str) -> COCOEvaluator:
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
    pretrained: str = "",
) -> dict[str, dict[str, float]]:
    """Trains, or resumes, then writes float16 weights and scores the test split.

    `pretrained` names ImageNet weights for a ResNet, on the hub or as a folder.
    """
    names = register(folder, task)
    # The dataset says how many classes there are, as one of version 1 has fewer.
    config = config_for(backbone, len(COCO(annotation_file(folder, "test", task)).cats))
    config.DATASETS.TRAIN, config.DATASETS.TEST = ((name,) for name in names)
    config.DATASETS.HINTS = register(folder, "primitives")[0] if hinted else ""
    config.OUTPUT_DIR = str(workdir)
    apply(config, hints.SETTINGS if hinted else {})
    apply(config, imagenet.SETTINGS if pretrained else {})
    config.merge_from_list(list(overrides))
    config.MODEL.IMAGENET = "" if workdirs.has_checkpoint(workdir) else pretrained
    run = workdirs.Run(task, backbone, hinted, config.SEED, pretrained)
    workdirs.check(workdir, run)
    seed = workdirs.seed_for(workdir, config.SEED, comm.get_rank())
    comm.synchronize()
    if comm.is_main_process():
        workdirs.record(workdir, run)
    seed_all_rng(seed)  # detectron2 applies SEED only in the set-up of its own command line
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
