"""Lists the outlines of an SVG's shapes."""

import io
from xml.etree.ElementTree import Element

import numpy as np

from puzzle_io.renderers import PIXELS_PER_INCH
from puzzle_io.svg_document import Window, element_count, with_attributes
from tangram_jax.geometry.outlines import Outline

MOST_OUTLINED = 5000  # elements, and
LONGEST_OUTLINED = 1 << 20  # bytes: a larger drawing is only traced
CURVE_SAMPLES = np.linspace(0, 1, 9)


def outlines_of(root: Element, window: Window | None) -> tuple[Outline, ...]:
    """The closed paths of the shapes, in the file's units, whether or not they can be seen."""
    import svgelements as svg

    def points(part: svg.Subpath) -> Outline:
        straight = (svg.Move, svg.Line, svg.Close)
        steps = ([s.end] if isinstance(s, straight) else s.npoint(CURVE_SAMPLES) for s in part)
        return np.array([tuple(point) for step in steps for point in step], float).reshape(-1, 2)

    size = {"width": repr(window[2]), "height": repr(window[3])} if window else {}
    text = with_attributes(root, **size)
    if len(text) > LONGEST_OUTLINED or element_count(root) > MOST_OUTLINED:
        return ()
    try:
        elements = svg.SVG.parse(io.BytesIO(text), ppi=PIXELS_PER_INCH).elements()
        paths = [abs(svg.Path(shape)) for shape in elements if isinstance(shape, svg.Shape)]
        rings = [points(part) for path in paths for part in path.as_subpaths()]
    except Exception:  # it fails in many ways on what browsers forgive; tracing still works
        return ()
    return tuple(ring for ring in rings if len(ring) > 2 and np.isfinite(ring).all())
