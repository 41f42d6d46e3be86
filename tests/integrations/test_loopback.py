import pytest

from salesagent import UsageError, loopback
from salesagent.settings import load_settings


@pytest.mark.parametrize(
    ("host", "origin", "is_local"),
    [
        ("127.0.0.1:8000", None, True),
        ("LOCALHOST:8000", "http://localhost:8000", True),
        ("[::1]:8000", None, True),
        (None, None, False),
        ("shop.example:8000", "http://shop.example:8000", False),
        ("localhost.shop.example", None, False),
        ("127.0.0.1:8000", "https://shop.example", False),
        ("127.0.0.1:8000", "http://127.0.0.1:3000", False),
        ("127.0.0.1:8000", "null", False),
    ],
)
def test_only_the_servers_own_names_are_local(host, origin, is_local):
    assert loopback.is_local(host, origin) is is_local


def test_the_token_is_the_setting_or_a_new_one():
    assert loopback.access_token(load_settings(token="open-sesame")) == "open-sesame"
    assert len({loopback.access_token(load_settings()) for _ in range(3)}) == 3
    with pytest.raises(UsageError, match="ASCII without spaces"):
        loopback.access_token(load_settings(token="öffne dich"))


@pytest.mark.parametrize(
    ("header", "fits"),
    [("bearer abc", True), ("Bearer ab", False), ("Basic abc", False), ("Bearer ä", False), (None, False)],
)
def test_a_header_must_hold_the_whole_token(header, fits):
    assert loopback.is_token(loopback.bearer(header), "abc") is fits


def test_a_port_in_use_is_explained():
    with loopback.listening(0) as first:
        assert loopback.address(first).startswith("http://127.0.0.1:")
        with pytest.raises(UsageError, match=r"in use.*--port"):
            loopback.listening(first.getsockname()[1])
