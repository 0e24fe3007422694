"""Rules, weights, guards, text and size."""

from collections import Counter

import pytest

import bocage
from tests.support.text import check, everything, found, quests, refusal, text, texts


@pytest.mark.parametrize(
    ("grammar", "results"),
    [
        ("go -> a | b\ngo --> c\ngo → d\ngo => e\ngo ::= f", list("abcdef")),
        ("go -> a\n  | b\n| c\n    d", ["a", "b", "c d"]),
        ("go ->\n  | a\n  | b", ["a", "b"]),
        ("    go -> a more\n    more -> b\n    keep: more", ["a b"]),
        ("go -> nil | Nil | ε | | x nil y", ["", "", "", "", "x y"]),
        ("let -> pair keep\npair -> a\nkeep -> include\ninclude -> b", ["a b"]),
        ("go -> a, b,c # d\n# e\ngo -> f#g", ["a b c", "f#g"]),
        ('go -> "a # b" "c | d -> e"', ["a # b c | d -> e"]),
        ('go -> "{{x}} \\"y\\"\\n100%"', ['{x} "y"\n100%']),
        ("go -> King's Road", ["King's Road"]),
        ('go -> hello "," you "!" "(so)" ?', ["hello, you! (so)?"]),
        ("go -> who. who's hat\nwho -> Ann", ["Ann. Ann's hat"]),
        ('join: "-"\ngo -> a nil b', ["a-b"]),
        ("first -> a\norigin -> b", ["b"]),
        ("START = second\norigin -> a\nsecond -> b", ["b"]),
        ("go -> 2..4", ["2", "3", "4"]),
        ("let n = 1\ngo -> -1..(n - 1) | n..2 | (n + 4)..5", ["-1", "0", "1", "2", "5"]),
        ("go -> a : 0 | b : 0.5", ["b"]),
        ("go -> down(3)\ndown(n > 0) -> n down(n - 1)\ndown(n = 0) -> off", ["3 2 1 off"]),
        ("go -> f(b = 2, a = 1) f(3, b = 4)\nf(a, b) -> a b", ["1 2 3 4"]),
        ("go -> f(1) f(5)\nf(n) : n < 3 -> few\nf(n) : else -> many", ["few many"]),
        ('go -> f(wolf) f("rat")\nf("wolf") -> howl\nf(x) : else -> "{x.s} squeak"', ["howl rats squeak"]),
        ("go -> f(1..3)\nf(n != 2) -> n", ["1", "3"]),
        ('go -> "{f(2).capitalize}"\nf(n) -> n cats', ["2 cats"]),
        ('go -> "{= if(2 > 1, "yes", "no")} {= 0.1 + 0.2} {= 6 / 2}"', ["yes 0.3 3"]),
        ("δρόμος -> 森 राजा\n森 -> 木\nराजा -> é", ["木 é"]),
        ('go -> "{राजा}"\nराजा -> x', ["x"]),
    ],
)
def test_the_results_of_each_form(grammar, results):
    assert sorted(everything(grammar)) == sorted(results)


@pytest.mark.parametrize(
    ("grammar", "notation", "results"),
    [
        ("S -> xAy\nA -> F[+B]F | nil\nB -> 1", "letters", ["xy", "xF[+1]Fy"]),
        ("S -> (A)A\nA -> a : 2 + 1 | b {tag: some words}", "letters", ["(a)a", "(a)b", "(b)a", "(b)b"]),
        ("S -> xA(1 + 1)\nA(n > 0) -> aA(n - 1)\nA(n = 0) -> nil", "letters", ["xaa"]),
        ("S -> w..w", "letters", ["w..w"]),
        ("Q -> P1CCR1 GPU\nP1 -> p\nC -> c\nR1 -> r", "words", ["p c c r GPU"]),
        ("Q -> ABC\nAB -> x\nA -> y\nBC -> z", "words", ["y z"]),
        ("notation: words\nR -> Ring", "words", ["Ring"]),
        ("notation: letters\ngo -> a B\nB -> bc", "letters", ["abc"]),
    ],
)
def test_symbols_written_together(grammar, notation, results):
    assert (check(grammar)["notation"], everything(grammar)) == (notation, results)


def test_symbols_are_the_terminals():
    assert quests('go -> a b "c {b}" 3..3\nb -> x y')[0]["symbols"] == ["a", "x", "y", "c x y", "3"]
    assert quests("S -> xAy\nA -> bc")[0]["symbols"] == ["x", "b", "c", "y"]


def test_weights_may_be_expressions_of_parameters_and_of_kept_picks():
    grammar = "let rain = 3\nkeep: who\ngo -> wet : rain * who.soak | dry\nwho -> Ann {soak: 1}"
    assert Counter(texts(grammar, 4000))["wet"] == pytest.approx(3000, abs=100)
    assert set(texts(grammar, 50, params={"rain": 0})) == {"dry"}


def test_a_result_is_the_same_in_whichever_batch_it_is_asked_for():
    grammar = "go -> w w w\nw -> a | b | c | d\ndistinct: w"
    for mode in ("weighted", "uniform", "unique", "ordered"):
        whole = texts(grammar, 12, mode=mode)
        first = bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, seed=1, count=5, mode=mode))
        assert texts(grammar, 7, mode=mode, offset=first["next_offset"]) == whole[5:]


def test_comments_spacing_and_the_order_of_rules_do_not_change_what_a_seed_gives():
    tidy = "go -> a b c\na -> 1 | 2 {t: 1}\nb -> 3 | 4 {t: 1}\nc -> 5 | 6 {t: 2} | 7\n"
    tidy += "pair a with c by t\npair b with c by t"
    messy = "pair b with c by t\ngo->a   b c # x\n\nc -> 5\n | 6 {t:2}\n | 7\n"
    messy += "z -> 0\nb -> 3|4{t:1}\na -> 1\na -> 2 {t: 1}\n"
    assert texts(tidy, 100) == texts(messy + "pair a with c by t", 100)


def test_the_seed_and_the_key_each_change_the_results():
    results = [text("go -> 1..1000000000", **fields) for fields in ({}, {"seed": 2}, {"key": "ann"}, {"key": "bo"})]
    assert len(set(results)) == 4


def test_runaway_recursion_always_gives_a_whole_result_within_the_budget():
    grammar = "np -> rat | np near np | np near np"
    for words in map(str.split, texts(grammar, 20) + texts(grammar, 100, max_steps=20)):
        assert words == " near ".join(["rat"] * (len(words) // 2 + 1)).split()
        assert len(words) <= 1000
    assert max(len(result.split()) for result in texts(grammar, 100, max_steps=20)) == 19
    assert found(grammar) == [("warning", "fills-budget", 1, 1)]


def test_recursion_through_paired_and_guarded_rules_never_fails_by_bad_luck():
    paired = "np -> foe | np np | np np\nfoe -> a {t: 1} | b {t: 2}\ngiver -> x {t: 1}\npair giver with foe by t"
    assert all(set(result.split()) == {"a"} for result in texts(paired, 5))
    guarded = "go -> t(8)\nt(d > 0) -> t(d - 1) t(d - 1) | t(d - 1) t(d - 1) t(d - 1)\nt(d = 0) -> x"
    assert all(len(result.split()) >= 256 for result in texts(guarded, 3))


def test_ordered_starts_with_the_smallest():
    assert texts("S -> x S | nil", 4, mode="ordered") == ["", "x", "x x", "x x x"]
    assert texts("S -> x S | nil", 1, mode="ordered", offset=400) == [" ".join("x" * 400)]


def test_uniform_gives_each_result_the_same_odds():
    counts = Counter(texts("go -> one : 50 | many\nmany -> 1..3", 2000, mode="uniform"))
    assert all(count == pytest.approx(500, abs=70) for count in counts.values()) and len(counts) == 4


@pytest.mark.parametrize("mode", ["uniform", "unique"])
def test_an_endless_grammar_has_no_whole_to_draw_from(mode):
    assert "endless" in refusal(bocage.InvalidField, "S -> x S | nil", mode=mode).detail


def test_a_vast_grammar_is_counted_by_arithmetic_and_entered_anywhere():
    grammar = 'join: ""\ngo -> ten ten ten\nten -> ' + "digit " * 10 + "\ndigit -> 0..9"
    assert check(grammar)["analysis"]["results"] == str(10**30)
    assert text(grammar, mode="ordered", offset=123_456_789_012_345) == "123456789012345".zfill(30)
    assert len(set(texts(grammar, 20, mode="unique"))) == 20


def test_ordered_passes_over_vast_runs_of_dead_ends_and_says_when_it_is_out_of_numbers():
    grammar = "go -> x x n n n n n\nx -> a | b\nn -> 1..100000\ntitle -> T | U\ndistinct: x\nfields: title"
    answer = bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, mode="ordered"))
    assert answer["quests"][0]["text"] == "a b 1 1 1 1 1"
    assert (answer["next_offset"], [one["code"] for one in answer["warnings"]]) == (None, ["out-of-numbers"])


DOUBLING = "\n".join(f"r{level} -> r{level + 1} r{level + 1}" for level in range(70)) + "\nr70 -> x"


@pytest.mark.parametrize(
    ("grammar", "limit"),
    [
        (DOUBLING, "max_steps"),
        (DOUBLING + "\nkeep: " + ", ".join(f"r{level}" for level in range(71)), "max_text"),
        ("go -> t(70)\nt(d > 0) -> t(d - 1) t(d - 1) | x t(d - 1) t(d - 1)\nt(d = 0) -> x", "max_steps"),
        ('go -> t(70, "x")\nt(d > 0, w) -> t(d - 1, "{w}{w}")\nt(d = 0, w) -> w', "max_text"),
        ('{"origin": "[x:a]' + "[x:#x##x#]" * 70 + '#x#"}', "max_text"),
    ],
    ids=["rules", "kept rules", "guards", "arguments", "tracery"],
)
def test_a_grammar_that_doubles_70_times_is_refused_by_a_named_limit(grammar, limit):
    error = refusal(bocage.LimitExceeded, grammar)
    assert error.extra["limit"] == limit and error.diagnostics[0]["line"] >= 1


def test_the_tree_is_the_derivation():
    tree = quests("go -> who and who\nwho -> Ann\nkeep: who", tree=True)[0]["tree"]
    assert (tree["rule"], tree["text"], tree["line"]) == ("go", "Ann and Ann", 1)
    assert [(node["rule"], node.get("repeated", False)) for node in tree["children"]] == [("who", False), ("who", True)]


@pytest.mark.parametrize(
    ("params", "complaint"),
    [
        ({"levle": 2}, "Did you mean `level`"),
        ({"level": 21}, "from 1 to 20"),
        ({"level": "high"}, "finite number"),
        ({"level": True}, "finite number"),
        ({"sky": "snow"}, "one of `rain` and `sun`"),
    ],
)
def test_a_parameter_is_held_to_its_name_its_type_and_its_range(params, complaint):
    grammar = 'let level = 1 in 1..20\nlet sky = "rain" in ["rain", "sun"]\ngo -> "{level} {sky}"'
    assert complaint in refusal(bocage.InvalidField, grammar, params=params).detail
    assert complaint in check(grammar, params=params)["diagnostics"][0]["message"]
    assert text(grammar, params={"level": "12", "sky": "sun"}) == "12 sun"


def test_a_default_follows_the_parameters_before_it():
    assert text('let level = 1\nlet gold = 10 * level\ngo -> "{gold}"', params={"level": 3}) == "30"
