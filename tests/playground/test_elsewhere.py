"""The main jobs as a studio would serve them: over plain HTTP, under a host name, and behind a proxy with a prefix."""

import json
import os
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.playground.driver import HOST, TABS, Playground, state_of
from tests.playground.firefox import firefox
from tests.playground.test_terrain_tab import STUBBLE
from tests.support.nginx import NGINX
from tests.support.server import free_port, wait_until

pytestmark = pytest.mark.browser

PREFIX = "/tools/bocage/"
CONFIGURATION = """daemon off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; scgi_temp_path d; uwsgi_temp_path e;
    server {{
        listen 127.0.0.1:{port};
        location {prefix} {{ proxy_pass http://127.0.0.1:{upstream}/; }}
        location / {{ return 404; }}
    }}
}}"""


@pytest.fixture(scope="module")
def proxied(address, tmp_path_factory):
    assert NGINX, "These tests need nginx."
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, prefix=PREFIX, upstream=urlsplit(address).port))
    command = [NGINX, "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"]
    with subprocess.Popen(command + ["-g", "user root;"] * (os.geteuid() == 0)) as nginx:
        try:
            wait_until((folder / "nginx.pid").exists)
            yield f"http://{HOST}:{port}{PREFIX}"
        finally:
            nginx.terminate()


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.mark.parametrize("tab", TABS)
def test_in_firefox_a_designer_changes_undoes_downloads_and_shares(fox, proxied, tab):
    fox.follow(f"{proxied}#{tab}")
    assert (fox.script("return isSecureContext"), fox.text(".banner")) == (False, "")
    label = fox.find(".menu .save").get_attribute("aria-label").removeprefix("Download ")
    box = fox.find(".controls [type=number]")
    name, usual = box.get_attribute("aria-label"), box.get_property("value")
    first = fox.download(label)

    other = int(usual) - 2 if int(usual) > 2 else int(usual) + 1
    second = fox.enter(name, other).download(label)
    assert (fox.value(name), second != first) == (str(other), True)
    link = fox.link()
    assert link.startswith(f"{proxied}#v1.")
    assert (fox.reload().press("Undo").settle().value(name), fox.download(label)) == (usual, first)
    assert (fox.follow(link).download(label), fox.text(".banner")) == (second, "")


def test_in_firefox_a_grammar_is_typed_and_mended(fox, proxied):
    fox.follow(f"{proxied}#quests").press("New").settle().enter("Grammar", 'a -> "Slay the {fo}."\nfoe -> wolf')
    assert fox.text(".editor mark") == "fo"
    fox.find(".remedy").click()
    assert fox.settle().text(".prose") == "Slay the wolf."
    fox.control("Grammar").send_keys("\ue009z")
    assert "{fo}" in fox.value("Grammar")


def test_in_firefox_a_level_is_stepped_through_painted_and_kept(fox, proxied):
    fox.follow(f"{proxied}#levels").enter("Generations", 1).press("Solution").settle().press("Paint").settle()
    fox.control("Fixed cells").send_keys("@")
    assert fox.settle().reload().press("Breed around the cells").settle().download("Text").startswith(b"@")
    fox.press("DNA").settle().enter("DNA", "@..K\n.#.X").press("Solution").settle().press("Step on")
    assert fox.text(".stepper output") == "Move 1 of 4: right"


def test_in_chromium_every_tab_works_and_a_file_and_a_command_keep_the_prefix(browser, proxied):
    with closing(Playground(browser, proxied)) as playground:
        for tab in TABS:
            assert playground.open(tab).banner.inner_text() == ""
        playground.open("terrain").enter("Error, exactly", 25).drop("stubble.png", STUBBLE)
        playground.bench.get_by_text("stubble.png").wait_for()
        assert playground.settle().reload().bench.locator(".about strong").inner_text() == "stubble.png"
        assert json.loads(playground.download("JSON mesh"))["triangles"]

        link = playground.press("Copy link").page.get_by_label("Link", exact=True).last.input_value()
        assert state_of(link)["options"]["file"] == "stubble.png"
        playground.press("Close").bench.locator(".menu summary").click()
        assert f"{proxied}v1/terrain" in playground.press("Copy as curl: OBJ mesh").page.locator(".copy").input_value()
    playground.excuse("Cross-Origin-Opener-Policy")  # Chromium remarks that it means nothing without HTTPS.
    assert playground.complaints == []
