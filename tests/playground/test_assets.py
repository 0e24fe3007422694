"""The playground as files and headers. These tests need no browser."""

import re
from pathlib import Path

import pytest

import bocage

FOLDER = Path(bocage.__file__).parent / "playground"
CODE = sorted(path for path in FOLDER.rglob("*") if path.suffix in (".js", ".css"))


@pytest.fixture(scope="module")
def assets(client):
    return "/" + re.search(r'src="(playground/\w+)/main.js"', client.get("/").text)[1]


def test_the_scripts_and_styles_are_under_300_kb():
    assert 0 < sum(path.stat().st_size for path in CODE) < 300_000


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


def test_every_file_is_served_with_its_type_and_revalidated(client, assets):
    for path in CODE:
        answer = client.get(f"{assets}/{path.relative_to(FOLDER).as_posix()}")
        assert answer.content == path.read_bytes()
        assert answer.headers["content-type"].startswith("text/javascript" if path.suffix == ".js" else "text/css")
    assert client.get(answer.url, headers={"If-None-Match": answer.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("name", ["missing.js", "index.html", "%2e%2e/api/routes/pages.py", "frame"])
def test_nothing_else_is_served(client, assets, name):
    assert client.get(f"{assets}/{name}").status_code == 404
