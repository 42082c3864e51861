"""A real server and real Chromium, shared by the tests of every section."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.french import english_on
from tests.web.hands import client
from wargym.web.process import serving
from wargym.web.store import Store

SIZES = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1366, "height": 768}},
}
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the lightest first
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Playwright waits for the shield over a tapped spot to lift, which would make long games take minutes.
NO_SHIELD = """const sheet = new CSSStyleSheet();
sheet.replaceSync(".shield { display: none }");
document.adoptedStyleSheets = [sheet];"""
PATIENCE_MS = 60_000  # generous, since CI runs other tests beside these


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"server", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def data_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="session")
def server(data_folder):
    with serving(data_folder) as served:
        yield served


@pytest.fixture
def empty_store(server, data_folder):
    """The shared server's, without what other tests have left there."""
    with closing(Store(data_folder)) as store:
        with closing(sqlite3.connect(store.path)) as database, database:
            database.executescript("DELETE FROM steps; DELETE FROM documents")
        yield store


@pytest.fixture
def api(server):
    with client(server) as shared:
        yield shared


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("WARGYM_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUMS)), None)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_page(browser, server):
    """Open the app, or a file, on a new device. The test fails on any error left in `page.errors`."""
    pages = []

    def open_at(size="laptop", path="", language="en", shielded=False, **options):
        options = {"base_url": server.url, "reduced_motion": "reduce", **SIZES[size], **options}
        page = browser.new_context(locale=language, **options).new_page()
        if not shielded:
            page.add_init_script(NO_SHIELD)
        page.size, page.language, page.errors = size, language, []
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        pages.append(page)
        page.goto(path if path.startswith("file:") else f"/#/{path}")
        return page

    yield open_at
    errors = [error for page in pages for error in page.errors]
    for page in pages:
        page.context.close()
    assert errors == []


@pytest.fixture(params=SIZES)
def page(request, open_page):
    """The front page, once at each size."""
    return open_page(request.param)


@pytest.fixture
def look():
    """Check that a screen fits its width, and that a French one has no English.

    With WARGYM_SHOTS set to a folder, also keep its picture.
    """

    def check(page, name):
        if folder := os.environ.get("WARGYM_SHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{page.size}.png")
        overflow = "screen => Math.max(screen.scrollWidth, document.body.scrollWidth) - innerWidth"
        assert page.locator(".screen").evaluate(overflow) <= 0, f"{name} is wider than the {page.size}"
        if page.language == "fr":
            assert english_on(page) == [], name

    return check
