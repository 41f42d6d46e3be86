"""Indexes. They have a revision of their own because loading rows first is faster."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_index("orders_by_date", "orders", ["ordered_on"])
    op.create_index("orders_by_customer", "orders", ["customer_id"])
    op.create_index("returns_by_date", "returns", ["returned_on"])
