"""Another tool's notation gives what it gives there or, where ours could be meant too, an error with both spellings."""

import pytest

from tests.support.text import check, texts

PCFG = 'S -> "a" ITEM [1.0]\nITEM -> "pebble" [0.9] | "ruby" [0.1]'


@pytest.mark.parametrize(
    ("grammar", "results"),
    [
        ("<name> ::= <head><tail>\n<head> ::= Bel | Mor\n<tail> ::= wick | ton", "Belwick Belton Morwick Morton"),
        ("<s> ::= un<adj>, <who>'s\n<adj> ::= kind\n<who> ::= Ann", ["unkind Ann's"]),
        ("S -> WHO 'waits'\nWHO -> 'someone' | 'the king's men'", ["someone waits", "the king's men waits"]),
        ('S -> ‘a, b’ [0.5] | "it\'s" [0.5]', ["a, b", "it's"]),
        ("go -> the king's men | 'tis rock 'n' roll", ["the king's men", "'tis rock 'n' roll"]),
        ("S -> aX [1.0]\nX -> b [.5]\nX -> c [0.5]", "ab ac"),
        ("go -> see [1]", ["see [1]"]),
        ("go -> a:3 | 1:3 | 2 : 30 | 4:70", "a 1 2 4"),
        ("go -> f(1,200)\nf(a, b) -> a b", ["1 200"]),
        ('go -> "10:30" | "1,000" | x {at: 10:30}', "10:30 1,000 x"),
        ("go -> a : 2*3 | b : 2^2", "a b"),
    ],
)
def test_it_gives_what_was_meant(grammar, results):
    assert set(texts(grammar, 200)) == set(results.split() if isinstance(results, str) else results)


def test_probabilities_in_brackets_are_weights():
    assert texts(PCFG, 300) == texts('S -> "a" ITEM\nITEM -> "pebble" : 0.9 | "ruby" : 0.1', 300)
    assert 255 < texts(PCFG, 300).count("a pebble") < 285


@pytest.mark.parametrize(
    ("grammar", "spellings"),
    [
        ("t -> 10:30 | 11:45 | 12:00", ['"10:30"', "`10 : 30`"]),
        ("g -> 500 | 1,000", ["`1000`", '"1,000"', "`1, 000`"]),
        ("go -> pay(coins = 2,500)", ["`2500`", "`2, 500`"]),
        ("go -> pebble [3] | ruby [1]", ["`: 3`", '"[3]"']),
        ("go -> pebble [0.9] | ruby", ["`: 0.9`", '"[0.9]"']),
        ("go -> pebble 0.9 | ruby 0.1", ["`: 0.9`", '"0.9"']),
        ("go -> pebble 90% | ruby 10%", ["`: 90`", '"90%"']),
        ("go -> pebble^9 | ruby^1", ["`: 9`", '"^9"']),
        ("go -> she says line\nline -> 'Begone!'", ['"Begone!"', "\"'Begone!'\""]),
        ("go -> <head>ton\nhead -> Bel", ["`head`", '"<head>"']),
        ("go -> hello // a greeting", ["`#`", '"//"']),
        ("S -> pebble (0.9) | ruby (0.1)", ["`: 0.9`", '"(0.9)"']),
        ("go -> 1,5 kg | 2,5 kg", ['"1,5"', "`1, 5`"]),
        ("<s> ::= <adj>? cat\n<adj> ::= big", ["| nil", "sign itself"]),
        ('<s> ::= "Mc"<w>\n<w> ::= Al', ["`Mc<w>`", "a space"]),
        ('<d> ::= "a".."z"', ["a | b | c", '".."']),
        ("go ::= item+\nitem ::= x", ["more -> item more", 'item "+"']),
        ('go ::= "a" [ "b" ]', ["maybe -> part | nil", '"["']),
        ('go ::= "a" more ;\nmore ::= "b" ;', ["take it out", '";"']),
    ],
)
def test_what_reads_two_ways_is_an_error_that_shows_both(grammar, spellings):
    first = check(grammar)["diagnostics"][0]
    assert (first["severity"], first["code"]) == ("error", "ambiguous")
    assert [one for one in spellings if one not in first["hint"]] == []


def test_in_bnf_a_name_with_no_rule_is_an_error():
    [mistake] = check("<name> ::= <head><tial>\n<head> ::= a\n<tail> ::= b")["diagnostics"]
    assert (mistake["code"], mistake["column"], mistake["remedy"]["text"]) == ("unknown-name", 18, "<tail>")
