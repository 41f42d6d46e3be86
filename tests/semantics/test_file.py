import json
import re

import pytest

from salesagent import Refused, UsageError
from salesagent.semantics.file import read_semantic_file
from salesagent.semantics.writing import to_yaml
from salesagent.warehouse.demo import FOLDER
from tests.support.model import sql

GOOD = """\
version: 1
joins:
  - {from: orders.customer_id, to: customers.id}
facts:
  orders: {date: orders.ordered_at}
metrics:
  takings:
    fact: orders
    sum: orders.total
    where: orders.status = 'paid'
    synonyms: [revenue, no]
dimensions:
  area: {sql: customers.region, synonyms: patch}
hidden: [customers.email]
glossary: {whale: a customer who spent over 250}
verified:
  - question: Who are the whales?
    sql: SELECT name FROM customers WHERE id = 3
"""


def test_the_reader_the_guard_and_the_agent_all_use_it(shop, analyst_on, model):
    analyst = analyst_on(shop, semantic=GOOD)
    answer = analyst.ask("turnover by patch")
    assert [(area, float(total)) for area, total in answer.results[-1].rows if total] == [("North", 564.5)]
    assert (
        "Takings: sum of orders.total, where orders.status = 'paid'. To change a definition, edit semantic.yaml."
        in answer.text
    )
    assert analyst.ask("who are the WHALES").results[-1].rows == [("Zoë Müller",)]
    with pytest.raises(Refused, match="hidden"):
        analyst.sql("SELECT email FROM customers")
    model.script(sql("SELECT 1"), "Done.")
    analyst_on(shop, semantic=GOOD, **model.settings).ask("Are the whales happy? Who are they?")
    assert all(text in model.sent for text in ("takings = sum(orders.total)", "whale: a customer", "WHERE id = 3"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 2", "line 1 .*reads version 1"),
        ("to: customers.id", "to: customer.id", "line 3 .*Did you mean customers"),
        ("date: orders.ordered_at", "date: orders.orderd_at", "line 5 .*Did you mean ordered_at"),
        ("customers.id}", "customers.id, where: orders.total > 0}", "line 3 .*only columns of customers"),
        ("customers.id}", "customers.id, where: load_extension(customers.name) = 1}", "line 3 .*not allowed"),
        ("metrics:", "metrcs:", "line 6 .*Did you mean metrics"),
        ("fact: orders", "fact: order", "line 8 .*Did you mean orders"),
        ("sum: orders.total", "summ: orders.total", "line 9 .*Did you mean sum"),
        ("sum: orders.total", "sum: total", "line 9 .*as table.column"),
        ("sum: orders.total", "sum: order_items.quantity", "line 9 .*No many-to-one join leads from orders"),
        ("sum: orders.total", "sum: load_extension(orders.status)", "line 9 .*load_extension.. is not allowed"),
        ("sum: orders.total", "sum: orders.total) FROM orders; DROP TABLE orders; SELECT (1", "line 9 .*more than one"),
        ("sum: orders.total", "sum: orders.total) + (1", "line 9 .*one SQL expression"),
        ("sum: orders.total", "sum: orders.total\n    sum: orders.id", "line 10: sum is given twice"),
        ("    where:", "\twhere:", "line 10: not valid YAML"),
        ("dimensions:", "  loop: {formula: loop + takings}\ndimensions:", "line 12 .*in terms of itself"),
        ("dimensions:", "  half: {formula: taking / 2}\ndimensions:", "line 12 .*Did you mean takings"),
        ("customers.region", "customers.email", "line 13 .*or it is hidden"),
        ("[customers.email]", "[customers.emial]", "line 14 .*Did you mean customers.email"),
        ("SELECT name FROM", "DELETE FROM", "line 18 .*DELETE is not allowed"),
        ("version: 1", "time_zone: Berlin", "line 1 .*such as Europe/Berlin"),
        ("[revenue, no]", "&a [*a]", "line 11: .*anchors"),
    ],
)
def test_a_mistake_is_reported_with_its_line(shop_on, analyst_on, old, new, message):
    with pytest.raises(UsageError, match=message):
        analyst_on(shop_on("sqlite"), semantic=GOOD.replace(old, new)).layer()


def test_all_mistakes_are_reported_at_once_and_each_once(shop_on, analyst_on):
    text = GOOD.replace("ordered_at", "orderd_at").replace("fact: orders", "fact: order").replace(".region", ".regoin")
    text += "filters:\n  - {exclude: orders.stat = 'void', description: voids, facts: [orders]}\n"
    with pytest.raises(UsageError) as raised:
        analyst_on(shop_on("sqlite"), semantic=text).layer()
    assert sorted(map(int, re.findall(r"line (\d+)", str(raised.value)))) == [5, 8, 13, 20]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "plain.yaml").write_text(GOOD, encoding="utf-8")
    (tmp_path / "windows.yaml").write_text(GOOD, encoding=encoding, newline="\r\n")
    assert (
        read_semantic_file(tmp_path / "windows.yaml").semantics == read_semantic_file(tmp_path / "plain.yaml").semantics
    )


def test_what_is_written_reads_back_the_same(tmp_path):
    semantics = read_semantic_file(FOLDER / "semantic.yaml").semantics
    (tmp_path / "again.yaml").write_text(to_yaml(semantics), encoding="utf-8")
    assert read_semantic_file(tmp_path / "again.yaml").semantics == semantics


def test_init_writes_what_was_inferred_and_never_overwrites(cli, shop, tmp_path):
    assert cli("init", "--db", shop.url()).returncode == 0
    text = (tmp_path / "semantic.yaml").read_text(encoding="utf-8")
    assert "# CHECK: not declared" in text
    inferred, from_file = (
        json.loads(cli("ask", "units by region", "--db", shop.url(), "--json", *more).stdout)["results"]
        for more in ([], ["--semantic", "semantic.yaml"])
    )
    assert inferred == from_file != []
    again = cli("init")
    assert (again.returncode, (tmp_path / "semantic.yaml").read_text(encoding="utf-8")) == (3, text)
