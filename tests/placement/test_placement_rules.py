import re
from collections import Counter

import numpy as np
import pytest

import bocage
from bocage.core.context import Context
from bocage.core.errors import InvalidGrammar, LimitExceeded
from bocage.language.expressions import compile_expression, constant, holds
from bocage.language.functions import FUNCTIONS
from bocage.language.library import bundled_library
from bocage.language.parsing.parser import Fragment, parse
from bocage.language.source import Source
from bocage.placement.candidates import Words
from bocage.placement.drawing import draw, draw_bounded
from bocage.placement.rules import NIL, world_grammar

WORLD = """kind: world
include "names"
let woods = 1 in 0..3
shape: coast
shire -> settle(kind = town, name = town_name, radius = 100 * round(area / 9))
cover : slope > 0.6 -> rock
cover : else -> wood : woods | heath
plant : cover == "wood" -> oak {age: 150} | nil
"""


def rule_of(text, params=None):
    return next(iter(world_grammar(bundled_library().gather(text), params).rules.values()))


def words(text, count=1000, *, seed=1, how=draw, ids=None, params=None, **readings):
    rule, ids = rule_of(text, params), np.arange(count, dtype=np.uint64) if ids is None else ids
    return [None if at == NIL else rule.outcomes[at].word for at in how(rule, readings, ids, Context.root(seed))]


def test_words_come_at_their_weights_where_their_guards_hold():
    text = "cover : slope > 0.5 -> rock\ncover : else -> field : 3 | wood : height | nil : 0"
    drawn = words(text, 20_000, slope=np.arange(20_000) % 2, height=1)
    assert set(drawn[1::2]) == {"rock"}
    assert Counter(drawn[::2]) == pytest.approx({"field": 7500, "wood": 2500}, abs=150)


def test_a_candidate_that_is_offered_nothing_is_nil():
    assert words("cover : x > 0 -> wood : y", 3, x=[0, 1, 1], y=[1, -1, 1]) == [None, None, "wood"]


def test_a_draw_depends_only_on_the_seed_and_the_id():
    text, ids = "plant -> oak | tree\ntree -> ash | elm", np.arange(500, dtype=np.uint64) << np.uint64(40)
    assert words(text, ids=ids[::-3]) == words(text, ids=ids)[::-3] != words(text, ids=ids, seed=2)[::-3]
    assert Counter(words(text, 8000)) == pytest.approx({"oak": 4000, "ash": 2000, "elm": 2000}, abs=150)


def test_noise_is_smooth_and_depends_on_the_place_and_not_on_the_id():
    text, xs = "cover : noise(100) > 0 -> wood\ncover : else -> heath", np.arange(5000.0)
    drawn = np.array(words(text, 5000, x=xs, y=7))
    assert 10 < (drawn[1:] != drawn[:-1]).sum() < 50
    assert words(text, 5000, x=xs[::-1], y=7) == drawn[::-1].tolist()


def test_text_is_compared_by_its_codes():
    text = 'plant : cover in ["wood", "hedge"] -> oak\nplant : cover == "heath" and x != 0 -> bush'
    cover = Words([0, 1, 2, 2, 3], ["wood", "hedge", "heath", "rock"])
    assert words(text, 5, cover=cover, x=[0, 0, 0, 1, 1]) == ["oak", "oak", None, "bush", None]
    assert words('building : settlement != "town" -> hut', 1, settlement="village") == ["hut"]


def test_a_helper_takes_arguments_and_adds_its_tags_to_its_callers():
    text = 'building -> home("stone", x * 2) {a: 1, b: 1}\nhome(stuff, n) : n > 3 and stuff == "stone" -> hall {b: 2}'
    assert words(text, 3, x=[1, 2, 3]) == [None, "hall", "hall"]
    assert [outcome.tags for outcome in rule_of(text).outcomes] == [{"a": 1, "b": 2}]


def test_a_rule_tells_what_it_reads():
    assert rule_of("plant : slope < 1 -> tree\ntree -> oak : noise(to_road)").reads == {"slope", "to_road", "x", "y"}


def test_parameters_are_read():
    assert set(words("let woods = 1\ncover -> wood : woods | heath", params={"woods": 0})) == {"heath"}


def test_most_bounds_a_word_and_the_others_draw_again():
    text = "building : x < 500 -> church {most: 1} : 50 | inn {most: 3}\nbuilding : else -> house"
    assert Counter(words(text, how=draw_bounded, x=np.arange(1000))) == {"church": 1, "inn": 3, "house": 996}


CALLS = [f"{name}({', '.join(['x', 'y', '0.7'][: function.fewest])})" for name, function in FUNCTIONS.items()]
OPERATIONS = ["x + y * 2", "-x / y", "(x - 1) % y", "x ^ y", "round(x - y, 1)", "if(x > y, x, y)", "x in 0.2..y"]
OPERATIONS += ["x < 0.5 and not y < 0.5", "x < 0.2 or y", "round(x * 3) in [1, 2]", "round(x) != round(y)"]


@pytest.mark.parametrize("written", CALLS + OPERATIONS)
def test_an_expression_means_what_it_does_in_text(written):
    xs, ys = np.random.default_rng(1).uniform(0.05, 0.95, (2, 40))
    node = parse("expression", Fragment(Source(written), 0, written))

    def scalar(x, y):
        values = {"x": constant(x), "y": constant(y)}
        return compile_expression(node, lambda leaf: values.get(getattr(leaf, "name", "")))((), {})

    expected = [*map(scalar, xs.tolist(), ys.tolist())]
    assert set(words(f"cover : abs(({written}) - height) < 1e-9 -> same", 40, x=xs, y=ys, height=expected)) == {"same"}
    assert words(f"cover : {written} -> yes", 40, x=xs, y=ys) == ["yes" if holds(one) else None for one in expected]


def test_a_division_by_zero_is_an_error_unless_it_is_guarded():
    assert words("cover : x != 0 and 1 / x > 0 -> a : if(y == 0, 1, 1 / y)", 2, x=[0, 1], y=0) == [None, "a"]
    with pytest.raises(InvalidGrammar, match=r"Line 1, column 16: This divides by zero"):
        words("cover -> a : 1 / x", 2, x=[1, 0])
    with pytest.raises(InvalidGrammar, match="no finite number for -4"):
        words("cover -> a : sqrt(x)", 2, x=[1, -4])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("building : to_center < 9 -> inn", "Nothing is named `to_center`.*Did you mean `to_centre`"),
        ("cover : rain -> wood", "Nothing is named `rain`.*can read `x`"),
        ("building -> big house", "gives one word, or `nil`, and this is `big house`"),
        ("building -> house(3)", "gives one word"),
        ("plant : cover == wood -> oak", 'Write "wood"'),
        ("plant -> oak : cover", "`cover` is text"),
        ("plant -> oak : noise(1, 2)", "takes one argument"),
        ("plant -> tree\ntree -> tree | oak", "`tree` leads back to itself"),
        ("plant -> tree\ntree(n) -> oak", "has 1 parameters on line 2, and is given 0"),
        ("building -> inn {most: 1.5}", "`most` must be a whole number"),
        ("plant -> r0\n" + "".join(f"r{n} -> r{n + 1} | r{n + 1}\n" for n in range(60)), "over 5,000 alternatives"),
        ("plant -> r0\n" + "".join(f"r{n} -> r{n + 1}\n" for n in range(400)), "too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises((InvalidGrammar, LimitExceeded)) as refusal:
        rule_of(text)
    assert re.search(cause, " ".join(f"{one['message']} {one['hint']}" for one in refusal.value.diagnostics))


def test_a_world_grammar_has_text_rules_settings_and_placement_rules():
    grammar = world_grammar(bundled_library().gather(WORLD))
    assert (list(grammar.rules), grammar.settings["shape"].value.unquoted()) == (["cover", "plant"], "coast")
    quest = bocage.generate_quests(bocage.QuestsRequest(grammar=WORLD, seed=1, params={"area": 18}))["quests"][0]
    assert quest["steps"][0]["args"]["radius"]["number"] == 200


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (WORLD, []),
        ("kind: world\nplant -> oak", []),
        ("kind: world\nshap: coast\nplant -> oak : slop", ["unknown-setting", "unknown-name"]),
    ],
)
def test_check_reads_all_of_a_world_grammar(text, codes):
    answer = bocage.check_grammar(bocage.CheckRequest(grammar=text))
    assert (answer["kind"], [found["code"] for found in answer["diagnostics"]]) == ("world", codes)
