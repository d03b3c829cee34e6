"""The corners of regular polygons, as a class finds them."""

from fractions import Fraction

from construct_search.textbook import angles, methods
from construct_search.textbook.exercise import Exercise


def _stepped_round(work: Exercise, middle: str, first: str, second: str, count: int) -> list[str]:
    """The side is stepped round the circle. Where it is quicker, a corner faces an earlier one."""
    circle, corners = work.circle(middle, first), [first, second]
    start, after = (work.at(name) - work.at(middle) for name in corners)
    for k in range(2, count):
        at = work.at(middle) + start * (after / start) ** k
        if marked := work.point_at(at):
            corners.append(marked)
            continue
        if count % 2 == 0 and count != 6 and k >= count // 2:
            along = work.straight(corners[k - count // 2], middle)
        else:
            along = work.circle(corners[-1], corners[-2])
        corners.append(work.mark(circle, along, at))
    turn = f"{360 / count:g}°"
    reason = f"Each side takes up {turn} at the centre {{{middle}}}, so the polygon is regular."
    work.because(corners[-1], reason)
    return corners


def inscribed(work: Exercise, middle: str, first: str, count: int) -> list[str]:
    """In the circle about `middle` through `first`."""
    second = angles.turned_point(work, first, middle, Fraction(360, count))
    return _stepped_round(work, middle, first, second, count)


def on_side(work: Exercise, first: str, second: str, count: int) -> list[str]:
    """With these two as neighbouring corners."""
    if count == 3:
        return [first, second, angles.turned_point(work, second, first, Fraction(60))]
    if count == 4:
        last = angles.turned_point(work, second, first, Fraction(90))
        third = methods.fourth_corner(work, second, first, last)
        work.because(third, "Its four sides are equal and one angle is right, so it is a square.")
        return [first, second, third, last]
    if count == 6:
        middle = angles.turned_point(work, second, first, Fraction(60))
    else:
        slope = angles.arm(work, second, first, 90 - Fraction(180, count))
        middle = methods.meeting(work, methods.perpendicular_bisector(work, first, second), slope)
    return _stepped_round(work, middle, first, second, count)
