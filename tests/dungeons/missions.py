"""Missions for tests, as DNA."""

import networkx as nx
from hypothesis import strategies as st

import bocage


def dungeon(mission=None, seed=1, **fields):
    return bocage.generate_dungeon(bocage.DungeonsRequest(mission=mission, seed=seed, **fields))


def exported(format, seed=1, **fields):
    return bocage.export_dungeon(bocage.DungeonsRequest(format=format, seed=seed, **fields))


def dna_of(count, doors, contents=None):
    """`doors` are (room, room, actions). Each room but 0 must be the second of a door whose first is before it."""
    steps, made = [], 1
    for first, second, actions in sorted(doors, key=lambda door: (max(door[:2]), door[0] > door[1])):
        steps += [f"back(r{first}) {actions}", f"room(r) mark(r{second})" if second == made else f"link(r{second})"]
        made += second == made
    assert made == count
    steps += (f"back(r{room}) {things}" for room, things in (contents or {count - 1: "exit()"}).items())
    return " ".join(["room(r) mark(r0)", *steps])


def dna_of_graph(graph):
    number = {node: at for at, node in enumerate(nx.bfs_tree(graph, next(iter(graph))))}
    return dna_of(len(graph), [(*sorted((number[one], number[other])), "") for one, other in graph.edges()])


@st.composite
def planar_missions(draw, most_rooms):
    """Hubs, nested loops, one-way short cuts and small keys. They are safe by construction.

    A loop joins two rooms of one face, and splits that face. A lock's key is in an earlier room, and each small key is
    in the room of its lock. A one-way door leads behind no other lock.
    """
    random, count = draw(st.randoms(use_true_random=True)), draw(st.just(most_rooms) | st.integers(2, most_rooms))
    loopiness, hubbiness = draw(st.sampled_from([0, 0.15, 0.4, 1.5])), draw(st.sampled_from([0, 0.3]))
    faces, doors, contents, locks = [[0]], [], dict.fromkeys(range(count), ""), 0
    zones = [0]
    for room in range(1, count):
        hub = room - 1 - (room - 1) % 12
        parent = hub if random.random() < hubbiness else max(room - random.choice([1, 1, 1, 2, 5, 50]), 0)
        face = random.choice([face for face in faces if parent in face])
        at = face.index(parent)
        face[at : at + 1] = [parent, room, parent]
        actions = random.choice(["", "", "", "secret()"])
        if locks < 5 and random.random() < 6 / count:
            key, locks = random.choice(["small", "small", "red", "hook"]), locks + 1
            contents[parent if key == "small" else random.randrange(room)] += f" key({key})"
            actions += f" lock({key})"
        doors.append((parent, room, actions))
        zones.append(room if "lock" in actions else zones[parent])
        contents[room] += random.choice(["", " put(enemy, rat, 2)", " put(treasure)", " put(enemy) put(urn, urn, 3)"])
        for _ in range(int(loopiness + random.random())):
            face = random.choice([face for face in faces if room in face])
            first, last = sorted((face.index(room), random.randrange(len(face))))
            if face[first] != face[last]:
                other = face[first] + face[last] - room
                doors.append((room, other, random.choice(["", "one_way()" * (zones[other] in (0, zones[room]))])))
                faces.append(face[first : last + 1])
                face[first + 1 : last] = []
    contents[count - 1] += " exit()"
    return dna_of(count, doors, contents)
