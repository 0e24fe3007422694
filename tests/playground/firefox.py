"""Drives Debian's Firefox, which Playwright cannot, through Marionette."""

import os
import shutil
from contextlib import contextmanager

from tests.playground.driver import HOST, LAPTOP
from tests.support.server import free_port, wait_until

ENTER = "\ue007"
_BENCH = ".workbench:not([hidden])"


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette  # Here, so that the tests can be collected without it.

    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "This needs Firefox, on PATH or named by FIREFOX."
    preferences = {
        "network.dns.localDomains": HOST,
        "network.proxy.type": 0,
        "browser.download.dir": str(folder),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
    }
    log = str(folder / "firefox.log")
    browser = Marionette(bin=path, port=free_port(), headless=True, prefs=preferences, gecko_log=log)
    try:
        browser.start_session()
        browser.set_window_rect(width=LAPTOP["width"], height=LAPTOP["height"] + 90)
        yield Firefox(browser, folder)
    finally:
        browser.cleanup()


class Firefox:
    """As much of `Playground` as the main jobs need."""

    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def script(self, text):
        return self.browser.execute_script(text, sandbox=None)

    def find(self, selector):
        wait_until(lambda: self.browser.find_elements("css selector", selector))
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.find(f"{_BENCH} {selector}").get_property("textContent")

    def control(self, label):
        return self.find(f'{_BENCH} [aria-label="{label}"]')

    def value(self, label):
        return self.control(label).get_property("value")

    def settle(self):
        self.find(f'{_BENCH}[aria-busy="false"]')
        return self

    def follow(self, link):
        self.browser.navigate("about:blank")
        self.browser.navigate(link)
        return self.settle()

    def reload(self):
        self.browser.refresh()
        return self.settle()

    def press(self, name):
        path = f'//*[self::button or self::summary][normalize-space()="{name}" or @aria-label="{name}"]'
        next(one for one in self.browser.find_elements("xpath", path) if one.is_displayed()).click()
        return self

    def enter(self, label, value):
        box = self.control(label)
        self.browser.execute_script("arguments[0].focus(); arguments[0].select()", [box])
        keys = self.browser.actions.sequence("key", "keyboard")  # An element's own `send_keys` moves the caret.
        keys.send_keys(f"{value}\n".replace("\n", ENTER)).perform()
        return self.settle()

    def download(self, label):
        before = set(self.folder.iterdir())
        self.press("Export").press(f"Download {label}")

        def saved():
            fresh = set(self.folder.iterdir()) - before
            return len(fresh) == 1 and (path := fresh.pop()).suffix != ".part" and path.stat().st_size and path

        wait_until(saved)
        return saved().read_bytes()

    def link(self):
        """Where there is no clipboard, the page shows it."""
        link = self.press("Copy link").find("dialog textarea").get_property("value")
        self.press("Close")
        return link
