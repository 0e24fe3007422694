"""Builds and alters forts: towers of storeys, each two posts and a lintel, under a roof or battlements.

A change reads what is there from the pieces alone, so it works as well on a fort that someone has drawn.
"""

from collections.abc import Callable

from bocage.core.kernel_random import ArrayRng, PythonRng
from bocage.levels.forts.measures import height, span, towers_of
from bocage.levels.forts.pieces import BLOCK, FURTHEST, ROOF, SNUG, STONE, TARGET, Fort, Piece, Pieces, fort_of
from bocage.levels.genomes import Genomes

Tower = list[Piece]

_LINTEL, _TARGET, _MERLON = 0.3, 0.7, 0.5
_POSTS = {BLOCK: 0.3, STONE: 0.5}
_NARROWEST, _WIDEST = 2.0, 3.6
_TRIES = 8


def new_fort(random: PythonRng, room: int) -> Fort:
    """A new fort of at most `room` pieces."""
    towers = [_tower(random) for _ in range(random.choice([2, 2, 3]))]
    if random.random() < 0.5:
        towers.insert(0, _wall(random))
    fort = towers[0]
    for tower in towers[1:]:
        if len(fort) + len(tower) <= room:
            fort = _joined(random, fort, tower)
    return _tidy(fort)[:room]


def changed_fort(random: PythonRng, fort: Fort, room: int) -> Fort:
    """The fort with one change to one of its towers, and its neighbours moved as far as that needs."""
    for _ in range(_TRIES):
        towers = towers_of(fort)
        at = random.randrange(len(towers))
        towers[at] = random.choice(_CHANGES)(random, towers[at])
        changed = _tidy(_spaced([tower for tower in towers if tower]))
        if _fits(changed, room) and set(changed) != set(fort):
            return changed
    return fort


def cross_towers(genome: Pieces, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    """The mother's front towers, and the father's back ones."""
    random, children = rng.for_python(), []
    for mother, father in zip(map(fort_of, mothers), map(fort_of, fathers), strict=True):
        front, back = towers_of(mother), towers_of(father)
        front, back = front[: random.randint(1, max(len(front) - 1, 1))], back[random.randrange(len(back)) :]
        child = _tidy(_joined(random, _spaced(front), _spaced(back)))
        children.append(child if _fits(child, genome.room) else mother)
    return genome.packed(children)


def _tower(random: PythonRng, middle: float = 0) -> Tower:
    tower = _storey(random, middle, 0, _length(random, _NARROWEST + 0.4, _WIDEST))
    for _ in range(random.choice([0, 1, 1, 2])):
        tower += _storey_on(random, _deck(tower))
    return tower + _crown(random, _deck(tower))


def _wall(random: PythonRng) -> Tower:
    """Courses of stone, each narrower than the one below."""
    wall, width, floor = [], _length(random, 0.9, 1.2), 0.0
    for _ in range(random.randint(1, 2)):
        tall = _length(random, 1, 1.5)
        wall.append(Piece(STONE, 0, floor + tall / 2, width, tall))
        width, floor = width - 0.2, floor + tall
    return wall


def _storey(random: PythonRng, middle: float, floor: float, width: float, may_be_stone: bool = True) -> Tower:
    kind = STONE if may_be_stone and random.random() < (0.5 if floor else 0.7) else BLOCK
    tall, post = _length(random, 1.3, 2), _POSTS[kind]
    reach = (width - post) / 2 - 0.1
    storey = [Piece(kind, middle + side * reach, floor + tall / 2, post, tall) for side in (-1, 1)]
    storey.append(Piece(random.choice([kind, BLOCK]), middle, floor + tall + _LINTEL / 2, width, _LINTEL))
    return storey + [_target(middle, floor)] * (random.random() < (0.5 if floor else 0.85))


def _storey_on(random: PythonRng, deck: Piece) -> Tower:
    width = max(min(deck.w, _WIDEST) - random.choice([0, 0.4, 0.6]), _NARROWEST)
    return _storey(random, deck.x, deck.top, width, may_be_stone=deck.kind == STONE)


def _crown(random: PythonRng, deck: Piece) -> Tower:
    if random.random() < 0.65:
        pitch = round(deck.w * random.uniform(0.3, 0.55), 1)
        return [Piece(ROOF, deck.x, deck.top + pitch / 2, deck.w, pitch)]
    reach = (deck.w - _MERLON) / 2
    sides = (-1, 0, 1) if deck.w > 2.5 else (-1, 1)
    return [Piece(deck.kind, deck.x + side * reach, deck.top + _MERLON / 2, _MERLON, _MERLON) for side in sides]


def _target(x: float, floor: float) -> Piece:
    return Piece(TARGET, x, floor + _TARGET / 2, _TARGET, _TARGET)


def _rebuilt(random: PythonRng, tower: Tower) -> Tower:
    return _tower(random, round(sum(span(tower)) / 2, 1))


def _removed(random: PythonRng, tower: Tower) -> Tower:
    return []


def _with_neighbour(random: PythonRng, tower: Tower) -> Tower:
    return _joined(random, tower, _tower(random)) if random.random() < 0.7 else _joined(random, _wall(random), tower)


def _moved(random: PythonRng, tower: Tower) -> Tower:
    return _shifted(tower, _length(random, -1, 1))


def _raised(random: PythonRng, tower: Tower) -> Tower:
    if not _decks(tower):
        return tower
    storey = _storey_on(random, _deck(tower))
    return _up_to(tower, _deck(tower)) + storey + _crown(random, _deck(storey))


def _cut_down(random: PythonRng, tower: Tower) -> Tower:
    """A new crown, on any of its decks."""
    if not _decks(tower):
        return tower
    deck = random.choice(_decks(tower))
    return _up_to(tower, deck) + _crown(random, deck)


def _remade(random: PythonRng, tower: Tower) -> Tower:
    """Timber for stone, or stone for timber, all along one level."""
    chosen = random.choice(tower)
    other = {BLOCK: STONE, STONE: BLOCK}.get(chosen.kind, chosen.kind)
    return [
        piece._replace(kind=other) if (piece.kind, piece.y) == (chosen.kind, chosen.y) else piece for piece in tower
    ]


def _with_target_toggled(random: PythonRng, tower: Tower) -> Tower:
    """A target moves into the room under a deck, or out of it."""
    if not _decks(tower):
        return tower
    deck = random.choice(_decks(tower))
    below = [piece for piece in tower if piece.y < deck.y and abs(piece.x - deck.x) < (piece.w + _TARGET) / 2]
    floor = max(below, key=lambda piece: piece.top, default=None)
    if floor and floor.kind == TARGET:
        return [piece for piece in tower if piece is not floor]
    target = _target(deck.x, floor.top if floor else 0)
    return [*tower, target] if target.top < deck.bottom else tower


_CHANGES: list[Callable[[PythonRng, Tower], Tower]] = [
    _rebuilt,
    _removed,
    _with_neighbour,
    _moved,
    _raised,
    _cut_down,
    _remade,
    _with_target_toggled,
]


def _decks(tower: Tower) -> Tower:
    """The pieces that are wide enough to build on."""
    return [piece for piece in tower if piece.kind in _POSTS and piece.w >= _NARROWEST]


def _deck(tower: Tower) -> Piece:
    return max(_decks(tower), key=lambda piece: piece.top)


def _up_to(tower: Tower, deck: Piece) -> Tower:
    return [piece for piece in tower if piece.top < deck.top + SNUG]


def _joined(random: PythonRng, front: Tower, back: Tower) -> Tower:
    return front + _shifted(back, span(front)[1] + _length(random, 0.4, 1.6) - span(back)[0])


def _spaced(towers: list[Tower]) -> Tower:
    """Moves each tower back until it is clear of the one before, and closes wide gaps."""
    fort: Tower = []
    for tower in towers:
        gap = span(tower)[0] - span(fort)[1] if fort else 1
        fort += _shifted(tower, min(max(gap, 0.2), _WIDEST) - gap)
    return fort


def _shifted(tower: Tower, by: float) -> Tower:
    return [piece._replace(x=piece.x + by) for piece in tower]


def _tidy(fort: Tower) -> Tower:
    """To the millimetre, and tower by tower from the ground up."""
    rounded = [Piece(kind, *(round(number, 3) + 0.0 for number in box)) for kind, *box in fort]
    return [piece for tower in towers_of(rounded) for piece in sorted(tower, key=_order_of_laying)]


def _order_of_laying(piece: Piece) -> tuple[float, float]:
    return round(piece.bottom, 2), piece.x


def _fits(fort: Fort, room: int) -> bool:
    return 0 < len(fort) <= room and max(height(fort), *map(abs, span(fort))) <= FURTHEST


def _length(random: PythonRng, least: float, most: float) -> float:
    return round(random.uniform(least, most), 1)
