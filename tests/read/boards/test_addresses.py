import json
import random
from urllib.parse import urlsplit

import pytest

from monitor.model import Document, Source
from monitor.read.boards import board_id, board_url, embedded_board, guessed_urls, is_vendor_host, listing_request
from tests.job_boards import BOARDS
from tests.more_job_boards import MORE_BOARDS

UUID = "0a1b2c3d-0000-4000-8000-123456789abc"
GREENHOUSE = "boards-api.greenhouse.io/v1/boards/acme/jobs?pay_transparency=true&content=true"
WORKABLE = "apply.workable.com/api/v1/widget/accounts/acme?details=true"
WORKDAY = "acme.wd5.myworkdayjobs.com/wday/cxs/acme/Careers/jobs"
LISTINGS = {
    "boards.greenhouse.io/acme": GREENHOUSE,
    "job-boards.eu.greenhouse.io/acme/jobs/44?gh_src=x": GREENHOUSE,
    "boards.greenhouse.io/embed/job_board?b=x&for=acme": GREENHOUSE,
    "jobs.lever.co/Acme/": "api.lever.co/v0/postings/Acme?mode=json",
    "jobs.eu.lever.co/acme?team=R%26D&lever-via=x": "api.eu.lever.co/v0/postings/acme?mode=json&team=R%26D",
    "jobs.ashbyhq.com/acme.io": "api.ashbyhq.com/posting-api/job-board/acme.io?includeCompensation=true",
    "apply.workable.com/acme/#jobs": WORKABLE,
    "acme.workable.com": WORKABLE,
    "acme.wd5.myworkdayjobs.com/Careers": WORKDAY,
    "acme.wd5.myworkdayjobs.com/en-US/Careers/jobs": WORKDAY,
    "wd5.myworkdaysite.com/de-DE/recruiting/a_b/Careers": "wd5.myworkdaysite.com/wday/cxs/a_b/Careers/jobs",
    "osv-acme.wd5.myworkdayjobs.com/Careers": "osv-acme.wd5.myworkdayjobs.com/wday/cxs/osv_acme/Careers/jobs",
    "acme.wd5.myworkdayjobs.com/wday/cxs/a-b/Careers": "acme.wd5.myworkdayjobs.com/wday/cxs/a-b/Careers/jobs",
    "jj.wd5.myworkdayjobs.com/JJ/jobs": "jj.wd5.myworkdayjobs.com/wday/cxs/jj/JJ/jobs",
    "jj.wd5.myworkdayjobs.com/JJ/job/Leeds/Baker_R1": "jj.wd5.myworkdayjobs.com/wday/cxs/jj/JJ/jobs",
    "acme.wd5.myworkdayjobs.com/es/Careers": WORKDAY,
    "job-boards.anz.greenhouse.io/acme": GREENHOUSE,
    "boards.greenhouse.io/embed/job_app?for=acme&token=44": GREENHOUSE,
    "ats.rippling.com/es-419/acme/jobs": "api.rippling.com/platform/api/ats/v1/board/acme/jobs",
    "a.icims.com/jobs/search?pr=3&searchZip=9": "a.icims.com/jobs/search?ss=1&pr=0&in_iframe=1&searchZip=9",
    "a.eightfold.ai/?query=c&domain=a.org": "a.eightfold.ai/api/pcsx/search?domain=a.org&location=&start=0&query=c",
    "acme.jobs.personio.com/?language=en": "acme.jobs.personio.com/xml?language=en",
    "acme.na.teamtailor.com/jobs": "acme.na.teamtailor.com/jobs.json",
    "acme.teamtailor.com/de": "acme.teamtailor.com/de/jobs.json",
    "acme.teamtailor.com/jobs.rss": "acme.teamtailor.com/jobs.rss?offset=0&per_page=100",
    "acme.bamboohr.com/careers": "acme.bamboohr.com/careers/list",
    "ats.rippling.com/en-GB/acme/jobs": "api.rippling.com/platform/api/ats/v1/board/acme/jobs",
    "ats.rippling.com/hp/jobs": "api.rippling.com/platform/api/ats/v1/board/hp/jobs",
    "acme.breezy.hr/": "acme.breezy.hr/json",
}


def listing(address, **keys):
    return listing_request(f"https://{address}", Source(url=f"https://{address}", **keys))


@pytest.mark.parametrize("address", LISTINGS)
def test_a_careers_url_and_its_api_url_lead_to_the_same_listing(address):
    assert listing(address).url == listing(LISTINGS[address]).url == f"https://{LISTINGS[address]}"


@pytest.mark.parametrize(
    "address",
    [
        "example.org/jobs.lever.co/acme",
        "jobs.lever.co.example.org/acme",
        "acme.breezy.hr.example.org/",
        "jobs.lever.co/",
        "acme.jobs.personio.de@example.org/",
        "www.bamboohr.com/careers",
        "resources.workable.com/",
        "apply.workable.com/j/AB12",
        "acme.teamtailor.com/posts",
        "acme.wd5.myworkdayjobs.com/en-US",
        "www.icims.com/",
        "acme.gupy.io/candidates",
    ],
)
def test_a_url_that_only_resembles_a_board_is_not_one(address):
    assert listing(address) is None


def test_smartrecruiters_is_a_board_only_when_robots_txt_is_waived():
    assert listing("careers.smartrecruiters.com/Acme") is None
    assert "/v1/companies/Acme/postings" in listing("careers.smartrecruiters.com/Acme", robots=False).url


def test_a_workday_search_in_the_pasted_url_is_kept():
    request = listing(f"acme.wd5.myworkdayjobs.com/Careers?q=python&locations={'ab' * 16}&utm_id={'cd' * 16}")
    facets = {"locations": ["ab" * 16]}
    assert json.loads(request.body) == {"appliedFacets": facets, "searchText": "python", "limit": 20, "offset": 0}


@pytest.mark.parametrize(
    ("found", "addresses"),
    [
        ("greenhouse:44", ["acme.com/open?a=1&gh_jid=44", "job-boards.greenhouse.io/acme/jobs/44?gh_src=x"]),
        (f"lever:{UUID}", [f"jobs.lever.co/acme/{UUID}/apply"]),
        (f"ashby:{UUID}", [f"jobs.ashbyhq.com/acme/{UUID}", f"acme.com/careers?ashby_jid={UUID}"]),
        ("workable:ab12", ["apply.workable.com/j/AB12", "apply.workable.com/acme/j/AB12/"]),
        ("workday:acme:r_7", ["acme.wd5.myworkdayjobs.com/en-US/Careers/job/Leeds/Baker_R_7",
                              "wd5.myworkdaysite.com/recruiting/acme/Careers/job/Head-Baker_R_7/apply"]),
        ("bamboohr:acme:7", ["acme.bamboohr.com/careers/7"]),
        ("personio:7", ["acme.jobs.personio.de/job/7?language=de"]),
        (None, ["example.org/jobs/7?utm_source=teamtailor.com", "jobs.lever.co/acme", "example.org/job/7"]),
    ],
)  # fmt: skip
def test_every_url_of_one_job_gives_one_id(found, addresses):
    assert {board_id(f"https://{address}") for address in addresses} == {found}


@pytest.mark.parametrize("url", [url for url in BOARDS | MORE_BOARDS if ".acme.example" not in url])
def test_a_boards_public_url_leads_to_the_same_board(url):
    public = board_url(url)
    assert board_url(public) == public
    assert (
        listing(public[8:], robots=False).tenant["board"].split()[0] in listing(url[8:], robots=False).tenant["board"]
    )


@pytest.mark.parametrize(
    ("address", "public"),
    [
        ("//boards.greenhouse.io/embed/job_board/js?for=acme", "https://job-boards.greenhouse.io/acme"),
        ("https://acme.bamboohr.com/js/embed.js", "https://acme.bamboohr.com/careers"),
        (
            "https://careers-acme.icims.com/jobs/7/baker/job?in_iframe=1",
            "https://careers-acme.icims.com/jobs/search?ss=1",
        ),
        ("https://example.org/?next=https://acme.bamboohr.com/js/embed.js", None),
    ],
)
def test_a_link_or_a_script_gives_its_boards_public_url(address, public):
    assert board_url(address) == public


def test_a_bare_name_is_tried_joined_hyphenated_and_with_its_legal_form():
    urls = guessed_urls("Bäcker & O'Neil, Inc.")
    assert [url.rpartition("/")[2] for url in urls if "lever" in url] == [
        "backerandoneil",
        "backer-and-oneil",
        "backerandoneilinc",
    ]
    assert all(board_url(url) == url for url in urls)
    assert guessed_urls("北森") == guessed_urls("../") == []


def test_no_mangled_address_raises_or_leaves_the_vendors_hosts():
    chance = random.Random(1)
    for url in [*BOARDS, *MORE_BOARDS] * 30:
        at = chance.randrange(8, len(url))
        mangled = url[:at] + chance.choice(["@x.org/", "[", "<name>", "{", "\\", "?", "#", "/", "'", "%"]) + url[at:]
        if request := listing(mangled[8:]):
            assert is_vendor_host(urlsplit(request.url).hostname), mangled


def embedded(markup, url="https://www.acme.com/about", **keys):
    request = embedded_board(Document(url=url, body=markup.encode()), Source(url=url, **keys))
    return request and request.url.removeprefix("https://")


SCRIPT = '<script src="https://boards.greenhouse.io/embed/job_board/js?for=acme"></script>'


@pytest.mark.parametrize(
    ("markup", "found"),
    [
        ('<div id="grnhse_app"></div>' + SCRIPT, GREENHOUSE),
        ('<iframe src="//boards.greenhouse.io/embed/job_board?x=1&amp;for=acme"></iframe>', GREENHOUSE),
        ('<iframe data-src="https://acme.jobs.personio.de/"></iframe>', "acme.jobs.personio.de/xml"),
        ('<p id="ashby_embed"><script src="https://jobs.ashbyhq.com/acme/embed?version=2"></script>', "board/acme?"),
        ('<p id="BambooHR"><script src="https://acme.bamboohr.com/js/embed.js"></script>', "/careers/list"),
        (
            '<p id="whr_embed_hook"><script src="//www.workable.com/assets/embed.js"></script>'
            "<script>whr_embed(417, {})</script>",
            "accounts/417?",
        ),
        ("<p id=lever-jobs-container><script>leverJobsOptions = {accountName: 'acme'}</script>", "postings/acme?"),
        (
            '<link rel="alternate" href="/jobs.rss"><script src="//cdn.teamtailor-cdn.com/a.js"></script>',
            "acme.com/jobs.json",
        ),
    ],
)
def test_a_board_embedded_in_a_companys_page_is_found(markup, found):
    assert found in embedded(markup)


def test_a_script_that_a_site_loads_everywhere_counts_only_on_its_careers_page():
    assert embedded(SCRIPT, "https://acme.com/news") is None
    assert embedded(SCRIPT, "https://acme.com/jobs") == GREENHOUSE


def test_a_link_counts_only_from_a_careers_page_to_the_companys_own_board():
    link = '<a href="https://boards.greenhouse.io/acme/jobs/44">Baker</a>'
    assert embedded(link, "https://www.acme.com/careers/") == GREENHOUSE
    assert embedded(link, "https://www.acme.com/news") is None
    assert embedded(link, "https://college.example/careers") is None
    assert embedded(link, "https://parent.example/", kind="board") == GREENHOUSE


def test_one_framed_job_two_boards_or_a_list_named_by_hand_is_no_embed():
    assert embedded('<iframe src="https://boards.greenhouse.io/acme/jobs/44"></iframe>') is None
    assert embedded(SCRIPT + SCRIPT.replace("acme", "other"), "https://acme.com/jobs") is None
    assert embedded(SCRIPT, "https://acme.com/jobs", items="li") is None
