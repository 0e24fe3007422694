"""Drives the playground in Chromium, as a user would."""

import base64
import json
import os
import re
import shutil
import zlib
from contextlib import contextmanager
from pathlib import Path

import bocage

_TABLE = Path(bocage.__file__).parent / "playground" / "tabs" / "index.js"
TABS = re.findall(r'\{ id: "(\w+)"', _TABLE.read_text(encoding="utf-8"))
"""From the page's own table, so that a new tab is tested as the others are."""

LAPTOP = {"width": 1366, "height": 650}
PHONE = {"width": 390, "height": 800}

_MOST_MILLISECONDS = 600_000  # The first tree may wait for its kernels to compile.
_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-proxy-server"]

HOST = "bocage.test"
"""The browsers are told that it is loopback. A page from it is not a secure context, as one from `localhost` is."""

IN_SIGHT = """(element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""

_DROP = """([name, base64, onto]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (one) => one.charCodeAt(0))], name));
    const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector(onto).dispatchEvent(event);
}"""


def chromium_path():
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright  # Here, so that the tests can be collected without it.

    path = chromium_path()
    assert path, "This needs Chromium, on PATH or named by CHROMIUM."
    flags = [*_FLAGS, f"--host-resolver-rules=MAP {HOST} 127.0.0.1"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=flags) as browser:
        yield browser


def fragment_of(tab, **state):
    """A link's fragment, made as the manual says that it is."""
    packed = zlib.compress(json.dumps({"tab": tab} | state).encode())
    return "v1." + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def state_of(link):
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(link.partition("#v1.")[2] + "==")))


class Playground:
    """A browser profile of its own. `complaints` has every console error, and every request that left the origin."""

    def __init__(self, browser, url, complaints=None, **options):
        self.browser, self.url = browser, url
        self.complaints = [] if complaints is None else complaints
        permissions = ["clipboard-read", "clipboard-write"]
        self.context = browser.new_context(**{"viewport": LAPTOP, "permissions": permissions} | options)
        self.context.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))
        self.context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        self.context.on("request", self._watch)
        self.page = self.context.new_page()
        self.bench = self.page.locator(".workbench:visible")
        self.stage = self.bench.locator(".stage")
        self.banner = self.bench.locator(".banner")
        self.diagnostics = self.bench.locator(".diagnostic")
        self.editor = self.bench.get_by_label("Grammar", exact=True)
        self.filename = None
        self._others = []

    def _watch(self, request):
        if not request.url.startswith((self.url, "blob:", "data:")):
            self.complaints.append(f"A request left the origin: {request.url}")

    def open(self, tab=""):
        self.page.goto(f"{self.url}#{tab}")
        if tab:
            self.page.locator(f'#tabs [href="#{tab}"][aria-current]').wait_for()
        return self.settle()

    def open_with(self, tab, **state):
        return self.follow(f"{self.url}#{fragment_of(tab, **state)}")

    def follow(self, link):
        """The page puts its tab in the place of a link that it has opened."""
        self.page.goto(link)
        self.page.wait_for_url(lambda address: "#v1." not in address)
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def settle(self):
        """Waits until the result is that of the latest change."""
        self.page.locator('.workbench[aria-busy="false"]:visible').wait_for(timeout=_MOST_MILLISECONDS)
        return self

    def write(self, grammar):
        self.editor.fill(grammar)
        return self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self

    def control(self, label):
        return self.bench.get_by_label(label, exact=True)

    def value(self, label):
        return self.control(label).input_value()

    def enter(self, label, value):
        self.control(label).fill(str(value))
        self.control(label).press("Enter")
        return self.settle()

    def choose(self, label, option):
        self.control(label).select_option(option)
        return self.settle()

    def drop(self, name, content, onto="body"):
        """The file is read in its own time, so the caller waits for what it should bring about."""
        self.page.evaluate(_DROP, [name, base64.b64encode(content).decode(), onto])
        return self

    def drafts(self):
        """Opens the library, and gives the rows of the drafts."""
        self.bench.locator(".library").click()
        return self.page.locator(".drafts > ul > li")

    def pick(self, entry):
        """Clicks an entry of the library, and waits for the draft that it opens."""
        old = self.bench.element_handle()
        entry.click()
        self.page.wait_for_function("old => !old.isConnected", arg=old)
        return self.settle()

    def reopen(self, words):
        return self.pick(self.drafts().filter(has_text=words).first.locator(".draft"))

    def open_from_library(self, title):
        self.drafts()
        return self.pick(self.page.locator(".tile", has=self.page.get_by_text(title, exact=True)))

    @property
    def is_stale(self):
        return self.bench.get_by_text("Out of date").is_visible()

    def download(self, label):
        """The bytes of the format with this label. Its name is then in `filename`."""
        self.bench.locator(".menu summary").click()
        with self.page.expect_download(timeout=_MOST_MILLISECONDS) as started:
            self.press(f"Download {label}")
        self.filename = started.value.suggested_filename
        return Path(started.value.path()).read_bytes()

    def curl(self, label):
        self.bench.locator(".menu summary").click()
        return self._copied(f"Copy as curl: {label}")

    def link(self):
        return self._copied("Copy link")

    def _copied(self, button):
        self.page.evaluate("document.getElementById('toast').replaceChildren()")
        self.press(button)
        self.page.locator("#toast", has_text="copied").wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")

    def afresh(self, address, **options):
        """The address, opened in another profile."""
        other = Playground(self.browser, self.url, self.complaints, **options)
        self._others.append(other)
        return other.follow(address)

    def excuse(self, text):
        """Forgets the complaints that a test set out to cause. There must be some."""
        assert any(text in complaint for complaint in self.complaints), self.complaints
        self.complaints[:] = [complaint for complaint in self.complaints if text not in complaint]

    def screenshot(self, path, **options):
        self.page.screenshot(path=path, **options)

    def close(self):
        for other in self._others:
            other.close()
        self.context.close()
