"""The self-signed certificates that a lab starts with: one for TLS, one for signing reports."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from lims.folder import write_secret

RENEW_WITHIN = timedelta(days=30)


def self_signed(folder: Path, purpose: str, name: str, days: int, *extensions: x509.ExtensionType) -> Path:
    """A PEM file with a key and its certificate, made anew only if it would differ or is expiring."""
    identity = repr((name, [extension.public_bytes() for extension in extensions]))
    path = folder / f"{purpose}-{sha256(identity.encode()).hexdigest()[:12]}.pem"
    now = datetime.now(UTC)
    if path.exists() and read_certificate(path).not_valid_after_utc > now + RENEW_WITHIN:
        return path

    key = ec.generate_private_key(ec.SECP256R1())
    common_name = name.encode()[:64].decode(errors="ignore")  # X.509 allows no more.
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])
    start = now - timedelta(days=1)  # For a reader whose clock is slow.
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
    builder = builder.not_valid_before(start).not_valid_after(start + timedelta(days=days))
    for extension in extensions:
        builder = builder.add_extension(extension, critical=False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_secret(path, secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


def read_certificate(path: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(path.read_bytes())


def fingerprint(path: Path) -> str:
    return read_certificate(path).fingerprint(hashes.SHA256()).hex(":").upper()


def public_part(path: Path) -> bytes:
    return read_certificate(path).public_bytes(serialization.Encoding.PEM)
