"""The store holds errors and reasons in English, and a catalogue translates them by their wording."""

import ast
import re
from functools import cache
from pathlib import Path

import polib
import pytest

import monitor
from monitor.check.discovery.doubts import NOT_JOBS
from monitor.check.matching import matches
from monitor.check.warnings import NO_POSTINGS
from monitor.language import RECORDED, catalogue_path, languages, translator
from monitor.model import Event, Posting, Source, SourceError
from monitor.notify.alert_text import TAKEN_DOWN, describe

every_catalogue = pytest.mark.parametrize("language", languages()[1:])
PACKAGE = Path(monitor.__file__).parent
HOLE = "7"  # stands for each value in an f-string
# Phrases that the code puts together word by word, or that a library or the system supplies.
ASSEMBLED = re.compile(
    r"(?:has|lacks) an? \w+|in the \w+|not remote|not is|cannot be done from|`on` leaves out \w+"
    r"|(?:1 check is|checks are) more than"
    r"|min overdue|needs both .*|(?:and )?got .*|expected a whole number|the reply is .*|its frame .*"
    r"|no \w+ could be found from this page|and check the URL if this lasts"
    r"|Connection refused|Name or service not known|If you entered the URL .*|The requested URL .*"
)


@cache
def nodes():
    return [node for path in sorted(PACKAGE.rglob("*.py")) for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def wording(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(wording(part) or HOLE for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def source_errors():
    """The messages with which a check can fail, where they are written in the call."""
    names = {SourceError.__name__}
    classes = [node for node in nodes() if isinstance(node, ast.ClassDef)]
    names |= {node.name for node in classes if names & set(map(ast.unparse, node.bases))}
    calls = (node for node in nodes() if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names)
    return {text for call in calls if call.args and (text := wording(call.args[0]))}


@every_catalogue
def test_each_clause_of_a_source_s_error_is_translated(language):
    translated = {text: translator(language).error(text) for text in source_errors()}
    english = [clause for text in translated for clause in text.split("; ") if clause in translated[text]]
    assert len(translated) > 50
    assert sorted({clause for clause in english if re.search("[a-z]", clause)}) == []


@every_catalogue
def test_a_translation_is_not_left_behind_when_its_english_is_reworded(language):
    """Messages are built from pieces, so each phrase between an entry's placeholders is sought by itself."""
    code = "\n".join(filter(None, map(wording, nodes())))
    code += code.replace("`monitor preview`", "the preview")  # as the web page words it
    entries = [entry.msgid for entry in polib.pofile(catalogue_path(language)) if entry.msgctxt == RECORDED]
    phrases = {phrase.strip() for text in entries for phrase in re.split(r"%\(\w+\)s|[;:,.()'] ?", text)}
    assert sorted(phrase for phrase in phrases if phrase not in code and not ASSEMBLED.fullmatch(phrase)) == []


def english_in(event):
    """The words of an alert in Chinese that are neither a `key` nor a name that we must keep."""
    text = describe(event, translator("zh"))
    return re.findall("[a-z]{2,}", re.sub("`.*?`", "", " ".join((text.headline, *text.details, text.why))))


@pytest.mark.parametrize(
    "reason",
    [
        NO_POSTINGS,
        NOT_JOBS,
        "no openings could be found from this page (HTTP 404 Not Found: check the address, as the page may have moved)."
        " It is searched again daily; if you know where they are, make that the source's URL",
        "no postings were found on it or behind its links (the page is blank; it will be tried again), so only its text"
        " is watched; if you know where they are listed, make that the source's URL",
        "the certificate of 站 was refused (certificate has expired); only its owner can mend that",
        "the site answered with an error or maintenance page; it will be tried again, so check the URL if this lasts",
    ],
)
def test_a_warning_that_is_built_from_pieces_reads_in_chinese(reason):
    assert english_in(Event(type="warning", time=0, source="站", title="站", reason=reason)) == []


def test_a_page_that_is_taken_down_reads_in_chinese_and_a_site_s_own_words_stay():
    diff = f"[-remote-]\nremote\n{TAKEN_DOWN}"
    assert english_in(Event(type="changed", time=0, source="站", title="公告", diff=diff)) == ["remote", "remote"]


@pytest.mark.parametrize(
    "query",
    [
        *("设计", "-实习", "company:学院", "department:系", "source:站", "-tag:新闻", "location:河南", "location:北京"),
        *("eligible:中国", "eligible:德国", "remote", "has:salary", "has:deadline", "has:attachment", "月薪>=2万"),
        *("deadline<=20d", "text:美术", "-company:医院", "-department:科", "-source:报", "is:repost", "-is:repost"),
    ],
)
@pytest.mark.parametrize("full", [True, False])
def test_the_reason_for_an_alert_reads_in_chinese(query, full):
    facts = {"company": "学院", "department": "系", "location": "郑州", "deadline": "2027-03-01", "text": "美术"}
    posting = Posting(title="设计", remote=full, **facts if full else {})
    _, reason = matches(Source(url="http://a.test/", name="站", match=query), posting)
    assert english_in(Event(type="new", time=0, source="站", title="设计", reason=reason)) == []
