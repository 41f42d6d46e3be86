"""Columns whose values are not all of one kind, as SQLite lets an import leave them."""

import pytest

IMPORTED = """
CREATE TABLE sales (day DATE, stamp INTEGER, amount REAL, score TEXT);
INSERT INTO sales VALUES
    ('2025-01-05', 20250105, 12.5, '4'), ('2025-02-11', 20250211, 8, '5'), ('2025-02-20', 20250220, 3, '3'),
    ('14/03/2025', 20250314, '1,204.50', 'N/A')
"""


@pytest.mark.parametrize(
    ("value", "codes"),
    [
        ("SUM(amount)", ["text_as_number"]),
        ("SUM(replace(amount, ',', ''))", []),
        ("AVG(score)", ["text_as_number"]),
        ("AVG(nullif(score, 'N/A'))", []),
        ("SUM(score)", []),
        ("MAX(day)", ["text_as_date"]),
        ("date(day)", ["text_as_date"]),
        ("coalesce(date(day), to_date(day, 'DD/MM/YYYY'))", []),
        ("SUM(date(day) IS NULL)", []),
        ("strftime('%Y', stamp)", ["text_as_date"]),
        ("CAST(day AS DATE)", ["text_as_date"]),
    ],
)
def test_a_stray_spelling_is_found_where_it_spoils_the_value(create_on, findings_on, value, codes):
    findings = findings_on(create_on("sqlite", IMPORTED), f"SELECT {value} FROM sales")
    assert [finding.code for finding in findings] == codes
