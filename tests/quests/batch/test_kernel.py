"""The kernel gives the expander's bytes, spends the same work and meets the same refusals; and the oracle agrees."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from math import inf
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bocage
from bocage.jobs import quests as job
from bocage.jobs.preparing import prepare
from bocage.quests import generate
from bocage.quests.batch import runner
from bocage.quests.derive.deriver import Deriver
from bocage.quests.generate import QuestSpec
from tests.quests.oracle import Oracle
from tests.quests.random_grammars import FEWER, SEEDS, brute_force, fields_of, grammars
from tests.support.corpus import example

PIECES = ["ox", "Élan", "éclair", "3", "2.50", "007", "", " ", ".", ".5", "'", "'s", "silly", ", and", "…", "»x", "狼"]
PIECES += ["a\\tb", "line\\nbreak", 'say \\"hi\\"', "back\\\\slash", "x\u00a0", "\u3000y", "<b>b", "@", "long " * 30]
MODIFIERS = ["", "", "", ".a", ".s", ".capitalize", ".a.capitalize", ".uppercase", ".inQuotes", ".replace(o,00)"]


class Outcome(NamedTuple):
    results: list | str
    """Or the refusal."""
    work_left: int | None


@pytest.fixture(autouse=True, scope="module")
def kernel():
    generate.load_kernel()


def run(with_kernel, **fields):
    with patch.object(generate, "_WORTH_TABULATING", 0 if with_kernel else inf):
        return outcome(**fields)


def outcome(as_json=True, count=1, offset=0, **fields):
    prepared = prepare(bocage.QuestsRequest(**{"seed": 1} | fields))
    spec, context, results = QuestSpec(**job.quest_fields(prepared), count=count, offset=offset), prepared.context(), []
    try:
        generate.write(spec, context, results.extend, as_json=as_json)
    except bocage.BocageError as refusal:
        return Outcome(str(refusal), None)
    return Outcome(results, context.budget.work_left)


def left_to_python(**fields):
    """How many results the kernel did not make, once its outcome is found to be the expander's."""
    run(False, **fields)  # The search remembers, and so spends less from now on.
    expected = run(False, **fields)
    with patch.object(Deriver, "weighted", autospec=True, side_effect=Deriver.weighted) as weighted:
        assert run(True, **fields) == expected
    return weighted.call_count


@FEWER
@given(st.one_of(grammars(recursive=True), grammars(recursive=False)), SEEDS)
def test_the_oracle_agrees(grammar, seed):
    rules = {name: [replace(choice, fact=None) for choice in choices] for name, choices in grammar.rules.items()}
    grammar = replace(grammar, rules=rules, scopes=set(), facts=None)
    oracle, fields = Oracle(grammar), {"grammar": grammar.written(), "count": 6, "seed": seed, **fields_of(grammar)}
    expected = brute_force(lambda: [oracle.weighted(seed, number) for number in range(6)])
    if expected[0] is not None:
        assert [line.decode() for line in run(True, as_json=False, **fields).results] == expected
    left_to_python(**fields)


def worded_grammar(random):
    """All that the oracle knows nothing of: wording, tags, actions, fields and ids."""
    names = [f"r{index}" for index in range(6)]

    def symbol(later):
        text, name = random.choice(PIECES), random.choice(later or [None])
        if not name:
            return random.choice([f'"{text}"'] * 6 + [f'"{text}" "{random.choice(PIECES)}"', "-3..40"])
        hole, other = f"{{{name}{random.choice(MODIFIERS)}}}", random.choice(later)
        values = [name, "1..3", "2 / 3", "1 < 2", "[1, 2]", f'"{text}{hole}"', f"if(1..2 == 1, {name}, 7)"]
        action = f'act{random.randint(0, 1)}(z = {random.choice(values)}, a = {other}) "{{z}}"'
        quoted = [f'"{text}"', f'"{text}{hole}"', f'"{hole}{{{other}}}{text}"']
        return random.choice([name, name, *quoted, action, "rest()"])

    def alternative(later):
        tags = random.choice(["", "", f" {{id: {random.randint(0, 3)}}}", ' {id: "é", of: [a, 1.5]}', " {t: true}"])
        weight = random.choice(["", "", " : 2", " : 0.1"])
        return " ".join(symbol(later) for _ in range(random.choice([1, 1, 2, 3]))) + tags + weight

    lines = [
        f"{name} -> " + " | ".join(alternative(names[position + 1 :]) for _ in range(random.randint(1, 4)))
        for position, name in enumerate(names)
    ]
    for setting in ("keep", "distinct", "fields", "identity"):
        if random.random() < 0.4:
            lines.append(f"{setting}: {', '.join(random.sample(names[1:], 1 if setting == 'distinct' else 2))}")
    return "\n".join(lines + random.choice([[], [], ['join: ""'], ['join: " – "']]))


def tracery_grammar(random):
    names = ["origin", *(f"r{index}" for index in range(4))]

    def piece(later):
        if not later or random.random() < 0.3:
            return random.choice(PIECES[:-1]).replace("\\", "")
        name, other = random.choice(later), random.choice([*later, "pushed"])
        pushes = [f"[{other}:#{name}#]", f"[{other}:x,#{name}#,y]", f"[{other}:POP]", f"#[{other}:z]{name}#"]
        return random.choice([f"#{name}{random.choice(MODIFIERS)}#"] * 5 + [f"#{other}#", *pushes])

    def alternatives(later):
        return ["".join(piece(later) for _ in range(random.randint(1, 4))) for _ in range(random.randint(1, 3))]

    return json.dumps({name: alternatives(names[position + 1 :]) for position, name in enumerate(names)})


@pytest.mark.parametrize("make", [worded_grammar, tracery_grammar])
def test_it_words_and_describes_as_the_expander_does(make):
    seeds = range(FEWER.max_examples // 3)
    batches = [{"grammar": make(Random(seed)), "seed": seed, "count": 10} for seed in seeds]
    assert sum(isinstance(run(False, **batch).results, list) for batch in batches) > 0.9 * len(batches)
    for as_json in (True, False):
        assert sum(left_to_python(as_json=as_json, **batch) for batch in batches) < 0.25 * 10 * len(batches)


@pytest.mark.parametrize("as_json", [True, False])
@pytest.mark.parametrize(
    "fields",
    [
        {"library": "village"},
        {"library": "village", "params": {"level": 15, "season": "winter"}, "key": "a player", "offset": 2**53 - 400},
        {"library": "village", "rules": {"place": ["the\r\nmoor", "\x00\x1f\x7f"]}},
        {"library": "names"},
    ],
)
def test_it_makes_all_of_a_library_grammars_batch(fields, as_json):
    assert left_to_python(count=300, as_json=as_json, **fields) == 0


@pytest.mark.parametrize("name", ["bench.tracery.json", "classic-quest.grammar", "paired-quest.grammar"])
def test_it_makes_most_of_an_examples_batch(name):
    assert left_to_python(grammar=example(name), count=200) < 20


@pytest.mark.parametrize(
    "grammar",
    [
        "line -> " + "coin " * 100 + "\ncoin -> heads | tails",
        "line -> 1..2000000000 -5..5",
        'line -> a "{a.capitalize}"\na -> b "' + "é" * 1100 + '" {t: 1}\nb -> x | y',
        "line -> a : 0.1 | b : 0.000000000001 | c : 0.3",
        "line -> " + "go(to = far) " * 9 + '\nfar -> "' + "é" * 40 + '" | near',
    ],
    ids=["several blocks of words", "a wide range", "long texts", "weights finer than a word", "many steps"],
)
def test_it_draws_and_counts_as_the_expander_does(grammar):
    assert left_to_python(grammar=grammar, count=50) == 0


@pytest.mark.parametrize(
    "grammar",
    [
        "line -> 1..9000000000",
        'line -> "{a}{a}{a}{a}{a}{a}"\na -> "{b}{b}{b}{b}{b}{b}{b}"\nb -> "' + "long " * 3000 + '"',
        "line -> a a\na -> x : 0.1 | y : 0.3 | z\ndistinct: a",
        "distinct: a\nline -> a a\na -> " + " | ".join(f"w{n}" for n in range(300)),
        'line -> "{a.s}"\na -> 1..2 "' + "long " * 60 + '"',
        "line -> part part\npart -> x | y\nscope: part",
    ],
    ids=["a range past 32 bits", "no room", "distinct fractions", "many distinct", "a long key", "parts"],
)
def test_what_it_lacks_goes_to_the_expander(grammar):
    assert left_to_python(grammar=grammar, count=3) == 3


@pytest.mark.parametrize(
    "limits",
    [{"max_work": 5000}, {"max_work": 60_000}, {"max_output_bytes": 200_000}, {"max_output_bytes": 2_000_000}],
)
def test_a_limit_refuses_in_the_same_words(limits):
    fields = {"library": "village", "count": 5000, "limits": limits}
    refusal = run(True, **fields)
    assert next(iter(limits)) in refusal.results and refusal == run(False, **fields)


def test_a_mistake_is_raised_only_by_the_result_that_meets_it():
    fields = {"grammar": 'line -> fine : 30 | "{= 1 / (0..0)}"'}
    assert left_to_python(count=2, **fields) == 0
    assert "divides by zero" in run(True, count=500, **fields).results


def test_a_grammar_that_never_stops_asking_goes_back_to_the_expander(monkeypatch):
    monkeypatch.setattr(runner, "_MOST_CREDIT", 1000)
    assert 400 < left_to_python(grammar='line -> "{n.uppercase}"\nn -> 1..1000000', count=500) < 500


def test_the_tables_stop_growing(monkeypatch):
    monkeypatch.setattr(runner, "_MOST_TABLE_BYTES", 2_500_000)
    assert 0 < left_to_python(grammar="line -> 1..999999", count=500) < 500


def test_single_quests_go_to_it_once_a_grammar_has_been_asked_for_many():
    fields = {"library": "village", "params": {"level": 7}}
    expected = [run(False, seed=seed, **fields) for seed in range(20)]
    outcome(count=256, **fields)
    with patch.object(Deriver, "weighted", side_effect=AssertionError):
        assert [outcome(seed=seed, **fields) for seed in range(20)] == expected


def test_a_job_that_is_called_off_leaves_the_tables_whole():
    calls = count()

    def watch():
        if next(calls) % 7 == 6:
            raise TimeoutError

    request = bocage.QuestsRequest(library="village", params={"level": 11}, seed=1, count=256)
    for _ in range(60):
        with pytest.raises(TimeoutError):
            job.respond(replace(prepare(request), watch=watch))
    assert left_to_python(library="village", params={"level": 11}, count=256) == 0


def test_threads_do_not_share_tables():
    def batch(seed):
        return outcome(library="names", seed=seed, count=400, params={"name_style": "grand"})

    with ThreadPoolExecutor(4) as threads:
        batches = [*threads.map(batch, range(8))]
    assert batches == [batch(seed) for seed in range(8)]


@pytest.mark.parametrize("format", ["json", "jsonl", "text"])
def test_a_warm_process_answers_a_batch_with_the_same_file(format, monkeypatch):
    request = bocage.QuestsRequest(library="village", seed=3, count=300, format=format)
    with patch.object(Deriver, "weighted", side_effect=AssertionError):
        by_kernel = bocage.export_quests(request)
    monkeypatch.setattr(generate, "_KERNEL", [])
    assert by_kernel == bocage.export_quests(request)
    if format == "json":
        assert json.loads(by_kernel) == bocage.generate_quests(request)
