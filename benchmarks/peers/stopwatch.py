"""Runs a command and prints what it cost, as JSON: stopwatch.py SECONDS COMMAND...

It is a small process of its own because Linux starts a child's peak memory at its parent's.
"""

import json
import resource
import subprocess
import sys
import threading
import time

_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def main(limit: str, *command: str) -> None:
    output = b""
    started = answered = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        deadline = threading.Timer(float(limit), process.kill)
        deadline.start()
        # The answer is there with the last output. Nobody waits for the interpreter to tidy up.
        while chunk := process.stdout.read1():
            output, answered = output + chunk, time.perf_counter()
    deadline.cancel()
    ended, usage = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = {
        "seconds": (answered if output else ended) - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss * _MAXRSS_BYTES / 1e6,
        "status": None if ended - started >= float(limit) else process.returncode,
        "output": output.decode(errors="replace"),
    }
    print(json.dumps(cost))


if __name__ == "__main__":
    main(*sys.argv[1:])
