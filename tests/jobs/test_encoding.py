"""Fields from text, and answers to JSON."""

import json

import pytest

import bocage
from bocage.core.cache import CACHE
from bocage.jobs.fields import from_text, merge
from bocage.jobs.preparing import to_json


@pytest.mark.parametrize(
    ("query", "fields"),
    [
        ("pin.giver.wealth=poor&pin.foe=rat", {"pin": {"giver": {"wealth": "poor"}, "foe": "rat"}}),
        ("exclude=a, b&exclude=c&exclude=", {"exclude": ["a", "b", "c"]}),
        ('rules.place=["Old Mill"]', {"rules": {"place": ["Old Mill"]}}),
        ("key={x}&params.motto=[sic]", {"key": "{x}", "params": {"motto": "[sic]"}}),
    ],
)
def test_text_becomes_the_shape_that_its_field_has(query, fields):
    assert from_text(bocage.QuestsRequest, [pair.split("=") for pair in query.split("&")]) == fields


def test_a_field_may_be_given_twice_only_with_one_value():
    fields = {"seed": "7", "params": {"a": "1"}}
    merge(fields, {"seed": 7, "params": {"b": 2}})
    assert fields == {"seed": "7", "params": {"a": "1", "b": 2}}
    with pytest.raises(bocage.InvalidField, match=r"`params\.a`"):
        merge(fields, {"params": {"a": 2}})


@pytest.mark.parametrize("depth", [1, 150])
def test_an_answer_is_encoded_alike_at_any_depth(depth):
    value = {"": [], 'a "b"': {}, "é\n": [None, True, -1, 0.5, "💥", [[], {"x": 1, "y": 2}]]}
    for _ in range(depth):
        value = {"children": [value]}
    assert to_json(value).decode() == json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def test_the_cache_keeps_to_its_size_and_losing_it_changes_no_answer(monkeypatch):
    requests = [bocage.QuestsRequest(grammar=f"cached -> 1..{top}", seed=1, count=5) for top in range(50, 70)]
    monkeypatch.setattr(CACHE, "capacity", 100_000)
    first = [bocage.generate_quests(request) for request in requests]
    assert 0 < CACHE.size <= 100_000
    assert [bocage.generate_quests(request) for request in reversed(requests)] == first[::-1]
