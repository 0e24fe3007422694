"""`bocage serve` takes its settings from flags, or else from BOCAGE_* variables."""

import os

import pytest

from bocage.api import app


@pytest.fixture
def settings_of(run, monkeypatch):
    served = []
    monkeypatch.setattr(app, "serve", served.append)

    def settings_of(*flags, **variables):
        ran = run("serve", *flags, env=variables)
        assert ran.exit_code == 0, ran.stderr
        return served.pop()

    return settings_of


def test_by_default_the_service_is_on_loopback_only(settings_of):
    settings = settings_of(BOCAGE_PORT="")
    assert (settings.host, settings.port, settings.grammars) == ("127.0.0.1", 8000, [])


def test_a_flag_wins_over_its_variable(settings_of):
    settings = settings_of("--port", "9001", "--host", "::1", BOCAGE_PORT="9002", BOCAGE_WORKERS="3")
    assert (settings.host, settings.port, settings.workers) == ("::1", 9001, 3)


def test_folders_come_from_repeated_flags_or_from_a_list_like_path(settings_of, tmp_path):
    one, two = folders = [tmp_path / "one", tmp_path / "two"]
    for folder in folders:
        folder.mkdir()
    assert settings_of("--grammars", str(one), "--grammars", str(two)).grammars == folders
    assert settings_of(BOCAGE_GRAMMARS=f"{one}{os.pathsep}{two}").grammars == folders
    assert settings_of("--grammars", str(two), BOCAGE_GRAMMARS=str(one)).grammars == [two]


def test_every_limit_has_a_variable(settings_of):
    names = settings_of().service_limits.model_dump()
    settings = settings_of(**{f"BOCAGE_{name.upper()}": "77" for name in names})
    assert settings.service_limits.model_dump() == dict.fromkeys(names, 77)


def test_the_other_commands_keep_to_the_same_limits(run):
    ran = run("quests", "names", "-n", "3", env={"BOCAGE_MAX_COUNT": "2"})
    assert ran.exit_code == 1
    assert "BOCAGE_MAX_COUNT" in ran.stderr


@pytest.mark.parametrize(
    ("variable", "value"),
    [("BOCAGE_PORT", "http"), ("BOCAGE_WORKERS", "0"), ("BOCAGE_DEADLINE", "inf"), ("BOCAGE_GRAMMARS", "nowhere")],
)
def test_a_bad_variable_stops_the_start_and_is_named(run, settings_of, variable, value):
    ran = run("serve", env={variable: value})
    assert ran.exit_code == 1
    assert variable in ran.stderr


def test_a_bad_flag_is_named(run, settings_of):
    ran = run("serve", "--workers", "0")
    assert ran.exit_code == 1
    assert "`--workers`" in ran.stderr
