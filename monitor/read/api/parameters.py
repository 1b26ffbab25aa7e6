"""A request's parameters, wherever they travel: in the query, in a form body or in a JSON body."""

import json
import re
from typing import Any
from urllib.parse import parse_qsl, quote, unquote_plus, urlsplit

from msgspec.structs import replace

from monitor.model import Request

_PACKED = re.compile(r"(?<=[,;])(\w+)=(\d+)(?=[,;&]|$)")  # within another's value: finder=findReqs;limit=25,offset=0


def flattened(data: Any, prefix: str = "", depth: int = 4) -> dict[str, Any]:
    """The plain values in nested objects, by dotted name, the outermost first."""
    pairs = data.items() if isinstance(data, dict) and depth else ()
    found = {prefix + key: value for key, value in pairs if not isinstance(value, dict | list)}
    for key, value in pairs:
        found |= flattened(value, f"{prefix}{key}.", depth - 1)
    return found


def parameters(request: Request) -> dict[str, Any]:
    body = _json_body(request)
    sent = flattened(body) if body is not None else dict(parse_qsl(_form_body(request), keep_blank_values=True))
    return sent | _packed(request) | _query(request)


def with_parameter(request: Request, name: str, value: str | int) -> Request:
    if name in _packed(request):
        url = _PACKED.sub(lambda pair: f"{name}={value}" if pair[1] == name else pair[0], request.url)
        return replace(request, url=url)
    if request.body is None or name in _query(request):
        parts = urlsplit(request.url)
        return replace(request, url=parts._replace(query=_with_pair(parts.query, name, value)).geturl())
    body = inner = _json_body(request)
    if inner is None:
        return replace(request, body=_with_pair(_form_body(request), name, value).encode("latin-1"))
    *outer, last = [name] if name in inner else name.split(".")
    for key in outer:
        if not isinstance(inner.get(key), dict):
            inner[key] = {}
        inner = inner[key]
    inner[last] = str(value) if isinstance(inner.get(last), str) else value
    return replace(request, body=json.dumps(body).encode())


def _query(request: Request) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(request.url).query, keep_blank_values=True))


def _packed(request: Request) -> dict[str, str]:
    return dict(_PACKED.findall(urlsplit(request.url).query))


def _form_body(request: Request) -> str:
    return (request.body or b"").decode("latin-1")


def _json_body(request: Request) -> dict[str, Any] | None:
    try:
        body = json.loads(request.body or b"")
    except ValueError:
        return None
    return body if isinstance(body, dict) else None


def _with_pair(query: str, name: str, value: str | int) -> str:
    """Other pairs stay as they were written, since they need not be UTF-8."""
    kept = [pair for pair in query.split("&") if pair and unquote_plus(pair.partition("=")[0]) != name]
    return "&".join([*kept, f"{quote(name, safe='[]$')}={quote(str(value), safe='', errors='replace')}"])
