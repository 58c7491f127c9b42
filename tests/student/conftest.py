from contextlib import contextmanager

import pytest

from tests.support.main_runner import SOLUTION, run_main


@pytest.fixture(scope="module")
def browser():
    from tests.support.browser import chromium  # Playwright is slow to import.

    with chromium() as launched:
        yield launched


@pytest.fixture
def replay(browser, tmp_path):
    """Runs main.py with --replay, and opens the page."""
    from tests.support.browser import opened

    @contextmanager
    def run_and_open(*flags, code=SOLUTION, width=1200):
        run_main(*flags, "--replay", tmp_path / "run.html", code=code)
        with opened(browser, tmp_path / "run.html", width) as page:
            yield page

    return run_and_open
