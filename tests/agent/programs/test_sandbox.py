import threading
import time

import pytest

from salesagent import Cancelled, CancelToken, tool
from salesagent.agent.programs import running, sandbox
from tests.support.model import offered, python


def double(n: int) -> int:
    """Twice as much."""
    return 2 * n


def pause() -> None:
    time.sleep(0.3)


@pytest.fixture
def run(on_route, model):
    def running(code, tools=(double, pause), cancel=None, **settings):
        model.script(python(code), "Done.")
        assert on_route("local", tools=tools, **settings).ask("Work it out", cancel=cancel).text == "Done."
        return model.outputs()[0]

    return running


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("print(double(1))\n[double(n=2), double({'n': 3}), await double(4)]", "2\n[4,6,8]"),
        ("[f(5) for f in [double]]", "[10]"),
        ("import datetime, decimal\n[datetime.date.today(), decimal.Decimal('1.5'), {7}]", '["2027-01-02",1.5,[7]]'),
        ("import time\ntime.sleep(1000)", "The program gave no output."),
        ("run_sql('SELECT count(*) FROM orders')['rows']", "[[7]]"),
    ],
)
def test_only_the_output_returns(run, model, code, output):
    assert run(code) == output
    assert "double(n) -> integer" in offered(model.requests[0])["run_python"]["description"]


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("open(PATH).read()", "PermissionError"),
        ("open(PATH, 'w').write('x')", "PermissionError"),
        ("import os\nos.environ['SALESAGENT_HOME']", "not supported"),
        ("import socket", "No module named"),
        ("run_python('1')", "may not be called from a program"),
        ("x = (", "SyntaxError"),
        ("double('many')", "Bad arguments"),
        ("double(1, 2)", "takes only: n"),
        ("while True: pass", "time limit"),
        ("'x' * 10**9", "memory limit"),
        ("print('x' * 300_000)", "limit exceeded"),
        ("a = [1]\nfor _ in range(60): a = [a, a]\na", "too long"),
        ("10**5000", "cannot leave the program"),
        ("while True: run_sql('SELECT * FROM orders')", "may read 30 rows"),
        ("while True: double(1)", "may make 20 calls"),
        ("while True:\n  try: double(1)\n  except Exception: pass", "suspension"),
    ],
)
def test_what_a_program_may_not_do_goes_back_as_data(run, monkeypatch, tmp_path, code, told):
    monkeypatch.setattr(running, "MOST_CALLS", 20)
    monkeypatch.setattr(running, "MOST_ROWS", 30)
    monkeypatch.setattr(sandbox, "_MOST_PAUSES", 50)
    if told == "time limit":
        monkeypatch.setattr(sandbox, "COMPUTING_SECONDS", 0.2)
    (file := tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    assert told in run(code.replace("PATH", repr(file.as_posix())))["error"]
    assert file.read_text(encoding="utf-8") == "mine"


def test_long_output_is_cut(run):
    assert len(run("'x' * 50_000")) == 8_000


def test_slow_calls_use_up_the_time_but_a_person_does_not(run, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 1)
    assert "stopped after 1 s" in run("while True: pause()")["error"]
    assert run("double(1)\ndouble(2)", [tool(double, approval="always")], approve=lambda _: not time.sleep(0.7)) == "4"


def test_a_token_stops_a_program_that_is_computing(run, monkeypatch):
    monkeypatch.setattr(sandbox, "COMPUTING_SECONDS", 600)
    cancel, before = CancelToken(), set(threading.enumerate())

    def begin() -> None:
        threading.Timer(0.1, cancel.cancel).start()

    with pytest.raises(Cancelled):
        run("begin()\nwhile True: pass", [begin], cancel)
    assert not [thread for thread in set(threading.enumerate()) - before if thread.name == "salesagent-worker"]


def test_programs_can_be_turned_off(run, model):
    assert "There is no tool run_python" in run("1", programs="off")["error"]
    assert "run_python" not in offered(model.requests[0])
