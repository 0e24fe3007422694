"""The document's examples, by job. A test sends each request, and compares each answer."""

from typing import Any

from bocage.core.version import ENGINE

_HUNT = 'quest -> kill(count = 2..5, target = foe) "Slay {count} {target.s}."\nfoe -> rat | wolf'
_HILL = "iVBORw0KGgoAAAANSUhEUgAAAAMAAAADCAAAAABzQ+pjAAAAFElEQVR42mNg0GBg0PivwcCgwQAACcYBoC0fH1MAAAAASUVORK5CYII="
_PUZZLE = {"problem": "sokoban", "dna": "######/#@$ .#/######"}
_DUNGEON = {"problem": "dungeon", "dna": "@..#..X/.#.#.#./.#...#./.#e###./K......"}

LIBRARY_NAMES = {"quests": "village", "trees": "oak", "roads": "radial", "dungeons": "crypt", "worlds": "shire"}

REQUESTS: dict[str, dict[str, dict[str, Any]]] = {
    "quests": {
        "own_grammar": {"grammar": _HUNT, "seed": 7},
        "for_a_player": {
            "library": "village",
            "seed": 7,
            "key": "player 12",
            "params": {"level": 12},
            "pin": {"giver": {"trade": "priest"}},
            "rules": {"place": [{"text": "Old Mill", "tags": {"id": 17}}]},
        },
        "tracery": {"grammar": {"origin": "Beware #beast.a#.", "beast": ["owl", "unicorn"]}, "count": 3, "seed": 7},
    },
    "check": {"library": {"library": "village"}, "mistake": {"grammar": 'quest -> "Find {itme}."\nitem -> amulet'}},
    "trees": {
        "own_grammar": {"grammar": "angle: 25\niterations: 3\nX -> F[+X]-X\nF -> FF", "seed": 7},
        "mesh_beside_a_wall": {
            "library": "oak",
            "seed": 7,
            "obstacles": [{"box": {"min": [2, 0, -9], "max": [3, 9, 9]}}],
            "format": "glb",
        },
    },
    "roads": {
        "town_with_lots": {"library": "grid", "seed": 7, "size": [400, 300], "lots": {"area": 900}},
        "on_the_globe": {"library": "radial", "seed": 7, "size": [800, 800], "lonlat": [-1, 49], "format": "geojson"},
    },
    "terrain": {
        "hill": {"heightmap": _HILL, "cell_size": 50, "max_height": 30},
        "mesh": {"heightmap": _HILL, "cell_size": 50, "max_height": 30, "format": "glb"},
    },
    "land": {
        "island": {"shape": "island", "seed": 7, "size": [2000, 1000], "cell_size": 20},
        "heightmap": {"seed": 7, "size": [2000, 500], "format": "heightmap"},
    },
    "dungeons": {
        "library": {"library": "temple", "seed": 7, "params": {"difficulty": 3}},
        "mission": {"mission": "room(hall) key(red) lock(red) room(tomb) put(boss, lich) exit()", "seed": 7},
        "picture": {"library": "crypt", "seed": 7, "solution": True, "format": "png"},
    },
    "worlds": {
        "plan": {"library": "shire", "seed": 7, "size": [2400, 1200]},
        "chunk": {"library": "shire", "seed": 7, "size": [2400, 1200], "chunk": [0, 0], "detail": 3, "format": "glb"},
    },
    "evaluate": {"against_a_target": _DUNGEON | {"targets": {"route": {"min": 10}}}},
    "render": {
        "picture": _DUNGEON | {"solution": True, "format": "png"},
        "tiled_map": _DUNGEON | {"format": "tmj"},
    },
    "solve": {"puzzle": _PUZZLE},
    "playtest": {
        "learner": _DUNGEON | {"agent": "q_learning", "episodes": 200, "seed": 7},
        "replay": _DUNGEON | {"agent": "q_learning", "episodes": 200, "seed": 7, "format": "gif"},
    },
    "evolve": {
        "dungeon": {"problem": "dungeon", "targets": {"route": {"min": 30, "max": 40}}, "seed": 7},
        "ask_and_tell": {"problem": "custom", "options": {"alphabet": "ab", "length": 8}, "population": 4, "seed": 7},
    },
    "learn": {"bundled": {"examples": ["crypts"], "seed": 7}},
    "generate": {
        "playable": {"examples": ["meadows"], "width": 60, "problem": "platformer", "seed": 7},
        "tiled_map": {"examples": ["islands"], "width": 32, "height": 20, "seed": 7, "format": "tmx"},
    },
    "search": {"queens": {"problem": "queens", "options": {"n": 12}, "algorithm": "anneal", "seed": 7}},
}

_SLAY = {
    "id": "10537f5843c6bd1d",
    "text": "Slay 4 rats.",
    "fields": {},
    "symbols": ["Slay 4 rats."],
    "picks": {},
    "steps": [
        {
            "action": "kill",
            "args": {"count": {"text": "4", "tags": {}, "number": 4}, "target": {"text": "rat", "tags": {}}},
        }
    ],
    "parts": [],
}
_ALWAYS = {"engine": ENGINE, "warnings": []}
_HUNT_SHA256 = "c0a7f9627f596d96652b5918f0d01faff79fd0f35ce4f4e54e929c5e31f91fb4"

ANSWERS: dict[str, dict[str, dict[str, Any]]] = {
    "quests": {
        "own_grammar": {"quests": [_SLAY], "next_offset": 1, "seed": 7, "grammar_sha256": _HUNT_SHA256} | _ALWAYS
    },
    "solve": {"puzzle": {"status": "solved", "moves": "RR", "length": 2, "optimal": True, "nodes": 4} | _ALWAYS},
}
"""Each is the answer to the request of its name."""

REFUSALS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "bad_field": (
        {"library": "village", "count": 0},
        {
            "type": "urn:bocage:invalid-field",
            "title": "A field is not valid",
            "status": 422,
            "detail": "`count`: It must be greater than or equal to 1.",
            "errors": [
                {
                    "field": "count",
                    "message": "It must be greater than or equal to 1.",
                }
            ],
        },
    ),
    "bad_grammar": (
        {"grammar": 'quest -> "Find {itme}."\nitem -> amulet'},
        {
            "type": "urn:bocage:invalid-grammar",
            "title": "The grammar has a mistake",
            "status": 422,
            "detail": "Line 1, column 17: Nothing is named `itme`.",
            "diagnostics": [
                {
                    "severity": "error",
                    "code": "unknown-name",
                    "message": "Nothing is named `itme`.",
                    "line": 1,
                    "column": 17,
                    "hint": "Did you mean `item`?",
                    "remedy": {"title": "Write `item`", "line": 1, "column": 17, "length": 4, "text": "item"},
                }
            ],
        },
    ),
    "past_a_limit": (
        {"library": "village", "count": 3, "limits": {"max_count": 2}},
        {
            "type": "urn:bocage:limit-exceeded",
            "title": "A limit would be passed",
            "status": 422,
            "detail": "`count` is 3. The limit `max_count` is 2 (BOCAGE_MAX_COUNT).",
            "limit": "max_count",
            "value": 2,
            "setting": "BOCAGE_MAX_COUNT",
        },
    ),
}
"""Requests for quests, each with its problem."""
