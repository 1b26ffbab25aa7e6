import os
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.config import literal, load
from monitor.config.edit import add_channel, add_sources, change_sources, update_source
from monitor.model import UsageError

TOP = '# mine\npace = "2h"  # slow\n\n'
A = '[[source]]\nname = "a"\nurl   = "https://example.org/a"  # the first\n[source.headers]\nX = "1"\n'
B = '\n# about b\n[[source]]\nurl = "https://example.org/b"  # the second\n'
END = '\n# channels\n[[notify]]\nurl = "ntfy://topic"\n'
TEXT = TOP + A + B + END
NEW = {"url": "https://example.org/c"}


@pytest.fixture(autouse=True)
def written(path):
    path.write_bytes(TEXT.encode())


def test_adding_appends_a_named_source_and_touches_nothing_else(path):
    assert add_sources(path, [NEW | {"match": None, "headers": {"A": "b"}}]) == ["example.org/c"]
    added = '\n[[source]]\nname = "example.org/c"\nurl = "https://example.org/c"\nheaders = {A = "b"}\n'
    assert path.read_text() == TEXT + added


def test_adding_then_removing_gives_the_same_file(path):
    change_sources(path, add_sources(path, [NEW]), None)
    assert path.read_text() == TEXT


def test_removing_takes_the_sources_subtables_and_leaves_the_next_ones_comments(path):
    change_sources(path, ["a"], None)
    assert path.read_text() == TOP + B[1:] + END


def test_pausing_then_resuming_gives_the_same_file(path):
    name = "example.org/b"
    update_source(path, name, {"paused": True})
    assert [source.name for source in load(path).sources if source.paused] == [name]
    update_source(path, name, {"paused": None})
    assert path.read_text() == TEXT


def test_a_new_key_goes_above_a_sources_subtable(path):
    update_source(path, "a", {"paused": True})
    source = load(path).sources[0]
    assert (source.paused, source.headers) == (True, {"X": "1"})


def test_a_subtable_can_be_replaced(path):
    update_source(path, "a", {"headers": {"Y": "2"}, "tags": ("x",)})
    source = load(path).sources[0]
    assert (source.headers, source.tags) == ({"Y": "2"}, ("x",))


def test_a_new_address_does_not_change_a_made_name(path):
    update_source(path, "example.org/b", NEW)
    assert (load(path).sources[1].name, load(path).sources[1].url) == ("example.org/b", NEW["url"])
    assert "# the second" in path.read_text()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda path: change_sources(path, ["exmaple.org/b"], None), "did you mean 'example.org/b'"),
        (lambda path: update_source(path, "a", {"every": "soon"}), "every"),
        (lambda path: update_source(path, "a", {"name": "example.org/b"}), "already"),
        (lambda path: add_sources(path, [NEW, NEW | {"name": "example.org/b"}]), "already"),
        (lambda path: add_channel(path, {"url": "ntfy://topic"}), "twice"),
    ],
)
def test_a_bad_edit_leaves_the_file_alone(path, edit, message):
    with pytest.raises(UsageError, match=message):
        edit(path)
    assert path.read_text() == TEXT


def test_a_source_in_two_parts_is_not_half_removed(path):
    path.write_text(TEXT + '[source.cookies]\nid = "x"\n')
    with pytest.raises(UsageError, match="edit it in the file"):
        change_sources(path, ["example.org/b"], None)


def test_a_broken_source_can_be_removed(path):
    path.write_text(TEXT + '[[source]]\nname = "bad"\nurl = "nowhere"')
    change_sources(path, ["bad"], None)
    assert len(load(path).sources) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_notepads_encoding_and_line_endings_stay(path, encoding):
    path.write_bytes(TEXT.rstrip().replace("\n", "\r\n").encode(encoding))
    add_sources(path, [NEW])
    update_source(path, "a", {"paused": True})
    text = path.read_bytes().decode(encoding)
    assert path.read_bytes() == text.encode(encoding)
    assert text.count("\n") == text.count("\r\n") == text.count("\r")
    assert [source.paused for source in load(path).sources] == [True, False, False]


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes and links")
def test_a_link_and_a_mode_stay_and_a_new_file_is_private(path, tmp_path):
    path.chmod(0o640)
    (link := tmp_path / "link.toml").symlink_to(path)
    add_sources(link, [NEW])
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, len(load(path).sources)) == (0o640, 3)

    add_channel(fresh := tmp_path / "new/config.toml", {"url": "ntfy://topic"})
    assert (fresh.stat().st_mode & 0o777, fresh.read_text()) == (0o600, '[[notify]]\nurl = "ntfy://topic"\n')


def test_edits_at_the_same_time_are_all_kept(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add_sources(path, [{"url": f"https://example.org/{n}"}]), range(12)))
    assert len(load(path).sources) == 14


@settings(derandomize=True, deadline=None, max_examples=40)
@given(text=st.lists(st.text() | st.sampled_from(["${HOME}", '"""', "\n[[source]]\n", "\\", "\x1b"])).map("".join))
def test_any_text_comes_back_as_it_was_written(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("edit") / "config.toml"
    (name,) = add_sources(path, [literal(NEW | {"body": text})])
    update_source(path, name, literal({"form": {"q": text}}))
    (source,) = load(path).sources
    assert (source.body, source.form) == (text, {"q": (text,)})


def test_a_name_pasted_with_separate_accents_can_be_typed(path):
    path.write_text(TEXT.replace('"a"', '"Ko\\u0308ln"'))
    change_sources(path, ["Köln"], None)
    assert len(load(path).sources) == 1


ANNOTATED = """[[source]]
name = "a"
url = "https://a.test/#top"  # the address
match = "python"  # as agreed
tags = [
    "one",  # the first
    # between
    "two",  # the second
]
fields.title = "h2"  # dotted
cookies = { a = "b" }  # inline

[source.headers]  # a table
Accept = "text/html"  # a header
Referer = "https://a.test/"  # another

# about the next
[[source]]
url = "https://b.test/"
"""


@pytest.mark.parametrize(
    "changes",
    [
        {"match": None},
        {"match": "rust", "every": "2h"},
        {"tags": ["one", "two", "three"]},
        {"tags": ["zero", "two"]},
        {"tags": []},
        {"tags": None, "fields": None, "cookies": None, "headers": None},
        {"fields": {"title": "h3", "url": "a"}, "cookies": {"c": "d"}},
        {"headers": {"Accept": "text/html", "Origin": "https://a.test"}, "robots": False},
    ],
)
def test_no_edit_loses_a_comment(tmp_path, changes):
    path = tmp_path / "config.toml"
    path.write_text(ANNOTATED, "utf-8")
    update_source(path, "a", changes)
    text, (first, second) = path.read_text("utf-8"), tomllib.loads(ANNOTATED)["source"]
    assert tomllib.loads(text)["source"] == [{k: v for k, v in (first | changes).items() if v is not None}, second]
    assert sorted(re.findall("# .*", text)) == sorted(re.findall("# .*", ANNOTATED))
    if "two" in (changes.get("tags") or ()):
        assert re.search('"two", +# the second', text)
