import pytest

import bocage
from bocage.language import library


def test_names_are_stems_at_any_depth_and_other_files_are_passed_over(tmp_path):
    for name in ("top.grammar", "deep/er/low.JSON", "notes.txt", ".#top.grammar", ".git/old.grammar"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text('{"origin": "x"}')
    assert set(bocage.Library([tmp_path]).names()) - set(bocage.Library().names()) == {"top", "low"}


def test_a_file_that_has_settled_is_read_once_until_it_changes(tmp_path, monkeypatch):
    reads = []
    monkeypatch.setattr(library, "_SETTLES_NS", 0)
    monkeypatch.setattr(library, "read_grammar", lambda path: reads.append(path) or path.read_text())
    file, shelf = tmp_path / "toast.grammar", bocage.Library([tmp_path])
    file.write_text("a -> cheers")
    assert [shelf.find("toast"), shelf.find("toast"), len(reads)] == ["a -> cheers", "a -> cheers", 1]
    file.write_text("a -> good health")
    assert shelf.find("toast") == "a -> good health"


def test_an_include_that_was_missing_is_found_once_it_is_there(tmp_path):
    (tmp_path / "tale.grammar").write_text('include "beasts"\ntale -> beast')
    shelf, request = bocage.Library([tmp_path]), bocage.QuestsRequest(library="tale")
    with pytest.raises(bocage.InvalidGrammar, match="beasts"):
        bocage.generate_quests(request, library=shelf)
    (tmp_path / "beasts.grammar").write_text("beast -> otter")
    assert bocage.generate_quests(request, library=shelf)["quests"][0]["text"] == "otter"


def test_a_name_is_found_whether_or_not_its_accents_are_composed(tmp_path):
    (tmp_path / "fe\u0301e.grammar").write_text("a -> x")
    shelf = bocage.Library([tmp_path])
    assert shelf.files("f\u00e9e") == shelf.files("fe\u0301e")


@pytest.mark.parametrize(
    "stray",
    [
        b'{"password": "hunter2"}',
        b'{"cors": {"origin": "*"}, "password": "hunter2"}',
        b'{"note": "\\"origin\\": 1", /* origin: 1 */ "password": "hunter2",, }',
        b'{"origin": ["https://game.example"], "password": "hunter2"}',
        b'{"origin": [0, 0], "w": 3}',
        b'[{"origin": "hunter2"}]',
        b"\0\1\2hunter2",
    ],
)
def test_json_that_is_no_grammar_is_never_served_and_shadows_nothing(tmp_path, stray):
    for name in ("settings.json", "names.json"):
        (tmp_path / name).write_bytes(stray)
    shelf = bocage.Library([tmp_path])
    assert shelf.names() == bocage.Library().names()
    assert shelf.files("village") == bocage.Library().files("village")
    with pytest.raises(bocage.NotFound, match="only if it has an `origin`"):
        bocage.describe_grammar("settings", library=shelf)


def test_json_is_a_grammar_by_its_origin_or_by_its_name_even_with_a_mistake(tmp_path):
    (tmp_path / "beasts.tracery.json").write_text('{"beast": ["otter"]}')
    (tmp_path / "village.json").write_text('{"a": ["x"] "origin": "#a#"}')
    shelf = bocage.Library([tmp_path])
    assert "otter" in shelf.find("beasts") == shelf.find("beasts.tracery")
    with pytest.raises(bocage.InvalidGrammar, match="comma"):
        bocage.generate_quests(bocage.QuestsRequest(library="village"), library=shelf)


@pytest.mark.parametrize("other", ["trees/forest.grammar", "quests/forest.tracery.json"])
def test_two_files_of_one_name_are_an_error_that_gives_both(tmp_path, other):
    for name in ("quests/forest.grammar", other):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("a -> x")
    shelf = bocage.Library([tmp_path])
    for request in ({"library": "forest"}, {"grammar": 'include "forest"\nb -> a'}):
        with pytest.raises(bocage.NotFound, match=f"`quests/forest.grammar` and `{other}`"):
            bocage.generate_quests(bocage.QuestsRequest(**request), library=shelf)
    assert "village" in [one["name"] for one in bocage.list_grammars(library=shelf)["grammars"]]
