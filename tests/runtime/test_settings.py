"""A mistake in the keys or the origins stops the start, and is never taken for none."""

import pytest

from bocage.cli.common import load_settings
from bocage.core.errors import InvalidField


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("BOCAGE_API_KEYS", ","),
        ("BOCAGE_API_KEYS", " "),
        ("BOCAGE_API_KEYS", "hush-1 hush-2"),
        ("BOCAGE_CORS_ORIGINS", "https://game.example/"),
        ("BOCAGE_CORS_ORIGINS", "game.example"),
        ("BOCAGE_LOG_FORMAT", "xml"),
    ],
)
def test_a_bad_value_is_named_and_not_quoted(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InvalidField, match=variable) as refusal:
        load_settings()
    assert "hush" not in str(refusal.value)
