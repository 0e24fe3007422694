"""Large grammars, cold: from the request to the first quest, beside 0.2.0 and beside a tenth of the size."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from uuid import uuid4

import bocage
from benchmarks.harness import Row, at_least, at_most, duration, megabytes, peak_memory, released_python, timed_in_turn
from benchmarks.text_grammars import givers_and_rewards, short_rules, wide_grammar, words

LARGE, SMALLER = 100_000, 10_000
"""The longer forms of alternative would pass `max_grammar_bytes` at the first size."""
FORMS = {
    "three words": "{word} of {word}s",
    "quoted text": '"The {word}"',
    "weighted words": "{word} : {weight}",
    "tagged text": '"{word}" {{value: {number}, guild: g{weight}}}',
}


def large() -> Iterator[Row]:
    shapes = {"in one rule": "quest -> " + " | ".join(words(LARGE)), "in rules of ten": short_rules(words(LARGE), 10)}
    for shape, grammar in shapes.items():
        yield _beside_the_release(f"A grammar of {LARGE:,} alternatives {shape}", grammar)._replace(target=at_least(5))


def forms() -> Iterator[Row]:
    def written(form: str, between: str = " | ") -> str:
        numbered = enumerate(words(SMALLER))
        return "quest -> " + between.join(form.format(word=word, number=n, weight=n % 7 + 1) for n, word in numbered)

    grammars = {name: written(form) for name, form in FORMS.items()} | {
        "a word a line, with CRLF": written("{word}", "\r\n  | "),
        "a rule a line": written("{word}", "\nquest -> "),
        "text that calls a rule": written('"Find {{thing.a}} in {word}."') + "\nthing -> key | orb",
        "Tracery": json.dumps({"origin": words(SMALLER)}),
    }
    for name, grammar in grammars.items():
        yield _beside_the_release(f"{SMALLER:,} alternatives, {name}", grammar)


def scaling() -> Iterator[Row]:
    pairing = "\npair giver with reward where reward.value <= giver.purse"
    sizes = {
        "A grammar of 4,000 rules": [wide_grammar(n) for n in (200, 2000)],
        "A paired grammar of 1,000 givers and 10,000 rewards": [
            givers_and_rewards(n, 10 * n) + pairing for n in (100, 1000)
        ],
    }
    for name, grammars in sizes.items():
        works = [partial(_generate_cold, grammar) for grammar in grammars]
        tenth, whole = (timing.cpu for timing in timed_in_turn(*works, repeats=4))
        yield Row(f"{name}, cold: CPU", duration(whole), f"a tenth: {duration(tenth)}", whole / tenth, at_most(12))
        tenth, whole = (peak_memory(work, warm_up=partial(_generate_cold, wide_grammar(2))) for work in works)
        yield Row(f"{name}, cold: memory", megabytes(whole), f"a tenth: {megabytes(tenth)}", whole / tenth, at_most(12))


def _beside_the_release(work: str, grammar: str) -> Row:
    ours, theirs = (_seconds(python, grammar) for python in ([sys.executable, "-P"], [released_python(), "-I"]))
    return Row(f"{work}, cold: CPU", duration(ours), f"0.2.0: {duration(theirs)}", theirs / ours)


def _seconds(python: list[str], grammar: str) -> float:
    command = [*python, str(Path(__file__).with_name("cold_quest.py"))]
    return float(subprocess.run(command, input=grammar.encode(), stdout=subprocess.PIPE, check=True).stdout)


def _generate_cold(grammar: str) -> None:
    """A new comment gives the grammar a new hash, so it is parsed and compiled again."""
    request = bocage.QuestsRequest(grammar=f"{grammar}\n# {uuid4()}", seed=1, count=100)
    assert len(bocage.generate_quests(request)["quests"]) == 100


BENCHMARKS = [large, forms, scaling]
