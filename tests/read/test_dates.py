import subprocess
import sys
from datetime import UTC, datetime
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.read.dates import parse_common_date, parse_date
from monitor.text import iso

NOW = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
COMMON = {
    "2026-12-03": "2026-12-03T00:00",
    "2026-12-03T10:20:30.5+02:00": "2026-12-03T08:20",
    "2026-12-03 10:20:30 UTC": "2026-12-03T10:20",
    "2026-12-3T10:20:30-0500": "2026-12-03T15:20",
    "Thu, 03 Dec 2026 10:20:00 GMT": "2026-12-03T10:20",
    "Thu, 03 Dec 26 10:20:00 -0800": "2026-12-03T18:20",
    "Thu, 3 Dec 2026 10:20 EST": "2026-12-03T15:20",
    "Thu Dec 03 2026 10:20:00 GMT+0100": "2026-12-03T09:20",
    "December 3rd, 2026 at 1:05 p.m.": "2026-12-03T13:05",
    "Posted 03-Dec-2026": "2026-12-03T00:00",
    "Tue, 10 Nov 2026 02:00:00 America/Denver": "2026-11-10T09:00",
    "2026-07-10T02:00:00[Europe/Paris]": "2026-07-10T00:00",
    "4 out 2026": "2026-10-04T00:00",
    "2 days, 4 hours ago": "2027-01-02T08:00",
    "Dec 30": "2026-12-30T00:00",
    "Jan 2": "2027-01-02T00:00",
    "3. März 2026, 10:20 Uhr": "2026-03-03T10:20",
    "1er août 2026": "2026-08-01T00:00",
    "3 de diciembre de 2026": "2026-12-03T00:00",
    "3 декабря 2026": "2026-12-03T00:00",
    "03.12.2026": "2026-12-03T00:00",
    "25/12/2026": "2026-12-25T00:00",
    "12/25/26": "2026-12-25T00:00",
    "[2026/12/3]": "2026-12-03T00:00",
    "２０２６年12月3日 下午3:20": "2026-12-03T15:20",
    "12月3日": "2026-12-03T00:00",
    "2026년 12월 3일": "2026-12-03T00:00",
    "3 days ago": "2027-01-01T12:00",
    "an hour ago": "2027-01-04T11:00",
    "5m ago": "2027-01-04T11:55",
    "Posted Today": "2027-01-04T00:00",
    "Yesterday at 18:30": "2027-01-03T18:30",
    "vor 2 Tagen": "2027-01-02T12:00",
    "il y a une semaine": "2026-12-28T12:00",
    "hace 2 días": "2027-01-02T12:00",
    "3小时前": "2027-01-04T09:00",
    "昨天 08:15": "2027-01-03T08:15",
    "刚刚": "2027-01-04T12:00",
}


@pytest.mark.parametrize(("text", "moment"), COMMON.items())
def test_common_forms_are_read(text, moment):
    assert iso(parse_common_date(text, NOW, "UTC")).startswith(moment)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "03/04/2026",
        "03/04/2026 10:00 am",
        "2026",
        "May 2026",
        "30+ days ago",
        "2026-02-31",
        "0001-01-01",
        "USA Today",
        "Rated 4 out of 5",
    ],
)
def test_what_is_ambiguous_or_no_date_is_unknown(text):
    assert parse_date(text, NOW, "UTC") is None


def test_the_timezone_settles_only_dates_that_name_none():
    assert iso(parse_date("2026-12-03 08:00", NOW, "Asia/Shanghai")) == "2026-12-03T00:00:00Z"
    assert iso(parse_date("2026-12-03 08:00Z", NOW, "Asia/Shanghai")) == "2026-12-03T08:00:00Z"


def test_a_rarer_language_is_read_too():
    assert iso(parse_date("3 Δεκεμβρίου 2026", NOW, "UTC")) == "2026-12-03T00:00:00Z"


def test_common_forms_never_import_dateparser():
    script = (
        "import sys; from monitor.read.dates import parse_date;"
        f"[parse_date(text, 1.8e9, None) for text in {[*COMMON, 'Berlin', 'Issue 12, 2024', '03/04/2026']!a}];"
        "sys.exit('dateparser' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@settings(derandomize=True, deadline=None)
@given(st.integers(10**8, 4 * 10**9))
def test_iso_and_rfc_822_round_trip(seconds):
    moment = datetime.fromtimestamp(seconds, UTC)
    for text in (moment.isoformat(), format_datetime(moment)):
        assert parse_date(text, NOW, "Asia/Tokyo") == seconds


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0123456789:-+/. 年月日T²٣", "Dec", "ago", "days", "pm", "2026"])).map("".join))
def test_any_text_gives_a_moment_or_nothing(text):
    assert isinstance(parse_common_date(text, NOW, "UTC"), float | None)
