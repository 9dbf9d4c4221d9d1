import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def browser():
    """It runs an event loop, which Dagster cannot share: ask for it after any fixture that runs assets."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser):
    """Opens a file, and fails the test if the page logs anything, opens a dialog or asks for another file."""
    page, problems = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, problems.append)
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_file(path, width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        page.wait_for_selector("#browser")
        return page

    yield open_file
    page.close()
    assert problems == []
