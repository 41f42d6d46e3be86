"""A document as one HTML file that needs no network. Its charts are SVG, so it reads even with scripts off."""

import base64
import hashlib

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from salesagent.charts import Chart, to_svg
from salesagent.charts.theme import FONT_FOLDER
from salesagent.reports.document import Document
from salesagent.reports.rendering.pages import TEMPLATES, Pages, read_logo

_WIDE, _NARROW = 780, 380


def render(document: Document) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script, style = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.js", "report.css"))
    logo = ""
    if document.logo:
        content, kind = read_logo(document.logo)
        logo = f"data:image/{kind.replace('svg', 'svg+xml')};base64,{_encoded(content)}"
    fonts = {400: "Inter-Regular.woff2", 600: "Inter-SemiBold.woff2"}
    page = environment.get_template("report.html").render(
        Pages(_drawn).of(document),
        logo=logo,
        fonts={weight: _encoded((FONT_FOLDER / name).read_bytes()) for weight, name in fonts.items()},
        style=style,
        script=script,
        script_hash=_encoded(hashlib.sha256(script.encode()).digest()),
    )
    return page.lstrip().encode()


def _drawn(chart: Chart, is_half: bool) -> dict[str, str]:
    """A wide chart would shrink past reading on a phone, which gets the narrow one."""
    widths = {"half": _NARROW} if is_half else {"wide": _WIDE, "narrow": _NARROW}
    return {name: to_svg(chart, width=width, titled=False) for name, width in widths.items()}


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()
