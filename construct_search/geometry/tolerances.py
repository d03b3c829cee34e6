"""When two places count as one, outside the search. The kernel's own are in `kernel/curves.py`.

Each is a share of the figure's scale, unless it says otherwise.
"""

SAME_PLACE = 1e-8  # well above the rounding that a long construction piles up in floats
DISTINCT = 1e-6  # two points any closer give a line or a circle that is mostly rounding
TOUCHING = 1e-11  # squared half chord over squared radius, or the sine between parallels
ROUNDING = 2.0**-52  # of a float
DEGENERATE = 1e-12  # of the coordinates' own size: a length below it is only rounding

SCALE = 200.0  # pixels: about the size of a figure that is stated in words
NEAR = SAME_PLACE * SCALE  # pixels: two places this close in such a figure are one
