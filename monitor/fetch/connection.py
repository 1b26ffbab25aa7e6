"""One connection to one origin, as a requests adapter whose sockets we open, guard and watch ourselves."""

import os
import socket
import ssl
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from requests import PreparedRequest
from requests.adapters import HTTPAdapter
from requests.exceptions import ProxyError
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3 import BaseHTTPResponse, HTTPConnectionPool, HTTPSConnectionPool, ProxyManager, Retry
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import create_urllib3_context

from monitor.fetch.addresses import Resolver, refuse_private
from monitor.fetch.deadline import Deadline
from monitor.fetch.target import Target
from monitor.model import SourceError

# A host's first address is often IPv6 on a network that drops it. The others must still get their chance.
SECONDS_PER_ADDRESS = 4.0
_NO_RETRY = Retry(0, read=False)
_loading_trust = threading.Lock()


@dataclass
class _Dialler:
    resolver: Resolver
    guarded: bool
    socks: SplitResult | None
    deadline: Deadline

    def dial(self, host: str, port: int) -> socket.socket:
        if self.socks:
            return self._through(self.socks, host, port)
        addresses = self.resolver.addresses(host, self.deadline.left)
        if self.guarded:
            refuse_private(host, addresses)
        for address in addresses[:-1]:
            try:
                return self._connect(address, port, min(SECONDS_PER_ADDRESS, self.deadline.left / 2))
            except OSError:
                continue
        return self._connect(addresses[-1], port, self.deadline.left)

    def _through(self, proxy: SplitResult, host: str, port: int) -> socket.socket:
        import socks

        address = min(self.resolver.addresses(proxy.hostname or "localhost", self.deadline.left), key=_is_ipv6)
        self.deadline.socket = sock = socks.socksocket(socket.AF_INET6 if _is_ipv6(address) else socket.AF_INET)
        user, password = (part and unquote(part) for part in (proxy.username, proxy.password))
        sock.set_proxy(socks.SOCKS5, address, proxy.port, True, user, password)  # the proxy looks the name up
        sock.settimeout(self.deadline.left)
        try:
            sock.connect((host, port))
        except OSError:
            sock.close()
            raise ProxyError from None
        return sock

    def _connect(self, address: str, port: int, seconds: float) -> socket.socket:
        self.deadline.socket = sock = socket.socket(socket.AF_INET6 if _is_ipv6(address) else socket.AF_INET)
        try:
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.settimeout(seconds)
            sock.connect((address, port))
        except OSError:
            sock.close()
            raise
        sock.settimeout(self.deadline.left)  # for a TLS handshake this is a total
        return sock


def _is_ipv6(address: str) -> bool:
    return ":" in address


class _Connection(HTTPConnection):
    def __init__(self, *args: Any, dialler: _Dialler, **options: Any) -> None:
        super().__init__(*args, **options)
        self._dialler = dialler

    def _new_conn(self) -> socket.socket:
        return self._dialler.dial(self._dns_host, self.port)

    def send(self, data: Any) -> None:
        if self.sock is not None:  # kept alive, or by now wrapped in TLS: twice, through an https proxy
            self._dialler.deadline.socket = getattr(self.sock, "socket", self.sock)
        super().send(data)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


def _trust() -> ssl.SSLContext:
    with _loading_trust:
        return _load_trust(os.getenv("REQUESTS_CA_BUNDLE") or os.getenv("CURL_CA_BUNDLE") or DEFAULT_CA_BUNDLE_PATH)


@cache
def _load_trust(bundle: str) -> ssl.SSLContext:
    """Left to itself, requests reads the bundle again for every connection, at several times a handshake's cost."""
    context = create_urllib3_context()
    # urllib3 sets this again for each connection, which is not safe while other threads are opening theirs.
    context.set_alpn_protocols(["http/1.1"])
    context.set_alpn_protocols = lambda protocols: None  # type: ignore[method-assign, assignment]
    try:
        context.load_verify_locations(*((None, bundle) if os.path.isdir(bundle) else (bundle, None)))
    except OSError:
        raise SourceError(f"no certificates could be read from {bundle}; check REQUESTS_CA_BUNDLE") from None
    return context


class Connection(HTTPAdapter):
    """Serves one request at a time. A guarded line never connects to a private address, so it is safe to reuse."""

    def __init__(self, target: Target, proxy: str | None, guarded: bool, resolver: Resolver) -> None:
        # HTTPAdapter's own set-up is skipped: it builds a pool manager, for which a single connection has no use.
        self.max_retries = _NO_RETRY
        socks = urlsplit(proxy) if proxy and proxy.startswith("socks") else None
        self._forwarded = bool(proxy) and not socks and target.scheme == "http"
        self._dialler = _Dialler(resolver, guarded and not proxy, socks, Deadline(0))
        if proxy and not socks:
            route = ProxyManager(
                proxy,
                proxy_headers=self.proxy_headers(proxy),
                proxy_ssl_context=_trust() if proxy.startswith("https:") else None,
                ssl_context=_trust() if target.scheme == "https" or proxy.startswith("https:") else None,
            )
            self._pool = route.connection_from_host(target.host, target.port, target.scheme)
        elif target.scheme == "https":
            self._pool = HTTPSConnectionPool(target.host, target.port, ssl_context=_trust())
        else:
            self._pool = HTTPConnectionPool(target.host, target.port)
        self._pool.ConnectionCls = _SecureConnection if self._pool.scheme == "https" else _Connection
        self._pool.conn_kw["dialler"] = self._dialler

    def ask(
        self, method: str, target: Target, headers: dict[str, str], body: bytes | None, deadline: Deadline
    ) -> BaseHTTPResponse:
        self._dialler.deadline = deadline
        request: Any = PreparedRequest()
        request.method, request.body, request.headers = method, body, headers
        request.url = target.url if self._forwarded else target.path
        if body is not None:
            request.headers = {**headers, "Content-Length": str(len(body))}
        response: Any = self.send(request, stream=True, timeout=deadline.left)
        return response  # type: ignore[no-any-return]

    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> HTTPConnectionPool:
        return self._pool

    def cert_verify(self, *args: Any, **options: Any) -> None:
        """The shared context verifies the chain and the host name."""

    def request_url(self, request: Any, proxies: Any) -> Any:
        return request.url

    def build_response(self, req: Any, resp: Any) -> Any:
        return resp

    def close(self) -> None:
        self._pool.close()
