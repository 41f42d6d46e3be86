"""A Foundry project on loopback, over TLS so that the SDKs send their tokens as they do to Azure."""

import ssl
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from itertools import count

from azure.core.credentials import AccessToken
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.model import Http, ScriptedModel

FILE = b"a picture"


class Credential:
    def get_token(self, *scopes, **_):
        return AccessToken("stub-token", int(time.time()) + 3600)


class AsyncCredential(Credential):
    async def get_token(self, *scopes, **_):
        return super().get_token()

    async def close(self):
        pass

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        pass


class ScriptedFoundry(ScriptedModel):
    """The script answers /responses. `others` lists the requests to delete or fetch something."""

    def __init__(self, folder):
        super().__init__()
        self.others, self._numbers = [], count(1)
        pem = folder / "loopback.pem"
        pem.write_bytes(_certificate())
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pem)
        accept = self._server.get_request
        self._server.get_request = lambda: (tls.wrap_socket((got := accept())[0], server_side=True), got[1])
        self.environment = {
            "AZURE_AI_PROJECT_ENDPOINT": f"{self.address.replace('http', 'https')}/api/projects/sales",
            "AZURE_AI_MODEL_DEPLOYMENT_NAME": "scripted",
            **dict.fromkeys(("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"), str(pem)),
        }

    def _reply(self, request):
        if "definition" in request:
            return Http(200, {"object": "agent.version", "id": "a:7", "name": "a", "version": "7", **request})
        reply = super()._reply(request)
        made = {"id": f"resp_{next(self._numbers)}", "created_at": 1, "model": "scripted"}
        return Http(reply.status, made | reply.body, reply.headers) if reply.status == 200 else reply

    def _handler(project):
        class Handler(super()._handler()):
            def do_DELETE(self, body=b'{"deleted": true}'):
                project.others.append(f"{self.command} {self.path}")
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def do_GET(self):
                self.do_DELETE(FILE)

        return Handler


def _certificate():
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=loopback"),
        datetime.now(UTC),
    )
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
    certificate = builder.add_extension(
        x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    return key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ) + certificate.public_bytes(pem)
