"""A link is kept for years. Each in `links.json` must give its request for good: add to them, and never change one."""

import json
from pathlib import Path

import pytest

from tests.playground.driver import TABS

LINKS = json.loads((Path(__file__).parent.parent / "goldens" / "links.json").read_text(encoding="utf-8"))


def test_every_tab_has_a_stored_link():
    assert {stored["tab"] for stored in LINKS} == set(TABS)


@pytest.mark.browser
@pytest.mark.parametrize("stored", LINKS, ids=lambda stored: stored["tab"])
def test_a_stored_link_gives_its_request(playground, stored):
    playground.page.set_viewport_size({"width": 840, "height": 560})
    assert playground.follow(f"{playground.url}#{stored['fragment']}").bench.get_attribute("data-truth") == "current"
    assert stored.get("shows", "") in playground.stage.inner_text()  # For a heightmap, which a command only names.
    command, *document = playground.curl(stored["download"]).splitlines()
    assert f"'{playground.url}{stored['route']}'" in command
    assert (json.loads(document[0]) if document else None) == stored["request"]
