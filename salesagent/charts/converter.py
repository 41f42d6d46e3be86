"""vl-convert, which runs Vega offline, in this process or in one that was started ahead.

Its start takes ten times as long as a chart. It holds the GIL meanwhile, so a thread could not hide that.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import ModuleType
from typing import Any

from salesagent.charts.theme import FONT_FOLDER

_WORKER = """
import json, sys, vl_convert
vl_convert.register_font_directory(sys.argv[1])
vl_convert.vegalite_to_svg({"data": {"values": [{}]}, "mark": "text", "encoding": {"text": {"value": "a"}}})
for line in sys.stdin:
    print(json.dumps(vl_convert.vegalite_to_svg(json.loads(line), allowed_base_urls=[])), flush=True)
"""
_ahead = threading.local()


@contextmanager
def warming_up() -> Iterator[None]:
    """Starts the converter on another core while the block does other work. This thread's charts then go there."""
    command = [sys.executable, "-P", "-c", _WORKER, str(FONT_FOLDER)]
    pipe = subprocess.PIPE
    worker = _ahead.worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        _ahead.worker = None
        worker.kill()
        worker.communicate()


def spec_to_svg(spec: dict[str, Any]) -> str:
    if worker := getattr(_ahead, "worker", None):
        with suppress(OSError, ValueError):  # it has ended, so this process takes over
            worker.stdin.write(f"{json.dumps(spec)}\n".encode())
            worker.stdin.flush()
            return str(json.loads(worker.stdout.readline()))
    return str(_library().vegalite_to_svg(spec, allowed_base_urls=[]))


def svg_to_png(svg: str) -> bytes:
    """With two pixels for each of the SVG's, to be sharp on any screen."""
    return bytes(_library().svg_to_png(svg, scale=2))


@cache
def javascript_bundle() -> str:
    """Sets `vega`, `vegaLite` and `vegaEmbed` on `window`. Embed with `ast: true` where `eval` is forbidden.

    The first call takes about a second.
    """
    return str(_library().javascript_bundle())


@cache
def _library() -> ModuleType:
    import vl_convert

    vl_convert.register_font_directory(str(FONT_FOLDER))
    return vl_convert
