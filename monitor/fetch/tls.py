"""The TLS contexts that verify servers. They accept what a browser accepts, and never skip a check."""

import os
import ssl
import threading
from functools import lru_cache
from typing import Any

from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.util import create_urllib3_context

from monitor.model import SourceError

_LEGACY_SERVER_CONNECT = 0x4  # for servers without RFC 5746; Python names this option from 3.12
_NO_ISSUER = (2, 20, 21)  # OpenSSL's codes for a chain that stops short of a trusted root
_loading = threading.Lock()


class IssuerMissing(ssl.SSLCertVerificationError):
    """The server's chain does not reach a trusted root. `chain` is what it sent, in PEM, its own certificate first."""

    chain: str


class _Socket(ssl.SSLSocket):
    def do_handshake(self, block: bool = False) -> None:
        try:
            super().do_handshake(block)
        except ssl.SSLCertVerificationError as error:
            inner: Any = self._sslobj  # type: ignore[attr-defined]  # the chain has no public accessor before 3.13
            if error.verify_code not in _NO_ISSUER or not (chain := inner.get_unverified_chain()):
                raise
            missing = IssuerMissing(*error.args)
            missing.verify_message = error.verify_message
            missing.chain = "".join(certificate.public_bytes() for certificate in chain)
            raise missing from None


def verifying(ca_file: str | None = None, intermediates: str = "") -> ssl.SSLContext:
    """A context that trusts certifi's roots, the system's, the environment's bundle and the source's `ca_file`."""
    bundle = os.getenv("REQUESTS_CA_BUNDLE") or os.getenv("CURL_CA_BUNDLE")
    with _loading:
        return _context(bundle, ca_file, intermediates, os.getenv("SSL_CERT_FILE"))


@lru_cache(maxsize=64)
def _context(bundle: str | None, ca_file: str | None, intermediates: str, system_file: str | None) -> ssl.SSLContext:
    """Build a context once. requests would read its bundle for every connection, which is slow.

    `system_file` is here only for the cache's key, as OpenSSL reads that variable itself.
    """
    context = create_urllib3_context(ciphers="DEFAULT:@SECLEVEL=2")  # Python's own list lacks RSA key exchange
    context.options |= _LEGACY_SERVER_CONNECT
    context.verify_flags = ssl.VERIFY_X509_TRUSTED_FIRST | ssl.VERIFY_X509_PARTIAL_CHAIN
    context.sslsocket_class = _Socket
    # urllib3 sets this again for each connection, which is not safe while other threads are opening theirs.
    context.set_alpn_protocols(["http/1.1"])
    context.set_alpn_protocols = lambda protocols: None  # type: ignore[method-assign, assignment]
    context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH, cadata=intermediates or None)
    context.load_default_certs()
    for setting, path in (("REQUESTS_CA_BUNDLE", bundle), ("ca_file", ca_file)):
        try:
            if path:
                context.load_verify_locations(*((None, path) if os.path.isdir(path) else (path, None)))
        except OSError:
            raise SourceError(f"no certificates in PEM form could be read from {path}; check {setting}") from None
    return context
