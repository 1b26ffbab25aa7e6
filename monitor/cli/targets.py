"""What a command is pointed at: an address as typed, or a saved file."""

from pathlib import Path

from monitor.model import Document, MonitorError

LARGEST_FILE = 25 << 20  # as for a reply
FILE_ENDINGS = (".html", ".htm", ".xml", ".rss", ".atom", ".json", ".pdf", ".txt")  # none ends a host's name
UNKNOWN_URL = "http://localhost/"


def with_scheme(url: str) -> str:
    return url if "://" in url or url.startswith("${") else f"https://{url}"


def saved_document(path: Path, url: str, content_type: str) -> Document:
    try:
        with path.open("rb") as file:
            body = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise MonitorError(f"cannot read {path}: {error.strerror}") from None
    if len(body) > LARGEST_FILE:
        raise MonitorError(f"{path} is over the limit of {LARGEST_FILE >> 20} MB")
    return Document(url=url, body=body, headers={"content-type": content_type})
