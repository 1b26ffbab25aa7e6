"""A changedetection.io backup: a zip with a watch.json for each watch, or in older ones a single url-watches.json."""

import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from monitor.config.importers.changedetection_watch import source_for
from monitor.config.importers.entry import ImportedSource, part
from monitor.config.keys import within
from monitor.config.values import Table
from monitor.model import UsageError

MOST_JSON = 100 * 10**6  # bytes unpacked in all: tens of thousands of watches, but not a zip bomb
_FILES = ("watch.json", "tag.json", "changedetection.json", "url-watches.json", "headers.txt")


def _json(data: bytes | str) -> Table:
    try:
        return part(json.loads(data))
    except ValueError as error:
        raise UsageError(f"is not valid JSON: {error}") from None


def _headers(data: bytes) -> Table:
    """A headers.txt has a header to a line, and comments."""
    lines = (line.partition(":") for line in data.decode("utf-8-sig", errors="replace").splitlines())
    return {name.strip(): value.strip() for name, colon, value in lines if colon and not name.strip().startswith("#")}


def _entries(watches: Table, tags: Table, stored: Table) -> list[ImportedSource]:
    settings = part(stored, "settings")
    groups = {uuid: part(tag) for uuid, tag in (part(settings, "application", "tags") | tags).items()}
    entries = [source_for(uuid, part(watch), groups, settings) for uuid, watch in watches.items()]
    if part(settings, "application").get("notification_urls"):
        entries.append(ImportedSource("notification_urls", skipped="add channels with `monitor notify add`"))
    return entries


def read(text: str) -> list[ImportedSource]:
    settings = _json(text)
    return _entries(part(settings, "watching"), {}, settings)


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
                    parse = _headers if path.suffix == ".txt" else _json
                    found[path.name][path.parent.name] = parse(packed.read(member.file_size))
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
        raise UsageError(f"cannot be unpacked: {error}") from None
    settings: Table = next(iter((found["changedetection.json"] or found["url-watches.json"]).values()), {})
    # A backup of the new layout still holds the old file, as it was on the day of the upgrade.
    watches = dict(found["watch.json"] or part(settings, "watching"))
    common = found["headers.txt"].get("", {})
    for uuid, watch in watches.items():
        headers = common | part(watch, "headers") | found["headers.txt"].get(uuid, {})
        watches[uuid] = part(watch) | {"headers": headers}
    return _entries(watches, found["tag.json"], settings)
