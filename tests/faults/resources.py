"""What this process holds, and limits on what it may take."""

import signal
import tempfile
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

resource = pytest.importorskip("resource")


def held():
    process = psutil.Process()
    return {
        # AnyIO's pool ends its own idle threads, but only after ten seconds.
        "threads": {(t.name, t.ident) for t in threading.enumerate() if t.name != "AnyIO worker thread"},
        "processes": {child.pid for child in process.children(recursive=True)},
        "connections": {(c.fd, c.laddr, c.raddr) for c in process.net_connections("inet")},
        "files": {file.path for file in process.open_files()},
    }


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


def run_capped(command, seconds, megabytes, **options):
    """Gives what it printed. It is killed once it has had so many seconds of the processor, or holds so much memory."""
    with tempfile.TemporaryFile() as out, psutil.Popen(command, stdout=out, stderr=out, **options) as process:
        used = held = 0
        try:
            while process.poll() is None:
                used, held = sum(process.cpu_times()[:2]), max(held, process.memory_info().rss / 10**6)
                assert used <= seconds and held <= megabytes  # noqa: PT018
                time.sleep(0.02)
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        print(f"{used:.1f} of {seconds} s, {held:,.0f} of {megabytes:,} MB")
        out.seek(0)
        return out.read().decode()
