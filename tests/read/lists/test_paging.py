import pytest

from tests.list_pages import SITE, STORIES, page, read, rows


def following(pager, path="/news", **parts):
    found = read(page(rows(STORIES) + pager, **parts), path).next
    return found and found.url.removeprefix(SITE)


@pytest.mark.parametrize(
    "pager",
    [
        '<a rel="next" href="?page=3">More</a>',
        '<a href="?page=1">« Previous</a> <a href="?page=3">Next »</a>',
        '<a href="?page=1">上一页</a><a href="?page=3">下一页</a><a href="?page=9">末页</a>',
        '<div class="nav-previous"><a href="?page=3">Older posts</a></div><a class="next" href="?page=1">Newer</a>',
        '<a aria-label="Next page" href="?page=3"><svg></svg></a>',
        '<a href="?page=1">1</a> <b>2</b> <a href="?page=3">3</a> <a href="?page=4">4</a>',
        '<a href="?page=1">1</a> [2] <a href="?page=3">3</a>',
        "<ul>" + "".join(f'<li><a href="?page={n}">{n}</a></li>' for n in range(1, 6)) + "</ul>",
    ],
)
def test_the_following_page_is_found(pager):
    assert following(pager, "/news?page=2") == "/news?page=3"


def test_the_head_may_name_the_following_page():
    assert following("", head='<link rel="next" href="/news/page/2">') == "/news/page/2"


@pytest.mark.parametrize(
    "pager",
    [
        '<a href="?page=1">1</a> <a href="?page=2">2</a> <b>3</b> <a href="?page=2">Previous</a>',
        '<a href="?page=3">Next</a>',
        '<a href="#">Next</a>',
        '<a href="/events?month=2027-02">Next</a>',
        '<table class="calendar"><tr><td>1</td><td><a href="/day/2">2</a></td></tr></table>',
        '<div class="carousel"><a href="?item=2">Next</a></div>',
        '<a href="https://other.example/?page=4">Next</a>',
    ],
)
def test_the_last_page_has_no_following_one(pager):
    assert following(pager, "/news?page=3") is None


@pytest.mark.parametrize(
    ("pager", "wanted"),
    [
        ('<script>createPageHTML(4, 0, "index", "html");</script>', "/zp/index_1.html"),
        ('<script>createPageHTML(4, 3, "index", "html");</script>', None),
        ("<script>createPageHTML('box', 20, 1, 'list', 'shtml', 383);</script>", "/zp/list_2.shtml"),
        (
            '<script>var currentPage = 0, countPage = 3; a("index" + "_" + next + "." + "htm")</script>',
            "/zp/index_1.htm",
        ),
        ("""<a href="#" onclick="location.href='index_2.htm'">下一页</a>""", "/zp/index_2.htm"),
        ('<a href="javascript:go(2)">Next</a><script>function go(n) { location = "?p=" + n }</script>', "/zp/?p=2"),
    ],
)
def test_a_script_pager_is_followed_where_the_page_shows_the_pattern(pager, wanted):
    assert following(pager, "/zp/") == wanted


@pytest.mark.parametrize(
    ("pager", "warns"),
    [
        ('<a href="javascript:go(2)">Next</a>', True),
        ('<b>1</b> <a href="#" onclick="go(2)">2</a>', True),
        ("<button>Load more</button>", True),
        ('<a href="javascript:void(0)">Next</a>', False),
        ('<a class="disabled" href="javascript:go(2)">Next</a>', False),
        ('<div class="carousel"><a href="javascript:go(2)">Next</a></div>', False),
    ],
)
def test_a_pager_that_cannot_be_followed_is_owned_up_to_at_every_check(pager, warns):
    first = read(page(rows(STORIES) + pager))
    assert bool(first.warnings) == bool(read(page(rows(STORIES) + pager), after=first, skip=True).warnings) == warns
