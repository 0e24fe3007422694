"""Judges a dungeon by its `tiles`, `doors` and `objects` alone, in the slow and obvious way.

Of a door it reads only the place, the lock and the direction. It shares no code with the generator.
"""

from collections import defaultdict

import numpy as np
from scipy import ndimage

MOVES = {"u": (0, -1), "d": (0, 1), "l": (-1, 0), "r": (1, 0)}
WALKED_OVER = ("start", "exit", "key")


def judge(answer):
    """The four guarantees."""
    region_of, passages = regions(answer)
    objects = answer["objects"]
    [start], exits = ([region_of(one) for one in objects if one["type"] == type] for type in ("start", "exit"))
    keys = [(region_of(one), one["name"]) for one in objects if one["type"] == "key"]
    assert {name for _, name in keys} == {door["lock"] for door in answer["doors"]} - {None}
    reached, is_safe = play(passages, keys, start, exits)
    assert is_safe, "A player can be stranded."
    assert len(reached) == max(reached), "Some floor cannot be reached."


def regions(answer):
    """The part of the floor that a thing is in, and each door as (part, part, lock, one way). Asserts 3 and 4."""
    tiles = np.array([list(row) for row in answer["tiles"]])
    floor = tiles == "."
    assert set(tiles.ravel()) <= set(".# ")
    assert not (floor[[0, -1]].any() or floor[:, [0, -1]].any())
    assert (tiles[ndimage.binary_dilation(floor, np.ones((3, 3)))] != " ").all(), "Floor touches bare rock."
    places = [(one["y"], one["x"]) for one in (*answer["doors"], *answer["objects"])]
    assert len(set(places)) == len(places) and all(floor[place] for place in places)

    shut = floor.copy()
    for door in answer["doors"]:
        shut[door["y"], door["x"]] = False
    parts, count = ndimage.label(shut)
    assert ndimage.label(shut, np.ones((3, 3)))[1] == count, "Two parts touch at a corner."
    solid = [(one["y"], one["x"]) for one in answer["objects"] if one["type"] not in WALKED_OVER]
    for place in solid:
        shut[place] = False
    assert ndimage.label(shut)[1] == count, "Things block a way."
    assert all(shut[y - 1 : y + 2, x].any() or shut[y, x - 1 : x + 2].any() for y, x in solid)

    passages = []
    for door in answer["doors"]:
        beside = {move: (door["y"] + down, door["x"] + across) for move, (across, down) in MOVES.items()}
        ways = "".join(move for move, place in beside.items() if floor[place])
        assert ways in ("ud", "lr"), "A door is not in a wall."
        assert all(shut[beside[move]] for move in ways), "A thing stands in a doorway."
        assert door["one_way"] in (None, *ways)
        before, after = (int(parts[beside[move]]) for move in (ways[::-1] if door["one_way"] == ways[0] else ways))
        assert before != after, "A door can be walked round."
        passages.append((before, after, door["lock"], bool(door["one_way"])))
    return lambda one: int(parts[one["y"], one["x"]]), passages


def play(passages, keys, start, exits):
    """Tries every state, taking or leaving each key. Gives the rooms reached, and whether every state can win."""
    ways, keys_in = defaultdict(list), defaultdict(list)
    for number, (before, after, lock, one_way) in enumerate(passages):
        ways[before].append((after, number, lock))
        ways[after] += [] if one_way else [(before, number, lock)]
    for number, (room, _) in enumerate(keys):
        keys_in[room].append(number)

    def following(room, taken, opened):
        yield from ((room, taken | {key}, opened) for key in keys_in[room])
        held = [keys[key][1] for key in taken]
        for after, door, lock in ways[room]:
            if lock is None or door in opened or (lock != "small" and lock in held):
                yield after, taken, opened
            elif lock == "small" and held.count("small") > len(opened):
                yield after, taken, opened | {door}

    states = [(start, frozenset(), frozenset())]
    sources = {states[0]: []}
    for state in states:
        for after in following(*state):
            if after not in sources:
                states.append(after)
            sources.setdefault(after, []).append(state)
    winning = [state for state in states if state[0] in exits]
    known = set(winning)
    for state in winning:
        winning += (new := set(sources[state]) - known)
        known |= new
    return {state[0] for state in states}, len(known) == len(states)


def follow(answer):
    """Walks the solution, and asserts that each move is legal and that it ends on an exit."""
    doors = {(door["x"], door["y"]): door for door in answer["doors"]}
    things = {(one["x"], one["y"]): one for one in answer["objects"]}
    (x, y), held, opened = next(place for place, one in things.items() if one["type"] == "start"), [], set()
    for move in answer["solution"]["moves"]:
        assert doors.get((x, y), {}).get("one_way") in (None, move)
        x, y = x + MOVES[move][0], y + MOVES[move][1]
        assert answer["tiles"][y][x] == "."
        if (door := doors.get((x, y))) and door["lock"] and (x, y) not in opened:
            assert door["lock"] in held
            opened.add((x, y))
            if door["lock"] == "small":
                held.remove("small")
        assert not door or door["one_way"] in (None, move)
        assert things.get((x, y), {"type": "start"})["type"] in WALKED_OVER
        if things.get((x, y), {}).get("type") == "key":
            held.append(things.pop((x, y))["name"])
    assert things[x, y]["type"] == "exit"


def agrees_with_its_graph(answer):
    """Each room is one part of the floor, and each door joins the rooms that it names."""
    region_of, passages = regions(answer)
    part_of = {}
    for door, (before, after, *_) in zip(answer["doors"], passages, strict=True):
        for room in (door["from"], door["to"]):
            part_of[room] = part_of.get(room, {before, after}) & {before, after}
        assert not door["one_way"] or before in part_of[door["from"]]
    assert all(part_of.values()) and len({part for ends in passages for part in ends[:2]}) == len(part_of)
    for one in answer["objects"]:
        room = answer["rooms"][one["room"]]
        assert 0 <= one["x"] - room["x"] < room["width"] and 0 <= one["y"] - room["y"] < room["height"]
        assert region_of(one) in part_of.get(one["room"], {1})


def judge_wholly(answer):
    judge(answer)
    follow(answer)
    agrees_with_its_graph(answer)
