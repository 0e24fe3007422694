"""What the fuzzer starts from: the bundled grammars, and the examples in the docs, the tests and the problems."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bocage.formats.png import encode_image
from bocage.jobs import table
from bocage.language.tracery.files import is_tracery
from bocage.levels.problems import PROBLEMS
from tests.support.tiled_maps import ldtk, tmj, tmx

_ROOT = Path(__file__).parent.parent
_EXAMPLE = re.compile(r"^```grammar .*?\n(.*?)^```", re.MULTILINE | re.DOTALL)
_COMMENT = re.compile(r"(?:^| +)# .*", re.MULTILINE)
_LEFT_OUT = ("width", "height", "length", "points", "search_nodes")
"""Options whose defaults do not suit the example, or the fuzzer's low limits."""
_LEVELS = [
    {"problem": "maze", "dna": "../#.", "demonstrations": ["ul", "u"]},
    {"problem": "dungeon", "dna": "@K./e#X", "demonstrations": ["rrd"]},
    {"problem": "sokoban", "dna": "######/#@$ .#/######", "demonstrations": ["RR"]},
    {"problem": "sticks", "dna": "4", "demonstrations": ["3 1", [1, 3]]},
    {"problem": "sticks", "dna": "1 2", "demonstrations": [[[1, 1], [2, 2]]]},
    {"problem": "connect", "dna": "xx./oo./...", "demonstrations": [[[3, 1]]]},
    {"problem": "connect", "dna": ".../xo./xo.", "options": {"gravity": True}, "demonstrations": ["1"]},
    {"problem": "track", "dna": "0 0 8/100 0 8/100 100 8/0 100 8"},
    {"problem": "siege", "dna": "target 0 0.5 1 1", "options": {"shots": [{"angle": 30, "speed": 9, "boost": 1}]}},
    {"problem": "custom", "dna": "ab/ba", "options": {"alphabet": "ab"}},
    {"problem": "custom", "dna": "0.5 -2", "options": {"genes": [[0, 1], [-5, 5]]}},
]


def grammars() -> Iterator[bytes]:
    for path in sorted(_ROOT.glob("grammars/*/*.grammar")):
        text = _COMMENT.sub("", path.read_text(encoding="utf-8"))
        yield from (part.encode() for part in (text, *text.split("\n\n")))
    for example in _examples():
        if isinstance(example, str) and re.search("->|→|~>", example):
            yield example.encode(errors="replace")


def tracery() -> Iterator[bytes]:
    for example in _examples():
        if isinstance(example, dict) and "origin" in example:
            yield json.dumps(example).encode()
        elif isinstance(example, str) and is_tracery(example):
            yield example.encode(errors="replace")
        elif isinstance(example, str) and re.search(r"#\S+#", example):
            yield json.dumps({"origin": example, "a": ["x", "an owl"], "b": "#a.s#"}).encode()


def dna() -> Iterator[bytes]:
    for name, problem in PROBLEMS.items():
        yield f"{name}\n{problem.example}".encode()
        usual = {option: field.default for option, field in problem.options_model.model_fields.items()}
        options = {option: value for option, value in usual.items() if option not in _LEFT_OUT}
        yield json.dumps({"problem": name, "dna": problem.example, "options": options}).encode()
    yield from (json.dumps(request).encode() for request in _LEVELS)


def example_levels() -> Iterator[bytes]:
    layers = np.array([[[1, 1, 2, 1], [1, 2, 2, 1], [1, 1, 1, 1]], [[0, 0, 0, 0], [0, 3 | 1 << 31, 0, 0], [0] * 4]])
    texts = ["Level 1\n#####\n#..@#\n#####", "1,2,1\n-1,2,1\n1,1,1", json.dumps(ldtk(layers[0]))]
    texts += (form(layers, storage, storage == "zstd") for form in (tmx, tmj) for storage in ("csv", "zlib", "zstd"))
    yield from map(str.encode, texts)
    yield encode_image(Image.fromarray(layers[0].astype(np.uint8)))


def runs() -> Iterator[tuple[table.Job, dict[str, Any]]]:
    """Every algorithm, on every problem and every kind of DNA. One that does not suit is refused, and left out."""
    subjects: list[dict[str, Any]] = [
        *({"problem": name, "fixed": re.sub(r"[^/\n]", "?", one.example)} for name, one in PROBLEMS.items()),
        *({"problem": name} for name in PROBLEMS),
        {"problem": "custom", "options": {"alphabet": "abc", "length": 4}},
        {"problem": "custom", "options": {"genes": [[0, 1], [-5, 5]]}},
        {"problem": "custom", "grammar": "pair a with b by k\ns -> a b 1..9 | s s\na -> x {k: 1}\nb -> p {k: 1} | q"},
    ]
    for subject in subjects:
        shared = subject | {"seed": 1, "stop_early": False}
        for algorithm in ("genetic", "steady_state", "map_elites"):
            yield table.EVOLVE, shared | {"algorithm": algorithm, "population": 2, "generations": 1}
        for algorithm in ("hill_climb", "anneal", "gradient"):
            yield table.SEARCH, shared | {"algorithm": algorithm, "neighbours": 2, "max_evaluations": 5}


def _examples() -> Iterator[Any]:
    for page in sorted(_ROOT.glob("docs/*.md")):
        yield from _EXAMPLE.findall(page.read_text(encoding="utf-8"))
    for folder in ("language", "quests", "growth", "trees", "roads"):
        for path in sorted(_ROOT.glob(f"tests/{folder}/test_*.py")):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Constant | ast.Dict):
                    with suppress(ValueError, TypeError):
                        yield ast.literal_eval(node)
