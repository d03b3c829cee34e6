"""Tells arrangements of a set apart, and sorts them by symmetry."""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Complex

from tangram_jax.geometry.convex import outlines_of
from tangram_jax.geometry.outlines import as_complex
from tangram_jax.geometry.pieces import PieceSet, Poses

SAME_PLACE = 0.12  # legs, on every corner
SAME_PLACE_IN_INRADII = 0.6  # of the thinnest piece, where that is less

Corners = Complex[np.ndarray, "pieces corners"]


class Arrangements:
    """A growing collection, in which swapping twins and small slips make nothing new."""

    def __init__(self, piece_set: PieceSet) -> None:
        self._forms = piece_set.forms
        self._near = min(SAME_PLACE, SAME_PLACE_IN_INRADII * piece_set.inradii.min())
        shapes = np.repeat(np.arange(len(piece_set.counts)), piece_set.counts)
        self._is_twin = shapes[:, None] == shapes
        is_corner = np.arange(self._forms.corners.shape[1]) < self._forms.sides[shapes, None]
        # Multiplying by this gives each piece the mean corner of all its twins.
        self._averaging = self._is_twin[:, :, None] * is_corner
        self._averaging = self._averaging / self._averaging.sum((1, 2), keepdims=True)
        self._known: list[Corners] = []
        self._centers = np.zeros((len(shapes), 1), complex)  # a column for each, and some spare

    def __len__(self) -> int:
        return len(self._known)

    def corners_of(self, poses: Poses) -> Corners:
        """Where the pieces' corners lie, in the order of the set."""
        order = np.argsort(self._forms.shapes[poses[:, 0].astype(int)])
        return as_complex(outlines_of(self._forms.corners, poses[order], 1.0))

    def _centers_of(self, corners: Corners) -> Complex[np.ndarray, " pieces"]:
        return (self._averaging * corners).sum((1, 2))

    def _match(self, first: Corners, second: Corners) -> bool:
        apart = np.abs(first[:, None, :, None] - second[:, None]).min(3).max(2)
        return bool(((apart < self._near) & self._is_twin).any(1).all())

    def holds(self, corners: Corners) -> bool:
        """Whether the collection has this arrangement."""
        centers, alike = self._centers_of(corners), np.arange(len(self))
        for known, center in zip(self._centers, centers, strict=True):
            if not len(alike := alike[np.abs(known[alike] - center) < self._near]):
                return False
        return any(self._match(corners, self._known[k]) for k in alike)

    def add(self, poses: Poses) -> bool:
        """Adds an arrangement if it is new, and says whether it was."""
        if self.holds(corners := self.corners_of(poses)):
            return False
        if len(self) == self._centers.shape[1]:
            self._centers = np.tile(self._centers, 2)
        self._centers[:, len(self)] = self._centers_of(corners)
        self._known.append(corners)
        return True

    def add_up_to_symmetry(self, poses: Poses) -> bool:
        """The same, unless it is a known one turned or mirrored. The centroid is the origin."""
        if any(self.holds(image) for image in self._images(self.corners_of(poses))):
            return False
        return self.add(poses)

    def _images(self, corners: Corners) -> Iterator[Corners]:
        """The turned and mirrored copies that may cover the first arrangement's figure."""
        if not self._known:
            return
        first = self._known[0].ravel()
        tip = first[np.abs(first).argmax()]
        for copy in (corners, corners.conj()):
            tips = copy[np.abs(np.abs(copy) - abs(tip)) < self._near / 2]
            while len(tips):
                turn = tip / tips[0]
                yield copy * turn / abs(turn)
                tips = tips[np.abs(tips - tips[0]) > self._near / 2]
