"""A Fetcher driven step by step, and servers that misbehave in ways `tests.sites` cannot."""

import socket
import threading
from contextlib import suppress

import pytest

from monitor.check.start_requests import first_requests
from monitor.fetch import Fetcher, browser_available
from monitor.fetch.browser import INSTALL
from monitor.model import Request, Source, SourceError

needs_browser = pytest.mark.skipif(not browser_available(), reason=INSTALL)


class Rig:
    """Never sleeps: `turns` records each host taken and the pause asked for."""

    def __init__(self, folder):
        self.folder, self.table, self.turns = folder, {}, []
        self.fetcher = Fetcher(folder, self.table.get, self.table.__setitem__)

    def restart(self):
        self.fetcher.close()
        self.fetcher = Fetcher(self.folder, self.table.get, self.table.__setitem__)

    def finish(self, *tasks):
        """Give the tasks turns in rotation. Returns the result or error of each."""
        results, waiting = {}, [(task, None) for task in tasks]
        for task, host in waiting:
            pauses = []
            try:
                waiting.append((task, task.send(None if host is None else pauses.append)))
            except StopIteration as end:
                results[task] = end.value
            except SourceError as error:
                results[task] = error
            assert len(pauses) == (host is not None), "each turn is released exactly once"
            self.turns += [(host, pause) for pause in pauses]
        return [results[task] for task in tasks]

    def result(self, task):
        (result,) = self.finish(task)
        if isinstance(result, SourceError):
            raise result
        return result

    def steps(self, url, request=None, *, etag=None, modified=None, obey=False, render=False, **keys):
        source = Source(url=url, **keys)
        request = Request(request) if isinstance(request, str) else request or Request(url)
        return self.fetcher.get(request, source, etag=etag, modified=modified, robots=obey, render=render)

    def get(self, *args, **options):
        return self.result(self.steps(*args, **options))

    def fault(self, *args, **options):
        with pytest.raises(SourceError) as caught:
            self.get(*args, **options)
        return caught.value

    def starts(self, url, **keys):
        return self.result(first_requests(Source(url=url, **keys), self.fetcher))

    def search(self, url, **keys):
        return [self.get(url, request, **keys) for request in self.starts(url, **keys)]


class Wire:
    """A TCP server that hands each connection to `talk(sock)`."""

    def __init__(self, talk, address="127.0.0.1", tls=None):
        self.connections = 0
        self._talk, self._tls = talk, tls
        self._server = socket.create_server((address, 0))
        self.port = self._server.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://{address}:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                sock, _ = self._server.accept()
                self.connections += 1
                threading.Thread(target=self._serve, args=(sock,), daemon=True).start()

    def _serve(self, plain):
        with suppress(OSError), plain, self._tls.wrap_socket(plain, server_side=True) if self._tls else plain as sock:
            self._talk(sock)


def head_of(sock):
    """A request's line and headers, or nothing once the client has gone."""
    head = b""
    while not head.endswith(b"\r\n\r\n") and (byte := sock.recv(1)):
        head += byte
    return head


def keeping_alive(sock):
    while head_of(sock):
        sock.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
