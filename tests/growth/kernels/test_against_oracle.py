"""On random grammars, the kernels agree with the obvious rewriter and turtle, draw for draw."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.growth import oracle
from tests.growth.oracle import Module, Rule, Turtle, spelled
from tests.support.growth import box, string, tree

ARITIES = {"A": 0, "B": 1, "C": 2, "F": 0, "+": 0}
LONGEST = 150
CEILING = 2.3456


def expressions(names):
    atoms = st.sampled_from([*names, *names, "1", "2.5", "generation", "random(0, 3)"])
    forms = st.sampled_from(["{}", "{} + {}", "{} - {}", "{} * 0.5", "min({}, {})", "abs({}) / 3", "{} % 2"])
    return st.builds(str.format, forms, atoms, atoms)


@st.composite
def bodies(draw, names, symbols, depth=2):
    modules = []
    for name in draw(st.lists(st.sampled_from(symbols), min_size=depth % 2, max_size=5)):
        if name == "[":
            modules += [Module("["), *draw(bodies(names, symbols, depth - 1)), Module("]")] if depth else []
        elif name == "|":
            modules += [Module("|"), Module("f", ("0",))]
        else:
            arity = ARITIES[name] if name in "ABC" else draw(st.integers(name == "branch", name not in "$%"))
            modules.append(Module(name, tuple(draw(expressions(names)) for _ in range(arity))))
    return tuple(modules)


def pattern(name, prefix):
    return Module(name, tuple(f"{prefix}{number}" for number in range(ARITIES[name])))


@st.composite
def rules(draw, symbols, functional):
    contexts = st.just(()) if functional else st.just(()) | st.lists(st.sampled_from("ABCF"), max_size=2)
    subject = pattern(draw(st.sampled_from("ABC" if functional else list(ARITIES))), "s")
    left, right = (tuple(pattern(name, side + "ab"[n]) for n, name in enumerate(draw(contexts))) for side in "lr")
    names = [name for one in (subject, *left, *right) for name in one.arguments]
    sides = st.sampled_from([*names, "generation", "random(0, 3)", "1.25"])
    test = st.builds("{} {} {}".format, sides, st.sampled_from(["<", ">="]), sides)
    guard = draw(st.just("") | test | st.builds("{} {} {}".format, test, st.sampled_from(["and", "or"]), test))
    weights = st.sampled_from([1, 1, 2, 0.5, 0])
    alternatives = draw(st.lists(st.tuples(bodies(names, symbols), weights), min_size=1, max_size=3))
    return Rule(subject, tuple(alternatives), left, right, guard, functional and draw(st.booleans()))


def rule_sets(symbols, functional=False):
    def left_side(rule):
        return rule.subject, rule.left, rule.right, rule.guard, rule.fallback

    return st.lists(rules(symbols, functional), min_size=2, max_size=6, unique_by=left_side)


PLAIN = [*"AABBCCFFF[[[+-&^\\/|$!f%"]
FUNCTIONAL = [*"AABBCC[[+-&/$!f", "branch", "branch", "F"]
START = (Module("A"), Module("F"), Module("B", ("1",)), Module("C", ("2", "0.5")))
seeds = st.integers(0, 2**53 - 1)
turtles = st.builds(Turtle, st.sampled_from([90, 25.7]), st.sampled_from([(0, 0, 0, 0), (0.3, -1, 0.1, 0.2)]))


def text_of(axiom, written, turtle, ignored=""):
    lines = [f"axiom: {spelled(axiom)}", f"angle: {turtle.angle}", f"tropism: {str(turtle.tropism)[1:-1]}"]
    return "\n".join([*lines, f"ignore: {ignored}", "notation: letters", *map(str, written)])


def assert_same(segments, expected):
    rows = [(*one["start"], *one["end"], one["start_radius"], one["parent"]) for one in segments]
    np.testing.assert_allclose(np.reshape(rows, (-1, 8)), np.reshape(expected, (-1, 8)), atol=1e-6)


@settings(max_examples=120)
@given(bodies([], PLAIN), rule_sets(PLAIN), st.sampled_from(["", "+-", "+-F"]), turtles, seeds)
def test_a_plain_grammar_derives_and_draws_as_the_oracle_does(more, written, ignored, turtle, seed):
    axiom = (*START, *more)
    expected = oracle.rewritten([Module("axiom")], [Rule(Module("axiom"), ((axiom, 1),))], "", seed, 0)
    grammar, iterations = text_of(axiom, written, turtle, ignored), 0
    while iterations < 5 and len(expected) < LONGEST:
        iterations += 1
        expected = oracle.rewritten(expected, written, ignored, seed, iterations)
    assert string(grammar, iterations, seed=seed) == "".join(map(str, expected))
    assert_same(tree(grammar, iterations=iterations, seed=seed)["segments"], oracle.drawn(expected, turtle))


@settings(max_examples=100)
@given(rule_sets(FUNCTIONAL, functional=True), turtles, seeds)
def test_a_functional_grammar_places_and_undoes_as_the_oracle_does(written, turtle, seed):
    axiom = (Module("branch", ("0.5",)), *START)
    room = [box([-1e8] * 3, [1e8, CEILING, 1e8])]
    answer = tree(text_of(axiom, written, turtle), iterations=3, seed=seed, inside=room)
    assert_same(answer["segments"], oracle.grown(axiom, written, turtle, seed, 3, CEILING))
