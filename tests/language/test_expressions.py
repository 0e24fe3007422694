import pytest

from tests.support.text import text


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - 4 / 8", "6.5"),
        ("-2 ^ 2", "-4"),
        ("2 ^ 3 ^ 2", "512"),
        ("2 ^ -1", "0.5"),
        ("10 - 3 - 2", "5"),
        ("-7 % 3", "2"),
        ("1 < 2 and not 2 <= 1", "true"),
        ("1 > 2 || !(1 != 1) && 2 >= 2", "true"),
        ("0 and 1 / 0", "false"),
        ("if(1, 5, 1 / 0)", "5"),
        ('"a" == "a"', "true"),
        ('"4" = 4', "true"),
        ('"b" in ["a", "b"]', "true"),
        ("round(2.5) + round(-0.5) + round(1.26, 1)", "3.3"),
        ("min(3, 1, 2) + max(1, 2) + clamp(9, 0, 5) + abs(-1) + floor(1.9) + ceil(1.1)", "12"),
        ("sin(30) + cos(60) + atan2(1, 1)", "46"),
        ("order in 1..2 and not index in 1..2", "true"),
        ('"yes" and not "no"', "true"),
        ("sqrt(16) + .5 + 1e2", "104.5"),
        ("10 * (3..3)", "30"),
        ("notable + order + index", "6"),
    ],
)
def test_the_value_of_an_expression(expression, value):
    assert text(f'let notable = 1\nlet order = 2\nlet index = 3\ngo -> "{{= {expression}}}"') == value
