import gzip

import pytest

from salesagent import Refused
from salesagent.warehouse.choices import BadInput

CLEAN = 'Date,Customer,Amount\n2024-01-15,"Müller, Jörg",10.50\n2024-02-03,"two\nlines",20.00\n2024-03-28,"say ""hi""",5.25\n'


@pytest.mark.parametrize(
    "contents",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r")),
        CLEAN.replace("\n", "\r\n", 2).rstrip(),
        *(CLEAN.replace(",", separator).replace(f"{separator} ", ", ") for separator in ";\t|"),
        CLEAN.replace("ü", "u\u0308").replace(", J", ",\u00a0J").replace("rg", "rg\0 "),
        CLEAN.replace(',"', ', "'),
    ],
)
def test_any_way_of_saving_gives_the_same_table(read, save, contents):
    found = read(save(contents, "sales [1].txt")).columns
    assert found == read(CLEAN).columns
    assert found["Customer"] == ["Müller, Jörg", "two\nlines", 'say "hi"']


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José Peña", "cp1252"),
        ("Søren Ågård", "cp1252"),
        ("Crème brûlée – 5 €", "cp1252"),
        ("Łódź Żółć", "cp1250"),
        ("ООО Ромашка", "cp1251"),
        ("Şişli Çağrı", "cp1254"),
        ("山田商事株式会社", "cp932"),
        ("北京贸易公司", "gbk"),
        ("삼성전자 서울", "cp949"),
        ("Zoë", "utf-8"),
    ],
)
def test_one_accented_name_far_down_comes_out_as_written(read, name, encoding):
    text = "Customer,Amount\n" + "Ann,1.50\n" * 4_000 + f"{name},2\n"
    assert read(text.encode(encoding)).columns["Customer"][-1] == name


def test_the_encoding_can_be_given(read):
    assert read("Name,Amount\nŚ,1\n".encode("iso8859-2"), encoding="iso8859-2").columns["Name"] == ["Ś"]


@pytest.mark.parametrize(
    ("contents", "error", "message"),
    [
        ("", BadInput, "is empty"),
        ("Date,Amount\n", BadInput, "no rows of data"),
        ('Item,Amount\na,1\n"b,2\nc,3\n', BadInput, "Row 3 of sales.csv has a quotation mark"),
        ("<html><table></table></html>", BadInput, "web page"),
        (gzip.compress(CLEAN.encode() * 9, mtime=0), BadInput, "Unpack it"),
        (b"PK\x03\x04 cut short", BadInput, "cannot be read as a workbook"),
        (b"PAR1 cut short", BadInput, "cannot be read as Parquet"),
        (f"Item,Amount\n{'x' * 1_000_001},1\n", Refused, "more than 1,000,000 characters"),
        (",".join(f"c{n}" for n in range(1_001)) + "\n" + ",".join("1" * 1_001), Refused, "limit is 1,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_says_why(read, contents, error, message):
    with pytest.raises(error, match=message):
        read(contents)


@pytest.mark.parametrize(
    ("header", "amount"),
    [("Amount", "£{}.50"), ("Amount (£)", "{}.50"), ("Betrag in €", "{},50"), ("Montant", "{},50\u00a0€")],
)
def test_a_currency_sign_that_is_the_only_accent_stays_one(read, header, amount):
    rows = "".join(f"{number};2024-01-15;Ann Lee;{amount.format(number)}\n" for number in (1, 2, 3))
    assert read(f"Order;Date;Customer;{header}\n{rows}".encode("cp1252")).columns[header] == [1.5, 2.5, 3.5]


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Name;Amount, EUR\nAnn;5,5\nBob;6,5\n", {"Name": ["Ann", "Bob"], "Amount, EUR": [5.5, 6.5]}),
        (
            "Sales, all regions\n\nProduct;2023;2024\nTent;5,5;6,5\nBoot;1,5;2,5\n",
            {"Product": ["Tent", "Boot"], "2023": [5.5, 1.5], "2024": [6.5, 2.5]},
        ),
        ("sep=;\nName;Amount\nAnn;5,5\nBob;6,5\n", {"Name": ["Ann", "Bob"], "Amount": [5.5, 6.5]}),
    ],
)
def test_decimal_commas_are_not_taken_for_separators(read, separator, text, columns):
    assert read(text.replace(";", separator)).columns == columns


@pytest.mark.parametrize("text", ["Ann Lee\n1 Rue A, Bat. 2\nParis, FR", "<p>Nice, very, nice</p>\n" * 30 + "End"])
def test_commas_in_cells_of_many_lines_are_not_taken_for_separators(read, text):
    assert read("Item;Price;Text\n" + f'Tent;5,5;"{text}"\n' * 47).columns["Text"] == [text] * 47
