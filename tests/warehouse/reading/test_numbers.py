from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from salesagent.warehouse.choices import BadInput, Undecided


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,234.50|-0.07|12", "1234.50 -0.07 12"),
        ("1.234,50|-0,07|1.000.000", "1234.50 -0.07 1000000"),
        ("1 234,50 €|-7,00 €|12,- €", "1234.50 -7 12"),
        ("CHF 1’234.50|CHF -7.05|CHF 12.–", "1234.50 -7.05 12"),
        ("₹1,23,456.50|Rs. 100|Rs.7.25", "123456.50 100 7.25"),
        (" $1,234.50 | $(7.25)|($3.00)|-$1.00| $-   ", "1234.50 -7.25 -3 -1 0"),
        ("7.25-|−3.50|+4|.5", "-7.25 -3.50 4 0.5"),
        ("¥1,200|¥950|￥１２，０００", "1200 950 12000"),
        ("\\1,200|▲500", "1200 -500"),
        ("1.5E+3|2e-2|7", "1500 0.02 7"),
        ("59.970000000000006|0.30000000000000004", "59.97 0.3"),
        ("12345678901234567.89|0.01", "12345678901234567.89 0.01"),
        ("15%|7.5 %|0", "0.15 0.075 0"),
        ("CHF 1’234.50|CHF-7.05|CHF-12", "1234.50 -7.05 -12"),
        ("Rs. 1,23,456/-|Rs. -500/-", "123456 -500"),
        ("10.50 Cr|7.25 Dr|3.00 Cr", "10.5 -7.25 3"),
        ("10.50 Dr|7.25 Cr|3.00 Dr", "10.5 -7.25 3"),
        ("1.234,50 H|7,25 S|3,00 H", "1234.5 -7.25 3"),
        ("3 kg|4.5 kg", "3 4.5"),
        ("0012.50|0003.00", "12.5 3"),
        ("12.5|7,25|1.234,50", "12.5 7.25 1234.5"),
        ("1.200|950|12.345", "1200 950 12345"),
    ],
)
def test_an_amount_is_exact_however_it_is_written(column, cells, expected):
    values = column("Amount", cells.split("|"))
    assert values == list(map(Decimal, expected.split()))
    assert not any(isinstance(value, float) for value in values)


def test_every_locale_s_accounting_format_reads_back(read):
    locales = "en_US:USD en_GB:GBP en_IN:INR de_DE:EUR fr_FR:EUR nl_NL:EUR pt_BR:BRL sv_SE:SEK da_DK:DKK pl_PL:PLN cs_CZ:CZK tr_TR:TRY es_MX:MXN en_ZA:ZAR ru_RU:RUB"
    pairs = [pair.split(":") for pair in locales.split()]

    @settings(max_examples=5, phases=[Phase.generate])
    @given(st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1, max_size=20))
    def check(amounts):
        rows = [[f"{locale} amount" for locale, _ in pairs]]
        rows += [
            [format_currency(a, code, locale=locale, format_type="accounting") for locale, code in pairs]
            for a in amounts
        ]
        found = read("".join("\t".join(row) + "\n" for row in rows)).columns
        assert found == dict.fromkeys(rows[0], amounts)

    check()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Store", "007|12"),
        ("Deal", "PHP-101|PHP-102"),
        ("Revenue", "1.25 Cr|3.50 Cr"),
        ("Zip", "98101|10001"),
        ("SKU", "1.10|1.1"),
        ("Item", "12E3|14"),
        ("Card", "4111111111111111|4012888888881881"),
        ("Contact", "+4420794600|+4930123456"),
        ("InvoiceNo", "536365|536366|C536379"),
        ("Sales Order", "000123|000124"),
        ("Size", "500 ml|750 ml"),
        ("Amount", "1.2k|3k"),
        ("Territory", "NA|EMEA|null|None"),
        ("Region code", "1|2|NA"),
    ],
)
def test_what_only_looks_like_a_number_stays_as_written(column, name, cells):
    assert column(name, cells.split("|")) == cells.split("|")


def test_ids_lose_the_point_that_a_data_frame_gave_them(column):
    values = column("CustomerID", ["17850.0", "", "13047.0"])
    assert list(map(repr, values)) == ["17850", "None", "13047"]


def test_a_code_loses_its_guard_against_spreadsheets(read):
    assert read('Item,Qty\n="007",1\n="012",2\n').columns["Item"] == ["007", "012"]


def test_words_for_no_value_are_empty_and_said(read):
    found = read("Item,Amount\na,1.50\nb,n/a\nc,#DIV/0!\nd,2\n")
    assert found.columns["Amount"] == [Decimal("1.5"), None, None, 2]
    assert found.summary.caveats() == ["In Amount, cells that say #DIV/0! or n/a were read as empty."]


@pytest.mark.parametrize("cell", ["about 12", "12 approx", "1.2.3", "12,34.50", "15%", "free", "inf"])
def test_a_cell_that_is_no_number_stops_the_import(column, cell):
    with pytest.raises(BadInput, match=f"Row 3 of sales.csv cannot be read: Amount is '{cell}'.*--skip-bad-rows"):
        column("Amount", ["1.50", cell, "2.25"])


def test_a_column_can_be_kept_as_text(column):
    assert column("Amount", ["1.50", "free", "2"], text_columns=("amount",)) == ["1.50", "free", "2"]


def test_a_mark_that_could_be_either_is_settled_by_the_table_or_asked_about(read, column):
    assert read("Qty;Price\n1.234;2,50\n").columns["Qty"] == [1234]
    assert read("Qty;Price\n1.234;2.50\n").columns["Qty"] == [Decimal("1.234")]
    with pytest.raises(Undecided, match=r"Amount has numbers such as 1\.234.*--decimal-point or --decimal-comma"):
        column("Amount", ["1.234", "5.678"])
    assert column("Amount", ["1.234", "5.678"], decimal_mark="comma") == [1234, 5678]
    guessed = read('Item,Amount\na,"1,234"\n')
    assert guessed.columns["Amount"] == [1234]
    assert "1,234 was taken to part thousands" in guessed.summary.caveats()[0]


def test_several_currencies_stay_apart(read):
    found = read("Item,Amount\na,$5.00\nb,€7.50\nc,USD 1.00\n").columns
    assert (found["Amount"], found["Currency"]) == ([5, Decimal("7.5"), 1], ["USD", "EUR", "USD"])


@pytest.mark.parametrize(("name", "cell"), [("Currency rate", "1.1"), ("Valuta", "2024-01-15"), ("Currency", "")])
def test_a_column_that_only_sounds_like_the_currency_does_not_hide_a_mix(read, name, cell):
    found = read(f"Item,{name},Amount\na,{cell},€5\nb,{cell},£6\n").columns
    assert list(found.values())[-1] == ["EUR", "GBP"]
