from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser, page  # noqa: F401
from tests.web.serving import TOKEN

expect.set_options(timeout=60_000)


@pytest.fixture
def open_app(serve, page):  # noqa: F811
    """open_app(**settings) starts a server and signs in. `page.web` is a client of the same server."""

    def ask(question):
        count = page.locator(".turn").count()
        page.get_by_label("Your question").fill(question)
        page.keyboard.press("Enter")
        return page.turn(count)

    def opened(*db, **options):
        page.web = serve(*db, **options)
        page.goto(f"{page.web.address}/?token={quote(TOKEN)}")
        return page

    page.ask, page.turn = ask, page.locator(".turn").nth
    page.button = lambda name, **options: page.get_by_role("button", name=name, **options)
    yield opened
    # The browser logs each refusal, which the tests look at on the page.
    assert [problem for problem in page.problems if "Failed to load resource" not in problem] == []
    assert [url for url in page.requests if not url.startswith("http://127.0.0.1:") or "planted" in url] == []


@pytest.fixture
def app(open_app):
    return open_app()
