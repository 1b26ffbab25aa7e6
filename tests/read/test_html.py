from urllib.parse import urljoin

from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.read.html import absolute, plain

BASE = "https://town.example/news/index.html?page=2"


@settings(derandomize=True, max_examples=500)
@given(
    st.lists(st.sampled_from(["/", "a", ".", "..", "?", "#", "=", ";", "é", "%20"])).map("".join),
    st.sampled_from(["", "http://b.example/"]),
)
def test_a_link_leads_where_urljoin_says(path, host):
    assert absolute(BASE, host + path) == urljoin(BASE, host + path)


def test_only_web_addresses_are_links():
    assert [absolute(BASE, link) for link in ("mailto:a@b.example", "javascript:go()", "http://[")] == [None] * 3


def test_text_has_a_line_per_block_and_no_scripts():
    assert plain("<p>One <b>two</b></p><script>x</script><li>three</li>") == "One two\nthree"
