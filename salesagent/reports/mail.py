"""Sends reports by e-mail."""

import mimetypes
import re
import smtplib
import ssl
from collections.abc import Mapping, Sequence
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import parse_qs, unquote, urlsplit

from salesagent.errors import SalesAgentError, UsageError, redact
from salesagent.formatting import encodable, shorten
from salesagent.settings import Settings

_ADDRESS = re.compile(r"[\w.!#$%&'*+/^`{|}~-]+@[\w.-]+")
_PORTS = {"smtp": 587, "smtps": 465}
_SECONDS = 60
_HOW = "Write it like smtp://login@mail.example.com:587, or smtps://login@mail.example.com:465."


class MailError(SalesAgentError):
    """A message did not reach all of its recipients."""


def checked_address(address: str) -> str:
    if not _ADDRESS.fullmatch(address := address.strip()):
        raise ValueError(f"{address!r} is no e-mail address. Write each one like ann@example.com")
    return address


class Mailer:
    """The settings are checked at once, so that a mistake in them shows before any report is made."""

    def __init__(self, settings: Settings) -> None:
        if not (settings.smtp_url and settings.mail_from):
            raise UsageError("To send a report, set SALESAGENT_SMTP_URL and SALESAGENT_MAIL_FROM.")
        try:
            url = urlsplit(settings.smtp_url)
            self._port = url.port or _PORTS[url.scheme]
        except (ValueError, KeyError):
            raise UsageError(f"The smtp_url setting is not valid. {_HOW}") from None
        if url.scheme not in _PORTS or not url.hostname:
            raise UsageError(f"The smtp_url setting is not valid. {_HOW}")
        self._host, self._login = url.hostname, unquote(url.username or "")
        secret = settings.smtp_password
        self._password = secret.get_secret_value() if secret else unquote(url.password or "")
        self._is_tls_at_once = url.scheme == "smtps"
        self._is_plain = not self._is_tls_at_once and parse_qs(url.query).get("tls") == ["off"]
        if self._is_plain and self._login:
            raise UsageError("A login is never sent without TLS. Take `tls=off` or the login out of smtp_url.")
        if bool(self._login) != bool(self._password):
            raise UsageError(f"Give both a login in smtp_url and SALESAGENT_SMTP_PASSWORD, or neither. {_HOW}")
        self._sender = _one_line(settings.mail_from)
        if not _ADDRESS.fullmatch(parseaddr(self._sender)[1]):
            raise UsageError("The mail_from setting is no e-mail address. Write it like reports@example.com.")

    def send(self, to: Sequence[str], subject: str, text: str, attachments: Mapping[str, bytes]) -> None:
        message = EmailMessage()
        message["From"] = self._sender
        message["To"] = ", ".join(to)
        message["Subject"] = shorten(_one_line(subject), 200)
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=parseaddr(self._sender)[1].rpartition("@")[2])
        message["Auto-Submitted"] = "auto-generated"  # no out-of-office replies
        message.set_content(encodable(text), cte="quoted-printable")
        for name, content in attachments.items():
            kind, _, subtype = (mimetypes.guess_type(name)[0] or "application/octet-stream").partition("/")
            message.add_attachment(content, kind, subtype, filename=_one_line(name))
        try:
            if refused := self._deliver(message):
                raise MailError(f"{self._host} refused {', '.join(refused)}. The other recipients have the message.")
        except (OSError, UnicodeError) as error:
            problem = f"Cannot send to {', '.join(to)} through {self._host}:{self._port}: {_explain(error)}"
            raise MailError(redact(problem, self._password)) from None

    def _deliver(self, message: EmailMessage) -> list[str]:
        context = ssl.create_default_context()  # smtplib's own default verifies nothing
        with (
            smtplib.SMTP_SSL(self._host, self._port, timeout=_SECONDS, context=context)
            if self._is_tls_at_once
            else smtplib.SMTP(self._host, self._port, timeout=_SECONDS)
        ) as server:
            if not (self._is_tls_at_once or self._is_plain):
                server.starttls(context=context)
            if self._login:
                server.login(self._login, self._password)
            return list(server.send_message(message))


def _one_line(text: str) -> str:
    """A line break would start another header, and a mail program would decode what follows `=?`."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", encodable(text)).split()).replace("=?", "= ?")


def _explain(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"its certificate is not trusted ({error.verify_message}). SSL_CERT_FILE names a private authority's."
            )
        case smtplib.SMTPAuthenticationError():
            return "the login was not accepted. Check smtp_url and SALESAGENT_SMTP_PASSWORD."
        case smtplib.SMTPNotSupportedError() if "STARTTLS" in str(error):
            return "it offers no TLS. For a relay that needs none, end smtp_url in ?tls=off."
        case smtplib.SMTPRecipientsRefused():
            return "the recipients were refused."
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=said):
            return f"it said {code} {said.decode(errors='replace') if isinstance(said, bytes) else said}"
        case UnicodeError():
            return "the host, login and password must be in ASCII."
    return f"{str(error).rstrip('.')}. Check smtp_url."
