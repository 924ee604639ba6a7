"""A throw-away certificate authority, for TLS on loopback."""

import datetime
import ipaddress
import itertools
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.lab.jvm import HOST

PEM = serialization.Encoding.PEM
DAY = datetime.timedelta(days=1)


class Identity(NamedTuple):
    certificate: str
    key: str
    both: str


class Authority:
    def __init__(self, folder, name="lab-ca"):
        folder.mkdir(exist_ok=True)
        self.stems = (folder / f"{name}-{number}" for number in itertools.count())
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        # One key serves every certificate: making keys is slow, and nothing here is secret.
        self.key = rsa.generate_private_key(65537, 2048)
        self.certificate = self._sign(self.name, x509.BasicConstraints(True, None), DAY).certificate

    def issue(self, subject, expired=False):
        """`subject` is an RFC 4514 name. The certificate is good for a client or a server."""
        names = [x509.IPAddress(ipaddress.ip_address(HOST)), x509.DNSName("localhost")]
        name = x509.Name.from_rfc4514_string(subject)
        return self._sign(name, x509.SubjectAlternativeName(names), -DAY if expired else DAY)

    def _sign(self, subject, extension, lifetime):
        now = datetime.datetime.now(datetime.UTC)
        builder = x509.CertificateBuilder(
            self.name, subject, self.key.public_key(), x509.random_serial_number()
        )
        builder = builder.not_valid_before(now - 2 * DAY).not_valid_after(now + lifetime)
        signed = builder.add_extension(extension, critical=False).sign(self.key, hashes.SHA256())
        certificate = signed.public_bytes(PEM)
        key = self.key.private_bytes(
            PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        stem = next(self.stems)
        files = {".crt": certificate, ".key": key, ".pem": key + certificate}
        for suffix, content in files.items():
            stem.with_suffix(suffix).write_bytes(content)
        return Identity(*(str(stem.with_suffix(suffix)) for suffix in files))
