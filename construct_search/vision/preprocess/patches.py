"""Connected patches of pixels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Int
from scipy.sparse.csgraph import connected_components

from construct_search.vision.carriers import Positions
from construct_search.vision.preprocess.ink import Mask, Plane
from puzzle_io import InputError

MAX_PATCHES = 1500  # of one kind: half a page of text


class Patch(NamedTuple):
    """Some pixels and their box, whose right and bottom edges lie just outside them."""

    rows: Int[np.ndarray, "n"]
    columns: Int[np.ndarray, "n"]
    left: int
    top: int
    right: int
    bottom: int

    @property
    def at(self) -> Positions:
        return centres(self.rows, self.columns)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def extent(self) -> int:
        return max(self.width, self.height)

    @property
    def middle(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def of(self, plane: Plane | Mask) -> np.ndarray:
        return plane[self.rows, self.columns]


def centres(rows: np.ndarray, columns: np.ndarray) -> Positions:
    return columns + 1j * rows + (1 + 1j) / 2


def patch_of(rows: np.ndarray, columns: np.ndarray) -> Patch:
    box = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return Patch(rows, columns, *map(int, box))


def joined(patches: Iterable[Patch]) -> Patch:
    rows, columns = zip(*(patch[:2] for patch in patches), strict=True)
    return patch_of(np.concatenate(rows), np.concatenate(columns))


def patches_in(
    mask: Mask, largest: float = np.inf, fewest: int = 1, connectivity: int = 8
) -> list[Patch]:
    """The connected parts that are no more than `largest` across and have `fewest` pixels."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        mask.view(np.uint8), connectivity=connectivity
    )
    wanted = np.flatnonzero((stats[1:, 2:4].max(1) <= largest) & (stats[1:, 4] >= fewest)) + 1
    if len(wanted) > MAX_PATCHES:
        raise InputError(f"the picture holds more than {MAX_PATCHES} marks; crop it to one figure")
    patches = []
    for label, (x, y, width, height, _) in zip(wanted, stats[wanted].tolist(), strict=True):
        rows, columns = np.nonzero(labels[y : y + height, x : x + width] == label)
        patches.append(Patch(rows + y, columns + x, x, y, x + width, y + height))
    return patches


def without(patches: Sequence[Patch], taken: Sequence[Patch]) -> list[Patch]:
    gone = set(map(id, taken))
    return [patch for patch in patches if id(patch) not in gone]


def mask_of(patches: Iterable[Patch], shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    for patch in patches:
        mask[patch.rows, patch.columns] = True
    return mask


def depths_of(patch: Patch) -> np.ndarray:
    """How far each pixel of a patch is from its outside."""
    cells = patch.rows - patch.top + 1, patch.columns - patch.left + 1
    window = np.zeros((patch.height + 2, patch.width + 2), np.uint8)
    window[cells] = 1
    return cv2.distanceTransform(window, cv2.DIST_L2, cv2.DIST_MASK_5)[cells]


def groups(linked: np.ndarray) -> list[np.ndarray]:
    """The indices of each connected group, given which pairs are linked."""
    if not len(linked):
        return []
    count, group_of = connected_components(linked, directed=False)
    return [np.flatnonzero(group_of == group) for group in range(count)]
