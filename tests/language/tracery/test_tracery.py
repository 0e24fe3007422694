"""Tracery's JSON runs unchanged."""

import json
import random
import re

import pytest

import bocage
from tests.support.corpus import corpus
from tests.support.node import run_node
from tests.support.text import check, everything, found, text, texts

# Each leaves no choice, and the reference gives the same text.
SAME = [
    ("#x# and #x.capitalize#", "cat and Cat"),
    ("#x.a.capitalize#, #x.s#, #x.replace(c,b)#", "A cat, cats, bat"),
    ("[k:#x#]#k##k#", "catcat"),
    ("[x:dog]#x#[x:POP]#x#", "dogcat"),
    ("[x:pop]#x#", "pop"),
    ("[x:]<#x#>", "<>"),
    ("[x:POP]#x#", "((x))"),
    ("#[x:dog]two words# #x#", "dog! cat"),
    ("#[#setter#]two words# #x#", "set! set"),
    ("[#setter#]#x#", "set"),
    ("\\#x\\# \\[x\\]", "#x# [x]"),
    ("#X# #x.loud#", "((X)) cat((.loud))"),
    ("#x# #x", "cat x"),
    ("#x# [x:#x#", "cat x:#x#"),
    ("a] #x#", "a] #x#"),
    ("{x} nil | 2..5 -> 100%", "{x} nil | 2..5 -> 100%"),
]
RULES = {"x": "cat", "two words": ["#x#!"], "setter": ["[x:set]"]}


def grammar(origin, **rules):
    return json.dumps({"origin": [origin], **RULES, **rules})


@pytest.mark.parametrize(("origin", "expected"), SAME)
def test_what_we_keep_of_tracery(origin, expected):
    assert text(grammar(origin)) == expected


def test_text_after_a_second_colon_and_escapes_inside_an_action_are_kept():
    assert text(grammar("[k:#[j:gold]x#]#k#", x="#j#")) == "gold"
    assert text(grammar("[k:at 10:30\\, \\#1]#k#")) == "at 10:30, #1"


def test_each_result_starts_afresh():
    assert texts(grammar("#mood#[mood:angry]", mood="calm"), 2) == ["calm", "calm"]


def test_modifiers_are_in_correct_english():
    assert text(grammar("#x.a#; #y.s#", x="useful map", y="wolf")) == "a useful map; wolves"


def test_each_read_of_a_pushed_list_picks_afresh_and_is_counted():
    written = grammar("[k:a,b]#k##k#")
    assert everything(written) == ["aa", "ab", "ba", "bb"]
    assert check(written)["analysis"]["results"] == "4"


def test_a_push_can_end_a_recursion():
    assert text(grammar("#[loop:out]loop#", loop="#loop#")) == "out"


def test_slips_are_warnings_at_their_place_in_the_json():
    written = '{\n "origin": ["\\u00e9\\n #nobody#",\n  "#x.loud#", "open #x", {"a": 1}],\n "x": 5\n}'
    assert found(written) == [
        ("warning", "unknown-name", 2, 23),
        ("warning", "unknown-modifier", 3, 4),
        ("warning", "unclosed-tag", 3, 21),
        ("warning", "not-text", 3, 26),
    ]


def test_comments_and_trailing_commas_are_read():
    assert text('// mine\n{"origin": ["http://#x#",], /* "x": "no" */ "x": "yes",}') == "http://yes"


def test_broken_json_is_an_error_at_its_place():
    assert found('{"origin": ["a"\n "b"]}') == [("error", "invalid-json", 2, 2)]


def test_a_grammar_may_be_an_object_with_another_start():
    assert text({"first": "a", "second": "b"}, start="second") == "b"


def corpus_files():
    files = sorted(corpus("data", "tracery").glob("*.json"))
    assert files
    return files


def test_every_file_that_people_wrote_runs():
    for path in corpus_files():
        results = texts(bocage.read_grammar(path), 12)
        assert all(results) and len(set(results)) > 1, path.name


def _without_choices(rules, chance):
    """One alternative of each rule, and none of the modifiers whose English we correct."""
    picked = {name: chance.choice(value) if isinstance(value, list) else value for name, value in rules.items()}
    return {name: re.sub(r"\.(a|s|ed|capitalizeAll)(?=[.#])", "", value) for name, value in picked.items()}


@pytest.mark.node
def test_where_there_is_no_choice_the_text_is_that_of_the_reference():
    chance = random.Random(1)
    cases = [json.loads(grammar(origin)) for origin, _ in SAME]
    for path in corpus_files():
        cases += [_without_choices(json.loads(path.read_text(encoding="utf-8")), chance) for _ in range(40)]
    compared = []
    for rules in cases:
        try:
            # The reference is made to take the first of a pushed list, and so does the first in order.
            compared.append((rules, text(json.dumps(rules), mode="ordered", max_steps=400)))
        except (bocage.InvalidGrammar, bocage.LimitExceeded):
            continue  # With one alternative to a rule it never ends, and the reference would overflow its stack.
    assert len(compared) > 350
    assert run_node("tracery.js", [rules for rules, _ in compared]) == [ours for _, ours in compared]
