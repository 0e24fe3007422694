"""A program that was written against any release still works."""

import json

import pytest

from bocage.api.app import create_app
from tests.goldens import interface
from tests.goldens.add import DOCUMENTS, add_release
from tests.goldens.compatibility import breaks
from tests.goldens.store import FOLDER

_NEW_VALUES = ["RoadEdge.made_by: the value connect is new", "RunAnswer.stopped: the value deadline is new"]
OUT_OF_REACH = {"0.1.0": [*_NEW_VALUES, "SolveAnswer.moves[]: the type changed"], "0.2.0": _NEW_VALUES}
"""What no request that worked in that release can meet. `connect` and `siege` are newer, and a deadline was a 503."""
ANNOUNCED = [
    f"{answer}.kind: the value {kind} is new"
    for answer in ("CheckAnswer", "GrammarDetails", "GrammarSummary")
    for kind in ("dungeon", "world")
]
"""These do break a strict client. The changelog has the step to take, under 0.3.0."""


@pytest.mark.parametrize("released", sorted(DOCUMENTS.glob("*.json")), ids=lambda path: path.stem)
def test_nothing_breaks_a_client_of_a_released_document(released):
    known = [*ANNOUNCED, *OUT_OF_REACH[released.stem]] if released.stem in OUT_OF_REACH else []
    assert breaks(json.loads(released.read_bytes()), create_app().openapi()) == known


@pytest.mark.parametrize("released", sorted((FOLDER / "released").glob("*.txt")), ids=lambda path: path.stem)
def test_every_released_export_argument_flag_and_setting_remains(released):
    assert set(released.read_text(encoding="utf-8").splitlines()) - set(interface.names()) == set()


def test_a_release_is_kept_once(tmp_path):
    add_release(tmp_path, tmp_path)
    (names,) = tmp_path.glob("*.txt")
    some = {"bocage.Limits", "bocage.grow_tree(limits)", "bocage levels evolve --seed", "BOCAGE_MAX_COUNT"}
    assert some < set(names.read_text().splitlines())
    with pytest.raises(SystemExit, match="stays as it is"):
        add_release(tmp_path, tmp_path)
