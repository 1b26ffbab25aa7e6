"""Places, pay and deadlines, from a posting's words to a query's answer."""

import pytest

from monitor import rates
from monitor.model import Attachment, Posting, UsageError
from monitor.query import parse
from monitor.read.facts import with_facts
from monitor.text import from_iso

NOW = from_iso("2027-01-05T12:00:00")


def job(location=None, text=None, title="Clerk", **fields):
    return with_facts(Posting(title=title, location=location, text=text, **fields), NOW)


def passing(query, *jobs):
    return [n for n, each in enumerate(jobs) if parse(query).test(each, now=NOW)]


def test_a_location_holds_the_places_within_it():
    jobs = [job(place) for place in ("Kiel", "Graz", "Berlin, NH", "洛阳市", "Remote - Europe")]
    assert passing("location:germany", *jobs) == passing("location:德国", *jobs) == passing("germany", *jobs) == [0]
    assert passing("location:europe", *jobs) == [0, 1, 4]
    assert passing("地点：河南", *jobs) == [3]
    assert passing("-location:(us OR china)", *jobs) == [0, 1, 4]


def test_a_bare_place_is_not_sought_in_the_text_of_a_job_that_has_a_place():
    text = "We also have offices in London. You will do some reading."
    jobs = job("Lisbon", text), job(None, text), job("伦敦"), job("Lisbon", title="Clerk for London accounts")
    assert passing("london", *jobs) == [1, 2, 3]
    assert passing("text:london", *jobs) == passing("reading", *jobs) == [0, 1]
    assert parse("london").reasons(jobs[0]) == "the job is not in london"


def test_a_place_under_a_label_in_the_text_fills_a_gap_or_a_count():
    assert job(None, "招聘人数：2\n工作地点：郑州市 薪资待遇：面议").location == "郑州市"
    assert job("3 Locations", "Locations: Leeds, Derby, York\nAbout us").location == "Leeds, Derby, York"
    assert job(None, "Location: to be agreed").location is None
    assert job("Oslo", "Location: Leeds").countries == ("NO",)


@pytest.mark.parametrize(
    ("posting", "eligible"),
    [
        (job("Kiel"), True),
        (job("Remote - DACH"), True),
        (job("Remote, Europe or Canada"), True),
        (job("Austin, TX; Remote"), False),
        (job("Austin, TX; Remote (worldwide)"), True),
        (job("Vienna or Remote"), True),
        (job(None, "This role is based in our Kiel office and reports to London."), True),
        (job(None, "About us\nLocation\nKiel\nYour tasks"), True),
        (job(None, "Dienstort ist Kiel."), True),
        (job(None, "Our founders are based in Kiel."), False),
        (job("Remote", "We hire everywhere."), True),
        (job("Remote", "You must be based in the EU."), True),
        (job("Remote", "You must be located in the U.S. to apply."), False),
        (job("Remote", title="Clerk (Remote, Canada)"), False),
        (job("Remote (outside the US)"), True),
        (job("Remote - Europe, excluding Germany"), False),
        (job("Remote - APAC"), False),
        (job("EMEA - Lyon"), False),
        (job("Lyon", remote=True), False),
        (job(), False),
    ],
)
def test_eligible_passes_jobs_there_and_remote_ones_that_do_not_rule_it_out(posting, eligible):
    assert parse("eligible:germany").test(posting) is eligible
    assert parse("eligible:kiel").test(posting) is eligible


@pytest.mark.parametrize(
    ("text", "remote"),
    [
        ("This is a fully remote role.", True),
        ("The position is 100% remote, with one onsite meeting a year.", True),
        ("Please note that this role is not remote.", False),
        ("Remote work is not available.", False),
        ("This is a hybrid role, with some remote work.", False),
        ("You will be in our Leeds office three days a week, and may work remotely in August.", False),
        ("You will run a hybrid cloud for remote teams.", None),
        ("This role is remote, or a hybrid role if you live nearby.", None),
    ],
)
def test_only_what_the_text_says_of_the_job_itself_sets_the_flag(text, remote):
    assert job("Leeds", text).remote is remote


def test_pay_is_converted_only_if_the_query_names_a_currency():
    stated = (
        "INR 900,000 a year",
        "£90,000 a year",
        "€80,000 a year",
        "€79,990 a year",
        "PKR 9,000 a month",
        "70,000 a year",
    )
    jobs = [job(salary_text=text) for text in stated]
    for spelling in ("€80k", "80k€", "80,000 EUR", "EUR 80k", "80keur", "8万欧元"):
        assert passing(f"salary>={spelling}", *jobs) == [1, 2, 4, 5], spelling
    assert passing("-salary>=€80k", *jobs) == [0, 3, 4, 5]
    assert passing("salary>=80k", *jobs) == [0, 1, 2, 4]
    assert passing("salary>=200kPKR", *jobs) == [0, 1, 2, 3, 5]
    assert parse("salary>=€80k").reasons(jobs[1]).endswith(f"EUR at the rates of {rates.bundled().date})")


def test_pay_can_be_asked_for_by_the_month_or_the_hour():
    jobs = job(salary_text="1.5-2.5万/月"), job(salary_text="8千-1万/月"), job(salary_text="20-30万/年")
    assert passing("月薪>=2万", *jobs) == passing("salary>=20k/month", *jobs) == passing("年薪≥24万元", *jobs) == [0, 2]


@pytest.mark.parametrize(
    ("location", "text", "pay"),
    [
        ("Leeds", "Good prospects.\n£40,000 - £48,000 plus benefits", (40_000, 48_000, "GBP", "year")),
        ("Leeds", "We pay £14.50 an hour.", (14.5, 14.5, "GBP", "hour")),
        ("Remote", "Zone 1\n$150,000—$180,000 USD\nZone 2\n$120,000—$160,000 USD", (120_000, 180_000, "USD", "year")),
        ("Remote", "Salary: Porto €40k-€50k. Leeds £70k-£90k.", (70_000, 90_000, "GBP", "year")),
        ("Porto", "Salary: Porto €40k-€50k. Leeds £70k-£90k.", (40_000, 50_000, "EUR", "year")),
        ("Remote", "Salary: $80k-$90k, OTE $150k-$170k", (80_000, 90_000, "USD", "year")),
        ("Remote", "Salary: from $70k, rising to $95k", (70_000, 95_000, "USD", "year")),
        ("Recife", "Salário: R$ 6 a 8 mil por mês", (6000, 8000, "BRL", "month")),
        ("Łódź", "Wynagrodzenie: 12-16 tys. zł miesięcznie", (12_000, 16_000, "PLN", "month")),
        ("Remote", "You will close deals of $50k-$150k.", (None,) * 4),
        ("Remote", "A learning budget of $1,000 - $2,000 a year.", (None,) * 4),
        (None, "Nurses there make $70,000 - $90,000 a year, the union said.", (None,) * 4),
    ],
)
def test_pay_is_read_from_a_jobs_text(location, text, pay):
    read = job(location, text)
    assert (read.salary_min, read.salary_max, read.salary_currency, read.salary_period) == pay


def test_has_requires_what_it_names():
    jobs = job(salary_text="€3,000"), job(deadline="2027-02-01"), job(attachments=(Attachment("a", "http://a/"),))
    assert [passing(f"has:{name}", *jobs) for name in ("salary", "deadline", "attachments")] == [[0], [1], [2]]


def test_closing_within_a_time_leaves_out_what_has_closed():
    jobs = [job(deadline=day) for day in ("2027-01-04", "2027-01-05T17:00", "2027-01-25", "2027-01-26", None)]
    assert passing("deadline<=20d", *jobs) == [1, 2]
    assert passing("deadline>2w", *jobs) == [2, 3]
    assert passing("-deadline<today", *jobs) == [1, 2, 3, 4]
    assert passing("deadline<=2027-01-05", *jobs) == [0, 1]


@pytest.mark.parametrize(
    "query", ["location:bristol", "eligible:germany", "has:salary", "has:attachment", "deadline<=9d", "salary>€1"]
)
def test_a_row_whose_page_could_still_say_is_undecided(query):
    assert parse(query).test(job("3 Locations"), unread=True) is None


@pytest.mark.parametrize(
    "query",
    [
        "/data engineer/i", "title:/^data/", "eng.*r", r"\bdata\b", "^Senior", "[Pp]ython", "py(thon|torch)", "colou?r",
        "data NEAR/5 python", "data NEAR python", "a AROUND(3) b", '"data engineer"~3', "python^2", "$50k..80k",
        "a XOR b", "年龄<35", "薪资>=2万", "title=python", "pay>=5", "salary>=80kxyz", "salary=80k", "deadline<=soon",
        "deadline:tomorrow", "deadline<=2027-02-30", "has:car", "eligible:narnia", "is:nice",
    ],
)  # fmt: skip
def test_a_query_that_cannot_mean_what_it_seems_to_is_refused(query):
    with pytest.raises(UsageError, match="in the query, at character"):
        parse(query)


@pytest.mark.parametrize(
    "query",
    ["CI/CD", "url:/jobs/", '"/jobs/"', "near london", "[python OR go]", "https://a.org/?q=1", "C++ / C#", "why?"],
)
def test_what_only_looks_like_a_pattern_is_not_refused(query):
    assert parse(query).words


def test_chinese_conjunctions_mean_what_they_say():
    assert parse("设计 或 美术 且 郑州").tree == parse("设计 OR 美术 郑州").tree
