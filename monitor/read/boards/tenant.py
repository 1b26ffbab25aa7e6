"""One employer's board, and the requests that read it."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from msgspec.structs import replace

from monitor.model import Request, Source
from monitor.read.boards.board import ALL, Board

_PART = re.compile(r"<([a-z]+)>")


class Tenant(NamedTuple):
    board: Board
    parts: dict[str, str]

    @classmethod
    def found(cls, board: Board, groups: dict[str, str], url: str = "") -> "Tenant":
        """The employer that a pattern's groups name, with those of the URL's filters that the board keeps."""
        pasted = urlsplit(url)
        pairs = parse_qsl(pasted.query) if board.filters else []
        kept = [(key, value) for key, value in pairs if board.filters == ALL or key in board.filters]
        parts = groups | {"query": urlencode(kept)}
        parts |= {"origin": f"{pasted.scheme}://{pasted.netloc.lower()}"} if url else {}
        defaults = board.defaults | (board.derive(parts) if board.derive else {})
        return cls(board, parts | {part: value for part, value in defaults.items() if not parts.get(part)})

    def fill(self, template: str, escape: Callable[[str], str] = str) -> str:
        return _PART.sub(lambda part: escape(self.parts[part[1]]) if part[1] in self.parts else part[0], template)

    def fields(self) -> dict[str, str]:
        """The board's fields, less those that need a part which is not known."""
        filled = {field: self.fill(path) for field, path in self.board.fields.items()}
        return {field: path for field, path in filled.items() if not _PART.search(path)}

    @property
    def lacks_tokens(self) -> bool:
        return not all(map(self.parts.get, self.board.tokens))

    @property
    def careers_url(self) -> str:
        url = self.fill(self.board.careers)
        return self.fill("<origin>/") if _PART.search(url) else self._with_filters(url)

    def request(self, source: Source) -> Request | None:
        """The request to begin with: for the listing, or for the page that holds its tokens."""
        board = self.board
        if not board.robots_allowed and source.robots is not False:
            return None
        if board.token_page and self.lacks_tokens:
            return self.tagged(self._request(self.fill(board.token_page), board.token_form, {}))
        request = self._request(self._with_filters(self.fill(board.listing)), board.body, board.headers)
        return self.tagged(board.request(request, self.parts, source) if board.request else request)

    def tagged(self, request: Request) -> Request:
        """A listing's URL may not say whose it is, so the request carries that for the reply's reader."""
        parts = {part: value for part, value in self.parts.items() if part != "token"}
        return replace(request, tenant={"board": self.board.key, **parts}, dead_end=self.board.unknown_redirect)

    def _request(self, url: str, body: object, headers: dict[str, str]) -> Request:
        headers = {name: self.fill(value) for name, value in headers.items()}
        if body is None:
            return Request(url, headers=headers)
        if isinstance(body, str):
            text, kind = self.fill(body, quote), "application/x-www-form-urlencoded"
        else:
            text, kind = self.fill(json.dumps(body), lambda value: json.dumps(value)[1:-1]), "application/json"
        return Request(url, "POST", text.encode(), {"Content-Type": kind, "Accept": "application/json"} | headers)

    def _with_filters(self, url: str) -> str:
        """A filter takes the place of a parameter that is empty. One that has a value, such as the page, stays."""
        address, _, query = url.partition("?")
        fixed = dict(parse_qsl(query))
        filters = [(key, value) for key, value in parse_qsl(self.parts.get("query", "")) if key not in fixed]
        if not filters:
            return url
        kept = [pair for pair in query.split("&") if pair and pair.removesuffix("=") not in dict(filters)]
        return f"{address}?{'&'.join([*kept, urlencode(filters)])}"
