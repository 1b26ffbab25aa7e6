"""Names to addresses within a deadline, and the guard that keeps redirects and found links off private networks."""

import socket
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from monitor.fetch.lru import LruCache
from monitor.fetch.target import Unfollowable
from monitor.model import SourceError

# The system gives no TTL. This spans one check's requests, and is too short to miss a site's move.
DNS_SECONDS = 60
# IPv6 addresses that end in an IPv4 address and are delivered to it: mapped, compatible and NAT64.
_CARRY_IPV4 = tuple(map(IPv6Network, ("::ffff:0:0/96", "::/96", "64:ff9b::/96")))
# Azure's host agent answers inside every one of its machines, at an address that is public by its range.
_AZURE_AGENT = IPv4Address("168.63.129.16")


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _CARRY_IPV4):
            ip = IPv4Address(ip.packed[-4:])
        elif ip.is_site_local:
            return False
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or ip == _AZURE_AGENT)


class Private(Unfollowable):
    def __init__(self, host: str) -> None:
        super().__init__(
            f"a redirect or link leads to {host}, which is not a public address; "
            "if you trust it, set allow_private = true for this source"
        )
        self.host = host


def refuse_private(host: str, addresses: list[str]) -> None:
    if not all(map(is_public, addresses)):
        raise Private(host)


def _look_up(host: str, flags: int = 0) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host.encode(), None, 0, socket.SOCK_STREAM, 0, flags)]


class Resolver:
    def __init__(self) -> None:
        self._answers: LruCache[str, tuple[float, Future[list[str]]]] = LruCache(512)

    def addresses(self, host: str, seconds: float) -> list[str]:
        if host[-1].isdigit() or ":" in host:
            with suppress(OSError):
                return _look_up(host, socket.AI_NUMERICHOST)
        expires, answer = self._answers.get(host) or (0.0, None)
        if answer is None or expires < time.monotonic():
            answer = Future()
            self._answers.put(host, (time.monotonic() + DNS_SECONDS, answer))
            # Nothing can interrupt getaddrinfo, so it gets a thread that can be left behind.
            threading.Thread(target=self._ask, args=(host, answer), name="dns", daemon=True).start()
        try:
            found = answer.result(seconds)
        except TimeoutError:
            raise SourceError(f"looking up {host} timed out; check the network and its DNS", transient=True) from None
        if not found:
            raise SourceError(f"the name {host} was not found; check its spelling and the network", transient=True)
        return found

    def _ask(self, host: str, answer: Future[list[str]]) -> None:
        try:
            answer.set_result(_look_up(host))
        except OSError:
            self._answers.take(host)
            answer.set_result([])
