"""A changedetection.io backup: a zip with a watch.json for each watch, or in older ones a single url-watches.json."""

import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from cssselect import HTMLTranslator, SelectorError

from monitor.config.importers.entry import ImportedSource, listed, split_tags
from monitor.config.keys import within
from monitor.config.values import Table
from monitor.model import UsageError

MOST_JSON = 100 * 10**6  # bytes unpacked in all: tens of thousands of watches, but not a zip bomb
_FILES = ("watch.json", "tag.json", "changedetection.json", "url-watches.json")
_UNITS = ("weeks", "days", "hours", "minutes", "seconds")
_NO_COUNTERPART = (
    "ignore_text", "trigger_text", "text_should_not_be_present", "extract_text", "browser_steps", "conditions",
    "webdriver_js_execute_code", "proxy", "notification_muted", "notification_urls",
)  # fmt: skip


def _part(value: Any, *path: str) -> Table:
    """The table at a path. Older versions leave many out, or null."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _json(data: bytes | str) -> Table:
    try:
        return _part(json.loads(data))
    except ValueError as error:
        raise UsageError(f"is not valid JSON: {error}") from None


def _every(watch: Table) -> str | None:
    if watch.get("time_between_check_use_default"):
        return None
    counts = _part(watch, "time_between_check") or {"minutes": watch.get("minutes_between_check")}
    parts = [f"{counts[unit]}{unit[0]}" for unit in _UNITS if counts.get(unit) not in (None, 0, "", "0")]
    return "".join(parts) or None


def _selectors(written: list[Any], lost: list[str]) -> list[str]:
    selectors = []
    for selector in filter(None, (str(selector).strip() for selector in written)):
        prefix, _, rest = selector.partition(":")
        if prefix in ("json", "jq", "jqraw"):
            lost.append(f"{prefix}: filter")
        else:
            selectors.append(rest.strip() if prefix in ("xpath", "xpath1") else selector)
    return selectors


def _union(selectors: list[str]) -> str:
    """One selector for what any of them names."""

    def xpath(selector: str) -> str:
        try:
            return HTMLTranslator().css_to_xpath(selector)
        except SelectorError:
            return selector

    all_css = all(xpath(selector) != selector for selector in selectors)
    return ", ".join(selectors) if all_css else " | ".join(map(xpath, selectors))


def _entry(uuid: str, watch: Table, tags: dict[str, Table], application: Table) -> ImportedSource:
    url = str(watch.get("url") or "")
    groups = [tags[tag] for tag in map(str, listed(watch.get("tags"))) if tag in tags]
    lost = [key for key in _NO_COUNTERPART if any(owner.get(key) for owner in (watch, *groups))]
    lost += ["watching the HTML source"] * url.startswith("source:")
    lost += ["price and restock tracking"] * (watch.get("processor") == "restock_diff")

    def gathered(key: str) -> list[Any]:
        return [value for owner in (watch, *groups) for value in listed(owner.get(key))]

    select = _union(_selectors(gathered("include_filters") or gathered("css_filter"), lost))
    ignore = gathered("subtractive_selectors") + listed(application.get("global_subtractive_selectors"))
    backend = watch.get("fetch_backend") if watch.get("fetch_backend") != "system" else application.get("fetch_backend")
    posts = watch.get("method") not in (None, "GET")
    table = {
        "name": watch.get("title") or watch.get("page_title"),
        "url": url.removeprefix("source:"),
        "kind": "page" if select else None,  # every change in that region was reported, and still will be
        "tags": [group.get("title") for group in groups if group.get("title")]
        or split_tags(str(watch.get("tag") or "")),
        "paused": watch.get("paused") or None,
        "every": _every(watch),
        "select": select,
        "ignore": _selectors(ignore, lost),
        "method": watch["method"] if posts else None,
        "body": watch.get("body") if posts else None,
        "headers": watch.get("headers"),
        "browser": backend == "html_webdriver" or None,
    }
    return ImportedSource(
        f"watch {uuid}", table, lost, "its address is a template" if "{%" in url or "{{" in url else ""
    )


def _entries(watches: Table, tags: Table, settings: Table) -> list[ImportedSource]:
    application = _part(settings, "settings", "application")
    groups = {uuid: _part(tag) for uuid, tag in (_part(application, "tags") | tags).items()}
    entries = [_entry(uuid, _part(watch), groups, application) for uuid, watch in watches.items()]
    if application.get("notification_urls"):
        entries.append(ImportedSource("notification_urls", skipped="add channels with `monitor notify add`"))
    return entries


def read(text: str) -> list[ImportedSource]:
    settings = _json(text)
    return _entries(_part(settings, "watching"), {}, settings)


def read_backup(file: Path) -> list[ImportedSource]:
    found: dict[str, Table] = {name: {} for name in _FILES}  # by file name, then by folder
    try:
        with zipfile.ZipFile(file) as backup:
            if "[Content_Types].xml" in backup.namelist() or "mimetype" in backup.namelist():
                raise UsageError("is a spreadsheet or a document; save it as CSV in UTF-8")
            wanted = [member for member in backup.infolist() if PurePosixPath(member.filename).name in _FILES]
            if sum(member.file_size for member in wanted) > MOST_JSON:
                raise UsageError(f"its settings unpack to more than the limit of {MOST_JSON // 10**6} MB")
            for member in wanted:
                path = PurePosixPath(member.filename)
                with backup.open(member) as packed, within(member.filename):
                    found[path.name][path.parent.name] = _json(packed.read(member.file_size))
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
        raise UsageError(f"cannot be unpacked: {error}") from None
    settings: Table = next(iter((found["changedetection.json"] or found["url-watches.json"]).values()), {})
    # A backup of the new layout still holds the old file, as it was on the day of the upgrade.
    return _entries(found["watch.json"] or _part(settings, "watching"), found["tag.json"], settings)
