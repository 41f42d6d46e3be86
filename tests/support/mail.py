"""A real mail server on loopback, with a certificate of its own."""

import ipaddress
import socket
import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PASSWORD = "open-sesame"


class Inbox:
    def __init__(self):
        self.messages = []  # each with its envelope's recipients
        self.environment = {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("unknown@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"


def write_certificate(path):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    path.write_bytes(
        certificate.public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return path


@contextmanager
def mail_server(folder, security="starttls"):
    """`security` is starttls, tls or none."""
    certificate, inbox = write_certificate(folder / "mail.pem"), Inbox()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = {
        "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        "tls": {"ssl_context": context, "auth_require_tls": False},
        "none": {},
    }[security]

    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(
            success=(given.login, given.password) == (b"me@example.com", PASSWORD.encode()), handled=False
        )

    controller = Controller(
        inbox, hostname="127.0.0.1", port=port, authenticator=authenticate, server_hostname="test", **options
    )
    inbox.environment = {
        "SALESAGENT_SMTP_URL": f"smtp{'s' * (security == 'tls')}://me%40example.com@127.0.0.1:{port}",
        "SALESAGENT_SMTP_PASSWORD": PASSWORD,
        "SALESAGENT_MAIL_FROM": "Sales <reports@example.com>",
        "SSL_CERT_FILE": str(certificate),
    }
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()
