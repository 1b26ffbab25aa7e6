"""`${NAME}` in a value reads the environment, and `$${` stands for a plain `${`."""

import os
import re
from collections.abc import Callable
from typing import Any

from monitor.model import UsageError

VARIABLE = re.compile(r"(?<!\$)\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_MARK = re.compile(rf"\$\$\{{|{VARIABLE.pattern}|\$\{{")


class Unset(UsageError):
    """A variable has no value here. It may well have one where the service runs."""


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(item, change) for item in value]
    return value


def literal(value: Any) -> Any:
    """Escape a text, or every text in a table or list, so that it is never expanded."""
    return _each_text(value, lambda text: text.replace("${", "$${"))


def unescape(text: str) -> str:
    """A written text as it may be shown: escapes undone, variables left alone."""
    return text.replace("$${", "${")


def expand(value: Any, used: dict[str, str]) -> Any:
    """Fill in the variables, and note each one in `used`."""

    def fill(mark: re.Match[str]) -> str:
        if mark[0] == "$${":
            return "${"
        name = mark[1]
        if not name:
            raise UsageError("a variable is written ${NAME}; write $${ for a plain ${")
        if name not in os.environ:
            raise Unset(f"the environment variable {name} is not set")
        used[name] = os.environ[name]
        return used[name]

    return _each_text(value, lambda text: _MARK.sub(fill, text))
