"""A real Chromium, in which a script's error or a breach of the security policy fails the test."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 740}

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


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
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is missing")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=_OFFLINE) as launched,
    ):
        browser = Browser(launched)
        yield browser
    assert not browser.errors, "\n".join(browser.errors)
