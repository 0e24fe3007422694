"""Slow, obvious measures of levels in each problem's own letters. They share no code with the product."""

from collections import deque
from functools import cache
from itertools import combinations, groupby

STEPS = {"u": (0, -1), "d": (0, 1), "l": (-1, 0), "r": (1, 0)}
SOLID = set("XQS?Bb[]<>")
ARCS = [
    [(0, -1), (0, -2), (0, -3), (0, -4), (1, -4)],
    [(0, -1), (1, -2), (1, -3), (2, -4), (3, -4)],
    [(1, -1), (2, -2), (3, -3), (4, -4), (5, -4), (6, -4)],
]
"""The default player's."""


def rows_of(dna):
    return dna.rstrip("\n").replace("/", "\n").split("\n")


def cells_of(dna):
    """Each tile by its (x, y), in row order."""
    return {(x, y): tile for y, row in enumerate(rows_of(dna)) for x, tile in enumerate(row)}


def distances(start, successors):
    found, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        for following in successors(state):
            if following not in found:
                found[following] = found[state] + 1
                queue.append(following)
    return found


def moved(cell, move):
    return cell[0] + STEPS[move][0], cell[1] + STEPS[move][1]


def maze_metrics(dna, diagonal=False):
    floor = {cell: tile for cell, tile in cells_of(dna).items() if tile != "#"}
    steps = [*STEPS.values(), *[(-1, -1), (1, -1), (-1, 1), (1, 1)] * diagonal]

    @cache
    def around(cell):
        return [(cell[0] + x, cell[1] + y) for x, y in steps if (cell[0] + x, cell[1] + y) in floor]

    reach = [distances(cell, around) for cell in floor]
    return {"regions": len(set(map(frozenset, reach))), "path": max((max(one.values()) for one in reach), default=0)}


def shape_metrics(dna):
    cells = cells_of(dna)
    floor = {cell for cell, tile in cells.items() if tile != "#"}
    ways = {cell: sum(moved(cell, move) in floor for move in STEPS) for cell in cells}
    blocks = [[(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)] for x, y in cells]
    in_room = {cell for block in blocks if floor.issuperset(block) for cell in block}
    pinches = sum([cell in floor for cell in block] in ([1, 0, 0, 1], [0, 1, 1, 0]) for block in blocks)
    rooms = {min(distances(cell, lambda at: {moved(at, move) for move in STEPS} & in_room)) for cell in in_room}
    return {
        "openness": len(floor) / len(cells),
        "rooms": len(rooms),
        "room_share": len(in_room) / max(len(floor), 1),
        "dead_ends": sum(ways[cell] == 1 for cell in floor),
        "junctions": sum(ways[cell] > 2 for cell in floor - in_room),
        "specks": pinches + sum(ways[cell] == 4 for cell in cells.keys() - floor),
    }


def dungeon_move(cells, state, move, exit_needs_keys=True):
    """The state after a move, or None if it is not allowed."""
    at, keys, doors = state
    to = moved(at, move)
    tile = cells.get(to, "#")
    keys, doors = keys | {to} if tile == "K" else keys, doors | {to} if tile == "D" else doors
    is_shut = tile == "X" and exit_needs_keys and len(keys) < [*cells.values()].count("K")
    return None if cells[at] == "X" or tile == "#" or is_shut or len(doors) > len(keys) else (to, keys, doors)


def dungeon_start(cells):
    return next(cell for cell in cells if cells[cell] == "@"), frozenset(), frozenset()


def dungeon_metrics(dna, exit_needs_keys=True):
    cells = cells_of(dna)
    names = {"starts": "@", "exits": "X", "keys": "K", "doors": "D", "enemies": "e", "treasures": "$"}
    metrics = {name: dna.count(tile) for name, tile in names.items()}
    metrics |= {"regions": maze_metrics(dna)["regions"], "solved": 0, "route": 0, "softlock": 0}
    if metrics["starts"] != 1:
        return metrics

    def successors(state):
        return [after for move in STEPS if (after := dungeon_move(cells, state, move, exit_needs_keys))]

    states = distances(dungeon_start(cells), successors)
    hopeful = {state for state in states if cells[state[0]] == "X"}
    if not hopeful:
        return metrics
    route, following = min(map(states.get, hopeful)), {state: successors(state) for state in states}
    while more := {state for state in states.keys() - hopeful if hopeful.intersection(following[state])}:
        hopeful |= more
    return metrics | {"solved": 1, "route": route, "softlock": int(len(hopeful) < len(states))}


def wins_dungeon(dna, moves):
    cells = cells_of(dna)
    state = dungeon_start(cells)
    for move in moves:
        state = state and dungeon_move(cells, state, move)
    return bool(state) and cells[state[0]] == "X"


def sokoban_move(cells, state, move):
    player, crates = state
    to, beyond = moved(player, move), moved(moved(player, move), move)
    if cells.get(to, "#") == "#" or (to in crates and (cells.get(beyond, "#") == "#" or beyond in crates)):
        return None
    return to, crates - {to} | {beyond} if to in crates else crates


def sokoban_parts(dna):
    cells = cells_of(dna)
    return cells, *(frozenset(cell for cell in cells if cells[cell] in tiles) for tiles in ("@+", "$*", ".*+"))


def sokoban_metrics(dna):
    """Tries every move, with no pruning."""
    cells, players, crates, goals = sokoban_parts(dna)
    metrics = {"players": len(players), "crates": len(crates), "goals": len(goals), "solved": 0, "moves": 0}
    front, moves = {(min(players), crates)} if len(players) == 1 else set(), 0
    seen = set(front)
    while front:
        if any(crates <= goals for _, crates in front):
            return metrics | {"solved": 1, "moves": moves}
        front = {after for state in front for move in STEPS if (after := sokoban_move(cells, state, move))} - seen
        seen |= front
        moves += 1
    return metrics


def wins_sokoban(dna, moves):
    """Whether LURD moves are legal, have capitals for just their pushes, and win."""
    cells, players, crates, goals = sokoban_parts(dna)
    state = min(players), crates
    for move in moves:
        after = sokoban_move(cells, state, move.lower())
        if not after or (after[1] != state[1]) != move.isupper():
            return False
        state = after
    return state[1] <= goals


def platformer_moves(rows, arcs):
    """A function from a state to the next ones, each with the jumps it costs. A state is (x, y, the rest of an arc)."""

    def is_open(x, y):
        return 0 <= x < len(rows[0]) and 0 <= y < len(rows) - 1 and rows[y][x] not in SOLID

    @cache
    def has_way(x, y, to_x, to_y):
        """By side steps, each of which comes nearer."""
        nearer = {(x + (to_x > x) - (to_x < x), y), (x, y + (to_y > y) - (to_y < y))} - {(x, y)}
        return not nearer or any(is_open(*cell) and has_way(*cell, to_x, to_y) for cell in nearer)

    def successors(state):
        x, y, rest = state
        moves = [((*rest[0], rest[1:]), 0)] if rest else []
        if rows[y + 1][x] in SOLID:
            moves += [((x + way, y, ()), 0) for way in (1, -1)]
            flights = [tuple((x + way * dx, y + dy) for dx, dy in arc) for arc in arcs for way in (1, -1)]
            moves += [((*flight[0], flight[1:]), 1) for flight in flights]
        else:
            moves += [((x + dx, y + dy, ()), 0) for dx, dy in [(0, 1), (1, 1), (-1, 1), (1, 2), (-1, 2)]]
        return [(after, cost) for after, cost in moves if has_way(x, y, *after[:2])]

    return successors


def platformer_start(rows):
    def footing(x):
        return max((y for y in range(len(rows) - 1) if rows[y][x] not in SOLID and rows[y + 1][x] in SOLID), default=-1)

    first = next((x for x in range(len(rows[0])) if footing(x) >= 0), None)
    if first is None:
        return 0, 0
    x, y = first, footing(first)
    for beside in range(first + 1, min(first + 3, len(rows[0]))):
        lower = footing(beside)
        if lower > y and (y < 2 or any(row[beside] in SOLID for row in rows[: min(y + 2, lower)])):
            x, y = beside, lower
    return x, y


def platformer_metrics(dna, arcs=ARCS):
    rows, cells = rows_of(dna), cells_of(dna)
    successors, jumps = platformer_moves(rows, arcs), {}
    x, y = platformer_start(rows)
    queue = deque([((x, y, ()), 0)] if rows[y][x] not in SOLID else [])
    while queue:
        state, spent = queue.popleft()
        if state not in jumps:
            jumps[state] = spent
            for after, cost in successors(state):
                (queue.append if cost else queue.appendleft)((after, spent + cost))
    reached = [(x - (x == len(rows[0]) - 1 and rows[y + 1][x] not in SOLID), cost) for (x, y, _), cost in jumps.items()]
    farthest = max((x for x, _ in reached), default=-1)

    def is_whole(x, y, tile):
        way, half = {"<": (1, ">"), ">": (-1, "<"), "[": (1, "]"), "]": (-1, "[")}[tile]
        has_top = tile in "<>" or cells.get((x, y - 1), "-") in {"[": "<[", "]": ">]"}[tile]
        return cells.get((x + way, y)) == half and has_top and cells.get((x, y + 1), "X") in SOLID

    return {
        "progress": (farthest + 1) / len(rows[0]),
        "jumps": min((spent for x, spent in reached if x == farthest), default=0),
        "gaps": sum(not is_solid for is_solid, _ in groupby(tile in SOLID for tile in rows[-1])),
        "enemies": dna.count("E"),
        "floating_enemies": sum(tile == "E" and cells.get((x, y + 1)) not in SOLID for (x, y), tile in cells.items()),
        "broken_pipes": sum(not is_whole(x, y, tile) for (x, y), tile in cells.items() if tile in "<>[]"),
        "ground": sum(tile in SOLID for tile in rows[-1]) / len(rows[0]),
        "clutter": sum(tile in SOLID for row in rows[:-1] for tile in row) / (len(cells) - len(rows[0])),
    }


def finishes_platformer(dna, moves, arcs=ARCS):
    rows = rows_of(dna)
    x, y = platformer_start(rows)
    successors, states = platformer_moves(rows, arcs), {(x, y, ())}
    for dx, dy in moves:
        x, y = x + dx, y + dy
        states = {after for state in states for after, _ in successors(state) if after[:2] == (x, y)}
    return bool(states) and x == len(rows[0]) - 1 and rows[y + 1][x] in SOLID


def course_level(dna):
    slices = {"_": ["X"], "g": ["-"], "p": ["X[<", "X]>"], "e": ["XE"], "b": ["X---Q"]}
    slices |= {str(height): ["X" * (height + 1)] for height in range(1, 5)}
    columns = [column.ljust(14, "-") for letter in dna for column in slices[letter]]
    return "\n".join("".join(column[y] for column in columns) for y in reversed(range(14)))


def course_metrics(dna):
    return platformer_metrics(course_level(dna))


def queens_metrics(dna):
    pairs = combinations(enumerate(map(int, dna.split())), 2)
    return {"conflicts": sum(abs(a - b) in (0, lower - upper) for (upper, a), (lower, b) in pairs)}


METRICS = {
    "maze": maze_metrics,
    "dungeon": dungeon_metrics,
    "sokoban": sokoban_metrics,
    "platformer": platformer_metrics,
    "course": course_metrics,
    "queens": queens_metrics,
}


def is_feasible(problem, dna):
    """Whether a level of the default size meets its problem's default targets."""
    found = METRICS[problem](dna)
    match problem:
        case "maze":
            return found["regions"] == 1 and found["path"] >= 28
        case "dungeon":
            counts = [found[name] for name in ("regions", "starts", "keys", "exits", "doors", "softlock")]
            return counts == [1, 1, 1, 1, 0, 0] and 2 <= found["enemies"] <= 4 and found["route"] >= 18
        case "sokoban":
            return found["moves"] >= 10 and found["crates"] == found["goals"]
        case "platformer":
            is_lively = found["jumps"] >= 5 and 2 <= found["gaps"] <= 8 and 3 <= found["enemies"] <= 12
            is_tidy = not found["floating_enemies"] and not found["broken_pipes"] and found["clutter"] <= 0.15
            return found["progress"] == 1 and found["ground"] >= 0.8 and is_lively and is_tidy
        case "course":
            return found["progress"] == 1 and found["jumps"] >= 3
    return found["conflicts"] == 0
