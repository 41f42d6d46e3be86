"""A throw-away Trino cluster on loopback: a coordinator that does no work itself, and one worker."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import duckdb
import sqlglot
import trino

from tests.support.databases import without_self_references
from tests.support.postgres import free_port

INSTALL_HINT = "Trino is not installed. Put conda-forge's trino-server on the PATH; docs/trino.md says how."
# The rule that docs/trino.md gives, and an administrator.
RULES = {"catalogs": [{"user": "admin", "allow": "all"}, {"user": "salesagent", "allow": "read-only"}]}
_numbers = count(1)


def find_installation():
    """The conda prefix."""
    launcher = shutil.which("trino-server")
    return launcher and Path(launcher).resolve().parent.parent


@dataclass
class TrinoDatabase:
    port: int
    schema: str
    catalog: str = "memory"

    def url(self, user="salesagent"):
        return f"trino://{user}@127.0.0.1:{self.port}/{self.catalog}/{self.schema}"

    def execute(self, sql, user="admin"):
        with trino.dbapi.connect(
            "127.0.0.1", self.port, user, catalog=self.catalog, schema=self.schema, timezone="UTC"
        ) as connection:
            return list(map(tuple, connection.cursor().execute(sql).fetchall()))


@dataclass
class TrinoCluster:
    port: int

    def create(self, script):
        """A new schema with the script's tables, rows and views. Trino has no keys, so DuckDB runs the script first."""
        database = TrinoDatabase(self.port, f"test_{os.getpid()}_{next(_numbers)}")
        database.execute(f"CREATE SCHEMA {database.schema}")
        with duckdb.connect() as source:
            source.execute(f"SET TimeZone = 'UTC'; {without_self_references(script)}")
            for (table,) in source.execute("SELECT table_name FROM duckdb_tables()").fetchall():
                database.execute(_copy(source.table(f'"{table}"'), table))
        for statement in duckdb.extract_statements(script):
            if "CREATE VIEW" in statement.query:
                database.execute(sqlglot.transpile(statement.query, "postgres", "trino")[0])
        return database


def _copy(relation, table):
    def literal(value):
        return "NULL" if value is None else "'" + value.replace("'", "''") + "'"

    names = [f'"{name}"' for name in relation.columns]
    types = [str(kind).replace("FLOAT", "REAL") for kind in relation.types]
    columns = ", ".join(f"CAST({name} AS {kind}) AS {name}" for name, kind in zip(names, types, strict=True))
    rows = relation.select("COLUMNS(*)::varchar").fetchall()
    values = ", ".join(f"ROW({', '.join(map(literal, row))})" for row in rows or [[None] * len(names)])
    return (
        f'CREATE TABLE "{table}" AS SELECT {columns} FROM (VALUES {values}) t ({", ".join(names)}) WHERE {bool(rows)}'
    )


@contextmanager
def running_cluster(prefix):
    with tempfile.TemporaryDirectory(prefix="salesagent-trino-") as name, ExitStack() as stack:
        port = free_port()
        nodes = [_node(prefix, Path(name) / role, port, role) for role in ("coordinator", "worker")]
        processes = [stack.enter_context(node) for node in nodes]
        deadline = time.monotonic() + 300
        while not _is_ready(port):
            logs = [log.read_text("utf-8")[-2000:] for log in Path(name).glob("*/log")]
            assert time.monotonic() < deadline, logs
            assert all(process.poll() is None for process in processes), logs
            time.sleep(1)
        yield TrinoCluster(port)


def _is_ready(port):
    with suppress(trino.exceptions.Error, trino.exceptions.HttpError):
        return TrinoDatabase(port, "tiny", "tpch").execute("SELECT count(*) FROM system.runtime.nodes") == [(2,)]
    return False


@contextmanager
def _node(prefix, folder, port, role):
    home, is_coordinator = prefix / "opt" / "trino-server", role == "coordinator"
    settings = {
        "coordinator": str(is_coordinator).lower(),
        "http-server.http.port": port if is_coordinator else free_port(),
        "discovery.uri": f"http://127.0.0.1:{port}",
        "node.environment": "test",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "plugin.dir": "plugin",
        **({"node-scheduler.include-coordinator": "false", "query.max-history": 5000} if is_coordinator else {}),
    }
    files = {
        "config.properties": "".join(f"{key}={value}\n" for key, value in settings.items()),
        "catalog/memory.properties": "connector.name=memory",
        "catalog/tpch.properties": "connector.name=tpch\ntpch.column-naming=STANDARD",
        "access-control.properties": "access-control.name=file\nsecurity.config-file=etc/rules.json",
        "rules.json": json.dumps(RULES),
    }
    for directory in ("etc/catalog", "plugin"):
        (folder / directory).mkdir(parents=True)
    for name, text in files.items():
        (folder / "etc" / name).write_text(text, encoding="utf-8")
    for plugin in ("memory", "tpch"):  # all fifty take a minute to load
        (folder / "plugin" / plugin).symlink_to(home / "plugin" / plugin)
    options = [
        "-Xmx1G",
        "-XX:TieredStopAtLevel=1",
        "-Djdk.attach.allowAttachSelf=true",
        "-Dconfig=etc/config.properties",
    ]
    command = [prefix / "bin" / "java", *options, "-cp", home / "lib" / "*", "io.trino.server.TrinoServer"]
    with (folder / "log").open("wb") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            yield process
        finally:
            process.kill()
