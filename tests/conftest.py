import os
import signal
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from itertools import count

import pytest
from hypothesis import settings as hypothesis_settings

from salesagent import Analyst, settings
from salesagent.database import open_database
from tests.support.databases import SHOP, TODAY, create_duckdb, create_sqlite
from tests.support.model import ScriptedModel
from tests.support.postgres import INSTALL_HINT, find_binaries, running_server

collect_ignore = ["cluster"]  # run by name: docs/trino.md has the command

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis_settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test sees the developer's keys, settings or home folder."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("SALESAGENT_", "OPENAI_", "AZURE_", "PG")):
                patch.delenv(name)
        config = tmp_path_factory.mktemp("config")
        patch.setenv("SALESAGENT_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("XDG_CONFIG_HOME", str(config))
        patch.setattr(settings, "default_config_file", lambda: config / "salesagent" / "salesagent.toml")
        yield


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test is a failure in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def postgres():
    if not (binaries := find_binaries()):
        pytest.skip(INSTALL_HINT)
    with running_server(binaries) as server:
        yield server


@pytest.fixture(scope="session")
def create_on(request, tmp_path_factory):
    """create_on(engine, script) makes a new database."""
    numbers = count()

    def create(engine, script):
        if engine == "postgres":
            return request.getfixturevalue("postgres").create(script)
        path = tmp_path_factory.mktemp(f"{engine}{next(numbers)}-") / f"shop.{engine}"
        return (create_duckdb if engine == "duckdb" else create_sqlite)(path, script)

    return create


@pytest.fixture(scope="session", params=["sqlite", "postgres", "duckdb"])
def engine(request):
    return request.param


@pytest.fixture
def create(create_on, engine):
    """create(script) makes a new database, and runs the test once for each engine."""
    return lambda script: create_on(engine, script)


@pytest.fixture(scope="session")
def shop_on(create_on):
    """The small shop, made once for each engine. Tests leave it as it is."""
    shops = {}
    return lambda engine: shops.get(engine) or shops.setdefault(engine, create_on(engine, SHOP))


@pytest.fixture
def shop(shop_on, engine):
    return shop_on(engine)


@pytest.fixture
def connect():
    """connect(database or URL, **settings) opens it through all three layers."""
    with ExitStack() as stack:

        def opened(target, **options):
            url = target if isinstance(target, str) else target.url()
            database = open_database(url, settings.load_settings(**options))
            stack.callback(database.close)
            return database

        yield opened


@pytest.fixture
def model():
    scripted = ScriptedModel()
    yield scripted
    scripted.close()


@pytest.fixture
def analyst_on(tmp_path):
    """analyst_on(database or None, **settings) opens an Analyst. `semantic` may be a file's text."""
    with ExitStack() as stack:

        def opened(target=None, **options):
            if isinstance(options.get("semantic"), str):
                (tmp_path / "semantic.yaml").write_text(textwrap.dedent(options["semantic"]), encoding="utf-8")
                options["semantic"] = tmp_path / "semantic.yaml"
            url = target.url() if hasattr(target, "url") else target
            return stack.enter_context(Analyst(url, **{"today": TODAY, **options}))

        yield opened


@pytest.fixture(scope="session")
def demo(isolated_environment):
    with Analyst(today=TODAY) as analyst:
        yield analyst


@pytest.fixture
def cli(tmp_path):
    """cli(*arguments) runs the real command in a scratch folder. cli.start(...) does not wait for it."""

    def start(*arguments, env=None):
        command = [sys.executable, "-m", "salesagent", *map(str, arguments)]
        environment = {**os.environ, "SALESAGENT_TODAY": str(TODAY), **(env or {})}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=tmp_path, env=environment, encoding="utf-8", **pipes)

    def run(*arguments, env=None, stdin=""):
        with start(*arguments, env=env) as process:
            out, err = process.communicate(stdin, timeout=120)
        assert "Traceback" not in err
        assert "salesagent failed" not in err
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    run.start = start
    return run
