"""Threads, their turns, and the audit log. Times are ISO text in UTC."""

from alembic import op
from sqlalchemy import Column, Float, ForeignKey, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "threads",
        Column("id", Text, primary_key=True),
        Column("database", Text, nullable=False),
        Column("title", Text, nullable=False),
        Column("updated", Text, nullable=False, index=True),
    )
    op.create_table(
        "turns",
        Column("id", Integer, primary_key=True),
        Column("thread", Text, ForeignKey("threads.id", ondelete="CASCADE"), nullable=False, index=True),
        Column("time", Text, nullable=False),
        Column("turn", Text, nullable=False),  # JSON
    )
    op.create_table(
        "calls",
        Column("id", Integer, primary_key=True),
        Column("time", Text, nullable=False, index=True),
        Column("database", Text, nullable=False),
        Column("thread", Text, index=True),  # no foreign key: the log outlives a deleted thread
        Column("interface", Text, nullable=False),
        Column("caller", Text, nullable=False),
        Column("tool", Text, nullable=False),
        Column("sql", Text),
        Column("outcome", Text, nullable=False),
        Column("rows", Integer),
        Column("seconds", Float, nullable=False),
        Column("input_tokens", Integer, nullable=False),
        Column("output_tokens", Integer, nullable=False),
    )
