"""Proves that a mission can be built and cannot strand a player, or says why not."""

from bisect import bisect_left
from functools import reduce
from itertools import pairwise
from operator import or_

import networkx as nx

from bocage.core.diagnostics import Diagnostic, diagnostic, did_you_mean, excerpt
from bocage.core.errors import NothingFits
from bocage.dungeons.mission.graph import SMALL, Door, Mission, Thing
from bocage.dungeons.proof.route import Move, route_to
from bocage.dungeons.proof.states import StateSpace
from bocage.dungeons.proof.traps import Trap, Visit, find_trap, visits

_FEWEST_CYCLES_TO_CROSS = 4
"""K3,3 has four independent cycles, and K5 six."""
_MOST_MOVES_SHOWN = 24


def require_whole(mission: Mission) -> None:
    """There is an exit, a key for each lock, and a lock for each key."""
    if not mission.exits:
        raise NothingFits.at(mission.steps[-1].at, "no-exit", "The mission has no exit.", "End it with `exit()`.")
    keys, locks = {key.name for key in mission.keys}, {door.lock for door in mission.doors}
    for door in mission.doors:
        if door.lock is not None and door.lock not in keys:
            name = excerpt(door.lock)
            hint = did_you_mean(door.lock, keys, f"Put `key({name})` in a room before it.")
            raise NothingFits.at(door.lock_at, "no-key", f"The `{name}` lock has no key.", str(hint))
    for key in mission.keys:
        if key.name not in locks:
            hint = f"Put `lock({excerpt(key.name)})` before a door; or for a mere thing, use `put`."
            raise NothingFits.at(key.at, "no-lock", f"The `{excerpt(key.name)}` key opens no door.", hint)


def require_planar(mission: Mission) -> None:
    doors = mission.doors
    if len(doors) - len(mission.rooms) + 1 >= _FEWEST_CYCLES_TO_CROSS and _must_cross(doors):
        door = doors[bisect_left(range(len(doors)), True, key=lambda last: _must_cross(doors[: last + 1]))]
        ends = f"from {mission.label(door.source)} to {mission.label(door.target)}"
        message = f"This `link`, {ends}, would have to cross another corridor: the graph is not planar."
        raise NothingFits.at(door.at, "not-planar", message, "Take it out, or link to another room.")


def require_no_trap(space: StateSpace) -> None:
    """Every room can be reached, and the exit can be from every state."""
    thorough = list(visits(space))
    _require_every_room(space, thorough)
    if trap := find_trap(space, thorough):
        raise _trap_error(space, trap)


def _must_cross(doors: list[Door]) -> bool:
    graph = nx.Graph(door[:2] for door in doors)
    for edges in nx.biconnected_component_edges(graph):
        cycles = len(edges) - len({room for edge in edges for room in edge}) + 1
        if cycles >= _FEWEST_CYCLES_TO_CROSS and not nx.is_planar(nx.Graph(edges)):
            return True
    return False


def _require_every_room(space: StateSpace, thorough: list[Visit]) -> None:
    mission, reached = space.mission, reduce(or_, (visit.free for visit in thorough))
    unreached = {room for room, zone in enumerate(space.zone_of) if not reached >> zone & 1}
    if not unreached:
        return
    door = mission.doors[mission.rooms[min(unreached)].doors[0]]
    keys = [key for key in mission.keys if key.name == door.lock]
    lost = next((key for key in keys if key.room in unreached), None)
    name = excerpt(door.lock or "")
    if lost:
        cause = f"its `{name}` key, from line {lost.at.line}, lies in {mission.label(lost.room)}, behind the lock"
    elif door.lock == SMALL:
        cause = "the small keys run out before its lock"
    else:
        cause = f"a player who has the `{name}` key, from line {keys[0].at.line}, cannot come back to its lock"
    message = f"No player can reach {mission.label(door.target)}: {cause}."
    found = diagnostic("error", "unreachable", message, door.lock_at, "Put a key where it can be fetched first.")
    raise NothingFits.of([found, _the_key(lost or keys[0])])


def _trap_error(space: StateSpace, trap: Trap) -> NothingFits:
    mission, state = space.mission, trap.visit.state
    route = route_to(trap, space)
    assert trap.visit.door is not None  # If the start were a trap, the exit's room could not be reached.
    passed = [mission.doors[move.door] for move in route if move.door is not None]
    last = mission.doors[trap.visit.door]
    wanting = _lock_in_the_way(space, trap)
    if last.lock == SMALL and (not last.one_way or (wanting and wanting.lock == SMALL)):
        at, fault, hint = (
            last.lock_at,
            "A small key can be wasted on this lock",
            "Add a small key, or put one behind it.",
        )
    else:
        last = next((door for door in reversed(passed) if door.one_way), last)
        at, fault, hint = last.one_way_at, "This one-way door can strand a player", "Add a way back, with `link`."
    missed_first = sorted(enumerate(mission.keys), key=lambda numbered: state.keys >> numbered[0] & 1)
    keys = [key for _, key in missed_first if wanting and key.name == wanting.lock]
    if wanting:
        lock = f"The `{excerpt(wanting.lock or '')}` lock from line {wanting.lock_at.line}"
        end = f"{lock} then bars the way, and its key, from line {keys[0].at.line}, is spent or out of reach."
    else:
        end = "No door then leads on to an exit."
    moves = [_said(mission, move) for move in route]
    shown = ["…", *moves[-_MOST_MOVES_SHOWN:]] if len(moves) > _MOST_MOVES_SHOWN else moves
    found = [diagnostic("error", "trap", f"{fault}. From the start: {', '.join(shown)}. {end}", at, hint)]
    if wanting:
        found.append(diagnostic("warning", "trap-lock", "This is that lock.", wanting.lock_at, "Or take it off."))
        found.append(_the_key(keys[0]))
    error = NothingFits.of(found)
    error.extra["moves"] = moves
    return error


def _lock_in_the_way(space: StateSpace, trap: Trap) -> Door | None:
    """The first on the way to an exit that the trapped player has no key for."""
    mission, state = space.mission, trap.visit.state
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_edges_from((room, -1, {"shut": 0}) for room in mission.exits)
    for number, door in enumerate(mission.doors):
        _, _, keys, small = space.passage(number, door.target)
        is_shut = bool((keys and not keys & state.keys) or small & ~state.opened)
        for ends in [door[:2], door[1::-1]][: 2 - door.one_way]:
            if not (is_shut and graph.has_edge(*ends)):
                graph.add_edge(*ends, shut=is_shut, door=door)
    here = space.zone_of.index(state.zone)
    if here not in graph or not nx.has_path(graph, here, -1):
        return None
    path = nx.shortest_path(graph, here, -1, weight="shut")
    return next((graph.edges[ends]["door"] for ends in pairwise(path) if graph.edges[ends]["shut"]), None)


def _the_key(key: Thing) -> Diagnostic:
    return diagnostic("warning", "trap-key", f"This is that `{excerpt(key.name)}` key.", key.at, "Or move it.")


def _said(mission: Mission, move: Move) -> str:
    if move.key is not None:
        return f"take the `{excerpt(mission.keys[move.key].name)}` key"
    door = mission.doors[move.door or 0]
    return f"{'unlock' if door.lock else 'drop into' if door.one_way else 'enter'} {mission.label(move.room)}"
