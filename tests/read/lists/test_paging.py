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
