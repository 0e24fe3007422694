import pytest
from typer.testing import CliRunner

from bocage.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(app, arguments, catch_exceptions=False, **options)
