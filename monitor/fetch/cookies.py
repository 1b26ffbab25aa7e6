"""A source's cookies, and the cookies.txt format in which browsers export them and we keep a login."""

import os
import re
import tempfile
from email.message import Message
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from pathlib import Path
from typing import Any
from urllib.request import Request as CookieRequest
from urllib.response import addinfourl

from monitor.model import SourceError

MAX_COOKIES = 300  # that a site may add to; guards against one that names a new cookie in every reply


class Jar(CookieJar):
    def __init__(self) -> None:
        # By default the standard library would send a host's cookies to its subdomains too.
        super().__init__(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))
        self.lock: Any = self._cookies_lock  # type: ignore[attr-defined]

    def header(self, url: str) -> str:
        request = CookieRequest(url)
        self.add_cookie_header(request)
        return request.get_header("Cookie", "")

    def accept(self, url: str, set_cookie: str) -> None:
        headers = Message()
        for line in set_cookie.split("\n"):
            headers["Set-Cookie"] = line
        self.extract_cookies(_Reply(headers), CookieRequest(url))  # type: ignore[arg-type]

    def add(self, domain: str, path: str, secure: bool, expires: float, name: str, value: str) -> None:
        """A leading dot lets subdomains have the cookie. One that lasts for the session expires at 0 or less."""
        shared = domain.startswith(".")
        domain = domain if "." in domain else f"{domain}.local"  # the standard library's name for such a host
        ends = int(expires) if expires > 0 else None
        self.set_cookie(
            Cookie(0, name, value, None, False, domain, shared, shared, path, True, secure, ends, False, None, None, {})
        )

    def all(self) -> list[Cookie]:
        with self.lock:
            return list(self)


class _Reply:
    def __init__(self, headers: Message) -> None:
        self.info = lambda: headers
