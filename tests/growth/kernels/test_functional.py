"""Functional grammars build while they are rewritten."""

import numpy as np
import pytest

import bocage
from tests.support.corpus import example
from tests.support.growth import box, column, ends, refusal, tree

CEILING = [box([-9, 2.5, -9], [9, 3, 9])]


def test_the_example_forks_until_it_is_too_small():
    answer = tree(example("functional-tree.grammar"))
    assert (len(answer["segments"]), len(answer["leaves"])) == (63, 64)
    assert answer["segments"][0] | {"end_radius": 0.2} == {
        "start": [0, 0, 0],
        "end": [0, 2, 0],
        "start_radius": 0.2,
        "end_radius": 0.2,
        "parent": -1,
        "colour": 0,
    }
    assert (answer["stats"]["failed"], answer["stats"]["blocked"], answer["warnings"]) == (64, 0, [])


@pytest.mark.parametrize("distance", [0.5, 1, 2])
@pytest.mark.parametrize("size", [7, 10])
def test_beside_a_wall_nothing_enters_it_and_every_tip_ends_in_a_leaf(distance, size):
    wall = box([-50, -1, distance], [50, 50, distance + 0.01])
    answer = tree(example("functional-tree.grammar"), obstacles=[wall], params={"start_size": size})
    segments = answer["segments"]
    assert answer["stats"]["blocked"] > 0
    assert (column(segments, "end")[:, 2] + column(segments, "end_radius") <= distance).all()
    tips = set(range(len(segments))) - set(column(segments, "parent"))
    assert tips <= set(column(answer["leaves"], "segment"))


def test_a_tip_does_not_push_later_symbols_along():
    assert ends("axiom: A branch(1)\nA -> +(90) branch(2)") == [(0, 1, 0), (-2, 0, 0)]


def test_every_argument_has_a_default():
    answer = tree("step: 2\nwidth: 0.4\naxiom: trunk branch(width = 0.2) F leaf()")
    assert [(one["end"][1], one["start_radius"]) for one in answer["segments"]] == [(2, 0.2), (4, 0.1), (6, 0.1)]
    assert answer["leaves"][0] == {
        "position": [0, 6, 0],
        "direction": [0, 1, 0],
        "normal": [0, 0, 1],
        "size": 0.3,
        "segment": 2,
        "colour": 0,
    }


def test_a_rule_for_a_placing_call_adds_to_it_once():
    answer = tree("axiom: trunk(2) branch(1)\ntrunk(length) -> leaf(length)\nbranch() -> nil", iterations=5)
    assert len(answer["segments"]) == 2
    assert [(one["position"][1], one["size"]) for one in answer["leaves"]] == [(2, 2)]


def test_a_failed_rewrite_is_undone_and_the_false_rules_are_tried_in_order():
    grammar = """
    axiom: trunk(1) A(0)
    A(n) = true -> leaf(9) branch(1) B branch(1)
    A(n) -> branch(5) : 0
    A(n < 9) = false -> branch(3)
    A(n > 9) = false -> branch(0.1)
    A = false -> branch(0.5)
    B -> leaf(8)
    """
    answer = tree(grammar, obstacles=CEILING)
    assert [one["end"][1] for one in answer["segments"]] == [1, 1.5]
    assert (answer["leaves"], answer["stats"]["failed"], answer["stats"]["blocked"]) == ([], 1, 1)


def test_a_blocked_symbol_is_erased_and_one_with_no_guard_that_holds_stays():
    assert ends("axiom: trunk A\nA -> branch(4 / generation)", obstacles=CEILING, iterations=9) == [(0, 1, 0)]
    assert ends("axiom: trunk A\nA : generation == 4 -> branch", iterations=9) == [(0, 1, 0), (0, 2, 0)]


def test_an_argument_reads_the_turtle_where_it_stands():
    assert ends("axiom: trunk(2) branch(y) branch(y)") == [(0, 2, 0), (0, 4, 0), (0, 8, 0)]


def test_the_tips_that_are_left_are_drawn_by_their_interpretation_rules():
    answer = tree("A -> twig [+A] [-A]\nA ~> leaf\ntwig ~> branch(0.5) branch(0.5)\naxiom: trunk A", iterations=3)
    assert (len(answer["segments"]), len(answer["leaves"])) == (15, 8)


def test_what_blocks_one_branch_does_not_change_another():
    grammar = "axiom: [+(90) trunk(5) A] -(90) trunk(5) A\nA -> branch(random(0.1, 0.6)) [+(random(0, 40)) A] -(20) A"
    free = ends(grammar, iterations=6)
    hemmed = ends(grammar, iterations=6, obstacles=[box([6, -9, -9], [9, 9, 9])])
    assert len(hemmed) < len(free)
    assert [end for end in hemmed if end[0] < 0] == [end for end in free if end[0] < 0]


def test_a_tree_that_outgrows_its_first_arrays_loses_nothing():
    answer = tree("A -> branch(random(1, 2)) leaf {f+f+f} [+A] [-A]", iterations=13)
    assert len(answer["segments"]) == len(answer["leaves"]) == len(answer["polygons"]) == 2**13 - 1
    assert np.array_equal(column(answer["leaves"], "position"), column(answer["segments"], "end"))


def test_a_functional_grammar_has_no_string():
    assert "`format`" in refusal(bocage.InvalidField, "axiom: trunk", format="string").detail
