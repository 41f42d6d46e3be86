import json
import re
import struct
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from salesagent.charts import (
    choose_chart,
    converter,
    fitting_kinds,
    javascript_bundle,
    to_png,
    to_svg,
    vega_lite,
    warming_up,
)
from tests.charts.samples import BY_KIND, CROSSED, HOSTILE, MONTHS, REGIONS, any_result, money
from tests.support.browser import browser, page  # noqa: F401


def texts(svg):
    nodes = ElementTree.fromstring(svg).findall(".//{*}text")
    return [" ".join(node.itertext()) for node in nodes]


def marks(svg, role):
    return [node for node in ElementTree.fromstring(svg).iter() if node.get("aria-roledescription") == role]


@pytest.mark.parametrize("kind", BY_KIND)
def test_each_kind_is_drawn_with_its_title_notes_and_rows(kind):
    chart = choose_chart(BY_KIND[kind], kind)
    assert {chart.title, *chart.notes} <= set(texts(to_svg(chart)))
    layers = [layer for layer in vega_lite(chart)["layer"] if "tooltip" in layer["encoding"]]
    assert {datum["row"] for layer in layers for datum in layer["data"]["values"]} == set(
        range(len(BY_KIND[kind].rows))
    )


def test_bars_start_at_zero():
    lengths = [float(re.search(r"h([\d.]+)", bar.get("d"))[1]) for bar in marks(to_svg(choose_chart(REGIONS)), "bar")]
    assert [length / lengths[-1] for length in lengths] == pytest.approx([6, 3, 1], rel=0.001)


def test_axes_read_as_people_write():
    assert {"0", "$2K", "$12K", "$12.0K", "Jan 2025", "Feb"} <= set(texts(to_svg(choose_chart(MONTHS))))


def test_a_line_breaks_at_a_missing_period():
    chart = choose_chart(money("month revenue", [row for row in MONTHS.rows if row[0] != "2025-06"]))
    assert to_svg(chart).count('class="mark-line') == 2


def test_long_names_are_shortened_and_stay_apart():
    names = [f"{'The Very Long Name ' * 5}{middle}{' of a Trading Company' * 5}" for middle in "AB"]
    svg = to_svg(choose_chart(money("customer revenue", list(zip(names, [2, 1], strict=True)))))
    assert len({text for text in texts(svg) if "…" in text}) == 2
    assert int(ElementTree.fromstring(svg).get("width")) == 660


@pytest.mark.parametrize("kind", ["bar", "pie", "stacked"])
def test_names_stay_text(kind):
    for names in (HOSTILE[:5], HOSTILE[5:]):
        rows = [(group, name, 5) for group in "AB" for name in names]
        result = (
            money("g name revenue", rows, 2) if kind == "stacked" else money("name revenue", [r[1:] for r in rows[:5]])
        )
        assert set(names) <= {text.removesuffix(", 20.0%") for text in texts(to_svg(choose_chart(result, kind)))}


def test_a_png_has_twice_the_pixels():
    png = to_png(choose_chart(REGIONS), width=400)
    assert (png[:4], struct.unpack(">I", png[16:20])) == (b"\x89PNG", (800,))


@settings(max_examples=40)
@given(any_result())
def test_whatever_the_rows_the_picture_is_sound(result):
    for kind in fitting_kinds(result)[-2:]:
        chart = choose_chart(result, kind)
        json.dumps(vega_lite(chart), allow_nan=False)
        assert not [node for node in ElementTree.fromstring(to_svg(chart)).iter() if "NaN" in node.get("d", "")]


def test_every_kind_runs_where_eval_is_forbidden_and_a_click_gives_the_row(page, tmp_path):  # noqa: F811
    specs = [vega_lite(choose_chart(result, kind), dark=True) for kind, result in BY_KIND.items()]
    (tmp_path / "vega.js").write_text(javascript_bundle(), encoding="utf-8")
    (tmp_path / "draw.js").write_text(
        f"""Promise.all({json.dumps(specs)}.map(async (spec) => {{
            const place = document.body.appendChild(document.createElement("div"));
            const options = {{ast: true, renderer: "svg", actions: false, defaultStyle: false, tooltip: false}};
            const {{view}} = await vegaEmbed(place, spec, options);
            view.addEventListener("click", (event, item) => (document.title = item.datum.row));
        }})).then(() => (document.body.id = "drawn"));"""
    )
    (tmp_path / "page.html").write_text(
        """<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src file:">
        <body><script src="vega.js"></script><script src="draw.js"></script>"""
    )
    page.goto((tmp_path / "page.html").as_uri())
    page.locator('#drawn [aria-label="Q3 2025\\a B: $31.00"]').click()
    assert CROSSED.rows[int(page.title())] == ("2025-Q3", "B", 31)
    assert page.locator("svg").count() == len(specs)
    assert page.locator("svg text", has_text="North").count() > 3
    assert page.problems == []


def test_a_converter_started_ahead_draws_the_same_and_may_die(monkeypatch):
    chart = choose_chart(money("name revenue", [("Zoë 山田", 2), ("B", 1)]))
    expected = to_svg(chart)
    with warming_up():
        with monkeypatch.context() as patch:
            patch.setattr(converter, "_library", None)
            assert to_svg(chart) == expected
        converter._ahead.worker.kill()
        assert [to_svg(chart), to_svg(chart)] == [expected] * 2
