"""A document as an A4 PDF. Typst gets the content as JSON, so nothing in the data is ever read as markup."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from salesagent import strict_json
from salesagent.charts import Chart, to_svg
from salesagent.charts.theme import FONT_FOLDER
from salesagent.errors import SalesAgentError, UsageError
from salesagent.formatting import listing
from salesagent.reports.document import Document
from salesagent.reports.rendering.pages import TEMPLATES, Pages, View, read_logo
from salesagent.reports.rendering.widths import fitted_tables

_WIDE, _HALF = 660, 316  # pixels, of which a page's text is 660 wide
_FEW_QUERIES = 5
_QUOTED_OR_SPACE = re.compile(r"""('[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|--.*\n)|\s+""")


def render(document: Document) -> bytes:
    page = Pages(_drawn).of(document)
    for section in page["sections"]:
        blocks = section["blocks"] = fitted_tables(section["blocks"])
        section["are_queries"] = len(blocks) > _FEW_QUERIES and all(block["kind"] == "sql" for block in blocks)
        for block in blocks if section["are_queries"] else ():
            block["text"] = _run_together(block["text"])
    # Typst can read no file outside this folder.
    with TemporaryDirectory() as folder:
        compiler = typst.Compiler(root=folder, font_paths=_fonts())
        page["logo"] = _logo(document.logo, Path(folder), compiler) if document.logo else None
        page["lacking"] = _lacking(page, compiler)
        (Path(folder) / "page.json").write_text(strict_json.dumps(page), encoding="utf-8")
        try:
            return compiler.compile((TEMPLATES / "report.typ").read_bytes(), format="pdf")  # type: ignore[return-value]
        except typst.TypstError as error:
            raise SalesAgentError(f"The PDF could not be laid out: {error.message}. Try another format.") from None


def _run_together(sql: str) -> str:
    """The same query on a third of the paper. Quoted text stays as it is, and a comment still ends with its line."""
    return _QUOTED_OR_SPACE.sub(lambda match: match[1] or " ", sql)


def _drawn(chart: Chart, is_half: bool) -> str:
    return to_svg(chart, width=_HALF if is_half else _WIDE, titled=False)


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[FONT_FOLDER])


def _logo(path: Path, folder: Path, compiler: typst.Compiler) -> str:
    content, kind = read_logo(path)
    (folder / f"logo.{kind}").write_bytes(content)
    try:
        compiler.compile(f'#image("logo.{kind}")'.encode(), format="pdf")
    except typst.TypstError as error:
        raise UsageError(f"The logo {path} is damaged: {error.message}. Save it again.") from None
    return f"logo.{kind}"


def _lacking(page: View, compiler: typst.Compiler) -> str:
    """A notice if no font has some letter. Typst draws a box in its place, and objects only in a PDF/A."""
    rare = sorted(letter for letter in set(strict_json.dumps(page)) if letter > "\u024f" and letter.isprintable())

    def missing(letters: list[str]) -> list[str]:
        try:
            source = '#set text(font: "Inter")\n' + " ".join(f"\\u{{{ord(letter):x}}}" for letter in letters)
            compiler.compile(source.encode(), format="pdf", pdf_standards="a-2b", timestamp=0)
        except typst.TypstError:
            half = len(letters) // 2
            return (missing(letters[:half]) or missing(letters[half:])) if half else letters
        return []

    if not (found := missing(rare) if rare else []):
        return ""
    return (
        f"Some characters, such as {listing([f'U+{ord(letter):04X}' for letter in found])}, appear as boxes, because no"
        " font on the machine that made this has them. Install the Noto fonts there, or use the HTML or XLSX format."
    )
