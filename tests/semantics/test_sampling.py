import pytest

from salesagent import UsageError
from salesagent.doctor import examine

SCRIPT = """
    CREATE TABLE sales (status text, rep int, amount int);
    INSERT INTO sales VALUES ('Active', 1, 5), ('Cancelled', 1, 7);
    CREATE TABLE reps (id int, name text); INSERT INTO reps VALUES (1, 'Ann'), (1, 'Bo');
"""
FILE = """
filters: [{description: left out, exclude: "%s"}]
metrics: {revenue: {fact: sales, sum: "%s"}}
"""


@pytest.mark.parametrize(
    ("exclude", "amount", "message"),
    [
        ("sales.status = 'Canceled'", "sales.amount", "line 2 .*Did you mean 'Cancelled'"),
        ("sales.status IN ('Void', 'cancelled')", "sales.amount", "line 2 .*Did you mean 'Cancelled'"),
        ("sales.status = 'Cancelled'", "sum(sales.amount)", "line 3 .*value of one row"),
        ("sales.status = 'Cancelled'", "sales.status", "line 3 .*no numbers"),
    ],
)
def test_valid_sql_that_would_give_a_wrong_number(create, analyst_on, exclude, amount, message):
    with pytest.raises(UsageError, match=message):
        analyst_on(create(SCRIPT), semantic=FILE % (exclude, amount)).layer()


@pytest.mark.parametrize("values", ["'Cancelled', 'Canceled'", "'Cancelled', 'Inactive'"])
def test_a_value_may_be_yet_to_come(create, analyst_on, values):
    analyst = analyst_on(create(SCRIPT), semantic=FILE % (f"sales.status IN ({values})", "sales.amount"))
    assert analyst.ask("revenue").results[-1].rows[0][0] == 5


def test_the_doctor_finds_a_join_that_would_double_count(create, tmp_path):
    joined = "joins: [{from: sales.rep, to: reps.id}]\ndimensions: {rep: {sql: reps.name}}"
    (tmp_path / "s.yaml").write_text(FILE % ("sales.amount < 0", "sales.amount") + joined)
    failed = [check for check in examine(db=create(SCRIPT).url(), semantic=tmp_path / "s.yaml") if not check.ok]
    assert [(check.name, "not unique" in check.message) for check in failed] == [("semantics", True)]
