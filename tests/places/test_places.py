import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor import places
from monitor.places import gazetteer

COUNTRIES = """
Tacoma, WA = US
Berlin, CT = US
Berlin, BE, DE = DE
Paris, ME = US
Paris, Maine = US
London, Ontario = CA
London, NY = GB US
Lyon, Amsterdam, New York = FR NL US
Perth, WA = AU
Pune, IN = IN
Gary, IN = US
Salem, OR or Remote = US
Leeds OR Lyon = GB FR
REMOTE IN SPAIN = ES
US-CA-Dublin = US
IN, KA, Bengaluru = IN
CA-ON-Toronto = CA
Tbilisi, Georgia = GE
Savannah, Georgia = US
Egham, Surrey = GB
Bergamo (BG) = IT
Santa Fe, New Mexico = US
Belfast, Northern Ireland = GB
69190 Walldorf = DE
Frankfurt am Main = DE
Frankfurt/Main = DE
Nowhereville, TX = US
Nowhereville, DE = DE
12 Sydney Street, Leeds = GB
austin, tx = US
Remote (U.S.) = US
Deutschland = DE
Москва = RU
서울 강남구 = KR
大阪府大阪市北区 = JP
新竹市 = TW
香港 = HK
上海市南京西路 = CN
河南省郑州市金水区 = CN
柏林 = DE
Valencia = ES
Worldwide (US hours) =
Ste. 4, Tacoma = US
Kowloon, Hong Kong, China = HK
中国台湾 = TW
Newcastle = GB
Head Office =
Main Campus =
Multiple Locations =
Anywhere in the world =
Flexible / Remote =
To be determined =
N/A =
TBD =
全国 =
"""


@pytest.mark.parametrize("case", COUNTRIES.strip().splitlines())
def test_a_location_gives_its_countries(case):
    location, _, codes = case.partition("=")
    assert places.countries_of(places.resolve(location.strip())) == tuple(codes.split())


@pytest.mark.parametrize(
    ("location", "around"),
    [
        ("München", "bavaria"), ("München", "巴伐利亚"), ("Nuremberg, Germany", "Bayern"), ("洛阳", "河南"),
        ("Zhengzhou", "henan"), ("新郑市", "郑州"), ("金水区", "zhengzhou"), ("Beijing", "北京"), ("海淀区", "beijing"),
        ("Oakland", "california"), ("Cologne", "köln"), ("NYC", "new york"), ("Maidstone", "kent"), ("Leeds", "uk"),
        ("Brooklyn, NY", "纽约州"), ("Suzhou", "江苏"), ("深圳·南山区", "shenzhen"), ("Tokyo", "東京"),
        ("昆山", "苏州"),
        ("Washington, DC", "district of columbia"), ("Ithaca, NY", "纽约州"), ("Metairie, LA", "louisiana"),
    ],
)  # fmt: skip
def test_a_place_lies_in_those_around_it_under_any_of_their_names(location, around):
    (place,) = places.resolve(location)
    assert set(places.lineage(place)) & set(places.named(around))


def test_only_names_that_are_no_everyday_words_are_famous():
    assert all(map(places.famous, ("london", "Germany", "郑州", "texas", "münchen")))
    assert not any(map(places.famous, ("reading", "mobile", "phoenix", "java", "spring", "us", "阿里")))


def test_a_location_that_counts_its_places_is_partial():
    assert all(map(places.is_partial, ("3 Locations", "Leeds +2 more", "Multiple locations", "北京等3个城市")))
    assert not any(map(places.is_partial, (None, "Leeds", "Building 3, Leeds", "Remote, UTC+2")))


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*",;-/( 市区路.'", "CA", "in", "OR", "New", "York", "北京", "EMEA"]) | st.text(max_size=2)
    )
)
def test_any_text_gives_places_whose_countries_are_known(pieces):
    assert set(places.countries_of(places.resolve("".join(pieces)))) <= set(places.countries())


def test_every_name_in_the_table_is_found_by_its_search():
    for line in gazetteer._table().decode().strip().split("\n")[::997]:
        key, entries = line.split("\t")
        assert len(gazetteer.look_up(key)[0]) == len(entries.split())


def test_checking_a_query_opens_neither_the_names_nor_the_rates():
    script = """
from monitor import query, rates
from monitor.places import gazetteer
query.parse("berlin location:河南 eligible:germany salary>=€80k")
print(gazetteer._table.cache_info().currsize, rates.bundled.cache_info().currsize)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0", "0"]
