"""The demo company's tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

MONEY = sa.Numeric(12, 2)
ORDER_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")  # only INTEGER is SQLite's fast row id


def column(name: str, kind: Any, *constraints: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *constraints, nullable=False, autoincrement=False, **options)


def reference(table: str, name: str, **options: Any) -> sa.Column[Any]:
    return column(name, ORDER_ID if table == "orders" else sa.Integer, sa.ForeignKey(f"{table}.{name}"), **options)


def upgrade() -> None:
    op.create_table("regions", column("region_id", sa.Integer, primary_key=True), column("name", sa.Text))
    op.create_table(
        "reps",
        column("rep_id", sa.Integer, primary_key=True),
        column("name", sa.Text),
        reference("regions", "region_id"),
    )
    op.create_table(
        "customers",
        column("customer_id", sa.Integer, primary_key=True),
        column("name", sa.Text),
        column("email", sa.Text),
        column("segment", sa.Text),
        column("country", sa.Text),
        reference("regions", "region_id"),
        column("customer_since", sa.Date),
    )
    op.create_table(
        "products",
        column("product_id", sa.Integer, primary_key=True),
        column("sku", sa.Text, unique=True),
        column("name", sa.Text),
        column("category", sa.Text),
        column("list_price", MONEY),
        column("unit_cost", MONEY),
    )
    op.create_table(
        "orders",
        column("order_id", ORDER_ID, primary_key=True),
        reference("customers", "customer_id"),
        reference("reps", "rep_id"),
        column("ordered_on", sa.Date),
        column("channel", sa.Text),
        column("status", sa.Text),
    )
    op.create_table(
        "order_lines",
        reference("orders", "order_id", primary_key=True),
        column("line_number", sa.Integer, primary_key=True),
        reference("products", "product_id"),
        column("quantity", sa.Integer),
        column("unit_price", MONEY),
        column("discount_rate", sa.Numeric(4, 2), comment="From 0 to 1"),
        column("amount", MONEY, comment="After the discount"),
        column("cost", MONEY, comment="Of the whole line"),
    )
    op.create_table(
        "returns",
        column("order_id", ORDER_ID, primary_key=True),
        column("line_number", sa.Integer, primary_key=True),
        column("returned_on", sa.Date),
        column("quantity", sa.Integer),
        column("refund", MONEY),
        column("reason", sa.Text),
        sa.ForeignKeyConstraint(["order_id", "line_number"], ["order_lines.order_id", "order_lines.line_number"]),
    )
    op.create_table(
        "targets",
        reference("regions", "region_id", primary_key=True),
        column("month", sa.Date, primary_key=True, comment="The month's first day"),
        column("amount", MONEY),
    )
    op.create_table(
        "stock",
        reference("products", "product_id", primary_key=True),
        column("units_on_hand", sa.Integer),
    )
    op.create_table(
        "open_demand",
        column("demand_id", sa.Integer, primary_key=True),
        reference("products", "product_id"),
        reference("customers", "customer_id"),
        column("units", sa.Integer),
        column("needed_by", sa.Date),
    )
