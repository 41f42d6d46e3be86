import pytest

from salesagent.reports.markup import without_markup
from salesagent.reports.rendering.answers import answer_document
from salesagent.results import Answer, Usage


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("**West** led with *$5* in `net_total`.", "West led with $5 in net_total."),
        ("## Top\n- West: -5\n- East\n\n3. A\n4. B", "Top\n\n• West: -5\n\n• East\n\n3. A\n\n4. B"),
        ("| Rep | Sales |\n|---|---|\n| **Ann** | $5 |", "Rep · Sales\n\nAnn · $5"),
        ("2*3*4, card ****1234, a_b_c, <b> &amp; [x](y)\n-5% on May", None),
    ],
)
def test_markup_goes_and_words_stay(written, shown):
    assert without_markup(written) == (shown or written)


@pytest.mark.parametrize(("requests", "lead"), [(1, "Star led."), (0, "*Star* led.")])
def test_only_a_models_answer_has_markup(requests, lead):
    answer = Answer("answered", "*Star* led.", usage=Usage(requests=requests))
    assert answer_document("Who led?", answer).sections[0].blocks[0].text == lead
