"""The public exports in ../shared, against pandas. They are not part of the project, so only CI runs this."""

from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest

pytest_plugins = ["tests.conftest"]

FILES = Path(__file__).resolve().parents[2] / "shared" / "data" / "files"


def dollars(texts):
    return texts.str.replace(r"[$, ]", "", regex=True).astype(float)


def superstore(path):
    rows = pd.read_csv(path, encoding="cp1252")
    return pd.to_datetime(rows["Order Date"], format="%d-%m-%Y"), rows["Sales"]


def sample(path):
    rows = pd.read_csv(path, encoding="cp850").query("STATUS != 'Cancelled'")
    return pd.to_datetime({"year": rows["YEAR_ID"], "month": rows["MONTH_ID"], "day": 1}), rows["SALES"]


def financials(path):
    rows = pd.read_csv(path).rename(columns=str.strip)
    return pd.to_datetime({"year": rows["Year"], "month": rows["Month_Number"], "day": 1}), dollars(rows["Sales"])


def retail(path):
    rows = pd.read_csv(path)
    return pd.to_datetime(rows["InvoiceDate"]), rows["Quantity"] * rows["UnitPrice"]


def shopify(path):
    rows = pd.read_csv(path)
    return pd.to_datetime(rows["Created at"].str[:10]), rows["Subtotal"]


def tabs(path):
    rows = pd.concat(pd.read_excel(path, sheet_name=None, engine="openpyxl").values(), ignore_index=True)
    return rows["date"], rows["ext price"]


CASES = [
    ("superstore_cp1252.csv", 9_994, "Sales", "2297200.8603", superstore),
    ("sales_data_sample.csv", 2_823, "SALES", "10032628.85", sample),
    ("Financials.csv", 700, "Sales", "118726350.29", financials),
    ("online_retail_2010-12-01.csv", 3_108, "Quantity * UnitPrice", "58635.56", retail),
    ("shopify_orders_export.csv", 121, "Total", "590683.29", shopify),
    ("2018_Sales_Total_Tabs.xlsx", 299, '"ext price"', "413560.62", tabs),
]


@pytest.mark.parametrize(("name", "rows", "amount", "total", "reference"), CASES, ids=[case[0] for case in CASES])
def test_the_rows_the_total_and_each_month(analyst_on, name, rows, amount, total, reference):
    analyst = analyst_on(FILES / name)
    (table,) = analyst.database.catalog().tables
    assert analyst.sql(f"SELECT count(*), sum({amount}) FROM {table.name}").rows == [(rows, Decimal(total))]
    days, amounts = reference(FILES / name)
    found = {month: float(revenue) for month, revenue in analyst.ask("revenue by month").results[-1].rows if revenue}
    assert found == pytest.approx(amounts.groupby(days.dt.strftime("%Y-%m")).sum().to_dict(), abs=0.001)


@pytest.mark.parametrize(
    ("name", "sql", "expected"),
    [
        (
            "superstore_cp1252.csv",
            "SELECT DISTINCT CustomerName FROM superstore_cp1252 WHERE CustomerID = 'RP-19390'",
            "Resi Pölking",
        ),
        ("sales_data_sample.csv", "SELECT DISTINCT TERRITORY FROM sales_data_sample WHERE COUNTRY = 'USA'", "NA"),
        ("Financials.csv", "SELECT sum(Gross_Sales - Discounts - Sales) < 1 FROM financials", True),
        ("online_retail_2010-12-01.csv", "SELECT CAST(max(CustomerID) AS text) FROM online_retail_2010_12_01", "18229"),
    ],
)
def test_awkward_values_come_out_as_written(analyst_on, name, sql, expected):
    assert analyst_on(FILES / name).sql(sql).rows == [(expected,)]
