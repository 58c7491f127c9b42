"""Opening a page in a real, headless Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

NAMES = "chromium", "chromium-browser", "google-chrome"


@contextmanager
def chromium():
    """The browser on PATH. Without one the test is skipped, except in CI, where it fails."""
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `chromium` on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def opened(browser, file, width=1200, height=820):
    """The page in `file`. Fails if it logs an error or asks for anything but a local file."""
    page = browser.new_page(viewport={"width": width, "height": height})
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith("file:"), refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
    try:
        page.goto(file.resolve().as_uri())
        yield page
    finally:
        page.close()
    assert faults == []


def texts(page, *selectors):
    return [page.inner_text(selector) for selector in selectors]


def verdict(page):
    """The look and the words of the replay page's banner."""
    return page.get_attribute("#verdict", "class").removeprefix("notice "), page.inner_text("#why")
