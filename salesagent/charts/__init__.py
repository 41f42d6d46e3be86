"""Charts that code chooses from a result, and draws for a page, a file or a terminal."""

from salesagent.charts.asking import asked_kind
from salesagent.charts.choosing import choose_chart, fitting_kinds
from salesagent.charts.converter import javascript_bundle, warming_up
from salesagent.charts.model import Chart, Series
from salesagent.charts.terminal import terminal_lines
from salesagent.charts.vega import to_png, to_svg, vega_lite

__all__ = [
    "Chart",
    "Series",
    "asked_kind",
    "choose_chart",
    "fitting_kinds",
    "javascript_bundle",
    "terminal_lines",
    "to_png",
    "to_svg",
    "vega_lite",
    "warming_up",
]
