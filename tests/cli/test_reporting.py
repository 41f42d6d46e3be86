import json

import pytest
from openpyxl import Workbook, load_workbook
from pypdf import PdfReader

from salesagent import UsageError
from tests.support.mail import mail_server
from tests.support.reports import business, daily_sales


@pytest.fixture(scope="module")
def db(create_on):
    return "--db", create_on("sqlite", business(daily_sales("2026-10-01", "2026-12-31"))).url()


def test_one_run_gives_the_same_headline_in_every_format(cli, db, tmp_path):
    done = cli(
        "report",
        *db,
        "--period",
        "2026-11",
        *(part for ending in ("pdf", "html", "xlsx", "md") for part in ("-o", f"r.{ending}")),
    )
    assert (done.returncode, done.stderr) == (0, "")
    texts = [
        done.stdout,
        PdfReader(tmp_path / "r.pdf").pages[0].extract_text(),
        *((tmp_path / n).read_text("utf-8") for n in ("r.html", "r.md")),
    ]
    assert ["19,800.00" in text for text in texts] == [True] * 4
    assert 19_800 in [cell for row in load_workbook(tmp_path / "r.xlsx").worksheets[0].values for cell in row]


def test_a_failed_section_shows_in_the_exit_status(cli, db, tmp_path):
    (tmp_path / "r.yaml").write_text(
        "parameters: {n: 1}\nsections: [{title: Bad, sql: SELECT nothing FROM sales}, {text: 'Number {n}'}]"
    )
    done = cli("report", "r.yaml", *db, "--set", "n=2", "-o", "r.md", "--json")
    (report,) = json.loads(done.stdout)["reports"]
    assert (done.returncode, report["files"], len(report["failures"])) == (1, ["r.md"], 1)
    assert done.stderr.startswith("Failed: Bad:")
    assert "Number 2" in (tmp_path / "r.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "Name the file to write"),
        (["-o", "r.md", "-o", "r.doc"], 2, "End its name in"),
        (["-o", "r.md", "--where", "North"], 2, "an equals sign"),
        (["-o", "r.md", "--to", "me@example.com"], 2, "SALESAGENT_SMTP_URL"),
        (["-o", "r.md", "--period", "2019"], 3, "The data covers"),
    ],
)
def test_an_error_leaves_the_earlier_file(cli, db, tmp_path, arguments, status, message):
    (tmp_path / "r.md").write_text("earlier")
    done = cli("report", *db, *arguments)
    assert (done.returncode, message in done.stderr, (tmp_path / "r.md").read_text()) == (status, True, "earlier")


@pytest.mark.filterwarnings("ignore:Session.login_data:DeprecationWarning")
def test_reports_for_each_rep_are_mailed_only_on_request_and_only_if_all_are_limited(cli, db, tmp_path):
    text = (
        "for_each: rep\nmail: {to: boss@example.com, each: {ann lee: ann@example.com}}\nsections:\n- review: summary\n"
    )
    (tmp_path / "good.yaml").write_text(text)
    (tmp_path / "bad.yaml").write_text(f"{text}- sql: SELECT 1")
    with mail_server(tmp_path) as inbox:
        assert cli("report", "bad.yaml", *db, "-o", "out/{rep}.md", "--send", env=inbox.environment).returncode == 2
        assert not (tmp_path / "out").exists()
        assert cli("report", "good.yaml", *db, "-o", "out/{rep}.md", env=inbox.environment).returncode == 0
        assert (sorted(path.name for path in (tmp_path / "out").iterdir()), inbox.messages) == (
            ["Ann-Lee.md", "Bob-Roy.md", "Cy-Diaz.md"],
            [],
        )
        assert cli("report", "good.yaml", *db, "--send", env=inbox.environment).returncode == 0
    assert [(to, next(message.iter_attachments()).get_filename()) for to, message in inbox.messages] == [
        (["ann@example.com", "boss@example.com"], "report-December-2026-Ann-Lee.pdf"),
        (["boss@example.com"], "report-December-2026-Bob-Roy.pdf"),
        (["boss@example.com"], "report-December-2026-Cy-Diaz.pdf"),
    ]


def test_a_description_is_saved_beside_the_report(cli, db, tmp_path, model):
    model.script("title: For the board\nsections: [{review: summary}]", "All is steady.")
    assert cli("report", *db, "--describe", "a short review", "-o", "board.md", env=model.environment).returncode == 0
    assert cli("report", "board.yaml", *db, "-o", "again.md").returncode == 0
    assert ["All is steady" in (tmp_path / name).read_text("utf-8") for name in ("board.md", "again.md")] == [
        True,
        False,
    ]


def test_a_report_never_replaces_the_workbook_that_it_reads(cli, analyst_on, tmp_path):
    book = Workbook()
    for row in [("date", "amount"), ("2026-12-01", 5), ("2026-12-02", 7)]:
        book.active.append(row)
    book.save(source := tmp_path / "sales.xlsx")
    before = source.read_bytes()
    with pytest.raises(UsageError, match="holds the data"):
        analyst_on(source).report().save(source)
    done = cli("report", "--db", source, "-o", "sales.xlsx")
    assert (done.returncode, "holds the data" in done.stderr, source.read_bytes()) == (2, True, before)
