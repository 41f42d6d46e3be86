"""A throw-away PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psycopg

INSTALL_HINT = "PostgreSQL is not installed. On Debian or Ubuntu: sudo apt-get install postgresql"
ADMIN_PASSWORD = "admin-s3cret"
READER_PASSWORD = "reader-s3cret"
_numbers = count(1)


def find_binaries():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class PostgresDatabase:
    port: int
    name: str

    def url(self, login="reader", password=READER_PASSWORD):
        return f"postgresql://{login}:{password}@127.0.0.1:{self.port}/{self.name}"

    @property
    def admin_url(self):
        return self.url("admin", ADMIN_PASSWORD)

    def execute(self, sql):
        """Run as the superuser, and return the rows of the first statement."""
        with psycopg.connect(self.admin_url, autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None


@dataclass
class PostgresServer:
    port: int

    def create(self, script="", grant=True):
        """A new database, which `reader` may read."""
        database = PostgresDatabase(self.port, f"test_{next(_numbers)}")
        PostgresDatabase(self.port, "postgres").execute(f"CREATE DATABASE {database.name}")
        if grant:
            database.execute(
                "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader;"
                "ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO reader"
            )
        if script:
            database.execute(script)
        return database


@contextmanager
def running_server(binaries, keep=None):
    """`keep` is a folder in which its databases outlast it."""
    # The server refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with nullcontext(keep) if keep else tempfile.TemporaryDirectory(prefix="salesagent-postgres-") as name:
        folder, port = Path(name), free_port()
        (folder / "password").write_text(ADMIN_PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "password", user)

        def run(program, *arguments):
            command = [binaries / program, "-D", folder / "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if is_new := not (folder / "data").exists():
            run("initdb", "-U", "admin", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off -c timezone=UTC -c autovacuum=off"
        run("pg_ctl", "start", "-w", "-l", folder / "log", "-o", options)
        try:
            if is_new:
                PostgresDatabase(port, "postgres").execute(f"CREATE ROLE reader LOGIN PASSWORD '{READER_PASSWORD}'")
            yield PostgresServer(port)
        finally:
            run("pg_ctl", "stop", "-w", "-m", "fast" if keep else "immediate")
