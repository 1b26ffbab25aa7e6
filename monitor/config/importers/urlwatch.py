"""The jobs of urlwatch, and of its fork webchanges."""

import json
import re
from typing import Any
from urllib.parse import urlencode

import yaml

from monitor.config.importers.entry import ImportedSource, json_path, lines_with, listed, part, split_tags
from monitor.config.values import Table
from monitor.model import UsageError

MOST_VALUES = 10_000  # in one job; YAML aliases let a few lines stand for billions
# These only tidy text for a line-by-line diff, which comparing pages by block does not need.
_TIDYING = {"html2text", "strip", "striplines", "beautify", "pretty-xml", "format-xml", "absolute_links", "pdf2text"}
_TIDYING |= {"format-json"}
_BY_ATTRIBUTE = {"element-by-id": "id", "element-by-class": "class", "element-by-style": "style"}


def _small(job: Any) -> bool:
    waiting = [job]
    for _ in range(MOST_VALUES):
        if not waiting:
            return True
        value = waiting.pop()
        if isinstance(value, dict | list | tuple):
            waiting += value.values() if isinstance(value, dict) else value
        if len(waiting) > MOST_VALUES:
            break
    return False


def _steps(written: Any) -> list[tuple[str, Any]]:
    """Filters, as names and arguments. Old files have one string: `css:.x,html2text`."""
    steps: list[tuple[str, Any]] = []
    for step in written.split(",") if isinstance(written, str) else listed(written):
        if isinstance(step, dict):
            steps += [(str(name), argument) for name, argument in step.items()]
        else:
            name, _, argument = str(step).partition(":")
            steps.append((name.strip(), argument.strip()))
    return steps


def _ignored_text(name: str, argument: Any) -> str | None:
    """The `ignore_text` pattern for a filter that only leaves text out, within one line."""
    options = argument if isinstance(argument, dict) else {"re": argument}
    pattern = str(options.get("re") or options.get("pattern") or re.escape(str(options.get("text") or "")))
    if not pattern or re.search(r"\\n|\n|\(\?[a-z]*s", pattern):
        return None
    if name in ("grepi", "delete_lines_containing"):
        return lines_with(pattern if name == "grepi" or isinstance(argument, dict) else re.escape(pattern))
    return pattern if name == "re.sub" and "\\" not in str(options.get("repl") or "") else None


def _json_select(steps: list[tuple[str, Any]]) -> tuple[str | None, list[tuple[str, Any]]]:
    """The selector for a first filter that is plain jq, and the filters that are left."""
    name, argument = steps[0] if steps else ("", "")
    path = json_path(str(part(argument).get("query", argument))) if name == "jq" else None
    return path, steps[1:] if path else steps


def _filters(written: Any, lost: list[str]) -> Table:
    ignore, ignore_text, narrowable = [], [], False
    select, steps = _json_select(_steps(written))
    # A pattern that comes before the page is turned into text is about markup, which we do not compare.
    as_text = next((at for at, (name, _) in enumerate(steps) if name in ("html2text", "pdf2text")), len(steps))
    for at, (name, argument) in enumerate(steps):
        if at > as_text and (pattern := _ignored_text(name, argument)):
            ignore_text.append(pattern)
            continue
        if name not in ("css", "xpath", "element-by-tag", *_BY_ATTRIBUTE):
            lost += [] if name in _TIDYING else [f"filter {name}"]
            continue
        options = dict(argument) if isinstance(argument, dict) else {"selector": argument}
        ignore += listed(options.pop("exclude", None))
        selector = str(options.pop("selector", None) or options.pop("path", None) or "")
        lost += [f"filter {name}: {option}" for option in options if option != "method"]
        if name in _BY_ATTRIBUTE:
            selector = f"[{_BY_ATTRIBUTE[name]}={json.dumps(selector, ensure_ascii=False)}]"
        simple = name != "xpath" and "," not in selector
        if selector in ("body", "html", ""):
            continue
        if select is None:
            select, narrowable = selector, simple
        elif narrowable and simple:
            select = f"{select} {selector}"
        else:
            lost.append(f"filter {name}, after another selector")
    return {"select": select, "ignore": ignore, "ignore_text": ignore_text}


def _request(job: Table) -> Table:
    headers, body = job.pop("headers", None) or {}, job.pop("data", None)
    as_json = job.pop("data_as_json", False)
    if body and isinstance(headers, dict):
        if not any(str(name).lower() == "content-type" for name in headers):
            headers = headers | {"Content-Type": f"application/{'json' if as_json else 'x-www-form-urlencoded'}"}
        if isinstance(body, dict) or as_json:
            body = json.dumps(body, default=str) if as_json else urlencode(body, doseq=True)
    proxies = [job.pop(key, None) for key in ("proxy", "https_proxy", "http_proxy")]
    cookies = job.pop("cookies", None)
    return {
        "method": job.pop("method", None),
        "body": body,
        "headers": headers,
        "cookies": cookies if isinstance(cookies, dict) else None,  # as text it would name a file on this machine
        "proxy": next(filter(None, proxies), None),
        "timeout": job.pop("timeout", None) or None,
    }


def _entry(job: Any, place: str) -> ImportedSource:
    if not isinstance(job, dict) or not _small(job):
        return ImportedSource(place, skipped="it is not a job")
    job, lost = dict(job), list[str]()
    name = job.pop("name", None)
    if "command" in job:
        return ImportedSource(place, {"name": name}, skipped="it runs a command")
    job.pop("kind", None)
    url, rendered = job.pop("url", None), job.pop("navigate", None)
    if isinstance(job.get("params"), dict) and isinstance(url, str):
        url += ("&" if "?" in url else "?") + urlencode(job.pop("params"), doseq=True)
    tags = job.pop("tags", None)
    table = {
        "name": name,
        "url": url or rendered,
        "tags": split_tags(tags) if isinstance(tags, str) else tags,
        "paused": job.pop("enabled", True) is False or None,
        **_filters(job.pop("filter", None) or job.pop("filters", None), lost),
        **_request(job),
    }
    if job.pop("use_browser", False) or rendered:
        wait = job.pop("wait_for", None) or job.pop("wait_for_selector", None)
        table["browser"] = {"wait": wait} if isinstance(wait, str) else True
    lost += [str(key) for key, value in job.items() if value]
    return ImportedSource(place, table, lost, every_change=True)


def read(text: str) -> list[ImportedSource]:
    try:
        jobs = [job for document in yaml.safe_load_all(text) for job in listed(document)]
    except yaml.MarkedYAMLError as error:  # its own message quotes the line, which may hold a secret
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "; look for a no-break space after a colon" if ":\xa0" in text else ""
        raise UsageError(f"line {line} is not valid YAML: {error.problem}{advice}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"is not valid YAML: {error}") from None
    return [_entry(job, f"job {number}") for number, job in enumerate(jobs, 1)]
