"""Completing the chain of a server that leaves out its intermediate certificates, as browsers do."""

import ssl
import warnings
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

MOST_FETCHED = 3  # real chains lack one certificate, or rarely two


def missing_from(sent: str, host: str, trusted: ssl.SSLContext, download: Callable[[str], bytes]) -> str:
    """The intermediates, in PEM, that join what a server sent to a trusted root. Empty if none do.

    A download is untrusted, so it is returned only as part of a chain that has been validated in full.
    """
    with suppress(ValueError, StopIteration, x509.ExtensionNotFound, x509.InvalidVersion), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some roots in every bundle have serial numbers that are now deprecated
        own, *others = x509.load_pem_x509_certificates(sent.encode())
        roots = Store([x509.load_der_x509_certificate(root) for root in trusted.get_ca_certs(binary_form=True)])
        verifier = PolicyBuilder().store(roots).build_server_verifier(_subject(host))
        last = own
        for _ in range(MOST_FETCHED):
            others += _certificates(download(_issuer_url(last)))
            with suppress(VerificationError):
                return "".join(link.public_bytes(Encoding.PEM).decode() for link in verifier.verify(own, others)[1:-1])
            last = next(other for other in others if other.subject == last.issuer)
    return ""


def _subject(host: str) -> x509.IPAddress | x509.DNSName:
    with suppress(ValueError):
        return x509.IPAddress(ip_address(host))
    return x509.DNSName(host)


def _issuer_url(certificate: x509.Certificate) -> str:
    access = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    urls = (str(method.access_location.value) for method in access if method.access_method == x509.OID_CA_ISSUERS)
    return next(url for url in urls if url.startswith("http://"))


def _certificates(body: bytes) -> list[x509.Certificate]:
    """Authorities publish one certificate in DER, as the standard asks, or else PEM or a PKCS#7 bundle."""
    if b"-----BEGIN CERTIFICATE" in body:
        return x509.load_pem_x509_certificates(body)
    with suppress(ValueError):
        return [x509.load_der_x509_certificate(body)]
    return pkcs7.load_der_pkcs7_certificates(body)
