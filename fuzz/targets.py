"""What is fuzzed. A target reads some bytes as a route would, and may be refused, but must not fail or hang."""

import json
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from math import inf
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

import orjson

from bocage.core.errors import BocageError, UnreadableBody
from bocage.core.limits import Limits
from bocage.jobs import table
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.common import validated
from bocage.language.source import decode
from bocage.levels.agents.table import agents_for
from bocage.levels.tokens import TokenFormat
from bocage.quests import generate
from fuzz import seeds
from tests.support.runs import contents, sealed

LIMITS = Limits(
    max_text=5000,
    max_alternatives=500,
    max_search=300,
    max_counting=500,
    max_work=2000,
    max_iterations=30,
    max_modules=5000,
    max_segments=1000,
    max_growth_work=100_000,
    max_roads=200,
    max_cells=1000,
    max_nodes=2000,
    max_play_work=20_000_000,
    max_play_memory=20_000,
    max_simulations=20,
)
"""Low, so that the time goes on reading, and so that a job that is still slow has escaped its budget."""
_MODELS = TokenFormat("model", "bocagemodel", "1", most_bytes=1 << 20, effort=1)


class Target(NamedTuple):
    read: Callable[[bytes], None]
    seeds: Callable[[], Iterable[bytes]]
    jobs: tuple[table.Job, ...]
    """Those that it runs. They are warmed first, so that compiling is not taken for a hang."""
    words: str
    """What the fuzzer would be slow to spell by chance, separated by spaces."""


def read_grammar(data: bytes) -> None:
    """Checks a grammar of any kind, and if it is valid, uses it."""
    with suppress(UnreadableBody):
        grammar = decode(data)
        checked = _answer(table.CHECK, grammar=grammar)
        if checked and checked["valid"] and checked["kind"] == "quest":
            mode = ("weighted", "uniform", "unique", "ordered")[len(data) % 4]
            _answer(table.QUESTS, grammar=grammar, seed=1, count=2, mode=mode, tree=True, max_steps=60)
            _compare_the_kernel(grammar=grammar, seed=1, count=3, max_steps=60)
        elif checked and checked["valid"] and checked["kind"] == "tree":
            _answer(table.TREES, grammar=grammar, seed=1)


def _compare_the_kernel(**fields: Any) -> None:
    answers = []
    for threshold in (inf, 0):
        with patch.object(generate, "_WORTH_TABULATING", threshold):
            answers.append(_answer(table.QUESTS, **fields))
    assert answers[0] == answers[1]


def read_tracery(data: bytes) -> None:
    read_grammar(data if data.startswith(b"{") else b"{" + data)


def read_dna(data: bytes) -> None:
    """The first line names the problem, and the rest is the DNA. JSON can bring options and demonstrations too."""
    problem, _, dna = data.decode(errors="replace").partition("\n")
    fields = {"problem": problem, "dna": dna}
    with suppress(orjson.JSONDecodeError):
        fields = orjson.loads(data) if data.startswith(b"{") else fields
    shown = fields.pop("demonstrations", None)
    if not _answer(table.EVALUATE, **fields):
        return
    dice = Random(data)
    _answer(table.SOLVE, **fields | {"max_nodes": 3 if fields["problem"] == "siege" else 300})
    _answer(table.RENDER, **fields | {"format": dice.choice(("text", "svg", "tmj", "tmx"))})
    if agents := [*agents_for(fields["problem"]).values()]:
        agent = agents[0] if shown else dice.choice(agents)
        play = {"agent": agent.name, "episodes": 2, "max_steps": 20, "seed": 1, "demonstrations": shown}
        _answer(table.PLAYTEST, **fields | play | agent.rehearsals[0] | {"format": dice.choice(("json", "svg"))})


def read_state(data: bytes) -> None:
    """JSON is what a state holds, and is sealed as one. Anything else is tried as it is, and with a checksum."""
    runs = _runs()
    job, fields, _ = next((run for mark, run in runs.items() if mark in data), next(iter(runs.values())))
    states = [sealed(zlib.compress(data))] if data.startswith(b"{") else [data.decode(errors="replace"), sealed(data)]
    for state in states:
        _answer(job, **fields, state=state)


def read_model(data: bytes) -> None:
    """JSON is what a model holds, and is sealed as one."""
    model = _MODELS.encode(data) if data.startswith(b"{") else data.decode(errors="replace")
    for format in ("json", Random(data).choice(("png", "tmx", "tmj", "ldtk", "csv"))):
        _answer(table.GENERATE, model=model, width=6, seed=1, format=format)


def read_example(data: bytes) -> None:
    """A file of any kind, as an example, as what is fixed, and as a level."""
    if learnt := _answer(table.LEARN, examples=[data], pattern_size=2, wrap=True, anchor=[], seed=1):
        answer = json.loads(learnt)
        drawn = {"fixed": data.decode(errors="replace")} if len(data) % 2 else {"width": 5, "height": 4}
        _answer(table.GENERATE, model=answer["model"], seed=1, format=[*answer["formats"], "text"][0], **drawn)
    _answer(table.EVALUATE, problem="maze", dna=data.decode(errors="replace"), legend={"1": "wall", "*": "floor"})


def _models() -> Iterable[bytes]:
    requests = [{"examples": [example]} for example in seeds.example_levels()]
    for fields in (*requests, {"examples": ["........\n..o.....\nXXX..XXX"], "method": "gan", "steps": 1}):
        yield _MODELS.decode(json.loads(_answer(table.LEARN, seed=1, **fields))["model"])


def _answer(job: table.Job, /, **fields: Any) -> Any:
    """The answer, if it is JSON, or None for a refusal. That must be fit to send, too."""
    try:
        body = job.respond(prepare(validated(job.request, fields), limits=LIMITS)).body
    except BocageError as refusal:
        orjson.dumps([refusal.detail, refusal.diagnostics, refusal.extra])
        return None
    return json.loads(body) if job in (table.CHECK, table.EVOLVE, table.SEARCH) else body


@cache
def _runs() -> dict[bytes, tuple[table.Job, dict[str, Any], str]]:
    """Short runs, each with the request that resumes it and its state, by the hash with which that names it."""
    runs = {}
    for job, fields in seeds.runs():
        if answer := _answer(job, **fields):
            scores = {"scores": [*range(len(answer["candidates"]))]} if "candidates" in answer else {}
            if scores:
                answer = _answer(job, **fields, **scores, state=answer["state"])
                scores = {"scores": [*range(len(answer["candidates"]))]}
            runs[contents(answer["state"])["request"].encode()] = job, fields | scores, answer["state"]
    return runs


def _states() -> Iterable[bytes]:
    for _, _, state in _runs().values():
        yield from (state.encode(), orjson.dumps(contents(state)), zlib.compress(orjson.dumps(contents(state))))


_NUMBERS = "-1 0.5 1e308 1e-320 1e999 9007199254740993 99999999999999999999 ² ٣"
TARGETS = {
    "grammars": Target(
        read_grammar,
        seeds.grammars,
        (table.QUESTS, table.CHECK, table.TREES, table.ROADS),
        f"-> ~> .. nil let pair with by where include keep: distinct: scope: fields: identity: join: start: kind: "
        f"axiom: iterations: ignore: #define random( true false && || == {{= {_NUMBERS}",
    ),
    "tracery": Target(
        read_tracery,
        seeds.tracery,
        (table.QUESTS, table.CHECK),
        r'#origin# [a:b] [a:POP] #a# .a .s .ed .capitalize .capitalizeAll .firstS .replace(a,b) \\# \ud83d ","',
    ),
    "dna": Target(
        read_dna,
        seeds.dna,
        (table.EVALUATE, table.SOLVE, table.RENDER, table.PLAYTEST),
        f"block stone roof target nan inf 0.001 1000 {_NUMBERS}",
    ),
    "state": Target(read_state, _states, (table.EVOLVE, table.SEARCH), _NUMBERS),
    "model": Target(read_model, _models, (table.GENERATE,), _NUMBERS),
    "examples": Target(
        read_example,
        seeds.example_levels,
        (table.LEARN, table.EVALUATE),
        f'<chunk> <group> <objectgroup> infinite="1" base64 zlib zstd null true {_NUMBERS}',
    ),
}
