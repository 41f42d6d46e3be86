"""Pages in the system's Chromium. A test module that needs one imports `browser` and `page` from here."""

import shutil

import pytest

INSTALL_HINT = "Chromium is not on PATH. On Debian: apt-get install chromium"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


# Not for the session: while Playwright runs it holds the thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, _NAMES)), None)):
        pytest.skip(INSTALL_HINT)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A fresh page. `page.problems` has its script errors, policy violations and dialogs, and `page.requests` its URLs."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        opened = context.new_page()
        opened.problems, opened.requests = [], []
        opened.on("pageerror", lambda error: opened.problems.append(str(error)))
        opened.on("console", lambda message: message.type == "error" and opened.problems.append(message.text))
        opened.on("dialog", lambda dialog: (opened.problems.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        opened.on("request", lambda request: opened.requests.append(request.url))
        yield opened
