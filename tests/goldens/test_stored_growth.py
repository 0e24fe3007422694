"""Games store seeds. What these derive may never change."""

from tests.support.growth import ends, string

GRAMMAR = "axiom: A(1)\nA(n) -> F(random(0, n)) [+B] A(n + 1) : 2 | B A(1..9)\nB : random(0, 1) < 0.5 -> F | -B"


def test_a_seed_derives_what_it_always_has():
    assert string(GRAMMAR, 4, seed=7) == "F(0.452168)[+B]BF(5.69432)[+B]F(0.236001)[+B]A(9)"
    assert string(GRAMMAR, 4, seed=7, key="grove") == "--BF(0.760586)[+F]FF(0.792721)[+B]A(4)"


def test_a_seed_grows_the_tips_that_it_always_has():
    grammar = "A -> branch(1..9) A | branch(10..19) [A] A"
    assert [end[1] for end in ends(grammar, iterations=4, seed=7)] == [7, 24, 25, 37, 35, 54, 40]


def test_comments_spacing_and_the_order_of_unrelated_rules_change_nothing():
    axiom, first, second = GRAMMAR.split("\n")
    shuffled = f"# a remark\nZ -> F(random(0, 1)) | Z\n{second}   # another\n\n{first.replace(' [', '[')}\n{axiom}"
    for seed in range(20):
        assert string(shuffled, 6, seed=seed) == string(GRAMMAR, 6, seed=seed)
