from contextlib import ExitStack
from pathlib import Path

import pytest

from salesagent import UsageError
from salesagent.reports.delivery import deliver, distinct_names, output_paths
from salesagent.reports.document import Document, Section, Text
from salesagent.reports.mail import Mailer, MailError
from salesagent.reports.report import Report
from salesagent.settings import load_settings
from tests.support.mail import PASSWORD, mail_server


def report_for(name, **fields):
    document = Document("Review", [Section("", [Text(f"For {name}", "lead")])])
    return Report(document, "May 2026", name, {"rep": name, "period": "May 2026"}, f"Review for {name}", **fields)


@pytest.fixture
def inbox_with(tmp_path, monkeypatch):
    with ExitStack() as stack:

        def started(security="starttls"):
            inbox = stack.enter_context(mail_server(tmp_path, security))
            for name, value in inbox.environment.items():
                monkeypatch.setenv(name, value)
            return inbox

        yield started


def test_names_become_safe_and_distinct_file_names():
    names = ["../../etc/x", "A/B", "A:B", "a b", "CON", "..", "***", "山田 太郎", "Zoë O'Neil", "x" * 300, "x" * 301]
    safe = distinct_names(names)
    assert [safe[0], safe[4], safe[7], safe[8]] == ["etc-x", "CON-", "山田-太郎", "Zoë-O-Neil"]
    assert len({name.casefold() for name in safe}) == len(names)
    assert all(0 < len(name) < 60 and not set(name) & set('/\\:*?"<>|. ') for name in safe)
    assert distinct_names(names[::-1]) == safe[::-1]


def test_a_name_goes_to_its_placeholder_or_before_the_ending():
    outputs = [Path("{rep}/{period}.pdf"), Path("out/review.md")]
    assert output_paths([report_for("Ann Lee")], outputs) == [
        [Path("Ann-Lee/May-2026.pdf"), Path("out/review-Ann-Lee.md")]
    ]
    with pytest.raises(UsageError, match="no parameter region"):
        output_paths([report_for("Ann Lee")], [Path("{region}.pdf")])


@pytest.mark.filterwarnings("ignore:Session.login_data:DeprecationWarning")
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_each_recipient_gets_their_own_report(inbox_with, tmp_path, security):
    inbox = inbox_with(security)
    reports = [
        report_for("Ann", recipients=["unknown@example.com"]),
        report_for("Bob", recipients=["bob@example.com"]),
        report_for("Cy"),
    ]
    ann, bob, cy = deliver(reports, [tmp_path / "r.md"], Mailer(load_settings()))
    ((recipients, message),) = inbox.messages
    (attachment,) = message.iter_attachments()
    assert (recipients, message["Subject"], attachment.get_filename()) == (
        ["bob@example.com"],
        "Review for Bob",
        "r-Bob.md",
    )
    assert attachment.get_payload(decode=True) == bob.files[0].read_bytes()
    assert "For Bob" in message.get_body().get_content()
    assert ("refused" in ann.problem, bob.problem, "not sent" in cy.problem) == (True, "", True)


@pytest.mark.filterwarnings("ignore:Session.login_data:DeprecationWarning")
@pytest.mark.parametrize(
    "name", ["Ann\r\nBcc: other@example.com", "=?utf-8?q?=0ABcc:_other@example.com?=", "山田\u2028太郎"]
)
def test_a_name_stays_text_in_the_headers(inbox_with, tmp_path, name):
    inbox = inbox_with()
    deliver([report_for(name)], [tmp_path / "r.md"], Mailer(load_settings()), ["me@example.com"])
    ((recipients, message),) = inbox.messages
    assert (recipients, message["Bcc"]) == (["me@example.com"], None)
    assert "".join(message["Subject"].split()) == "".join(f"Review for {name}".split())


@pytest.mark.parametrize(
    ("security", "change", "message"),
    [
        ("starttls", "SSL_CERT_FILE", "certificate is not trusted"),
        ("tls", "SSL_CERT_FILE", "certificate is not trusted"),
        ("starttls", "SALESAGENT_SMTP_PASSWORD", "login was not accepted"),
        ("none", "UNUSED", "offers no TLS"),
    ],
)
def test_nothing_is_sent_over_a_doubtful_connection(inbox_with, monkeypatch, security, change, message):
    inbox = inbox_with(security)
    monkeypatch.setenv(change, "another")
    with pytest.raises(MailError, match=message) as caught:
        Mailer(load_settings()).send(["me@example.com"], "Hi", "Hi", {})
    assert (inbox.messages, PASSWORD in str(caught.value)) == ([], False)


def test_a_relay_without_tls_takes_no_login(inbox_with, monkeypatch):
    inbox = inbox_with("none")
    url = f"{inbox.environment['SALESAGENT_SMTP_URL']}?tls=off"
    with pytest.raises(UsageError, match="never sent without TLS"):
        Mailer(load_settings(smtp_url=url))
    monkeypatch.delenv("SALESAGENT_SMTP_PASSWORD")
    Mailer(load_settings(smtp_url=url.replace("me%40example.com@", ""))).send(["me@example.com"], "Hi", "Hi", {})
    assert len(inbox.messages) == 1


@pytest.mark.parametrize(
    "url",
    [None, "mail.example.com", "http://mail.example.com", "smtp://mail.example.com:x", "smtp://me@mail.example.com"],
)
def test_wrong_settings_are_found_before_connecting(url):
    with pytest.raises(UsageError):
        Mailer(load_settings(smtp_url=url, mail_from="me@example.com"))
