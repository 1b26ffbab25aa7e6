"""What a page's scripts would show, where their text alone says so: links that they open, and rows that they write."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from lxml import etree

from monitor.documents.html import Element, parse_text
from monitor.text import printable
from monitor.urls import is_document

STAND_IN = "data-for-parent"  # marks an empty link that was added to an element which is clicked as a whole
BODY_SIZE = 1500  # characters of a function that are searched for the address that it opens

_LITERAL = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_TERM = rf"(?:{_LITERAL}|[\w$.]++(?:\([\w$]++\))?)"
_SUM = rf"{_TERM}(?:\s*+\+\s*+{_TERM})*+"
_OPENS = rf"(?:\b(?:open|assign|location\.replace)\(|\blocation(?:\.href)?\s*=)\s*({_SUM})"
_CALL = rf"([\w$]++)\(\s*+((?:{_LITERAL}|\w++)(?:\s*+,\s*+(?:{_LITERAL}|\w++))*+)\s*+\)"
_ASSIGNS = rf"\b([\w$]++)\s*+=\s*+({_SUM})"
_WRITES = rf"document\.write(?:ln)?\(\s*+({_SUM})\s*+\)"
_ADDRESS = re.compile(r"(?:https?:/|\.{0,2})/\S+|[\w/-]+\.(?:s?html?|php|aspx?|jsp|do|pdf|docx?)(?:\?\S*)?")
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|(.))")
_ID = re.compile(r"(?<![$\w])[\w-]*\d{4}[\w-]*")  # a shorter number may be the row's position
_TARGETS = ("data-href", "data-url", "data-link", "data")
_CLICKS = {"onclick": b"lick", "data-href": b"-href", "data-url": b"a-url"}  # each with bytes that give it away
_ROWS = ("tr", "td", "li", "div", "article", "section", "p", "span", "dd", "dl", "h2", "h3", "h4", "button")


def is_plain(href: str) -> bool:
    """Whether an `href` is an address, and not a script or a place on the same page."""
    if href[:1] in ("/", "h"):
        return True
    script = href.lstrip()[:11].lower().startswith(("javascript:", "#"))
    return bool(href) and (not script or href.startswith(("#/", "#!/")))


def href_of(element: Element) -> str:
    """Where a click leads, if the element itself says: by `href`, `data-href` or onclick="open('/news/7.html')"."""
    href = element.get("href", "")
    if is_plain(href):
        return href
    if named := next((value for name in _TARGETS if _ADDRESS.fullmatch(value := element.get(name, ""))), None):
        return named
    if "(" not in (code := _code_of(element)) and "=" not in code:
        return ""
    if (opened := re.search(_OPENS, code)) and is_plain(address := _value(opened[1], {}) or ""):
        return address
    return next(filter(_ADDRESS.fullmatch, call_of(element)[1]), "")


def call_of(element: Element) -> tuple[str, list[str]]:
    """The name and the arguments of the function that a click calls."""
    for call in re.finditer(_CALL, _code_of(element)):
        terms = re.findall(_TERM, call[2])
        if call[1] != "void" and any(term[0] in "'\"" or term.isdecimal() for term in terms):
            return call[1], [_value(term, {}) or "" for term in terms]
    return "", []


def id_of(element: Element) -> str | None:
    """The record's id in a link such as javascript:show('8801')."""
    return " ".join(_ID.findall(" ".join(call_of(element)[1]))) or None


def _code_of(element: Element) -> str:
    return f"{element.get('onclick', '')};{element.get('href', '')}"


def _value(expression: str, variables: dict[str, str | None]) -> str | None:
    """A sum of strings, numbers and known variables. None if it needs anything else."""
    parts = []
    for term in re.findall(_TERM, expression):
        if term[0] in "'\"":
            parts.append(_ESCAPE.sub(_unescaped, term[1:-1]))
        elif (known := term if term.isdecimal() else variables.get(term.rstrip(")").rpartition("(")[2])) is not None:
            parts.append(known)
        else:
            return None
    return "".join(parts)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " " if escape[2] in "nrt" else escape[2]


def _outputs(code: str, statement: str, variables: dict[str, str | None]) -> Iterator[str]:
    """The value that each such statement is given, as the assignments before it leave the variables."""
    for found in re.finditer(f"{statement}|{_ASSIGNS}", code):
        if found[2]:
            if not found[3].startswith(f"{found[2]}.sub"):  # a title that is cut to fit is better whole
                variables[found[2]] = _value(found[3], variables)
        elif value := _value(found[1], variables):
            yield value


class Scripts:
    """Takes the scripts' text out of a tree, where it would count as the page's, and puts in what they would show."""

    def __init__(self, root: Element, markup: bytes) -> None:
        self.texts: list[tuple[str, str]] = []  # each script's type and text
        for element in list(root.iter("script", "style")):
            if element.tag == "script" and (text := element.text):
                self.texts.append((kind := element.get("type", ""), text))
                if (written := _written(kind, text)) is not None:
                    element.addnext(written)
            element.text = None
        names = tuple(name for name, trace in _CLICKS.items() if trace in markup)
        for element in _clicked(names)(root) if names else ():
            self._add_link(element)
        for menu in list(root.iter("select")):
            _list_documents(menu)

    @cached_property
    def code(self) -> str:
        return "\n".join(text for kind, text in self.texts if "json" not in kind)

    @cached_property
    def functions(self) -> dict[str, tuple[list[str], str]]:
        found = re.finditer(r"function\s+([\w$]+)\s*\(([\w$,\s]+)\)\s*\{", self.code)
        bodies = ((each, self.code[each.end() : each.end() + BODY_SIZE].partition("function")[0]) for each in found)
        return {each[1]: (each[2].replace(",", " ").split(), body) for each, body in bodies}

    def href_of(self, element: Element) -> str:
        """As `href_of`, and also through a function of the page that opens "/view?id=" + id."""
        if href := href_of(element):
            return href
        name, arguments = call_of(element)
        if not name or name not in self.functions:
            return ""
        parameters, body = self.functions[name]
        addresses = set(_outputs(body, _OPENS, dict(zip(parameters, arguments, strict=False))))
        address = addresses.pop() if len(addresses) == 1 else ""  # with more, the function chooses among them
        return address if any(argument and argument in address for argument in arguments) else ""

    def _add_link(self, element: Element) -> None:
        if element.tag not in _ROWS:
            return
        href, inner = self.href_of(element), [link.get("href", "") for link in element.iter("a")]
        if (href and href not in inner) or (not inner and id_of(element)):
            holder = element[0] if element.tag == "tr" and len(element) else element
            link = etree.SubElement(holder, "a", {STAND_IN: str(element.tag)})
            link.attrib.update({"href": href} if href.isprintable() and href else {"onclick": f"f('{id_of(element)}')"})


def _list_documents(menu: Element) -> None:
    """Put a list of links after a drop-down menu whose choices open documents."""
    choices = [(option.get("value", ""), option.text) for option in menu.iter("option")]
    documents = [(address, text) for address, text in choices if address.isprintable() and is_document(address)]
    if documents and menu.getparent() is not None:
        menu.addnext(listed := etree.Element("ul"))
        for address, text in documents:
            etree.SubElement(etree.SubElement(listed, "li"), "a", href=address).text = printable(text or "")


@cache
def _clicked(attributes: tuple[str, ...]) -> etree.XPath:
    return etree.XPath(" | ".join(f"//@{name}/parent::*[not(self::a)]" for name in attributes))


def _written(kind: str, script: str) -> Element | None:
    """The rows that a script holds as XML records, or gives to document.write."""
    if "xml" in kind:
        markup = "".join(record.partition("]]>")[0] for record in script.split("<![CDATA[")[1:])
    elif "document.write" in script and "function" not in script:
        markup = "".join(_outputs(script, _WRITES, {}))
    else:
        return None
    page = parse_text(f"<table>{markup}" if markup.lstrip().startswith("<tr") else markup) if "<a " in markup else None
    if page is None or (body := page.find("body")) is None:
        return None
    etree.strip_elements(body, "script", "style", with_tail=False)
    body.tag = "div"
    return body
