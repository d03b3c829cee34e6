"""Printed pages and real pieces, as a phone would see them."""

import cv2
import numpy as np
import shapely
from PIL import Image, ImageDraw

from puzzle_io.pages import mapped

CELL = 400
RAINBOW = ("#d62828", "#f77f00", "#fcdf49", "#2a9d4f", "#3a86ff", "#8338ec", "#ff70a6")


def in_cell(pieces, corner, degrees=0.0, size=0.8 * CELL):
    """Each piece's vertices, fitted into the middle of a cell."""
    rings = [(p.vertices @ [1, 1j]) * np.exp(1j * np.radians(degrees)) for p in pieces]
    rings = [np.stack([ring.real, ring.imag], 1) for ring in rings]
    low, high = np.vstack(rings).min(0), np.vstack(rings).max(0)
    return [(r - (low + high) / 2) * size / (high - low).max() + corner + CELL / 2 for r in rings]


def region_of(rings):
    return shapely.union_all([shapely.Polygon(r).buffer(1e-6, join_style="mitre") for r in rings])


def page_of(figures, columns, ink="#151515", frames=False, outline=0, degrees=0.0, seam=0.0):
    """A sheet with a title and captions, and the pieces of each figure on it."""
    rows = -(-len(figures) // columns)
    image = Image.new("RGB", (2 * (columns * CELL + 120), 2 * (rows * CELL + 160)), "white")
    pen, placed = ImageDraw.Draw(image), []
    pen.text((130, 60), "Can you make these with all the pieces?", "black", font_size=44)
    for k, pieces in enumerate(figures):
        corner = np.array([60 + k % columns * CELL, 100 + k // columns * CELL])
        placed.append(rings := in_cell(pieces, corner, degrees))
        for ring, colour in zip(rings, [ink] * 99 if isinstance(ink, str) else ink, strict=False):
            face = shapely.Polygon(ring).buffer(-seam / 2, join_style="mitre")
            if not outline:
                pen.polygon(
                    (2 * shapely.get_coordinates(face) - 0.5).round().ravel().tolist(), colour
                )
        for ring in shapely.get_rings(shapely.get_parts(region_of(rings))) if outline else ():
            pen.line(
                (2 * shapely.get_coordinates(ring)).ravel().tolist(), ink, 2 * outline, "curve"
            )
        pen.text(2 * (corner + np.array([12, CELL - 30])), f"No. {k + 80}", "black", font_size=30)
        if frames:
            pen.rectangle([*2 * (corner + 4), *2 * (corner + CELL - 4)], outline="black", width=4)
    return image.reduce(2), placed


def photograph(
    page,
    tilt,
    heading=30.0,
    seed=0,
    table="#6b4f35",
    fill=0.85,
    focal=1.0,
    shade=0.5,
    size=(1600, 1200),
):
    """A page on a table under a shadow, and the homography from the page to the photograph."""
    rng, size = np.random.default_rng(seed), np.array(size)
    axis = np.array([np.cos(np.radians(heading)), np.sin(np.radians(heading)), 0])
    turn = (
        cv2.Rodrigues(axis * np.radians(tilt))[0]
        @ cv2.Rodrigues(np.array([0, 0, rng.uniform(-0.2, 0.2)]))[0]
    )
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * page.size
    camera = np.array(
        [[focal * size[0], 0, size[0] / 2], [0, focal * size[0], size[1] / 2], [0, 0, 1]]
    )
    for distance in np.geomspace(0.5, 20, 200) * max(page.size):
        shift = np.array([0, 0, distance]) - turn[:, :2] @ corners.mean(0)
        to_photo = camera @ np.column_stack([turn[:, :2], shift])
        if (np.abs(2 * mapped(corners, to_photo) / size - 1) < fill).all():
            break
    grain = cv2.resize(rng.normal(1, 0.09, (size[1] // 5, 30)), size.tolist())[..., None]
    ground = np.asarray(Image.new("RGB", size.tolist(), table)) * grain
    centred = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    matrix = np.linalg.inv(centred) @ to_photo @ centred
    sheet = np.dstack([0.9 * np.asarray(page), np.ones(page.size[::-1])]).astype(np.float32)
    seen = cv2.warpPerspective(sheet, matrix, size.tolist())
    y, x = np.ogrid[: size[1], : size[0]]
    shadow_x, shadow_y = rng.uniform(0.2, 0.8, 2) * size
    beyond = np.hypot(x - shadow_x, y - shadow_y) / size[0] - 0.2
    light = (1 - 0.2 * x / size[0]) * (1 - shade / 2 + shade / 2 * np.tanh(beyond / 0.012))
    photo = ((seen[..., :3] + ground * (1 - seen[..., 3:])) * light[..., None]).astype(np.float32)
    photo = cv2.GaussianBlur(photo, (0, 0), 0.9) + 3 * rng.standard_normal(photo.shape, np.float32)
    return Image.fromarray(photo.clip(0, 255).astype(np.uint8)), to_photo


def matched(solution, placed, to_photo=None):
    """For each solved figure, the index of the true one that it answers, or None."""
    to_page = np.eye(3) if to_photo is None else np.linalg.inv(to_photo)

    def answers(figure, rings):
        true = region_of(rings)
        found = region_of([mapped(piece.vertices, to_page) for piece in figure.pieces])
        return true.intersection(found).area > 0.93 * true.union(found).area

    solved = [figure for figure in solution.figures or [solution] if figure.pieces]
    return [next((k for k, r in enumerate(placed) if answers(f, r)), None) for f in solved]
