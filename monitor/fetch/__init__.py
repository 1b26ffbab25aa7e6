"""The only way to a source: HTTP, robots.txt, host holds, cookies, logins, the browser and the address guard."""

from monitor.fetch.browser import browser_available
from monitor.fetch.fetcher import Fetcher
from monitor.fetch.robots import Disallowed
from monitor.fetch.target import host_of

__all__ = ["Disallowed", "Fetcher", "browser_available", "host_of"]
