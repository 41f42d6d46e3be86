import pytest

from salesagent.results import Answer, Figure, Usage
from salesagent.web.prose import prose


def laid_out(text, *figures, requests=1):
    found = [Figure(figure, text.index(figure), "cell") for figure in figures]

    def shown(piece):
        if not isinstance(piece, dict):
            return ")" if piece is None else piece
        return f"{piece['open']}{piece['start'] or ''}(" if "open" in piece else f"[{figures[piece['figure']]}]"

    return "".join(map(shown, prose(Answer("answered", text, usage=Usage(requests), figures=found))))


@pytest.mark.parametrize(
    ("text", "figures", "expected"),
    [
        ("😀 **$1,200**, *up* `5%`\nor so", ["5%", "$1,200"], "p(😀 strong([$1,200]), em(up) code([5%])\nor so)"),
        ("# Top\n\n3. Acme\n4. Bolt", [], "h3(Top)ol3(li(p(Acme))li(p(Bolt)))"),
        ("2025. A good year", ["2025"], "p([2025]. A good year)"),
        ("```\nx = 5\n```", ["5"], "code(x = [5]\n)"),
    ],
)
def test_a_models_markdown_becomes_elements_around_whole_figures(text, figures, expected):
    assert laid_out(text, *figures) == expected


@pytest.mark.parametrize(
    "text",
    ["<b>x</b> &amp; [a](http://b) ![a](b) <http://b>", "A*B, C*D and net_sales_total", "****1234 or ****5678", "\ue0000\ue000"],
)  # fmt: skip
def test_anything_else_stays_as_it_is_written(text):
    assert laid_out(text) == f"p({text})"


def test_what_code_writes_has_only_paragraphs():
    assert laid_out("- *NSYNC* made 5.\n\n# of orders", "5", requests=0) == "p(- *NSYNC* made [5].)p(# of orders)"
