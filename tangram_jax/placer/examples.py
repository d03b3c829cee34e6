"""Training examples: a figure drawn as untidily as real ones, then taken apart piece by piece."""

import cv2
import numpy as np

from tangram_jax.geometry.convex import outlines_of
from tangram_jax.geometry.pieces import CORNERS, KIND_OF_FORM, KINDS, Poses
from tangram_jax.geometry.raster import paint
from tangram_jax.placer import canvas as canvases
from tangram_jax.placer.canvas import CELLS_PER_LEG, NO_PIECE, Canvas

STAGES = 6  # the last is of two pieces or of one, which need least training
EDGES = 20
SHAPES = {
    "edges": ((STAGES, EDGES, 5), np.float32),
    "left": ((STAGES, len(KINDS)), np.uint8),
    "choices": ((STAGES, EDGES, 2), np.uint8),
    "corrections": ((STAGES, EDGES, 2, 3), np.int8),  # in CORRECTION_STEPs
}
CORRECTION_STEP = 1 / 32
POSE_NOISE = np.array([0, 0.012, 0.012, 0.006])  # how far the network's own placements are off
_OVERSAMPLING = 2
# How figures are distorted. The dataset's version stands for these values.
_TURNED_SHARE, _DISTORTED_SHARE = 0.3, 0.8
_MAX_SPREAD = 0.03  # of the pieces' distances from the centre
_MARGIN = 0.3, 0.35  # legs around the figure, at least and at most
_CLOSING, _DILATION = (2, 7), (-3.5, 2.5)  # ranges of radii, in oversampled cells
_LAST_PIECE_SHARE = 0.35  # of last stages, that have one piece left rather than two
_HIDDEN_WEIGHT = 0.01  # so that a piece at no edge can still be taken


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def _distorted(poses: Poses, rng: np.random.Generator) -> tuple[Canvas, Poses]:
    """The figure turned, with gaps that were closed again, and its outline grown or shrunk."""
    turn = rng.uniform(0, 2 * np.pi) if rng.random() < _TURNED_SHARE else 0.0
    severity = rng.random() * (rng.random() < _DISTORTED_SHARE)
    centres = (
        (poses[:, 1:3] @ [1, 1j]) * np.exp(1j * turn) * (1 + _MAX_SPREAD * severity * rng.random())
    )
    poses = np.column_stack([poses[:, 0], centres.real, centres.imag, poses[:, 3] + turn])
    poses += severity * POSE_NOISE * rng.normal(size=poses.shape)
    outlines, zoom = outlines_of(CORNERS, poses, 1.0), CELLS_PER_LEG * _OVERSAMPLING
    corner = outlines.min((0, 1)) - rng.uniform(*_MARGIN, 2)
    columns, rows = ((outlines.max((0, 1)) + _MARGIN[0] - corner) * zoom).astype(int)
    mask = np.zeros((rows, columns), np.uint8)
    for outline in outlines:
        paint(mask, [(outline - corner) * zoom], 1)
    mask = cv2.morphologyEx(
        mask, cv2.MORPH_CLOSE, _disc(1 + int(severity * rng.uniform(*_CLOSING)))
    )
    dilation = round(severity * rng.uniform(*_DILATION))
    mask = (cv2.dilate if dilation > 0 else cv2.erode)(mask, _disc(abs(dilation)))
    canvas = canvases.canvas_of(np.ascontiguousarray(mask[::_OVERSAMPLING, ::_OVERSAMPLING]))
    poses[:, 1:3] = (
        (poses[:, 1:3] - corner) * CELLS_PER_LEG + 1 / (2 * _OVERSAMPLING)
    ) / canvas.leg
    return canvas, poses


def training_example(poses: Poses, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """What the network would see at each stage of one figure, and the true choices."""
    canvas, poses = _distorted(poses, rng)
    stages: dict[str, np.ndarray] = {k: np.zeros(*layout) for k, layout in SHAPES.items()}
    for stage in range(STAGES):
        if stage == STAGES - 1 and rng.random() < _LAST_PIECE_SHARE:
            canvas, poses = canvases.without(canvas, poses[0]), poses[1:]
        edges = canvases.edges_of(canvas, EDGES)
        choices, corrections, owners = canvases.true_choices(edges, poses)
        stages["edges"][stage], stages["choices"][stage] = edges, choices
        stages["corrections"][stage] = np.round(corrections / CORRECTION_STEP)
        stages["left"][stage] = np.bincount(
            KIND_OF_FORM[poses[:, 0].astype(int)], minlength=len(KINDS)
        )
        # Exposed pieces go first, as they do when the network chooses.
        exposure = (
            np.bincount(owners[choices < NO_PIECE], minlength=len(poses)) ** 2 + _HIDDEN_WEIGHT
        )
        taken = rng.choice(len(poses), p=exposure / exposure.sum())
        canvas = canvases.without(canvas, poses[taken] + POSE_NOISE * rng.normal(size=4))
        poses = np.delete(poses, taken, 0)
    return stages
