"""All the common kinds of relation."""

from collections.abc import Callable, Iterator

from construct_search.infer.candidates import angles, areas, contacts, lengths, polygons
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import Relation, Salience

BESIDE_A_FORMULA = 0.1  # what is left of a simple relation's odds where a caption states another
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
    areas.halved_polygons,
)


def candidates(scene: Scene) -> list[Relation]:
    """Those that roughly hold in a scene, and that would say something new of it."""
    found = [relation for family in COMMON for relation in family(scene)]
    if not scene.layout.diagram.has_formula:
        return found
    return [
        r if r.salience >= Salience.PLAIN else r._replace(odds=BESIDE_A_FORMULA * r.odds)
        for r in found
    ]
