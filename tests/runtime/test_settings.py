"""A mistake in the keys or the origins stops the start, and is never taken for none."""

import pytest

from bocage.cli.common import load_settings
from bocage.core.errors import InvalidField
from bocage.runtime.settings import misspelt_variables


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


def test_a_misspelt_variable_gets_a_warning_and_a_platforms_own_does_not(monkeypatch):
    for name in ("BOCAGE_API_KEY", "BOCAGE_WORKERS", "BOCAGE_SERVICE_HOST", "BOCAGE_KERNEL_CACHE"):
        monkeypatch.setenv(name, "1")
    assert [*misspelt_variables()] == ["BOCAGE_API_KEY is not a setting, and is ignored. Did you mean BOCAGE_API_KEYS?"]
