"""All the common kinds of relation."""

from collections.abc import Callable, Iterator

from construct_search.infer import angles, contacts, lengths, polygons
from construct_search.infer.equations import (
    Relation,
)
from construct_search.infer.scene import Scene

Family = Callable[[Scene], Iterator[Relation]]
COMMON: tuple[Family, ...] = (
    contacts.on_lines,
    contacts.on_circles,
    contacts.touching_lines,
    contacts.touching_circles,
    contacts.centred,
    contacts.special_points,
    polygons.regular_polygons,
    polygons.inscribed_sides,
    lengths.divisions,
    lengths.ratios,
    angles.simple_angles,
    angles.equal_angles,
)


def candidates(scene: Scene) -> list[Relation]:
    """Those that roughly hold in a scene, and that would say something new of it."""
    return [relation for family in COMMON for relation in family(scene)]
