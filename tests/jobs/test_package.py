"""`import bocage`"""

import ast
import doctest
import inspect
import subprocess
import sys

import pydantic
import pytest

import bocage


def test_every_export_loads_and_type_checkers_see_the_same_names():
    imports = [node for node in ast.walk(ast.parse(inspect.getsource(bocage))) if isinstance(node, ast.alias)]
    exported = set(bocage.__all__) - {"__version__"}
    assert {one.asname for one in imports if one.asname} == exported
    assert all(getattr(bocage, name).__name__ == name for name in exported)
    assert not hasattr(bocage, "generate_nothing")


def test_importing_the_package_loads_no_library():
    script = "import sys, bocage; print({'pydantic', 'lark', 'numpy', 'numba', 'fastapi'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_example_in_the_docstring_runs():
    failed, tried = doctest.testmod(bocage)
    assert tried and not failed


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({}, bocage.InvalidField),
        ({"grammar": 'a -> "open'}, bocage.InvalidGrammar),
        ({"library": "nothing"}, bocage.NotFound),
        ({"library": "names", "grammar_sha256": "0" * 64}, bocage.GrammarChanged),
        ({"library": "names", "count": 3}, bocage.LimitExceeded),
    ],
)
def test_a_refusal_is_an_error_of_its_own_kind(fields, kind):
    with pytest.raises(kind):
        bocage.generate_quests(bocage.QuestsRequest(**fields), limits=bocage.Limits(max_count=2))


@pytest.mark.parametrize(
    "fields",
    [{"grammar": "a -> \ud800"}, {"key": "\ud800"}, {"params": {"a": "\ud800"}}, {"params": {"a": float("nan")}}],
    ids=ascii,
)
def test_a_request_cannot_hold_what_an_answer_could_not_carry(fields):
    with pytest.raises(pydantic.ValidationError):
        bocage.QuestsRequest(**fields)


@pytest.mark.parametrize("homes", ["keep", "[keep, lodge]"])
def test_changing_an_answer_does_not_change_the_next(homes):
    def wreck(node):
        if isinstance(node, dict | list):
            for child in list(node.values() if isinstance(node, dict) else node):
                wreck(child)
            node.clear()

    grammar = "let n = 1 in [1, 2]\nquest -> give(to = giver) prob\nproblem -> rats\n"
    grammar += f"giver -> queen {{homes: {homes}}}"
    for ask in (
        lambda: bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, seed=1, tree=True)),
        lambda: bocage.check_grammar(bocage.CheckRequest(grammar=grammar)),
        bocage.list_grammars,
    ):
        before = repr(ask())
        wreck(ask())
        assert repr(ask()) == before
