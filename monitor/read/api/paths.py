"""From a reply's bytes to data, and JMESPath on that data."""

import json
import re
from functools import lru_cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.parser import ParsedResult

from monitor.documents.html import decode
from monitor.model import Document, SourceError, UsageError

# JSONP's callback, or the prefix that some APIs add to stop a page from running them as a script.
_WRAPPING = re.compile(r"\s*(?:\)\]\}',?|(?:/\*\*/\s*)?[\w$.]{1,100}\((?=\s*[{\[]))")


def load(document: Document) -> Any:
    text = decode(document)
    if wrapping := _WRAPPING.match(text):
        text = text[wrapping.end() :].rstrip("); \t\r\n")
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        what = (
            "a web page, not JSON" if text.lstrip().startswith("<") else "not valid JSON" if text.strip() else "blank"
        )
        raise SourceError(f"the reply is {what}", transient=True) from None


@lru_cache(maxsize=1024)
def compiled(path: str) -> ParsedResult:
    try:
        return jmespath.compile(path)
    except JMESPathError:
        raise UsageError(f"{path!r} is not a JMESPath expression, such as data.jobs or location.name") from None


def search(path: str, data: Any) -> Any:
    try:
        return compiled(path).search(data)
    except (jmespath.exceptions.JMESPathTypeError, TypeError):  # such as join() on a row that lacks the field
        return None
    except JMESPathError as error:
        raise UsageError(f"{path!r} cannot be used: {error}") from None


def step(path: str, key: str) -> str:
    """The path to `key` within `path`."""
    name = key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key) else json.dumps(key, ensure_ascii=False)
    return f"{path}.{name}" if path else name


def folded(key: str) -> str:
    """One spelling for jobTitle, job_title and Job-Title."""
    return re.sub(r"[\W_]", "", key).lower()
