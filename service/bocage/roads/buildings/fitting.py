"""Fits each building's wings into its lot."""

import math

from bocage.core.kernel_random import fraction, word
from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.convex import chord
from bocage.geometry.vectors import Floats
from bocage.growth.tables import Record, Table
from bocage.roads.buildings.tables import BACK, BARN, BAY, CHURCH, FLAT, FRONT, GABLED, HIPPED, INN, MAIN

NARROWEST, SHALLOWEST = 4.0, 4.5
_PAVEMENT = 1.3
"""The least metres from the kerb to a door."""
_PARTY_WALL, _GARDEN = 0.005, 1.4
"""Metres from the sides of the lot, in a terrace and out of one."""
_WIDEST_TERRACED = 21.0
_MOST_FALL = 2.0
"""Metres that the ground may fall under a house."""
_ATTEMPTS = 5
_STOREY, _BARN_STOREY, _NAVE = 2.9, 4.4, 7.0
_HIGHEST_RISE = 8.0


@kernel
def measure_room(table: Table, depth: float, widths: Floats) -> None:
    """The widest oblong of this depth that fits behind the pavement of each lot."""
    for number in range(len(table)):
        left, right = _span(table[number], _PAVEMENT, _PAVEMENT + depth, _PARTY_WALL)
        widths[number] = right - left


@kernel
def fit_wings(table: Table, wings: Table) -> None:
    """Each lot must have room for the smallest building."""
    for number in range(len(table)):
        building, own = table[number], wings[number]
        _fit_main(building, own[MAIN])
        if building.kind == CHURCH:
            _add_tower_and_chancel(building, own)
        else:
            _add_wings(building, own)
        entrance = own[FRONT] if own[FRONT].far > own[FRONT].near else own[MAIN]
        bays = _bays(entrance)
        bay = (bays - (_chance(building, 0) < 0.5)) // 2
        building.door = complex(entrance.left + (entrance.right - entrance.left) * (bay + 0.5) / bays, entrance.near)


@inlined
def _fit_main(building: Record, main: Record) -> None:
    """Gives up its garden and its size, little by little, until it fits."""
    width, depth, setback = _wishes(building)
    margin = _PARTY_WALL if building.is_terraced else _GARDEN
    for attempt in range(_ATTEMPTS + 1):
        kept = 1 - attempt / _ATTEMPTS
        main.near = _PAVEMENT + (setback - _PAVEMENT) * kept**2
        main.far = main.near + SHALLOWEST + (depth - SHALLOWEST) * math.sqrt(kept)
        left, right = _span(
            building, main.near, main.far + margin * kept * (not building.is_terraced), max(margin * kept, _PARTY_WALL)
        )
        fall = _MOST_FALL * (2 if building.kind == CHURCH else 1) - abs(building.gradient.imag) * (main.far - main.near)
        fitted = min(right - left, width, max(fall / max(abs(building.gradient.real), 1e-9), NARROWEST))
        wanted = 6.0 if building.is_terraced else 0.75 * width
        if fall > 0 and fitted >= NARROWEST + max(wanted - NARROWEST, 0) * kept:
            break
    share = 0.5 if building.kind == CHURCH else 0.15 + 0.7 * _chance(building, 1)
    main.left = left + (right - left - fitted) * share
    main.right = main.left + fitted
    storey = _NAVE if building.kind == CHURCH else _BARN_STOREY if building.kind == BARN else _STOREY
    main.is_ridge_along = fitted >= 0.9 * (main.far - main.near) and building.kind != CHURCH
    _raise(building, main, building.storeys, building.storeys * storey * (0.95 + 0.12 * _chance(building, 2)))


@inlined
def _wishes(building: Record) -> tuple[float, float, float]:
    """Its width, its depth, and how far it is set back."""
    width, depth = (
        building.width * (0.85 + 0.3 * _chance(building, 3)),
        building.depth * (0.9 + 0.2 * _chance(building, 4)),
    )
    if building.is_terraced:  # Half of them are deep, and so turn a gable to the street.
        depth *= 1.55 if _chance(building, 5) < 0.5 else 1.05
        return max(width, _WIDEST_TERRACED), depth, _PAVEMENT + 0.6 * _chance(building, 6)
    setback = 2.5 + (2 + 6 * min(max(building.outskirts, 0.0), 1.0)) * _chance(building, 6)
    if building.kind != CHURCH and _chance(building, 5) < 0.2:
        width, depth = depth, width
    return max(width, NARROWEST), max(depth, SHALLOWEST), setback + 4 * (building.kind == BARN)


@inlined
def _add_wings(building: Record, wings: Table) -> None:
    """Each spans whole bays of the main wing, and is lower, so that its roof runs into that one."""
    main, bays = wings[MAIN], _bays(wings[MAIN])
    bay, depth = (main.right - main.left) / bays, main.far - main.near
    spanned = 2 if bays > 2 and 2 * bay - 0.7 < depth else 1
    if bays < 2:
        return
    if building.kind != BARN and not building.is_terraced and bays > 2 and _chance(building, 7) < 0.4:
        left = (
            main.left + bay * (bays - spanned) * (_chance(building, 8) < 0.5)
            if spanned > 1
            else main.left + bay * (bays // 2)
        )
        storeys = main.storeys if spanned > 1 else 1
        _add_wing(
            building, main, wings[FRONT], left, spanned * bay, max(main.near - 2.4, _PAVEMENT), main.near, storeys
        )
    if building.kind == INN or _chance(building, 9) < 0.45:
        left, length = (
            main.left + bay * (bays - spanned) * (_chance(building, 10) < 0.5),
            spanned * (2 + 1.5 * _chance(building, 11)),
        )
        storeys = max(main.storeys - (spanned == 1 or _chance(building, 12) < 0.6), 1)
        _add_wing(building, main, wings[BACK], left, spanned * bay, main.far, main.far + length, storeys)


@helper
def _add_wing(
    building: Record, main: Record, wing: Record, left: float, width: float, near: float, far: float, storeys: int
) -> None:
    """If there is room for it."""
    low, high = _span(building, near, far, 0.3)
    fall = abs(building.gradient.imag) * (max(far, main.far) - min(near, main.near))
    if far - near > 1.5 and low <= left + 0.35 and left + width - 0.35 <= high and fall < _MOST_FALL:
        wing.left, wing.right, wing.near, wing.far = left + 0.35, left + width - 0.35, near, far
        _raise(building, wing, storeys, main.eaves * storeys / main.storeys - 0.15)
        wing.roof = GABLED if wing.roof == HIPPED else wing.roof
        wing.rise = min(wing.rise, main.rise)


@inlined
def _add_tower_and_chancel(building: Record, wings: Table) -> None:
    """Both are taken out of the nave's own length."""
    tower, nave, chancel = wings[FRONT], wings[MAIN], wings[BACK]
    middle, length, width = (nave.left + nave.right) / 2, nave.far - nave.near, nave.right - nave.left
    side = min(0.62 * width, 0.4 * length)
    tower.left, tower.right, tower.near, tower.far = middle - side / 2, middle + side / 2, nave.near, nave.near + side
    nave.near = tower.far
    tower.storeys, tower.eaves = 4, max(nave.eaves + nave.rise + 5, 3.1 * side)
    tower.roof, tower.rise = HIPPED, side * (0.6 if _chance(building, 7) < 0.25 else 2.1)
    if length > 1.8 * width:
        chancel.left, chancel.right, chancel.far = middle - 0.34 * width, middle + 0.34 * width, nave.far
        chancel.near = nave.far = nave.far - 0.2 * length
        _raise(building, chancel, nave.storeys, 0.8 * nave.eaves)


@helper
def _raise(building: Record, wing: Record, storeys: int, eaves: float) -> None:
    span = wing.far - wing.near if wing.is_ridge_along else wing.right - wing.left
    pitch = 0.0 if building.roof == FLAT else 0.85 + 0.3 * _chance(building, 13)
    wing.storeys, wing.eaves, wing.roof, wing.rise = storeys, eaves, building.roof, min(pitch * span / 2, _HIGHEST_RISE)


@helper
def _span(building: Record, near: float, far: float, margin: float) -> tuple[float, float]:
    """A lot is convex, so it holds an oblong if it holds its front and its back."""
    plot = building.plot
    front, back = chord(plot, len(plot), near - _PARTY_WALL), chord(plot, len(plot), far + _PARTY_WALL)
    return max(max(front[0], back[0]) + margin, building.frontage[0]), min(
        min(front[1], back[1]) - margin, building.frontage[1]
    )


@inlined
def _bays(wing: Record) -> int:
    return max(int((wing.right - wing.left) / BAY + 0.5), 1)


@helper
def _chance(building: Record, number: int) -> float:
    return fraction(word(building.key, number))
