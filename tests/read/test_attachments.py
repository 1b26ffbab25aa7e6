import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.compare.page import is_same_file
from monitor.documents import html
from monitor.model import Block, Document, SourceError
from monitor.read.attachments import find_attachments, read_attachment
from monitor.read.office import office_lines
from tests.files import DOC, XLS, docx, xlsx
from tests.watched import URL, Watch, page

TALK = "The committee heard evidence from many witnesses over three days, and its findings are set out at length in "


def files(body):
    found = find_attachments(html.parse_text(body), URL)
    return [(file.name, file.url.removeprefix("https://town.example")) for file in found]


@pytest.mark.parametrize(
    ("markup", "name", "url"),
    [
        ('<a href="/f/1.xlsx">附件1：岗位表</a>', "附件1：岗位表", "/f/1.xlsx"),
        ('<a href="/get.jsp?id=7">Posts.xls</a>', "Posts.xls", "/get.jsp?id=7"),
        ('<a href="/download.do?id=7">Job pack</a>', "Job pack", "/download.do?id=7"),
        ('<a href="/f/job%20pack.pdf">Download</a>', "job pack.pdf", "/f/job%20pack.pdf"),
        ('<a href="/f/1.pdf"><img></a> <a href="/f/1.pdf#page=2">Job pack</a>', "Job pack", "/f/1.pdf"),
        ("""<a href="#" onclick="window.open('/get?id=7')">Posts.xls</a>""", "Posts.xls", "/get?id=7"),
        ('<div pdfsrc="/f/1.pdf"></div>', "1.pdf", "/f/1.pdf"),
        ('<iframe src="/pdfjs/viewer.html?file=%2Ff%2F1.pdf"></iframe>', "1.pdf", "/f/1.pdf"),
        ('<article><footer><a href="/f/1.doc">Form</a></footer></article>', "Form", "/f/1.doc"),
    ],
)
def test_a_postings_files_are_listed(markup, name, url):
    assert files(page(markup)) == [(name, url)]


def test_the_sites_own_files_and_references_are_no_attachments():
    cited = f'<p>{TALK}<a href="https://state.test/report.pdf">the report</a>.</p><a href="/downloads">Downloads</a>'
    assert files(page(cited, after='<footer><a href="/privacy.pdf">Privacy</a></footer>')) == []


def test_old_formats_give_a_line_for_each_paragraph_and_row():
    assert office_lines(DOC)[2:4] == ["岗位 | 专业 | 人数", "专任教师 | 视觉传达设计 | 美术学 | 2"]
    assert {"岗位 | 专业 | 人数", "2027-03-14 | 2"} <= set(office_lines(XLS))


def test_a_watched_word_file_shows_its_edit():
    watch = Watch(docx("The fee is 10", "Bring a pen"), "application/octet-stream")
    assert watch.check(docx("The fee is 12", "Bring a pen")) == "The fee is [-10-]{+12+}"


def test_a_file_that_was_stored_as_its_checksum_is_recognised():
    blocks, edited = (Watch(docx(text), "application/msword").stored for text in ("Fee 10", "Fee 12"))
    assert is_same_file([Block(blocks[-1].text)], blocks) and not is_same_file([Block(blocks[-1].text)], edited)


def test_a_cut_off_workbook_is_an_error_and_no_edit():
    with pytest.raises(SourceError, match="damaged or cut off"):
        Watch(xlsx(["Fee", 10])[:-40], "application/octet-stream")


@given(st.sampled_from([DOC, XLS, xlsx(["Fee", 10]), docx("Fee 10")]), st.lists(st.integers(0, 10**6), max_size=20))
def test_a_damaged_file_gives_text_or_a_clear_error(body, damage):
    body = bytearray(body)
    for number in damage:
        body[number % len(body)] = number % 251
    try:
        text, whole = read_attachment(Document(url=URL, body=bytes(body)))
    except SourceError as error:
        assert "damaged" in str(error) or "limit" in str(error)
    else:
        assert text or not whole
