"""A mistake in the keys or the origins stops the start, and is never taken for none."""

import pytest
from typer.testing import CliRunner

from bocage.cli import app
from bocage.cli.common import load_settings
from bocage.core.errors import InvalidField
from bocage.runtime.settings import require_sound_environment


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


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("BOCAGE_API_KEY", "hush", "Did you mean BOCAGE_API_KEYS?"),
        ("BOCAGEAPI_KEYS", "hush", "Did you mean BOCAGE_API_KEYS?"),
        ("BOCAGE_TOKEN", "hush", "Did you mean BOCAGE_API_KEYS?"),
        ("BOCAGE_API_KEYS", "", "empty"),
        ("BOCAGE_MAX_CUONT", "5", "Did you mean BOCAGE_MAX_COUNT?"),
        ("BOCAGE_GRAMMAR", "lib", "Did you mean BOCAGE_GRAMMARS?"),
    ],
)
def test_a_variable_that_would_be_ignored_stops_the_start(monkeypatch, variable, value, words):
    monkeypatch.setattr("bocage.api.app.serve", lambda settings: pytest.fail("it started"))
    ran = CliRunner().invoke(app, ["serve"], env={variable: value})
    assert ran.exit_code == 1 and variable in ran.stderr and words in ran.stderr and "hush" not in ran.stderr


def test_a_platforms_and_a_games_own_variables_are_harmless(monkeypatch):
    links = {"PORT": "tcp://10.0.0.1:80", "PORT_80_TCP_PORT": "80", "SERVICE_HOST": "x", "AUTH_SERVICE_PORT": "80"}
    for name, value in (links | dict.fromkeys(["URL", "REPLICAS", "MEMORY", "API_KEY", "API_KEYS"], "1")).items():
        monkeypatch.setenv(f"BOCAGE_{name}", value)
    require_sound_environment()
    assert load_settings().port == 8000
