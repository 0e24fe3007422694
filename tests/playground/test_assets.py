"""The playground as files and headers. These tests need no browser."""

import re
from pathlib import Path

import pytest

import bocage
from tests.support.assets import as_served
from tests.support.node import run_node

FOLDER = Path(bocage.__file__).parent / "playground"
CODE = sorted(path for path in FOLDER.rglob("*") if path.suffix in (".js", ".css"))


@pytest.fixture(scope="module")
def assets(client):
    return "/" + re.search(r'src="(playground/\w+)/main.js"', client.get("/").text)[1]


@pytest.fixture(scope="module")
def served(client, assets):
    return {path: client.get(f"{assets}/{path.relative_to(FOLDER).as_posix()}") for path in CODE}


def test_the_scripts_and_styles_are_under_300_kb(served):
    assert 0 < sum(len(answer.content) for answer in served.values()) < 300_000


@pytest.mark.node
def test_minifying_changes_no_scripts_syntax_tree(served):
    """The minifier drops the spaces of a template that is nested in another."""
    scripts = [path for path in CODE if path.suffix == ".js"]
    sent = run_node("syntax.js", [served[path].text for path in scripts])
    written = run_node("syntax.js", [path.read_text(encoding="utf-8") for path in scripts])
    assert [path.name for path, one, other in zip(scripts, sent, written, strict=True) if one != other] == []
    assert all(written)


def test_no_script_makes_markup_or_code_from_a_string():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|srcdoc|\beval\(|new Function")
    assert [path.name for path in CODE if sinks.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("page", ["/", "/docs"])
def test_a_page_may_load_nothing_inline_and_nothing_from_elsewhere(client, page):
    headers = client.get(page).headers
    policy = {name: sources for name, *sources in map(str.split, headers["content-security-policy"].split(";"))}
    for name in ("default-src", "base-uri", "form-action", "frame-ancestors"):
        assert policy.pop(name) == ["'none'"]
    assert set(policy.pop("img-src")) <= {"'self'", "blob:", "data:"}
    assert policy == {name: ["'self'"] for name in ("script-src", "style-src", "connect-src")}
    assert headers["x-content-type-options"] == "nosniff"


def test_every_file_is_served_with_its_type_and_revalidated(client, served):
    for path, answer in served.items():
        assert answer.content == as_served(path)
        assert answer.headers["content-type"].startswith("text/javascript" if path.suffix == ".js" else "text/css")
    assert client.get(answer.url, headers={"If-None-Match": answer.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("name", ["missing.js", "index.html", "%2e%2e/api/routes/pages.py", "frame"])
def test_nothing_else_is_served(client, assets, name):
    assert client.get(f"{assets}/{name}").status_code == 404


def test_the_library_tells_a_grammar_of_levels_from_one_of_quests(client):
    grammars = client.get("/v1/grammars").json()["grammars"]
    assert {one["name"]: (one["kind"], one["problem"]) for one in grammars if "problem" in one} == {
        "foothills": ("quest", "course")
    }
