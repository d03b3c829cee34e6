"""Draws the scenes of a construction, all in one view, so that nothing jumps between them."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from construct_search.geometry.shapes import Circle, Point
from construct_search.render import diagram
from construct_search.render.diagram import FONT, Box, Piece, View, box_of, extremes
from construct_search.render.elements import LOOKS, Draft, Element
from construct_search.render.naming import Places, name_places
from construct_search.render.scenes import Scene
from puzzle_io.drawing import Dot, Drawing, Label, Mark

MARGIN = 2.2  # ems: room for a line's overshoot and a name
NEARBY = 4.0  # of the problem's scale: anything further off is in view only while it is in use
CAPTION_FONT, CAPTION_LEADING, CAPTION_LETTERS = 16, 21, 68


def focus_of(draft: Draft) -> Circle:
    """The region whose objects are always in view."""
    construction = draft.construction
    stated = box_of([*construction.given.values(), *construction.goal])
    return Circle(stated.middle, NEARBY * construction.scale)


def _pieces(elements: Iterable[Element]) -> list[Piece]:
    return [piece for e in elements if "compass" not in e.looks for piece in e.pieces]


def boxes_for(draft: Draft, scenes: Sequence[Scene]) -> list[Box]:
    """For each scene, the box around all that is nearby, and any other point that it uses."""
    focus, near, far = focus_of(draft), list[Piece](), list[tuple[str, Piece]]()
    for element in draft.bare_elements:
        for piece in _pieces([element]):
            if all(focus.offset(at) < 0 for at in extremes(piece)):
                near.append(piece)
            elif isinstance(piece, Point):
                far.append((element.name, piece))
    usual = box_of(near)
    corners = [Point(usual.middle + side * usual.size / 2) for side in (-1, 1)]
    used = ([p for name, p in far if name in s.mentioned and s.start < s.end] for s in scenes)
    return [box_of([*corners, *pieces]) if pieces else usual for pieces in used]


def box_for(draft: Draft) -> Box:
    """Around all that is nearby."""
    return boxes_for(draft, [Scene()])[0]


class Frame(NamedTuple):
    """A picture's size in pixels, and the height of its names."""

    width: int = diagram.WIDTH
    height: int = diagram.HEIGHT
    em: float = FONT

    @property
    def corner(self) -> complex:
        return complex(self.width, self.height)

    @property
    def room(self) -> complex:
        return self.corner - 2 * MARGIN * self.em * (1 + 1j)

    def view_of(self, box: Box) -> View:
        return box.view(box.zoom_to_fit(self.room), self.corner)

    def cut_to(self, box: Box, zoom: float) -> "Frame":
        """No higher than a box needs."""
        needed = zoom * box.size.imag + 2 * MARGIN * self.em
        return self._replace(height=min(self.height, round(needed)))


@dataclass(frozen=True)
class Layout:
    """A construction in one frame and one view."""

    frame: Frame
    elements: Sequence[Element]
    paths: dict[Piece, Places]  # of all the pieces that a name should keep clear of
    named: dict[str, Places]  # where the object of each name runs, points first
    places: dict[str, complex]  # of the names that are always shown
    _marks: dict[tuple[Piece, str], Mark] = field(default_factory=dict)  # which scenes share

    def _mark(self, piece: Piece, look: str) -> Mark:
        if (piece, look) not in self._marks:
            colour, width, _, dashed = LOOKS[look]
            width *= self.frame.em / FONT
            self._marks[piece, look] = diagram.mark_of(
                piece, self.frame.corner, colour, width, dashed
            )
        return self._marks[piece, look]

    def draw(self, scene: Scene, looks: Iterable[str] = LOOKS) -> Drawing:
        """What a scene shows, or only that which has one of some `looks`."""
        (width, height, em), corner = self.frame, self.frame.corner
        order = {look: k for k, look in enumerate(looks)}
        seen = [(scene.look_of(element), element) for element in self.elements]
        seen = sorted((pair for pair in seen if pair[0] in order), key=lambda pair: order[pair[0]])
        marks = [self._mark(piece, look) for look, element in seen for piece in element.pieces]
        marks.sort(key=lambda mark: isinstance(mark, Dot | Label))
        inks = {e.name: LOOKS[look].ink for look, e in seen if e.name and scene.shows_name(e)}
        named = {name: path for name, path in self.named.items() if name in inks}
        paths = [self.paths[piece] for piece in _pieces(element for _, element in seen)]
        places = name_places(named, paths, corner, em, self.places)
        marks += [
            Label(places[name], name, em, ink, halo=True)
            for name, ink in inks.items()
            if name in places
        ]
        return Drawing(width, height, marks)


def layout_of(draft: Draft, frame: Frame, view: View) -> Layout:
    """Names go where the finished figure leaves them room."""
    objects = {name: view.of(shape) for name, shape in draft.construction.objects.items()}
    elements = draft.elements(objects, [*map(view.of, draft.construction.goal)], frame.em)
    paths = {
        piece: diagram.samples_of(piece, frame.corner, frame.em) for piece in _pieces(elements)
    }
    points_first = sorted(elements, key=lambda element: not isinstance(element.pieces[0], Point))
    named = {e.name: paths[e.pieces[0]] for e in points_first if e.name}
    lasting = {e.name: named[e.name] for e in points_first if e.is_always_named}
    places = name_places(lasting, [*paths.values()], frame.corner, frame.em)
    return Layout(frame, elements, paths, named, places)


def draw_scenes(draft: Draft, scenes: Sequence[Scene], frame: Frame) -> list[Drawing]:
    """One picture for each scene."""
    boxes = boxes_for(draft, scenes)
    layouts = {box: layout_of(draft, frame, frame.view_of(box)) for box in set(boxes)}
    return [layouts[box].draw(scene) for box, scene in zip(boxes, scenes, strict=True)]


def captioned(drawing: Drawing, paragraphs: Iterable[str]) -> Drawing:
    """A drawing with some words beneath it."""
    lines = [line for text in paragraphs for line in textwrap.wrap(text, CAPTION_LETTERS)]
    corner = complex(CAPTION_FONT / 2, drawing.height + CAPTION_LEADING / 2)
    words = [
        Label(corner + 1j * CAPTION_LEADING * k, line, CAPTION_FONT, diagram.GIVEN, False)
        for k, line in enumerate(lines)
    ]
    height = drawing.height + CAPTION_LEADING * len(lines) + CAPTION_FONT
    return replace(drawing, height=height, marks=words, insets=[(0j, drawing)])
