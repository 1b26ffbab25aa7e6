"""Content that is not in a page's own markup, because a frame holds it or a script draws it."""

import re

from monitor.documents import html
from monitor.documents.formats import is_html
from monitor.documents.html import Element
from monitor.documents.zones import Zone, landmark, zone_of
from monitor.model import Document

MAX_FRAMES = 3
SMALLEST_FRAME = 200  # pixels; a lower or narrower frame is a button, a banner or a tracker
INTRODUCTION = 1500  # bytes of text; a page that says more has content of its own
PLACEHOLDER_SIZE = 200  # characters of a loading message or an unfilled template

_NOT_CONTENT = re.compile(
    r"youtu|vimeo|wistia|bilibili|youku|dailymotion|spotify|soundcloud|facebook|twitter|instagram|linkedin|google"
    r"|doubleclick|openstreetmap|disqus|stripe|paypal|hsforms|typeform|calendly|matterport"
    r"|(?<![a-z])(?:maps?|video|player|(?:re|h)?captcha|chat|ads?|banner|login|weather|tianqi|consent|track\w*"
    r"|top|head|header|foot|footer|bottom|menu|nav|left|sidebar)(?:frame)?(?![a-z])",
    re.I,
)
_SIZE = re.compile(r"(?<![\w-])(?:height|width)\s*:\s*(\d+)(?:px|;|$)")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_LIST_NAME = re.compile(
    r"(?<![a-z])(?:jobs?|vacanc\w+|openings|positions|roles|stellen\w*|news|notices|posts|articles|releases|events"
    r"|results|list|listings?|rows|items|entries)(?![a-z])|(?:job|news|data)list",
    re.I,
)
_PLACEHOLDER = re.compile(
    r"\W*(?:loading|wird geladen|chargement|cargando|(?:正在|数据)?加载|読み込み中).{0,30}|.*\{\{.+\}\}.*", re.I
)
_DRAWS = re.compile(r"fetch\(|\.ajax\(|\.getJSON\(|XMLHttpRequest|innerHTML|appendChild|\.append\(")
_NAMED_IN_CODE = re.compile(r"""["'#]([\w-]{1,60})(?=["' ])""")
_CONTAINERS = ("div", "section", "ul", "ol", "table", "tbody")
_CONTENT_ZONES = (None, Zone.CARDS)


def has_frames(body: bytes) -> bool:
    """A quick test that saves parsing most pages."""
    return re.search(rb"<[iI]?(?:frame|FRAME)\s", body) is not None


def frames_of(document: Document) -> list[str]:
    if not (has_frames(document.body) and is_html(document)):
        return []
    root = html.parse(document)
    return content_frames(root, html.base_url(root, document))


def content_frames(root: Element, base: str) -> list[str]:
    """The addresses of the frames that may hold the page's content, the likeliest first."""
    found = []
    for frame in root.iter("iframe", "frame"):
        # Consent managers and lazy loaders hold the address back in `data-src`.
        source = (frame.get("data-src") or frame.get("src") or "").strip()
        url = source and html.absolute(base, source)
        named = f"{source.partition('?')[0]} {frame.get('name', '')} {frame.get('id', '')}"
        if url and url != base and not _NOT_CONTENT.search(named) and _is_large(frame) and in_content(frame):
            found.append((not re.search("main|content|body|right", named, re.I), url))
    return list(dict.fromkeys(url for _, url in sorted(found, key=lambda pair: pair[0])))[:MAX_FRAMES]


def _is_large(frame: Element) -> bool:
    style = frame.get("style", "").lower()
    sizes = [*_SIZE.findall(style), *(frame.get(side, "").removesuffix("px") for side in ("height", "width"))]
    small = any(size.isdecimal() and len(size) < 4 and int(size) < SMALLEST_FRAME for size in sizes)
    return not (small or _HIDDEN.search(style) or "hidden" in frame.attrib)


def in_content(element: Element) -> bool:
    for part in (element, *element.iterancestors()):
        if part.tag in ("main", "body"):
            break
        if part.tag in ("noscript", "template") or landmark(part) or zone_of(part) not in _CONTENT_ZONES:
            return False
    return True


def awaits_scripts(root: Element) -> bool:
    """Whether the page's content has a place kept for a list that its scripts will draw."""
    scripts = [script for script in root.iter("script") if "json" not in script.get("type", "")]
    if not scripts:
        return False
    code = " ".join(script.text or "" for script in scripts)
    filled = set(_NAMED_IN_CODE.findall(code)) if _DRAWS.search(code) else set()
    boxes = (box for box in root.iter(*_CONTAINERS) if _is_kept_for_a_list(box, filled))
    return any(in_content(box) and next(box.iterancestors("form", "a"), None) is None for box in boxes)


def _is_kept_for_a_list(box: Element, filled: set[str]) -> bool:
    """Whether an element holds only a loading message, or is empty and named for a list or by a script."""
    if len(box) > 1 or (len(box) and (len(box[0]) or box[0].tag in ("img", "iframe"))):
        return False
    if text := html.text_of(box):
        return len(text) <= PLACEHOLDER_SIZE and bool(_PLACEHOLDER.fullmatch(text))
    identifier = box.get("id", "")
    named = not len(box) and _LIST_NAME.search(f"{identifier} {box.get('class', '')}")
    return bool(named) or identifier in filled or identifier in ("app", "root")
