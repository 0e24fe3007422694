"""The short cuts for large grammars give just what Lark and the full compiler give."""

import re
from contextlib import contextmanager
from operator import attrgetter
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lark import Lark

from bocage.core.errors import InvalidGrammar
from bocage.language.document import read_text_grammar
from bocage.language.library import Library
from bocage.language.parsing import parser, shortcuts
from bocage.language.report import Report
from bocage.language.source import Source, normalise
from bocage.language.tracery import loose_json, reader
from bocage.language.values import symbols_of
from bocage.quests.compile import compiler

WORDS = [
    "oak",
    "elm",
    "Ash",
    "AB",
    "A",
    "B",
    "xAy",
    "7",
    "é",
    "木",
    "nil",
    "ε",
    "wood",
    "wodo",
    "wood.s",
    "wood's",
    "n",
]
WORDS += ["level", "sea–wall", "<wood>", "a..b", "1..3", "f(n)", "'tis", "//x", "x!", "#A#", "-"]
TEXTS = [
    '"old oak"',
    '""',
    "“it”",
    '"a\\n{{"',
    '"{wood}"',
    '"{wood.a.s} {n}"',
    '"{ wood }"',
    '"{= 1}"',
    '"{"',
    '"#wood#"',
]
NUMBERS = ["1", "20", "0.5", "007", "1.", ".5", "1e3", "-1", "٣", "9" * 400, "level"]
DATA = [
    "3",
    "-2.5",
    "true",
    "old  oak",
    "a:b",
    "a–b",
    '"x, \\"y"',
    "[a, 2]",
    '["a" , b c]',
    "[]",
    "(a)",
    "a\n   b",
    "007",
]
MARKS = [*' ,:|"(){}[].=#\t\xa0\x1c', "\n  ", "..", "||"]
GAPS = ["", " ", " ", "  ", ", ", "\n   "]
JSON = [
    '"oak"',
    '""',
    '"#wood#"',
    '"a\\"]"',
    '"\\u005b"',
    '"e\\u0301"',
    '"[a:b]"',
    "'elm'",
    "7",
    "null",
    '["a"]',
    "/**/",
]


def joined(*parts):
    return st.tuples(*(st.sampled_from(part) if isinstance(part, list) else part for part in parts)).map("".join)


def some(part, most, between=""):
    return st.lists(part, min_size=1, max_size=most).map(between.join)


@st.composite
def slipped(draw, texts):
    """Now and then, with one mark too many or one character too few."""
    text, slip = draw(texts), draw(st.sampled_from([None, None, None, "", *draw(st.permutations(MARKS))[:2]]))
    at = draw(st.integers(0, len(text)))
    return text if slip is None else text[:at] + slip + text[at + (not slip) :]


weights = st.just("") | joined([":", " : ", ":\n  "], NUMBERS, ["", " "])
tags = st.just("") | joined(["{", " { "], some(joined(["id", "size", "é1", "a b"], [":", " : "], DATA), 3, ", "), ["}"])
alternatives = joined(some(joined(WORDS + TEXTS, GAPS), 3), weights, tags, weights)
heads = ["A", "B", "wood", "quest", "<wood>", "a b", "tree(n)", "wood : level > 0"]
rules = joined(heads, [" -> ", "->", " ->\n  | "], some(alternatives, 3, " | "), ["\n", "\r\n", " # why\n"])
grammars = joined(some(slipped(rules), 3), ["", "", "let level = 1", "notation: letters", 'join: "-"'])
arrays = joined(["[", "[ "], some(joined(JSON, [",", ",", " ,\n", ""]), 4), ["]"])
EXAMPLES = settings(max_examples=max(150, settings().max_examples))


@contextmanager
def no_shortcuts():
    nothing = {"new": lambda *given, **named: None}
    with (
        patch.object(shortcuts, "head", **nothing),
        patch.object(shortcuts, "hole", **nothing),
        patch.object(shortcuts, "alternative", **nothing),
        patch.object(compiler, "compile_constant", **nothing),
        patch.object(compiler.TextSymbolReader, "terminals", **nothing),
        patch.object(reader, "_ANY_MARK", re.compile("")),
    ):
        yield


def parsed(text, read=read_text_grammar):
    """As text, which tells 1 from 1.0 and from true."""
    report, document = Report(), None
    with report.recovering():
        document = read(Source(normalise(text)), report)
    return repr(document and (document.rules, document.broken)), report.diagnostics


def compiled(text):
    try:
        program = compiler.compile_grammar(Library().gather(text))
    except InvalidGrammar as mistakes:
        return mistakes.diagnostics
    fields = attrgetter("constant", "rule", "at", "written", "tags.values", "tags.names", "alias")
    return program.warnings, [
        (*fields(one), type(one.constant), symbols_of(one.constant), callable(one.weight) or one.weight)
        for rule in program.rules
        for one in rule.alternatives()
    ]


@EXAMPLES
@given(grammars)
def test_a_grammar_has_the_same_parsed_form_and_diagnostics(grammar):
    quick = parsed(grammar)
    with no_shortcuts():
        assert parsed(grammar) == quick


@EXAMPLES
@given(
    some(some(st.sampled_from(WORDS + TEXTS[:4]), 2, " "), 3, " | "),
    st.sampled_from(["A -> {}\nB -> b", "quest -> tree(1)\ntree(n) -> {}\nwood -> A\nA -> a", "<wood> ::= {}"]),
    st.sampled_from(["", "let level = 1", "notation: letters", "notation: words", 'join: "-"']),
)
def test_a_grammar_compiles_to_the_same_alternatives_and_diagnostics(written, rules, setting):
    grammar = f"{rules.format(written)}\n{setting}"
    quick = compiled(grammar)
    with no_shortcuts():
        assert compiled(grammar) == quick


@pytest.fixture(scope="module")
def token_by_token():
    notation = loose_json._NOTATION.replace("| STRINGS -> strings", "")
    return Lark(notation, parser="lalr", transformer=loose_json._JsonBuilder())


@given(slipped(joined(['{"origin": '], arrays, ["}", ', "wood": "x"}'])))
@example(grammar='{"origin": ["oak"]')
def test_tracery_has_the_same_parsed_form_and_diagnostics(token_by_token, grammar):
    quick = parsed(grammar, reader.read_tracery)
    with no_shortcuts(), patch.object(loose_json, "_parser", lambda: token_by_token):
        assert parsed(grammar, reader.read_tracery) == quick


def test_plain_lists_need_neither_lark_nor_the_full_compiler():
    grammar = 'tree -> oak | sea-oak : 2\r\n  | old oak {age: 300, at: [hill, "the ford"]} : 0.5 | "The \\"Elm\\""'
    with patch.object(parser, "_parser", None), patch.object(compiler, "BodyCompiler", None):
        assert [one[0] for one in compiled(grammar)[1]] == ["oak", "sea-oak", "old oak", 'The "Elm"']
        assert "Hole" in parsed('quest -> "Find {tree.a}."')[0]
