"""The files that a posting's page offers."""

import pytest

from monitor.check.attachments import MAX_FILES
from tests.files import DOC, XLS, archive, docx, pdf, xlsx
from tests.pages import A, B, article, feed, page
from tests.sites import Reply

POSTS = xlsx(["Post", "Subject"], ["Lecturer", "视觉传达设计"])


@pytest.fixture
def publish(app, site):
    """Publish a notice with these files, and give whether each alert about it was marked unread."""
    source = app.watch(site.url + "/p", "feed", details=True, match="视觉传达 OR ceramics")
    site["/p"] = feed(A)
    app.run()

    def publish(files, body=None, **keys):
        source.update(keys)
        site.update(
            {f"/f/{name}": Reply(data, type="application/octet-stream") for name, data in files.items() if data}
        )
        site[B.link] = body or article(B.title, *(f'<a href="/f/{name}">{name}</a>' for name in files))
        site["/p"] = feed(B, A)
        return [alert["unread"] for alert in app.run()]

    return publish


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.xlsx", POSTS),
        ("misnamed.xls", POSTS),
        ("a.doc", DOC),
        ("a.docx", docx("We need a lecturer in ceramics")),
        ("a.pdf", pdf(["We need a lecturer in ceramics by May"])),
        ("a.zip", archive({"posts.xlsx": POSTS})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_match_and_search_look_in_a_file(app, site, publish, name, body):
    assert publish({name: body}) == [False]
    (found,) = app.json("search", "视觉传达 OR ceramics")
    assert found["attachments"] == [{"name": name, "url": f"{site.url}/f/{name}"}]


def test_a_posting_whose_files_were_read_is_ruled_out(publish):
    assert publish({"a.xls": XLS.replace("视觉".encode("utf-16-le"), "土木".encode("utf-16-le"))}) == []


@pytest.mark.parametrize(
    "files",
    [
        {"scan.pdf": pdf([])},
        {"missing.xlsx": None},
        {"cut.xlsx": POSTS[:900]},
        {"code.xlsx": b"<html><body>Enter the code to download</body></html>"},
        {"posts.rar": b"Rar!\x1a\x07\0"},
        {"bomb.zip": archive({"a.txt": "a" * 60_000_000})},
        {f"{n}.docx": docx("Nothing here") for n in range(MAX_FILES + 1)},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_posting_whose_substance_could_not_be_read_alerts_as_unread(publish, files):
    assert publish(files) == [True]


def test_a_form_that_could_not_be_read_hides_nothing(publish):
    assert publish({"form.rar": b"Rar!\x1a\x07\0"}) == []


def test_a_poster_alerts_as_unread(publish):
    assert publish({}, page(f'<h1>{B.title}</h1><p>See below.</p><img src="/upload/77.jpg">')) == [True]


def test_a_file_on_another_private_address_is_not_fetched(site, other_site, publish):
    other_site["/posts.xlsx"] = Reply(POSTS)
    assert publish({}, article(B.title, f'<a href="{other_site.url}/posts.xlsx">Posts</a>')) == [True]
    assert not other_site.asked("/posts.xlsx")


def test_a_revisit_fetches_only_files_that_have_changed_and_tells_of_them(app, site, publish, later):
    publish({"a.xlsx": POSTS}, on=["new", "changed"])
    later(hours=2)
    assert app.run() == [] and len(site.asked("/f/a.xlsx")) == 1
    site["/f/b.xlsx"] = Reply(xlsx(["Post", "Subject"], ["Professor", "视觉传达设计"]))
    site[B.link] = site[B.link].replace("/f/a.xlsx", "/f/b.xlsx")
    later(hours=6)
    assert [alert["diff"] for alert in app.run()] == ["[-Lecturer-]{+Professor+} | 视觉传达设计"]


def test_a_watched_workbook_shows_a_real_diff(app, site):
    app.watch(site.url + "/fees.xlsx", "page")
    for fee, diffs in ((10, []), (10, []), (12, ["Maps | [-10-]{+12+}"])):
        site["/fees.xlsx"] = Reply(xlsx(["Item", "Fee"], ["Maps", fee]), type="application/octet-stream")
        assert [alert["diff"] for alert in app.run()] == diffs
