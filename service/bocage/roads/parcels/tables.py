"""Blocks and lots as compiled code sees them. A point is a complex number: x east, and y north."""

from bocage.growth.tables import row_type

MOST_CORNERS = 8
STRAIGHT = 0.5
"""Metres that a side may stray from the outline."""

KERB = row_type(start=complex, end=complex, reach=float, number=int, edge=int)
SIDE = row_type(
    start=complex,
    end=complex,
    turns=(float, 2),  # At its start and at its end, in radians to the left.
    block=int,
    is_front=bool,
    is_on_square=bool,
    depth=float,  # Of its row, as expected.
    reach=float,  # As deep as its row may be, where there is room.
)
ROW = row_type(
    origin=complex,
    along=complex,
    corners=(complex, 4),  # In the row's own frame.
    probe=float,  # The y at which its free stretches are measured.
    depth=float,
    width=float,  # Of a lot.
    block=int,
)
LOT = row_type(
    corners=(complex, MOST_CORNERS),  # The last is repeated to fill them.
    count=int,
    middle=complex,
    door=complex,  # The point before it on the front of its row.
    radius=float,
    area=float,
    block=int,
    kerb=int,  # The one that it fronts, or NONE.
    is_corner=bool,
)
OBSTACLE = row_type(start=complex, end=complex)
