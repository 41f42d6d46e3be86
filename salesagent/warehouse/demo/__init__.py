"""The demo company."""

from salesagent.files import DATA

FOLDER = DATA / "demo"
# Alembic's bookkeeping table. Its name also marks a database as the demo, wherever it was built.
VERSION_TABLE = "salesagent_demo_version"
# Raise it whenever the schema or the generated rows change, so that cached copies are rebuilt.
EDITION = 1
