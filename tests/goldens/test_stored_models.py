"""A model that a release gave is read by every later one, with the same tiles and the same style."""

import json

import pytest

from tests.goldens.store import FOLDER
from tests.support.learnt import export, generate

MODELS = json.loads((FOLDER / "stored_models.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("golden", MODELS, ids=lambda golden: golden["name"])
def test_a_stored_model_gives_its_level(golden):
    answer = generate(model=golden["model"], **golden["request"])
    assert (answer["levels"][0]["dna"], answer["tiles"]) == (golden["dna"], golden["tiles"])


def test_a_stored_model_of_a_map_still_writes_that_map():
    [golden] = (each for each in MODELS if each["name"] == "tiled")
    written = export(model=golden["model"], fixed=golden["dna"], format="tmx").decode()
    assert 'source="islands.png"' in written
    assert generate(model=golden["model"], fixed=written)["levels"][0]["dna"] == golden["dna"]
