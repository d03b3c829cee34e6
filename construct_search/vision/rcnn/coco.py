"""What the networks see, and the diagram dataset in COCO's format."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely
from jaxtyping import UInt8
from PIL import Image
from tqdm import tqdm

from construct_search.geometry.crossings import meeting_points
from construct_search.geometry.shapes import Circle, Point, Shape
from construct_search.render.diagram import path_of
from construct_search.vision.preprocess.ink import Ink, ink_of
from construct_search.vision.preprocess.tidying import tidied
from construct_search.vision.rcnn.clutter import Clutter
from construct_search.vision.rcnn.diagrams import HEIGHT, STYLES, WIDTH, Style, drawn
from puzzle_io import InputError
from puzzle_io.drawing import png_bytes
from puzzle_io.files import write_atomically

FORMAT_VERSION = 2  # added the classes mark, label and stray
CLASSES = {
    "primitives": ("point", "line", "circle", "mark", "label", "stray"),
    "intersections": ("line-line", "line-circle", "circle-circle"),
}
ACROSS = 320  # pixels along a channel's longer side
MASK_REACH = 6.0  # of those pixels, to each side of an object: a 28×28 mask cannot be thinner
CROSSING_REACH = 12.0  # far enough to show whether its curves bend
FEWEST_INKED = 25  # pixels of the diagram: clutter with less left after tidying is not labelled
SPLITS = ("train", "test")
Region = tuple[int, shapely.Geometry]  # a class, and a place in the diagram's pixels
Channel = UInt8[np.ndarray, "rows columns"]


def channel_of(cover: np.ndarray) -> Channel:
    """Ink as the networks see it: light on black, at their size."""
    zoom = ACROSS / max(cover.shape)
    size = [max(1, round(extent * zoom)) for extent in cover.shape[::-1]]
    return (255 * cv2.resize(cover, size, interpolation=cv2.INTER_AREA).clip(0, 1)).astype(np.uint8)


def channels(ink: Ink) -> tuple[Channel, Channel]:
    """The givens and the goal, apart."""
    of_goal = ink.of_goal
    return channel_of(ink.cover * ~of_goal), channel_of(ink.cover * of_goal)


def _circles_in(shapes: Sequence[Shape]) -> int:
    return sum(isinstance(shape, Circle) for shape in shapes)


def _regions(task: str, shapes: Sequence[Shape]) -> Iterator[Region]:
    """Each object's middle line, or each crossing."""
    if task == "primitives":
        for shape in shapes:
            path = path_of(shape, complex(WIDTH, HEIGHT))
            xy = np.stack([path.real, path.imag], 1)
            kind = 0 if isinstance(shape, Point) else 2 if isinstance(shape, Circle) else 1
            yield kind, shapely.LineString(xy) if kind else shapely.Point(xy[0])
        return
    seen: list[complex] = []
    pairs = itertools.combinations([s for s in shapes if not isinstance(s, Point)], 2)
    # Where three curves meet, the straightest two name the class, as a picture shows no order.
    for pair in sorted(pairs, key=_circles_in):
        for at in meeting_points(*pair, WIDTH):
            if all(abs(at - other) > 1 for other in seen):
                seen.append(at)
                yield _circles_in(pair), shapely.Point(at.real, at.imag)


def _outline(part: shapely.Polygon) -> list[float]:
    """COCO's polygons have no holes, so a ring is slit open."""
    rings = [
        shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.orient_polygons(part))
    ]
    return np.vstack(rings).round(1).ravel().tolist()


def _clutter_regions(ink: Ink, clutter: Sequence[Clutter]) -> Iterator[Region]:
    """The hull of what tidying has left of each."""
    for kind, layer in clutter:
        rows, columns = np.nonzero((layer > 0) & ink.inked)
        if len(rows) > max(FEWEST_INKED, np.count_nonzero(layer) / 5):
            hull = shapely.multipoints(np.c_[columns, rows] + 0.5).convex_hull
            yield CLASSES["primitives"].index(kind), hull


def _annotations(task: str, regions: Iterable[Region]) -> Iterator[dict[str, Any]]:
    zoom = ACROSS / WIDTH
    frame = shapely.box(0, 0, WIDTH * zoom, HEIGHT * zoom)
    for kind, middle in regions:
        middle = shapely.transform(middle, lambda xy: xy * zoom).simplify(0.2)
        if middle.intersects(frame):
            mask = (
                middle.buffer(MASK_REACH if task == "primitives" else CROSSING_REACH, quad_segs=3)
                .simplify(0.2)
                .intersection(frame)
            )
            left, top, right, bottom = mask.bounds
            parts = [_outline(part) for part in shapely.get_parts(mask) if part.area]
            box = [left, top, right - left, bottom - top]
            yield {
                "category_id": kind + 1,
                "segmentation": parts,
                "bbox": box,
                "area": mask.area,
                "iscrowd": 0,
            }


def _examples(
    count: int, seed: Sequence[int], style: Style
) -> Iterator[tuple[Channel, dict[str, list[Region]]]]:
    """Two channels of each diagram, with what each model should find in them."""
    rng = np.random.default_rng(seed)
    with tqdm(total=count, unit="diagram", disable=None, leave=False) as bar:
        while count:
            diagram = style.random_diagram(rng)
            is_used = bool(style.used_share) and rng.random() < style.used_share
            image, clutter = drawn(diagram, rng, is_used)
            try:
                ink = tidied(ink_of(np.asarray(image))).ink
            except InputError:  # its goal lies hidden under the givens
                continue
            for shapes, channel, some in zip(diagram, channels(ink), (clutter, []), strict=True):
                regions = {task: list(_regions(task, shapes)) for task in CLASSES}
                regions["primitives"] += _clutter_regions(ink, some)
                yield channel, regions
            count -= 1
            bar.update()


def annotation_file(folder: Path, split: str, task: str) -> Path:
    """Where a split's COCO file for one of the two models lies. Images are in `folder / split`."""
    return folder / f"{split}-{task}.json"


@np.errstate(divide="ignore", invalid="ignore")  # parallel lines, in NumPy's numbers
def write_split(
    folder: Path, split: str, count: int, seed: int = 0, style: str = "problems"
) -> None:
    """Writes `count` diagrams, each as two images, with a COCO file for each model."""
    images: list[dict[str, Any]] = []
    notes: dict[str, list[dict[str, Any]]] = {task: [] for task in CLASSES}
    examples = _examples(count, [seed, SPLITS.index(split)], STYLES[style])
    for number, (channel, regions) in enumerate(examples):
        name = f"{number // 2:06}-{('given', 'goal')[number % 2]}.png"
        write_atomically(folder / split / name, png_bytes(Image.fromarray(channel)))
        images.append(
            {"id": number, "file_name": name, "height": len(channel), "width": channel.shape[1]}
        )
        for task, some in notes.items():
            for note in _annotations(task, regions[task]):
                some.append(note | {"id": len(some) + 1, "image_id": number})
    for task, names in CLASSES.items():
        document = {
            "info": {"description": f"Synthetic diagrams: {task}", "version": FORMAT_VERSION},
            "categories": [{"id": k, "name": name} for k, name in enumerate(names, 1)],
            "images": images,
            "annotations": notes[task],
        }
        write_atomically(annotation_file(folder, split, task), json.dumps(document))
