"""A server with folders of its operator's, which change as it runs."""

import pytest

from tests.support.server import problem, serving


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return tmp_path_factory.mktemp("first"), tmp_path_factory.mktemp("second")


@pytest.fixture(scope="module")
def client(folders):
    with serving("--grammars", folders[0], "--grammars", folders[1], until="/healthz", warm_up="quests") as server:
        yield server.client


def says(client, name):
    return client.get(f"/v1/quests/{name}?format=text").raise_for_status().text.strip()


def test_a_file_is_published_changed_and_withdrawn_without_a_restart(client, folders):
    file = folders[0] / "toast.grammar"
    problem(client.get("/v1/quests/toast"), 404, "not-found")
    for word in ("cheers", "salute", "health"):
        file.write_text(f"toast -> {word}")
        assert [says(client, "toast") for _ in range(4)] == [word] * 4
    file.unlink()
    problem(client.get("/v1/quests/toast"), 404, "not-found")


def test_the_first_folder_shadows_the_second_and_both_shadow_the_bundled_grammars(client, folders):
    bundled = client.get("/v1/quests/names?seed=1").content
    (folders[1] / "names.grammar").write_text("name -> second")
    assert says(client, "names") == "second"
    (folders[0] / "names.json").write_text('{"origin": "first"}')
    assert says(client, "names") == "first"
    (folders[0] / "names.json").unlink()
    (folders[1] / "names.grammar").unlink()
    assert client.get("/v1/quests/names?seed=1").content == bundled


def test_the_hash_and_the_etag_cover_what_is_included_at_any_depth(client, folders):
    (folders[0] / "outer.grammar").write_text('include "middle"\ntale -> beast')
    (folders[0] / "middle.grammar").write_text('include "inner"\nbeast -> kind')
    (folders[1] / "inner.grammar").write_text("kind -> stoat")
    before = client.get("/v1/quests/outer?seed=1")
    (folders[1] / "inner.grammar").write_text("kind -> otter")

    after = client.get("/v1/quests/outer?seed=1", headers={"if-none-match": before.headers["etag"]})
    assert [answer.json()["quests"][0]["text"] for answer in (before, after)] == ["stoat", "otter"]
    stale = client.get(f"/v1/quests/outer?seed=1&grammar_sha256={before.json()['grammar_sha256']}")
    assert problem(stale, 409, "grammar-changed")["grammar_sha256"] == after.json()["grammar_sha256"]


def test_the_etag_covers_the_translation(client, folders):
    (folders[0] / "beast.grammar").write_text("beast -> wolf")
    tag = ""
    for word in ("Wolf", "Isegrim"):
        (folders[0] / "beast.de.po").write_text(f'msgctxt "beast"\nmsgid "wolf"\nmsgstr "{word}"\n')
        answer = client.get("/v1/quests/beast?seed=1&locale=de&format=text", headers={"if-none-match": tag})
        assert answer.text == f"{word}\n"
        tag = answer.headers["etag"]


def test_the_list_describes_each_grammar_and_one_comes_with_its_source(client, folders):
    source = '# A word of welcome.\nlet guests = 2 in 1..9\nhello -> "Welcome, all {guests}."\n'
    (folders[0] / "accueil-été.grammar").write_text(source, encoding="utf-8")
    listed = {one["name"]: one for one in client.get("/v1/grammars").json()["grammars"]}
    ours = listed["accueil-été"]
    assert "names" in listed
    assert (ours["kind"], ours["description"]) == ("quest", "A word of welcome.")
    assert [(one["name"], one["default"]) for one in ours["params"]] == [("guests", 2)]
    sha256 = client.get("/v1/quests/accueil-été").json()["grammar_sha256"]
    assert client.get("/v1/grammars/accueil-été").json() == ours | {"source": source, "grammar_sha256": sha256}


def test_a_broken_file_says_what_is_wrong_with_it_and_spoils_no_other(client, folders):
    (folders[0] / "draft.grammar").write_text('tale -> "no end')
    (folders[0] / "picture.grammar").write_bytes(b"PNG\0\0\1\2")
    assert problem(client.get("/v1/quests/draft"), 422, "invalid-grammar")["diagnostics"][0]["line"] == 1
    assert "binary" in problem(client.get("/v1/quests/picture"), 404, "not-found")["detail"]
    assert {"draft", "names"} <= {one["name"] for one in client.get("/v1/grammars").json()["grammars"]}


def test_posting_a_grammar_stores_nothing(client, folders):
    def stored():
        return client.get("/v1/grammars").content, [sorted(folder.iterdir()) for folder in folders]

    before = stored()
    client.post("/v1/quests", files={"grammar": ("upload.grammar", "a -> x")}).raise_for_status()
    assert stored() == before
