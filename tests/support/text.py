"""Short ways to run a text grammar."""

import pytest

import bocage


def quests(grammar, **fields):
    return bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, **{"seed": 1} | fields))["quests"]


def texts(grammar, count=1, **fields):
    return [quest["text"] for quest in quests(grammar, count=count, **fields)]


def text(grammar, **fields):
    return texts(grammar, **fields)[0]


def everything(grammar, **fields):
    return texts(grammar, 10_000, mode="ordered", **fields)


def check(grammar, **fields):
    return bocage.check_grammar(bocage.CheckRequest(grammar=grammar, **fields))


def found(grammar, **fields):
    """Each diagnostic, as (severity, code, line, column)."""
    return [
        (one["severity"], one["code"], one["line"], one["column"]) for one in check(grammar, **fields)["diagnostics"]
    ]


def refusal(kind, grammar, **fields):
    with pytest.raises(kind) as raised:
        quests(grammar, **fields)
    return raised.value


def remedied(grammar):
    """The grammar after the remedy of its one diagnostic."""
    [remedy] = [one["remedy"] for one in check(grammar)["diagnostics"]]
    lines = grammar.splitlines(keepends=True)
    start = len("".join(lines[: remedy["line"] - 1])) + remedy["column"] - 1
    return grammar[:start] + remedy["text"] + grammar[start + remedy["length"] :]
