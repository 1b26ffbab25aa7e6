from email import message_from_bytes
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.documents.form import find_form, forms, submission
from monitor.model import Document, SourceError

URL = "https://jobs.test/a/search?old=1"
CITIES = """<form><select name="city"><option value="">Any<option value="410100">Zhengzhou (12)<option>Luoyang</select>
    <label><input type="radio" name="time" value="f" checked> Full time</label>
    <input type="radio" name="time" value="p" id="p"><label for="p">Part time</label>
    <input type="checkbox" name="far" value="1"> Remote</form>"""


def submit(markup, charset="utf-8", **values):
    return submission(find_form(forms(Document(url=URL, body=markup.encode(charset))), values), values)


def query(markup, **values):
    return parse_qsl(urlsplit(submit(markup, **values).url).query, keep_blank_values=True)


def test_untouched_fields_are_sent_as_a_browser_sends_them():
    markup = """<form id="f"><input type="hidden" name="t" value="a&amp;b"><input name="q" value="Search…">
        <input name="off" disabled><input type="checkbox" name="no"><input type="checkbox" name="yes" checked>
        <select name="sort"><option>old<option selected>new</select><select name="many" multiple><option>x</select>
        <textarea name="note">hi</textarea><input type="file" name="cv"><input type="reset" name="clear">
        <button name="go" value="1">Go</button><button name="save" value="1">Save</button></form>
        <input name="outside" form="f" value="o"><input name="stray">"""
    assert query(markup, q="x") == [
        ("t", "a&b"), ("q", "x"), ("yes", "on"), ("sort", "new"), ("note", "hi"), ("go", "1"), ("outside", "o"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "wanted", "sent"),
    [
        ("city", "410100", "410100"),
        ("city", "zhengzhou", "410100"),
        ("city", "Luoyang", "Luoyang"),
        ("time", "Part time", "p"),
        ("time", "full time", "f"),
        ("far", "Remote", "1"),
    ],
)
def test_an_option_is_chosen_by_value_or_by_label(name, wanted, sent):
    assert [value for key, value in query(CITIES, **{name: wanted}) if key == name] == [sent]


def test_a_list_that_scripts_fill_takes_any_value():
    assert query('<form><select name="city"><option value="">Choose</select></form>', city="7") == [("city", "7")]


@pytest.mark.parametrize(
    ("markup", "values", "words"),
    [
        (CITIES, {"city": "Paris"}, "offers no 'Paris'; it offers 'Any', 'Zhengzhou (12)', 'Luoyang'"),
        (CITIES, {"town": "Paris"}, "no field 'town'; its fields are 'city', 'time', 'far'"),
        ("<p>Nothing</p>", {"q": "x"}, "no form"),
    ],
)
def test_a_mistake_is_answered_with_what_the_page_offers(markup, values, words):
    with pytest.raises(SourceError) as caught:
        submit(markup, **values)
    assert words in str(caught.value)


def test_the_fullest_form_with_the_fields_is_used_and_its_action_resolved():
    markup = """<head><base href="/b/"></head><form action="/site"><input name="q"></form>
        <form action="find?dropped=1"><input name="q"><input name="city"></form>"""
    assert submit(markup, q="x").url == "https://jobs.test/b/find?q=x&city="


def test_a_search_form_is_preferred_to_one_that_signs_up_for_mail():
    markup = """<form action="/find"><input name="q"></form>
        <form action="/subscribe" method="post"><input name="q"><input type="email" name="to"></form>"""
    assert submit(markup, q="x").url == "https://jobs.test/find?q=x"


def test_a_form_that_is_closed_early_keeps_its_fields():
    markup = (
        '<div><form action="/find"><input name="q"></div><div><input name="city"><input type="submit"></form></div>'
    )
    assert query(markup + '<input name="stray">', q="x", city="y") == [("q", "x"), ("city", "y")]


def test_values_are_sent_in_the_pages_charset_unless_the_form_names_another():
    markup = '<meta charset="gb2312"><form method="POST"><input name="q"></form>'
    request = submit(markup, "gbk", q="设计")
    assert (request.url, request.method, request.body) == (URL, "POST", b"q=%C9%E8%BC%C6")
    assert (request.headers["Origin"], request.headers["Referer"]) == ("https://jobs.test", URL)
    assert submit(markup.replace("<form", '<form accept-charset="UTF-8"'), "gbk", q="设").body == b"q=%E8%AE%BE"


def test_another_site_is_told_only_the_origin_of_the_page():
    request = submit('<form action="https://other.test/"><input name="q"></form>', q="x")
    assert request.headers == {"Referer": "https://jobs.test/"}


def test_a_multipart_form_is_sent_as_one():
    request = submit('<form method="post" enctype="multipart/form-data"><input name="q"></form>', q="a\r\n--b")
    (part,) = message_from_bytes(
        f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode() + request.body
    ).get_payload()
    assert (part.get_param("name", header="Content-Disposition"), part.get_payload()) == ("q", "a\r\n--b")


PIECES = """<form>|</form>|<form action="http://[">|<input name=a>|<input type=image name=b>|<select name=c>|</select>
|<option selected disabled>|<textarea name=d>|<input type=radio name=a>
|<button>|<label>|<table>|</div>|<input form=x>"""


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=15), st.text())
def test_any_markup_gives_a_submission_that_carries_the_value(pieces, value):
    assert ("q", value) in query('<form><input name="q">' + "".join(pieces), q=value)
