"""A failed exchange in plain words."""

import ssl
from collections.abc import Iterator
from http.client import HTTPException, IncompleteRead

import requests
from urllib3.exceptions import DecodeError

from monitor.fetch.tls import IssuerMissing
from monitor.model import SourceError


def causes_of(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        wrapped = next((arg for arg in error.args if isinstance(arg, BaseException)), None)
        error = wrapped or error.__cause__ or error.__context__


def explained(error: Exception, host: str) -> SourceError:
    """Word a failure afresh, because the libraries' messages quote URLs and headers, which may hold secrets."""
    causes = list(causes_of(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            untrusted = isinstance(cause, IssuerMissing) or "self-signed" in cause.verify_message
            return SourceError(
                f"the certificate of {host} was refused ({cause.verify_message.rstrip('.')}); "
                + (
                    "to trust a private authority, name its certificate in `ca_file`"
                    if untrusted
                    else "only its owner can mend that"
                )
            )
    faults: list[tuple[type[BaseException] | tuple[type[BaseException], ...], str]] = [
        (
            requests.exceptions.ProxyError,
            f"the proxy could not be reached, or would not connect to {host}; check it and its password",
        ),
        (ConnectionRefusedError, f"{host} refused the connection; it may be down, or the port may be wrong"),
        ((IncompleteRead, EOFError), f"the reply from {host} was cut off"),
        (DecodeError, f"the reply from {host} could not be decompressed"),
        (ssl.SSLError, f"the secure connection to {host} failed; check that it serves https on this port"),
        (ConnectionError, f"{host} closed the connection without a whole reply"),
        (TimeoutError, f"the connection to {host} timed out"),
        (HTTPException, f"{host} did not answer in valid HTTP"),
    ]
    for kind, message in faults:
        if any(isinstance(cause, kind) for cause in causes):
            return SourceError(message, transient=True)
    if isinstance(error, ValueError):
        return SourceError("the request could not be sent; check headers, cookies and proxy for stray characters")
    return SourceError(f"{host} could not be reached; check the network", transient=True)
