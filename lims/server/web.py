import socket
import ssl
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

import psutil
import uvicorn
from a2wsgi import WSGIMiddleware
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from lims.certificates import self_signed
from lims.folder import Folder
from lims.refusals import Refused

THREADS = 8
CERTIFICATE_DAYS = 820  # Apple's tablets refuse one that lasts more than 825.
LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # For a server that listens on every interface.


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise Refused(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from None
    # Or each answer's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def names_for(host: str) -> list[str]:
    """What other machines may call this one."""
    if host not in LOOPBACK:
        return [host]
    interfaces = psutil.net_if_addrs().values()
    addresses = [
        each.address for interface in interfaces for each in interface if each.family == socket.AF_INET
    ]
    return [socket.gethostname(), *sorted(each for each in addresses if not ip_address(each).is_loopback)]


def address(name: str, port: int, certificate: Path | None) -> str:
    return f"{'https' if certificate else 'http'}://{f'[{name}]' if ':' in name else name}:{port}"


def own_certificate(folder: Folder, names: list[str]) -> Path:
    alternatives = x509.SubjectAlternativeName(
        map(_alternative, dict.fromkeys([*names, "localhost", "127.0.0.1"]))
    )
    for_servers = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])
    return self_signed(folder.keys, "tls", "Tenter", CERTIFICATE_DAYS, alternatives, for_servers)


def prepare(certificate: Path | None) -> uvicorn.Server:
    """A server with every view imported, ready to answer at once."""
    application = get_wsgi_application()
    get_resolver().url_patterns  # noqa: B018
    config = uvicorn.Config(
        WSGIMiddleware(application, workers=THREADS),  # type: ignore[arg-type]
        ssl_certfile=certificate,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=10,
    )
    try:
        config.load()
    except (OSError, ssl.SSLError) as error:
        raise Refused(
            f"{certificate} is not a PEM file with a private key and its certificate: {error}"
        ) from None
    return uvicorn.Server(config)


def _alternative(name: str) -> x509.GeneralName:
    try:
        address: IPv4Address | IPv6Address = ip_address(name)
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())
    return x509.IPAddress(address)
