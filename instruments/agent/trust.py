"""Which server the agent will give its tokens to."""

import ssl
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import httpx
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding


def address(server: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(server)
        if url.scheme == "http" and url.host and not _is_loopback(url.host):
            raise ValueError(f"plain http would show the tokens to the network; use https for {url.host}")
        plain = not (url.userinfo or url.query or url.fragment)
        if url.scheme in ("http", "https") and url.host and plain and (url.port or 0) < 2**16:
            return url
    raise ValueError("server must be an address such as https://lab-pc:8000")


def tls_context(pem: Path | None) -> ssl.SSLContext:
    """Trust the system's authorities, or the authority in `pem`, or only the server whose own it is."""
    if pem is None:
        return ssl.create_default_context()
    try:
        certificates = x509.load_pem_x509_certificates(pem.read_bytes())
    except OSError as error:
        raise ValueError(f"the certificate {pem} cannot be read: {error.strerror}") from None
    except ValueError:
        raise ValueError(f"{pem} holds no PEM certificate; download it from the instrument's page") from None
    encoded = [each.public_bytes(Encoding.DER) for each in certificates]
    if _is_authority(certificates[0]):
        return ssl.create_default_context(cadata=b"".join(encoded))
    return _pinned(encoded[0])


def _pinned(certificate: bytes) -> ssl.SSLContext:
    class PinnedSocket(ssl.SSLSocket):
        def do_handshake(self, block: bool = False) -> None:
            super().do_handshake(block)
            if self.getpeercert(binary_form=True) != certificate:
                raise ssl.SSLCertVerificationError(
                    ssl.SSL_ERROR_SSL,
                    "its certificate is not the one in the agent's file; "
                    "if the lab has a new one, download it from the instrument's page",
                )

    # The comparison takes the place of the usual checks. The handshake still proves that it holds the key.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.sslsocket_class = PinnedSocket
    return context


def _is_authority(certificate: x509.Certificate) -> bool:
    return any(
        isinstance(each.value, x509.BasicConstraints) and each.value.ca for each in certificate.extensions
    )


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
