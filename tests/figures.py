"""Problems and pictures that several tests use."""

import numpy as np
import shapely
from PIL import Image, ImageDraw

from construct_search import Point, Problem, Step
from tangram_jax import check_answer

TWO_POINTS = {"A": Point(0j), "B": Point(1 + 0j)}


def reach(*points):
    return Problem(TWO_POINTS, (tuple(Point(complex(p)) for p in points),))


def placed(pieces, leg=50.0, degrees=0.0, mirrored=False):
    """Each piece's vertices in a picture, and the picture's size."""
    turn = leg * np.exp(1j * np.radians(degrees))
    rings = [(p.vertices @ [1, -1j if mirrored else 1j]) * turn for p in pieces]
    every = np.concatenate(rings)
    corner = complex(every.real.min(), every.imag.min()) - leg * (0.6 + 0.6j)
    size = [int(np.ptp(part) + 1.2 * leg) for part in (every.real, every.imag)]
    return [np.stack([(r - corner).real, (r - corner).imag], 1) for r in rings], size


def picture(rings, size, colours=("black",) * 7, paper="white", seam=0.0):
    image = Image.new("RGB", [4 * extent for extent in size], paper)
    for ring, colour in zip(rings, colours, strict=False):
        outline = shapely.Polygon(ring).buffer(-seam / 2, join_style="mitre")
        ImageDraw.Draw(image).polygon(
            (shapely.get_coordinates(outline) * 4 - 0.5).round().ravel().tolist(), colour
        )
    return image.reduce(4)


def faults_on(rings, pieces):
    """What is wrong with pieces as an answer to the exact figure, not to its picture."""
    region = shapely.union_all(
        [shapely.Polygon(ring).buffer(1e-6, join_style="mitre") for ring in rings]
    )
    return check_answer(region, [(p.kind, p.vertices) for p in pieces]).faults


EVERY_KIND_OF_GIVEN = """
given triangle ABC; given rectangle EFGH; given circle c; given line m; given angle UVW
given O = center(c); given point T on c; given point S on AB
given k = circle(midpoint(A, B), sqrt(AB * AC) / 3)
given I = center(incircle(A, B, C)); given J = orthocenter(A, B, C)
given K = foot(C, angle_bisector(A, B, C)); given L = reflect(centroid(A, B, C), m)
given M = intersection(k, AB, 2); given N = foot(C, tangent(A, c))
given P = rotate(towards(S, T, -radius(c)), A, 40 * AB / AC)
given Q = intersection(parallel(C, AB), perpendicular_bisector(E, H))
given R = intersection(perpendicular(G, m), line(divide(A, B, 1/3), T))
given hexagon = regular_polygon(A, S, 6); given r = angle(B, A, 20)
goal A
"""


def steps_of(script, **places):
    """Steps from lines such as `c circle A B`. A point's `at` is the keyword of its name."""
    rows = [row.split() for row in script.split(";")]
    return tuple(Step(name, op, tuple(inputs), places.get(name, 0j)) for name, op, *inputs in rows)
