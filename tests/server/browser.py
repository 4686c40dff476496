"""A real browser, in which a script's error or a breach of the security policy fails the test.

It is Chromium, or with `TEST_BROWSER=firefox` the system's Firefox.
"""

import atexit
import os
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 740}

_CHROMIUM_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_FIREFOX_PREFERENCES = {
    # Playwright turns off telemetry and updates. With no DNS and no proxy, the rest stays in too.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    # Playwright would let a page on disk read other files, which a visitor's Firefox does not.
    "security.fileuri.strict_origin_policy": True,
    # A page's option `reduced_motion` does not reach Firefox.
    "ui.prefersReducedMotion": 1,
    # As on a phone, and as in Playwright's Chromium, a scroll bar takes no room.
    "ui.useOverlayScrollbars": 1,
    # It starts fewer processes.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Browser:
    def __init__(self, browser):
        self._browser = browser
        self.errors = []

    def new_page(self, **options):
        """With cookies of its own. The options are those of Playwright's `new_context`."""
        context = self._browser.new_context(**{"viewport": DESKTOP} | options)
        context.set_default_timeout(60_000)
        context.on("console", self._note)
        context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        return context.new_page()

    def _note(self, message):
        """Chromium also logs a page that is itself a refusal, which is for the test to judge."""
        is_refusal = "status of 4" in message.text and message.location["url"] == message.page.url
        if message.type == "error" and not is_refusal:
            self.errors.append(f"{message.text} ({message.location['url']})")


@contextmanager
def open_browser():
    """Use it as `with open_browser() as browser: page = browser.new_page()`."""
    start = {"chromium": _chromium, "firefox": _firefox}[os.getenv("TEST_BROWSER", "chromium")]
    with start() as started:
        browser = Browser(started)
        yield browser
    assert not browser.errors, "\n".join(browser.errors)


@contextmanager
def _chromium():
    program = _program("chromium-headless-shell", "chromium", "chromium-browser")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=_CHROMIUM_OFFLINE) as launched,
    ):
        yield launched


@contextmanager
def _firefox():
    shared = _shared_firefox()
    try:
        yield shared
    finally:
        for context in shared.contexts:
            context.close()


@cache
def _shared_firefox():
    """Firefox is slow to start, so it stays until this process ends.

    So does Playwright's event loop, and a later test can run its own only in another thread.
    """
    program, playwright = _program("firefox", "firefox-esr"), sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.firefox.launch(
        channel="moz-firefox",  # an ordinary Firefox, over WebDriver BiDi
        executable_path=program,
        firefox_user_prefs=_FIREFOX_PREFERENCES,
    )


def _program(*names):
    for program in filter(None, map(shutil.which, names)):
        return program
    pytest.skip(f"{' or '.join(names)} is missing")
