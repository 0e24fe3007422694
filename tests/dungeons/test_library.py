"""The bundled dungeon grammars, judged from their tiles."""

from functools import cache
from statistics import mean, median

import pytest

import bocage
from tests.dungeons.judge import judge_wholly
from tests.dungeons.missions import dungeon
from tests.support.corpus import example

NAMES = ["crypt", "temple", "caverns", "fortress"]


@cache
def sample(name):
    return [dungeon(library=name, seed=seed) for seed in range(10)]


def assert_compact(answer):
    boxes = {
        (x, y)
        for room in answer["rooms"]
        for x in range(room["x"], room["x"] + room["width"])
        for y in range(room["y"], room["y"] + room["height"])
    }
    floor = {(x, y) for y, row in enumerate(answer["tiles"]) for x, tile in enumerate(row) if tile == "."}
    fill = len(floor) / len(answer["tiles"]) / len(answer["tiles"][0])
    assert fill >= 0.3 and answer["metrics"]["fill"] == pytest.approx(fill, abs=1e-4)
    assert len(floor & boxes) / len(floor) >= 1 - answer["metrics"]["corridor_share"] - 1e-4 >= 0.7


def assert_like_zelda(answers):
    rooms, doors = ([len(answer[name]) for answer in answers] for name in ("rooms", "doors"))
    ends = [[room for door in answer["doors"] for room in (door["from"], door["to"])] for answer in answers]
    assert 19 <= median(rooms) <= 56
    assert 2 <= median(edges - nodes + 1 for nodes, edges in zip(rooms, doors, strict=True)) <= 14
    assert 0.11 <= median(mean(own.count(room) == 1 for room in set(own)) for own in ends) <= 0.3


@pytest.mark.parametrize("name", NAMES)
def test_it_is_sound_compact_and_of_the_scale_of_zelda(name):
    for answer in sample(name)[:4]:
        judge_wholly(answer)
        assert_compact(answer)
        assert answer["warnings"] == []
    assert_like_zelda(sample(name))


@pytest.mark.parametrize("name", NAMES)
def test_ten_seeds_give_ten_adventures(name):
    graphs = {str([(door["from"], door["to"], bool(door["lock"])) for door in one["doors"]]) for one in sample(name)}
    assert len(graphs) == 10
    assert all(room["name"] != room["kind"] for answer in sample(name) for room in answer["rooms"])


@pytest.mark.parametrize("name", NAMES)
def test_enemies_keep_from_the_start_and_the_doors_and_grow_with_depth(name):
    for answer in sample(name):
        [start] = (one for one in answer["objects"] if one["type"] == "start")
        for enemy in (one for one in answer["objects"] if one["type"] == "enemy"):
            steps = [abs(enemy["x"] - one["x"]) + abs(enemy["y"] - one["y"]) for one in (start, *answer["doors"])]
            assert enemy["room"] and min(steps) >= 3
    assert median(answer["metrics"]["danger_rise"] for answer in sample(name)) > 0.6


@pytest.mark.parametrize("name", NAMES)
def test_its_parameters_set_the_size_and_the_difficulty(name):
    small, usual = dungeon(library=name, seed=0, params={"size": 1}), sample(name)[0]
    hard = dungeon(library=name, seed=0, params={"size": 1, "difficulty": 5})
    assert len(small["rooms"]) < len(usual["rooms"])
    assert hard["metrics"]["danger_total"] > small["metrics"]["danger_total"]


def test_both_halves_of_the_temple_must_be_played():
    for answer in sample("temple"):
        assert {room["id"] for room in answer["rooms"] if room["kind"] == "court"} <= set(answer["solution"]["rooms"])


@pytest.mark.sweeps
@pytest.mark.parametrize("name", [*NAMES, "crypt.grammar"])
def test_five_hundred_seeds_keep_the_guarantees(name):
    source = {"library": name} if name in NAMES else {"grammar": example(name)}
    answers = [dungeon(seed=seed, **source) for seed in range(500)]
    for answer in answers:
        judge_wholly(answer)
    if name in NAMES:
        assert_like_zelda(answers)
        for answer in answers:
            assert_compact(answer)


@pytest.mark.sweeps
@pytest.mark.parametrize("name", NAMES)
def test_every_result_passes_its_proof_at_either_end_of_the_sizes(name):
    [size] = (one for one in bocage.describe_grammar(name)["params"] if one["name"] == "size")
    for params in ({"size": size["min"], "difficulty": 1}, {"size": size["max"], "difficulty": 5}):
        assert bocage.check_grammar(bocage.CheckRequest(library=name, params=params))["missions"]["share"] == 1
        for seed in range(5):
            assert_compact(dungeon(library=name, seed=seed, params=params))
