import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.documents.html import parse_text
from monitor.read.facts import with_facts
from monitor.read.jobposting import from_schema, job_on_page
from monitor.read.jsonld import linked_data
from monitor.text import iso

URL, NOW = "https://example.org/jobs/7", 1_800_000_000
JOB = {"@type": "JobPosting", "title": "Baker"}


def page(*scripts, body=""):
    texts = (script if isinstance(script, str) else json.dumps(script) for script in scripts)
    return parse_text("".join(f'<script type="application/ld+json">{text}</script>' for text in texts) + f"<p>{body}")


def job(**facts):
    read = from_schema(JOB | facts, URL, NOW, "UTC")
    return read and with_facts(read, NOW)


def test_a_remote_job_is_placed_where_its_applicants_must_live():
    areas = [{"@type": "Country", "name": "Canada"}, {"@type": "State", "name": "Ohio, USA"}]
    read = job(
        jobLocationType="TELECOMMUTE", applicantLocationRequirements=areas, validThrough="2027-03-01T17:00-05:00"
    )
    assert (read.remote, read.countries, read.deadline) == (True, ("CA", "US"), "2027-03-01T17:00-05:00")


def test_figures_with_no_unit_are_yearly_if_they_can_be_nothing_else():
    pay = [{"currency": "USD", "value": {"minValue": low, "maxValue": 2 * low}} for low in (60_000, 3000)]
    assert [job(baseSalary=each).salary_period for each in pay] == ["year", None]


def test_a_job_posting_gives_all_its_facts():
    read = job(
        title="Baker &amp; Cook",
        url="/jobs/8",
        identifier={"@type": "PropertyValue", "name": "Crumb", "value": 8},
        datePosted="2026-4-1",
        description="&lt;p&gt;Bake.&lt;/p&gt;&lt;p&gt;Rest.&lt;/p&gt;",
        hiringOrganization={"name": "Crumb"},
        jobLocationType="TELECOMMUTE",
        jobLocation=[
            {"address": {"addressLocality": "Leeds", "addressRegion": "UNAVAILABLE", "addressCountry": {"name": "GB"}}},
            {"address": "York"},
        ],
        baseSalary={"currency": "GBP", "value": {"minValue": "28,000", "maxValue": 31000, "unitText": "YEAR"}},
    )
    assert (read.title, read.url, read.guid) == ("Baker & Cook", "https://example.org/jobs/8", "8")
    assert (iso(read.published), read.text) == ("2026-04-01T00:00:00Z", "Bake.\nRest.")
    assert (read.company, read.location, read.remote) == ("Crumb", "Leeds, GB; York", True)
    assert (read.salary_min, read.salary_max, read.salary_currency, read.salary_period) == (28e3, 31e3, "GBP", "year")


@pytest.mark.parametrize(
    ("facts", "pay"),
    [
        ({"baseSalary": {"currency": "EUR", "value": {"value": 15, "unitText": "HOUR"}}}, (15, 15, "EUR", "hour")),
        ({"baseSalary": 3000, "salaryCurrency": "EUR"}, (3000, 3000, "EUR", None)),
        ({"baseSalary": {"value": {"value": "£12 - £14 per hour"}}}, (12, 14, "GBP", "hour")),
        ({"salaryCurrency": "USD $20.00 - USD $24.00 /Hr."}, (20, 24, "USD", "hour")),
        ({"baseSalary": {"currency": "USD", "value": {"minValue": 0, "maxValue": ""}}}, (None, None, None, None)),
        ({"description": "<p>Salary: €2,800 a month</p>"}, (2800, 2800, "EUR", "month")),
    ],
)
def test_pay_is_found_wherever_sites_put_it(facts, pay):
    read = job(**facts)
    assert (read.salary_min, read.salary_max, read.salary_currency, read.salary_period) == pay


def test_a_teaser_is_not_the_whole_text():
    assert not job(description="Join us!").full
    assert job(description="You will bake bread. " * 20).full


def test_other_objects_and_untitled_jobs_are_not_jobs():
    assert job(**{"@type": "NewsArticle"}) is None
    assert job(title="") is None


def test_graphs_and_arrays_are_opened_in_order():
    found = linked_data(
        page({"@graph": [{"name": "a"}, [{"name": "b"}]]}, [{"name": "c"}, 3], '{"name":"d"}{"name":"e"}')
    )
    assert [data["name"] for data in found] == list("abcde")


@pytest.mark.parametrize(
    ("script", "title"),
    [
        ('{"title": "Baker",}', "Baker"),
        ('{"title": "Night\nbaker"}', "Night\nbaker"),
        ('//<![CDATA[\n{"title": "Baker"};\n//]]>', "Baker"),
        ('<!-- {"title": "Baker"} -->', "Baker"),
        ('{ // the job\n"url": "https://example.org", /* and */ "title": "Baker"}', "Baker"),
        (r"""{"title": "Baker\'s mate"}""", "Baker's mate"),
        ('{"title": "The "best", <a href="https://example.org">baker</a>", "n": 1}', None),
        ("{&quot;title&quot;: &quot;Baker&quot;}", "Baker"),
    ],
)
def test_ill_formed_json_is_mended(script, title):
    assert linked_data(page(script))[0]["title"] == (title or script[11:-10])


def test_a_hopeless_script_does_not_hide_a_good_one():
    assert job_on_page(page('{"title": ', "[" * 100_000, JOB), URL, NOW, None).title == "Baker"


def test_an_employer_given_by_reference_is_looked_up():
    graph = {"@graph": [{"@id": "#us", "name": "Crumb"}, JOB | {"hiringOrganization": {"@id": "#us"}}]}
    assert job_on_page(page(graph), URL, NOW, None).company == "Crumb"


def test_a_page_with_several_jobs_gives_only_its_own():
    others = [JOB | {"title": "Miller", "url": "/jobs/1"}, JOB | {"title": "Driver"}]
    assert job_on_page(page(others, JOB | {"url": URL}), URL, NOW, None).title == "Baker"
    assert job_on_page(page(others, JOB, body="<h1>Baker</h1>"), URL, NOW, None).title == "Baker"
    assert job_on_page(page(others), URL, NOW, None) is None


def test_microdata_is_read_with_each_property_in_its_own_scope():
    markup = """<div itemscope itemtype="https://schema.org/JobPosting">
      <p itemprop="hiringOrganization" itemscope><b itemprop="name">Crumb</b></p><h1 itemprop="name">Baker</h1>
      <time itemprop="datePosted" datetime="2026-05-02">Saturday</time>
      <p itemprop="jobLocation" itemscope><span itemprop="address" itemscope>
        <meta itemprop="streetAddress" content="Leeds, GB"></span></p>
      <div itemprop="description"><p>Bake.</p><p>Pay: <i itemprop="baseSalary">£13 an hour</i></p></div></div>"""
    read = with_facts(job_on_page(parse_text(markup), URL, NOW, "UTC"))
    assert (read.title, read.company, read.location, read.salary_min) == ("Baker", "Crumb", "Leeds, GB", 13)
    assert (iso(read.published), read.text) == ("2026-05-02T00:00:00Z", "Bake.\nPay: £13 an hour")


KEYS = st.sampled_from(["name", "value", "address", "minValue", "currency", "unitText", "addressCountry", "@id"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text("a1<>&", max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES)
def test_a_value_of_any_shape_in_any_field_costs_only_that_field(value):
    fields = ("url", "identifier", "description", "hiringOrganization", "jobLocation", "baseSalary", "salaryCurrency")
    assert job_on_page(page(JOB | dict.fromkeys(fields, value)), URL, NOW, "UTC").title == "Baker"
