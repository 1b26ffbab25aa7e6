import socket
import time
from contextlib import ExitStack, closing

import pytest

from tests.fetch.rig import Rig, Wire


@pytest.fixture
def rig(tmp_path, monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    made = Rig(tmp_path)
    yield made
    made.fetcher.close()


@pytest.fixture
def wire():
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(closing(Wire(*args, **options)))


@pytest.fixture
def dns(monkeypatch):
    """Names under the test's control: each gives addresses, or is a function that does. No real lookup is made."""
    names, real = {}, socket.getaddrinfo

    def look_up(host, port, family=0, type=0, proto=0, flags=0):
        known = None if flags & socket.AI_NUMERICHOST else names.get(host.decode() if isinstance(host, bytes) else host)
        addresses = known() if callable(known) else known or [host]
        return [found for at in addresses for found in real(at, port, family, type, proto, socket.AI_NUMERICHOST)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return names


@pytest.fixture
def later(monkeypatch):
    """Move the wall clock on by some seconds."""

    def move(seconds):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + seconds)

    return move
