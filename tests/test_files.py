import time
from concurrent.futures import ThreadPoolExecutor

from salesagent.files import locked


def test_a_lock_has_one_holder_at_a_time_and_leaves_no_file(tmp_path):
    counter = tmp_path / "count"
    counter.write_bytes(b"")

    def add(_):
        with locked(counter):
            before = counter.read_bytes()
            time.sleep(0.001)
            counter.write_bytes(before + b".")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add, range(120)))
    assert (len(counter.read_bytes()), list(tmp_path.iterdir())) == (120, [counter])
