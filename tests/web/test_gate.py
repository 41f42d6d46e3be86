import re
import signal
import sys

import httpx
import pytest

from salesagent.web import limits
from tests.web.serving import TOKEN, rows


@pytest.fixture
def stranger(web):
    with httpx.Client(base_url=web.address, trust_env=False) as client:
        yield client


def test_every_route_needs_the_token(stranger):
    paths = stranger.get("/openapi.json").json()["paths"]
    assert "/api/ask" in paths
    for path, methods in paths.items():
        for method, operation in methods.items():
            assert operation["security"]
            for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": TOKEN}):
                response = stranger.request(
                    method, re.sub(r"{\w+}", "0", path), headers=headers, params={"token": TOKEN}
                )
                assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer"), path


def test_the_printed_address_sets_a_cookie_that_is_not_the_token(stranger):
    assert "set-cookie" not in stranger.get("/", params={"token": "wrong"}).headers
    response = stranger.get("/", params={"token": TOKEN})
    cookie = response.headers["set-cookie"]
    assert (response.headers["location"], "HttpOnly" in cookie, "SameSite=strict" in cookie, "s3cret" in cookie) == (
        "/",
        True,
        True,
        False,
    )
    assert stranger.get("/api/threads").json() == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_is_refused_even_with_the_token(web, headers):
    assert web.get("/api/threads", headers={"Origin": web.address}).status_code == 200
    assert web.get("/api/threads", headers=headers).status_code == 403


def test_every_reply_has_the_policy(web, stranger):
    replies = [
        web.get("/"),
        web.get("/static/js/main.js"),
        web.get("/nothing"),
        web.get("/api/threads"),
        stranger.get("/api/threads"),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 404, 200, 401]
    for reply in replies:
        policy = reply.headers["content-security-policy"]
        assert ("default-src 'none'" in policy, "unsafe" in policy, "http" in policy) == (True, False, False)


def test_only_the_assets_are_served(web):
    assert [web.get(f"/static/{name}").status_code for name in ("css/base.css", "%2e%2e/app.py", "js")] == [
        200,
        404,
        404,
    ]


def test_a_large_body_is_refused_with_or_without_its_length(web, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 2_000_000)
    for path, size in (("/api/ask", 1), ("/api/sources?name=a.csv", 2)):
        pieces = [b" " * 100_000] * (10 * size + 1)
        for content in (b"".join(pieces), iter(pieces)):
            response = web.post(path, content=content, headers={"Content-Type": "application/json"})
            assert (response.status_code, f"at most {size} MB" in response.json()["error"]) == (413, True)
    assert list(web.workspace.settings.home.glob("uploads/*")) == []


@pytest.mark.parametrize("name", ["db", "base_url", "model", "semantic"])
def test_a_caller_cannot_name_a_setting(web, name):
    response = web.post("/api/ask", json={"question": "revenue", name: "other"})
    assert (response.status_code, f"body.{name}" in response.json()["error"]) == (422, True)


def test_a_source_is_never_a_path(web, shop_file):
    for source in (str(shop_file), f"sqlite:///{shop_file}", "..", ""):
        assert web.get("/api/overview", params={"source": source}).status_code == 404


@pytest.mark.skipif(sys.platform == "win32", reason="It sends Ctrl-C as a signal.")
def test_the_command_prints_an_address_that_works(cli, shop_file):
    with cli.start("serve", "--port", "0", "--db", shop_file) as process:
        try:
            address = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address)
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
                assert "<main" in client.get(address).text
                assert rows(
                    client.post(httpx.URL(address).join("/api/ask"), json={"question": "revenue in 2025"}).json()
                ) == [[3030]]
            taken = cli("serve", "--port", httpx.URL(address).port, "--db", shop_file)
            assert (taken.returncode, "in use" in taken.stderr) == (2, True)
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
