"""A throw-away MariaDB server on loopback."""

import getpass
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass

import pymysql
from pymysql.constants import CLIENT

from tests.support.postgres import free_port

INSTALL_HINT = "MariaDB is not installed. On Debian or Ubuntu: sudo apt-get install mariadb-server"
READER_PASSWORD = "reader-s3cret"


def find_server():
    return shutil.which("mariadbd", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))


@dataclass
class Mariadb:
    port: int

    def url(self, password=READER_PASSWORD):
        return f"mysql://reader:{password}@127.0.0.1:{self.port}/shop"

    def execute(self, script):
        """Run as the administrator."""
        options = {"user": "root", "autocommit": True, "client_flag": CLIENT.MULTI_STATEMENTS}
        with closing(pymysql.connect(host="127.0.0.1", port=self.port, **options)) as connection:
            cursor = connection.cursor()
            cursor.execute(f"CREATE DATABASE IF NOT EXISTS shop CHARACTER SET utf8mb4; USE shop; {script}")
            while cursor.nextset():
                pass


@contextmanager
def running_server(program):
    with tempfile.TemporaryDirectory(prefix="salesagent-mariadb-") as folder:
        options = [
            "--no-defaults",
            f"--datadir={folder}/data",
            f"--user={getpass.getuser()}",
            "--innodb-log-file-size=4M",
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        install = ["mariadb-install-db", *options, "--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run(install, check=True, **quiet)
        server = Mariadb(free_port())
        address = ["--bind-address=127.0.0.1", f"--port={server.port}", f"--socket={folder}/socket"]
        with subprocess.Popen([program, *options, *address], **quiet) as process:
            try:
                _wait_for(server, process)
                yield server
            finally:
                process.kill()


def _wait_for(server, process):
    reader = "reader@'127.0.0.1'"
    while True:
        try:
            return server.execute(f"GRANT SELECT ON shop.* TO {reader} IDENTIFIED BY '{READER_PASSWORD}'")
        except pymysql.OperationalError:
            if process.poll() is not None:
                raise
            time.sleep(0.1)
