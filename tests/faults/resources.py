"""What this process holds, and limits on what it may take."""

import signal
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

resource = pytest.importorskip("resource")


def held():
    process = psutil.Process()
    return {
        "threads": {(thread.name, thread.ident) for thread in threading.enumerate()},
        "processes": {child.pid for child in process.children(recursive=True)},
        "connections": {(c.fd, c.laddr, c.raddr) for c in process.net_connections("inet")},
        "files": {file.path for file in process.open_files()},
    }


def eventually(condition, seconds=30):
    """The wait is long, so that only a fault uses it up."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return value


@contextmanager
def _lowered(kind, limit):
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (limit, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, before)


def full_disk(room):
    """No file may grow past so many bytes. Unlike mode bits, this also holds for root."""
    return _lowered(resource.RLIMIT_FSIZE, room)


@contextmanager
def capped(seconds=20, megabytes=1_000):
    """The seconds are the processor's, so a busy machine does not use them up."""

    def stop(*_):
        pytest.fail(f"It took more than {seconds} s of processor time.")

    process = psutil.Process()
    used = process.memory_info().vms
    with suppress(AttributeError):  # only Linux tells
        used = process.memory_info().data
    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        with _lowered(resource.RLIMIT_DATA, used + megabytes * 10**6):
            yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
