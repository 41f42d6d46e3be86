from hypothesis import given
from hypothesis import strategies as st

from salesagent.documents.passages import passages


def test_a_passage_keeps_the_headings_above_it():
    text = "Catalogue\n=====\n\n## Tents\n### Alpine\nSleeps 2.\n```\n# no heading\n```\n### Sold out\n\nBoots\n-----\nSize 42."
    assert list(passages(text, True)) == [
        "Catalogue > Tents > Alpine\nSleeps 2.\n```\n# no heading\n```",
        "Catalogue > Tents > Sold out",
        "Catalogue > Boots\nSize 42.",
    ]


def test_each_part_of_a_long_table_keeps_its_column_names():
    rows = [f"| Tent {n} | {n}.50 |" for n in range(300)]
    parts = list(passages("\n".join(["# Prices", "| Product | Price |", "|---|--:|", *rows]), True))
    assert len(parts) > 3
    assert all(part.startswith("Prices\n| Product | Price |\n") for part in parts)
    assert [line for part in parts for line in part.splitlines()[2:]] == rows


def test_a_long_line_is_not_cut_within_a_number():
    parts = list(passages("prix 1 250 000,50 " * 500, False))
    assert sum(part.count("1 250 000,50") for part in parts) == 500


@given(
    st.lists(
        st.tuples(st.sampled_from(["tent ", "帐篷", "a. ", "\n", "\n\n", "12 "]), st.integers(1, 500)), max_size=12
    )
)
def test_no_text_is_lost_and_no_passage_is_long(runs):
    text = "".join(word * times for word, times in runs)
    parts = list(passages(text, False))
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part) <= 1_200 for part in parts)
