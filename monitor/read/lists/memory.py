"""What is remembered of a list between checks."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from lxml import etree
from msgspec import DecodeError, Struct, msgpack

from monitor.model import Source
from monitor.read.html import Element
from monitor.read.lists.links import Link
from monitor.read.lists.places import Zone, step_of
from monitor.read.lists.unchanged import Outline
from monitor.read.template import Template
from monitor.text import digest

MOST_KEPT = 8  # lists, rivals and kinds of URL: keeps the memory near 1 KB
MENU_SAMPLE = 20  # elements that show how a long menu is built
MOST_FIXTURES = 100  # a page with more links in its content is no empty list, and some of them will come and go


class Learned(Struct, frozen=True, array_like=True):
    selectors: int  # what was learned under other selectors says nothing about these
    frame: Template  # the page around its rows
    lists: dict[int, int] = {}  # each chosen group's key, and how far above its links the rows stand
    rivals: tuple[int, ...] = ()  # the keys of groups that were passed over
    family: tuple[tuple[str, str], ...] = ()  # the forms and folders of the postings' URLs
    bulk: int = 0  # the number of elements around the rows, when last there were any
    data_key: str = ""  # where in the page's data the postings were, if they were there
    unlinked: bool = False  # the postings were openings that no link told apart
    outline: Outline | None = None
    fixtures: frozenset[int] | None = None  # if the page had no sure list at first, the links that it had even so


def fixture_of(link: Link) -> int:
    return digest(link.url) >> 31


def fixtures_of(links: Iterable[Link]) -> frozenset[int] | None:
    found = frozenset(fixture_of(link) for link in links if link.place.zone is Zone.CONTENT)
    return found if len(found) <= MOST_FIXTURES else None


def selectors_of(source: Source) -> int:
    return digest(repr((source.select, source.ignore, source.items, source.fields))) >> 31


def recall(learned: bytes, source: Source) -> Learned | None:
    try:
        found = msgpack.decode(learned, type=Learned)
    except DecodeError:  # nothing yet, or another reader's memory from before `kind` changed
        return None
    return found if found.selectors == selectors_of(source) else None


def around(root: Element, rows: Collection[Element], menus: Collection[Element]) -> Iterator[Element]:
    """The elements outside the rows: the part of a page that stays as postings come and go."""
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if element in rows or element.tag in ("head", "select"):
            walk.skip_subtree()
        elif element in menus:
            yield from islice(element.iter(), MENU_SAMPLE)
            walk.skip_subtree()
        else:
            yield element


def frame_of(elements: Collection[Element]) -> Template:
    kinds = {(element.tag, element.get("class")) for element in elements}
    return Template.of((step_of(str(tag), classes) for tag, classes in kinds), 0)
