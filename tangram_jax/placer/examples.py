"""Training examples: a figure drawn as untidily as real ones, then taken apart piece by piece."""

import cv2
import numpy as np

from tangram_jax.geometry.convex import outlines_of
from tangram_jax.geometry.pieces import CORNERS, KIND_OF_FORM, KINDS, Poses
from tangram_jax.geometry.raster import paint
from tangram_jax.placer import canvas as canvases
from tangram_jax.placer.canvas import CELLS_PER_LEG, NO_PIECE, Canvas

STAGES = 6  # the last is of two pieces or of one, which need least teaching
EDGES = 20
SHAPES = {
    "edges": ((STAGES, EDGES, 5), np.float32),
    "left": ((STAGES, len(KINDS)), np.uint8),
    "choices": ((STAGES, EDGES, 2), np.uint8),
    "corrections": ((STAGES, EDGES, 2, 3), np.int8),  # in CORRECTION_STEPs
}
CORRECTION_STEP = 1 / 32
SLIP = np.array([0, 0.012, 0.012, 0.006])  # how far the network's own placements are off
_OVERSAMPLING = 2


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def _untidy(poses: Poses, rng: np.random.Generator) -> tuple[Canvas, Poses]:
    """The figure turned, with gaps that were closed again and an outline that has crept."""
    turn = rng.uniform(0, 2 * np.pi) if rng.random() < 0.3 else 0.0
    mess = rng.random() * (rng.random() < 0.8)
    centres = (poses[:, 1:3] @ [1, 1j]) * np.exp(1j * turn) * (1 + 0.03 * mess * rng.random())
    poses = np.column_stack([poses[:, 0], centres.real, centres.imag, poses[:, 3] + turn])
    poses += mess * SLIP * rng.normal(size=poses.shape)
    outlines, zoom = outlines_of(CORNERS, poses, 1.0), CELLS_PER_LEG * _OVERSAMPLING
    corner = outlines.min((0, 1)) - rng.uniform(0.3, 0.35, 2)
    columns, rows = ((outlines.max((0, 1)) + 0.3 - corner) * zoom).astype(int)
    mask = np.zeros((rows, columns), np.uint8)
    for outline in outlines:
        paint(mask, [(outline - corner) * zoom], 1)
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _disc(1 + int(mess * rng.uniform(2, 7))))
    creep = round(mess * rng.uniform(-3.5, 2.5))
    mask = (cv2.dilate if creep > 0 else cv2.erode)(mask, _disc(abs(creep)))
    canvas = canvases.canvas_of(np.ascontiguousarray(mask[::_OVERSAMPLING, ::_OVERSAMPLING]))
    poses[:, 1:3] = ((poses[:, 1:3] - corner) * CELLS_PER_LEG + 0.25) / canvas.leg
    return canvas, poses


def training_example(poses: Poses, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """What the network would see at each stage of one figure, and the true choices."""
    canvas, poses = _untidy(poses, rng)
    stages: dict[str, np.ndarray] = {k: np.zeros(*layout) for k, layout in SHAPES.items()}
    for stage in range(STAGES):
        if stage == STAGES - 1 and rng.random() < 0.35:
            canvas, poses = canvases.without(canvas, poses[0]), poses[1:]
        edges = canvases.edges_of(canvas, EDGES)
        choices, corrections, owners = canvases.true_choices(edges, poses)
        stages["edges"][stage], stages["choices"][stage] = edges, choices
        stages["corrections"][stage] = np.round(corrections / CORRECTION_STEP)
        stages["left"][stage] = np.bincount(
            KIND_OF_FORM[poses[:, 0].astype(int)], minlength=len(KINDS)
        )
        # Exposed pieces go first, as they do when the network chooses.
        exposure = np.bincount(owners[choices < NO_PIECE], minlength=len(poses)) ** 2 + 0.01
        taken = rng.choice(len(poses), p=exposure / exposure.sum())
        canvas = canvases.without(canvas, poses[taken] + SLIP * rng.normal(size=4))
        poses = np.delete(poses, taken, 0)
    return stages
