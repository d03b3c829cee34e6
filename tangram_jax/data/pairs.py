"""Pairs of pattern and solution in the paper's look: drawn from poses, or read from folders."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from puzzle_io import InputError
from puzzle_io.outcome import naming
from puzzle_io.pictures import open_picture
from tangram_jax.geometry.convex import outlines_of
from tangram_jax.geometry.pieces import CORNERS, Poses
from tangram_jax.geometry.raster import Mask
from tangram_jax.render.cuts import LEG, SIZE, Masks, piece_masks, with_cuts

# The pattern and the solution folders of each split: the paper's, TANGAN's, and a user's own.
LAYOUTS = (
    {"train": ("input_cae", "output_cae"), "test": ("input_test", "output_test")},
    {"train": ("trainA", "trainB"), "test": ("valA", "valB")},
    {
        split: (f"{split}/patterns", f"{split}/solutions")
        for split in ("train", "validation", "test")
    },
)
MID_GREY = 127
LIGHT_PIECE = 15  # TANGAN's darkest piece is 31


def draw_pair(poses: Poses) -> tuple[Mask, Mask, Masks]:
    """The pattern, the solution and a mask for each piece, for poses about the origin."""
    masks = piece_masks(outlines_of(CORNERS, poses, 1.0) * LEG + SIZE / 2, (SIZE, SIZE))
    return masks.max(0), with_cuts(masks, LEG), masks


def _by_stem(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.name.startswith(".") and path.name != "Thumbs.db":
            stem = str(path.relative_to(folder).with_suffix(""))
            if files.setdefault(stem, path) != path:
                raise InputError(f"{path} and {files[stem]} have the same stem")
    return files


def find_pairs(root: Path) -> dict[str, dict[str, tuple[Path, Path]]]:
    """The files of each pair, by split and by name."""
    splits = {}
    for split, names in (item for layout in LAYOUTS for item in layout.items()):
        patterns, solutions = (_by_stem(root / name) for name in names)
        if unmatched := sorted(patterns.keys() ^ solutions.keys()):
            raise InputError(f"{(patterns | solutions)[unmatched[0]]} has no partner")
        if patterns:
            splits[split] = {stem: (patterns[stem], solutions[stem]) for stem in patterns}
    if "train" not in splits:
        expected = " or ".join(" with ".join(layout["train"]) for layout in LAYOUTS)
        raise InputError(f"{root} holds no training pairs; expected {expected}")
    return splits


def _light_on_black(path: Path, level: int) -> Mask:
    with naming(path):
        grey = open_picture(path).max(2)
    if np.median(np.r_[grey[0], grey[-1], grey[:, 0], grey[:, -1]]) > MID_GREY:
        grey = ~open_picture(path).min(2)
    margins = [((extra := max(grey.shape) - n) // 2, extra - extra // 2) for n in grey.shape]
    square = np.pad(grey > level, margins).astype(np.uint8) * 255
    return cv2.resize(square, (SIZE, SIZE), interpolation=cv2.INTER_AREA)


def read_pairs(pairs: dict[str, tuple[Path, Path]]) -> Iterator[tuple[str, Mask, Mask]]:
    """Each pair's name, pattern and solution, at the paper's size and in its look."""
    for name, (pattern, solution) in pairs.items():
        yield name, _light_on_black(pattern, MID_GREY), _light_on_black(solution, LIGHT_PIECE)
