import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from salesagent import Cancelled, CancelToken


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{",
        b"HTTP/1.1 429 Wait\r\nRetry-After: 50\r\nContent-Length: 0\r\n\r\n",
    ],
)
def test_cancelling_closes_the_request_and_leaves_no_thread(shop_on, analyst_on, sent):
    cancel = CancelToken()
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        server.settimeout(20)
        analyst = analyst_on(shop_on("sqlite"), model="m", base_url=f"http://127.0.0.1:{server.getsockname()[1]}")
        before = set(threading.enumerate())
        asking = pool.submit(analyst.ask, "Which orders look unusual?", cancel=cancel)
        with closing(server.accept()[0]) as connection:
            connection.settimeout(20)
            received = b""
            while not received.endswith(b"]}"):
                received += connection.recv(100_000)
            connection.sendall(sent)
            threading.Event().wait(0.1)
            cancel.cancel()
            assert isinstance(asking.exception(20), Cancelled)
            assert connection.recv(1) == b""
    assert set(threading.enumerate()) <= before
