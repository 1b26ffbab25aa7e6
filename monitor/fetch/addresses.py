"""Names to addresses within a deadline, and the guard that keeps redirects and found links off private networks."""

import socket
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from monitor.fetch.lru import LruCache
from monitor.fetch.target import Unfollowable
from monitor.model import SourceError

# The system gives no TTL. This spans one check's requests, and is too short to miss a site's move.
DNS_SECONDS = 60
# IPv6 addresses that end in an IPv4 address and are delivered to it: mapped, compatible and NAT64.
_CARRY_IPV4 = tuple(map(IPv6Network, ("::ffff:0:0/96", "::/96", "64:ff9b::/96")))
# Azure's host agent answers inside every one of its machines, at an address that is public by its range.
_AZURE_AGENT = IPv4Address("168.63.129.16")
# Clash, mihomo, sing-box and Surge answer every name from this range, and look up the real address themselves.
_FAKE_IPS = IPv4Network("198.18.0.0/15")
_LOCAL_NAMES = (".localhost", ".local", ".internal", ".lan", ".home", ".corp", ".home.arpa")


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


def _fake_ips(host: str, addresses: list[str]) -> list[str]:
    """Those of a public name's addresses that a fake-IP proxy made up. An address written out is never one."""
    if "." not in host or ":" in host or host in addresses or host.rstrip(".").endswith(_LOCAL_NAMES):
        return []
    is_name = not host.rstrip(".").rpartition(".")[2][:1].isdigit()
    return [address for address in addresses if is_name and ip_address(address) in _FAKE_IPS]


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

    def public_addresses(self, host: str, own_host: str, seconds: float) -> list[str]:
        """The addresses at which a found host may be reached. `own_host` is the one that the user named."""
        addresses = self.addresses(host, seconds)
        if all(map(is_public, addresses)):
            return addresses
        if own_host and (fakes := _fake_ips(host, addresses)):
            with suppress(SourceError):
                if _fake_ips(own_host, self.addresses(own_host, seconds)):
                    return fakes
        raise Private(host)

    def _ask(self, host: str, answer: Future[list[str]]) -> None:
        try:
            answer.set_result(_look_up(host))
        except OSError:
            self._answers.take(host)
            answer.set_result([])
