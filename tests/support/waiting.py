import time


def eventually(condition, seconds=120):
    """Fails if it never holds. The wait is long, so that only a fault uses it up."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"It did not happen within {seconds} s."
        time.sleep(0.02)
