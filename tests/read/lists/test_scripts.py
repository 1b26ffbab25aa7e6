import pytest

from tests.list_pages import SITE, STORIES, page, read, recognised, titles

OPENS = '<script>function show(id) { var to = "/news/" + id; window.location.href = to; }</script>'


def board(row, box="<ul>{}</ul>"):
    return page(box.replace("{}", "".join(row.format(n=n, title=title) for n, title in enumerate(STORIES, 8800)), 1))


@pytest.mark.parametrize(
    "markup",
    [
        board('<li><a href="javascript:show({n})">{title}</a></li>') + OPENS,
        board("""<li><a href="#" onclick="show('{n}'); return false">{title}</a></li>""") + OPENS,
        board("""<li><a href="javascript:popup('/news/{n}', 600)">{title}</a></li>"""),
        board('<li><a href="javascript:void(0)" data-url="/news/{n}">{title}</a></li>'),
        board('<li data-href="/news/{n}"><h3>{title}</h3><p>3 May 2026</p></li>'),
        board("""<tr onclick="location.href='/news/{n}'"><td>1</td><td>{title}</td></tr>""", "<table>{}</table>"),
        board("""<script>document.write('<li><a href="/news/{n}">{title}<\\/a></li>');</script>"""),
        board("""<script>var u = "/news/{n}"; document.write("<li><a href='" + u + "'>{title}</a></li>")</script>"""),
        board(
            """<li><script>var t = "{title}"; if (t.length > 9) t = t.substring(0, 9);"""
            """document.write('<a href="/news/{n}">' + t + '</a>')</script></li>"""
        ),
        board('<r><![CDATA[<li><a href="/news/{n}">{title}</a></li>]]></r>', '<script type="text/xml">{}</script>'),
    ],
    ids=["a call", "onclick", "an argument", "data-url", "data-href", "a row", "written", "a variable", "cut", "XML"],
)
def test_a_link_that_a_script_would_open_or_write_is_read(markup):
    assert [(p.title, p.url) for p in recognised(markup).postings] == [
        (title, f"{SITE}/news/{n}") for n, title in enumerate(STORIES, 8800)
    ]


@pytest.mark.parametrize(
    "row", ['<li><a href="javascript:go({n})">{title}</a></li>', '<li onclick="go({n})">{title}</li>']
)
def test_a_call_that_cannot_be_followed_gives_the_postings_id(row):
    assert [(p.title, p.url, p.guid) for p in recognised(board(row)).postings] == [
        (title, None, str(n)) for n, title in enumerate(STORIES, 8800)
    ]


def test_a_rows_position_is_not_taken_for_its_id():
    def posted_back(names):
        link = """<li><a href="javascript:__doPostBack('grid$ctl0{}$open','')">{}</a> 3 May 2026</li>"""
        return page(f"<ul>{''.join(link.format(n, name) for n, name in enumerate(names))}</ul>")

    first = read(posted_back(STORIES[1:]))
    second = read(posted_back(STORIES), after=first)
    assert (titles(second), second.row_hashes[1:], second.postings[0].guid) == (STORIES, first.row_hashes, None)


def test_the_documents_of_a_drop_down_menu_are_postings():
    choices = "".join(f'<option value="/papers/{4100 + n}.pdf">{title}</option>' for n, title in enumerate(STORIES))
    reading = read(page(f'<form><select><option value="">Choose one</option>{choices}</select></form>'))
    assert [(p.title, p.url) for p in reading.postings] == [
        (title, f"{SITE}/papers/{4100 + n}.pdf") for n, title in enumerate(STORIES)
    ]
