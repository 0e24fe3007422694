"""Other people's levels, with the default settings."""

import json
from collections import Counter
from itertools import combinations

import jsonschema
import numpy as np
import pytest

import bocage
from tests.support.corpus import corpus
from tests.support.learnt import divergence, dnas, export, generate, learn, longest_run, windows_of

MAPS = [
    "tiled/desert.tmx",
    "tiled/sewers.tmx",
    "tiled/isometric_grass_and_water.tmx",
    "ldtk/basic.ldtk",
    "ldtk/top-down.ldtk",
]


def overworld():
    paths = sorted(corpus("data", "platformer").glob("mario-*.txt"))
    return [path.read_text().strip() for path in paths if path.stem not in ("mario-1-2", "mario-1-3")]


def ten_finished(model):
    levels = generate(model=model, width=100, height=14, count=10, problem="platformer")["levels"]
    for level in levels:
        assert bocage.solve_level(bocage.SolveRequest(problem="platformer", dna=level["dna"]))["status"] == "solved"
        assert level["metrics"]["broken_pipes"] == 0
    return [level["dna"] for level in levels]


@pytest.mark.sweeps
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_patterns_of_the_overworld(seed):
    examples = overworld()
    levels = dnas(examples=examples, width=100, height=14, count=10, seed=seed)
    assert divergence(levels, examples) <= 0.2
    assert min(level.splitlines()[-1].count("X") for level in levels) >= 80
    assert max(longest_run(level, examples) for level in levels) <= 30
    assert windows_of(levels, 3) <= windows_of(examples, 3)


@pytest.mark.sweeps
def test_patterns_of_the_overworld_can_be_finished():
    levels = ten_finished(learn(overworld())["model"])
    assert divergence(levels, overworld()) <= 0.2
    assert windows_of(levels, 3) <= windows_of(overworld(), 3)


@pytest.mark.sweeps
def test_a_gan_of_the_overworld():
    model = learn(overworld(), method="gan")["model"]
    proved = ten_finished(model)
    assert min(level.count("<>") for level in proved) >= 3
    for levels in (dnas(model=model, width=100, count=10), proved):
        assert divergence(levels, overworld()) <= 0.35
        assert np.mean([sum(map(str.__ne__, *pair)) / 1400 for pair in combinations(levels, 2)]) >= 0.07


@pytest.mark.sweeps
def test_lode_runner_has_one_player():
    examples = [path.read_text().strip() for path in sorted(corpus("data", "loderunner").iterdir())]
    levels = dnas(examples=examples, count=10, tile_counts={"M": 1})
    assert [level.count("M") for level in levels] == [1] * 10
    assert divergence(levels, examples) <= 1.5
    assert windows_of(levels, 3) <= windows_of(examples, 3)


@pytest.mark.sweeps
@pytest.mark.parametrize("name", MAPS)
def test_a_map_fills_48_by_48_on_every_seed_and_is_neither_blank_nor_a_copy(name):
    learnt = learn([corpus("data", name).read_bytes()])
    counts = [tile["count"] for tile in learnt["tiles"]]
    assert not learnt["wrap"]
    for seed in range(20):
        [level] = generate(model=learnt["model"], width=48, height=48, seed=seed)["levels"]
        tiles = Counter(level["dna"].replace("\n", ""))
        assert 1 - max(tiles.values()) / 48**2 >= (1 - counts[0] / sum(counts)) / 2
        assert level["copied"] <= 36


@pytest.mark.parametrize("name", ["basic", "top-down"])
def test_an_ldtk_project_meets_its_schema_and_keeps_its_definitions(name):
    given = json.loads(corpus("data", "ldtk", f"{name}.ldtk").read_bytes())
    made = json.loads(export(examples=[given], width=12, height=10, count=2, format="ldtk"))
    jsonschema.Draft7Validator(json.loads(corpus("data", "ldtk", "schema.json").read_bytes())).validate(made)
    assert made["defs"] == given["defs"]
    assert len({level["iid"] for level in made["levels"]}) == 2
    assert {(layer["__cWid"], layer["__cHei"]) for layer in made["levels"][1]["layerInstances"]} == {(12, 10)}
