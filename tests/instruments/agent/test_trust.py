from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from instruments.adapter import Kind
from instruments.agent import trust
from instruments.agent.client import Client, Report, Unconfirmed
from tests.instruments.agent.loopback import Server

HERE = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
ELSEWHERE = x509.SubjectAlternativeName([x509.DNSName("lab.invalid")])


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    """Files that each hold a key and its certificate."""
    folder, keys = tmp_path_factory.mktemp("pems"), {}

    def make(name, issuer, extension):
        key = keys[name] = ec.generate_private_key(ec.SECP256R1())
        now, day = datetime.now(UTC), timedelta(days=1)
        names = [x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, each)]) for each in (issuer, name)]
        builder = x509.CertificateBuilder(*names, key.public_key(), 1 + len(keys), now - day, now + day)
        for each in [
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(keys[issuer].public_key()),
        ]:
            builder = builder.add_extension(each, critical=False)
        if authority := isinstance(extension, x509.BasicConstraints):
            signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
            builder = builder.add_extension(signs_certificates, critical=True)
        certificate = builder.add_extension(extension, critical=authority).sign(keys[issuer], hashes.SHA256())
        secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (folder / name).write_bytes(secret + certificate.public_bytes(Encoding.PEM))

    make("own", "own", ELSEWHERE)
    make("signed by own", "own", HERE)
    make("authority", "authority", x509.BasicConstraints(ca=True, path_length=None))
    make("issued", "authority", HERE)
    make("issued for elsewhere", "authority", ELSEWHERE)
    return folder


def poll(server, pem):
    client = Client(trust.address(server.url), trust.tls_context(pem), "secret")
    try:
        return client.poll(Report("mt-sics", Kind.BALANCE, False, True, True, "", 0, {}, True))
    finally:
        client.close()


@pytest.mark.parametrize(
    ("trusted", "served"),
    [("own", "own"), ("issued for elsewhere", "issued for elsewhere"), ("authority", "issued")],
)
def test_a_trusted_server_is_polled(pems, trusted, served):
    with Server(pems / served) as server:
        assert poll(server, pems / trusted).instrument == "A"


@pytest.mark.parametrize(
    ("trusted", "served"),
    [("own", "issued"), ("own", "signed by own"), ("authority", "issued for elsewhere"), (None, "issued")],
)
def test_no_other_server_sees_the_token(pems, trusted, served):
    with Server(pems / served) as server, pytest.raises(Unconfirmed, match="certificate"):
        poll(server, trusted and pems / trusted)
    assert server.polls == []
