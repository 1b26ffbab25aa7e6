"""What a URL's shape says about the page behind it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from monitor import urls

_PARTS = re.compile(r"\w+://(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.S)
_FILES = tuple(f".{extension}" for extension in (*urls.DOCUMENTS, "hwp", "gz", "mp3", "mp4"))
_GENERAL = re.compile(
    r"(?<!forum)(?<!forums)/(?:tags?|categor(?:y|ies|ia|ie)|kategorien?|topics?(?!/\d{3})|them(?:a|en)|authors?"
    r"|aut(?:o|eu)r(?:en)?|users?|profiles?|by|members?|skills?|search|label|page|hashtag|series?"
    r"|compan(?:y|ies)|employers?|cmp|locations?)"
    r"(?:/[^/?]*(?:/[a-z]*(?:-[a-z]+)?)?)?/?\?(?![^&]*id=)"
    r"|/(?:privacy(?:-policy)?|terms|contact(?:-us)?|about(?:-us)?|impressum|datenschutz)(?:\.\w+|/)?\?"
)
_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){1,2}/?$")
_FILTER = re.compile(r"(?:^|&)(?:tag|cat|author|q|keywords?|paged?|sort|m)=")
_NO_POSTING = re.compile(
    r"/(?:log-?(?:in|out)|sign[-_]?(?:in|up)|register|cart|share|sharer|sharearticle|intent/\w+|subscribe|feed|rss"
    r"|email-protection)(?:\.\w+|/)?\?|=https?(?::|%3a).*&(?:text|title|description|media)="
    r"|\.(?:jpe?g|png|gif|webp|svg|css|js|ics)\?"
)
_SCANS = (".jpg", ".jpeg", ".png")
_JOB = re.compile(
    r"jobs?(?![a-z])|\bjob|career|vacanc|\b(?:positions?|openings|opportunities|hiring)\b|recruit"
    r"|\b(?:join.?us|join.(?:our|the).team|work.(?:with|for).us)\b"
    r"|\bemployment\b(?![ _-][a-z])|internship|\bstellen|karri[eäa]r|\bemplois?\b"
    r"|recrut[ae]ment|\brejoindre|\bcarri[eè]res\b|\bpraca\b(?![ _-][a-z])|rejoignez|\bempleos?\b|vacantes"
    r"|\bvagas?\b|\bcarreiras\b|\b(?:trabaj[ae].con.nosotros|trabalhe.conosco|lavora.con.noi|werken.bij|kariera)\b"
    r"|vacature|lediga|vakansi|ваканси|zhaopin|\brczp\b|招聘|招贤|招募|诚聘|誠徵|加入我们|职位|職缺|徵才|採用|求人|채용"
)
# Every match of `_JOB` holds one of these words, and a pattern of plain words is several times quicker.
_MAYBE_JOB = re.compile(
    r"job|career|vaca|position|opening|opportun|hiring|join|work|recruit|stellen|karri|empl|vaga|zhaopin|internship"
    r"|recrut|rejoi|carr[ei]|praca|traba|lavora|werken|kariera|lediga|vakansi|rczp|招|加入|聘|职|職|徵|採|求|채|вак"
)
SLUG_WORDS = 4  # sections and permanent pages have shorter names
MANY_FOLDERS = 3  # postings in this many folders are filed by section, so any folder will do
MANY_HOSTS = 5  # a list that leads to this many sites is a round-up, so any site will do

Home = tuple[str, str]  # a form and a folder


class Shape(Struct, frozen=True):
    host: str
    naming: str  # what tells the page from its neighbours: "date", "id", "query", or only words
    form: str  # what one site's postings share, whatever their section: host, naming and extension
    folder: str
    slug: bool
    general: bool  # a tag, author, company, archive, search or permanent page
    job: bool
    file: bool  # a document or a recording
    numbered: bool
    specific: bool  # made for one posting: it has an id or a slug, or is a file, and is not general
    home: Home


NO_ADDRESS = Shape("", "", "script", "", False, False, False, False, False, False, ("script", ""))


class Family:
    """The kinds of URL that a list's postings have."""

    def __init__(self, homes: Iterable[Home]) -> None:
        self._folders: dict[str, set[str]] = {}
        for form, folder in homes:
            self._folders.setdefault(form, set()).add(folder)
        self._roundup = len({form.partition(" ")[0] for form in self._folders}) >= MANY_HOSTS

    def holds(self, shape: Shape) -> bool:
        folders = self._folders.get(shape.form)
        if shape.general or not folders:
            return self._roundup and shape.slug and not shape.general
        sectioned = len(folders) >= MANY_FOLDERS or shape.naming == "date"
        return shape.folder in folders or (sectioned and (shape.numbered or shape.slug))


def shape_of(url: str) -> Shape | None:
    """A URL's shape, or None for a page that is never a posting: a login, a share button, a picture."""
    parts = _PARTS.match(url.lower())
    if not parts:
        return None
    host, path, query, fragment = parts.groups()
    if urls.is_route(fragment):
        path, _, query = f"{path.rstrip('/')}/{fragment.lstrip('!/')}".partition("?")
    whole = f"{path}?{query}"
    if _NO_POSTING.search(whole):
        return None
    extension = urls.extension(path)
    *folders, name = path.removesuffix(extension).strip("/").split("/")
    named = f"{folders[-1]}/{name}" if folders else name
    slug = named.count("-") + named.count("_") + named.count("%") // 6 >= SLUG_WORDS - 1
    naming, parameter = urls.naming(path, query)
    folder = _folder(name, parameter) if naming == "query" else _folder(*folders[:2])
    form = f"{host} {naming} {extension}"
    general = bool(_GENERAL.search(whole)) or _is_a_view(path, query, naming, slug)
    job = about_jobs(host + (path.replace(name, "") if slug else path))  # a story's slug may mention jobs
    file = extension in _FILES
    specific = bool(naming or slug or file) and not general
    return Shape(host, naming, form, folder, slug, general, job, file, bool(naming), specific, (form, folder))


@lru_cache(maxsize=256)  # a page's links share a few folders
def _folder(*parts: str) -> str:
    return "/".join("0" if urls.is_numbered(part) else part for part in parts)


def is_file(url: str) -> bool:
    """Whether a URL's path names a document or a recording."""
    return url.partition("?")[0].lower().endswith(_FILES)


def shape_of_a_scan(url: str) -> Shape | None:
    """The shape of a picture that may be a scanned notice. It promises nothing, so only a list's markup takes it in."""
    parts = _PARTS.match(url.lower())
    if not parts or not parts[2].endswith(_SCANS):
        return None
    return replace(NO_ADDRESS, host=parts[1], form="scan", home=("scan", ""))


def _is_a_view(path: str, query: str, naming: str, slug: bool) -> bool:
    """Whether a URL is a month's archive, or a list with a filter."""
    if naming:
        return path.count("-") < SLUG_WORDS and bool(_ARCHIVE.search(path))
    return not slug and bool(_FILTER.search(query))


def about_jobs(text: str) -> bool:
    return bool(_MAYBE_JOB.search(text) and _JOB.search(text))
