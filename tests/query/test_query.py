import re
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from monitor.model import Posting, UsageError
from monitor.query import parse, with_topics
from monitor.query.facts import yearly_pay
from monitor.query.lexing import MAX_LENGTH
from monitor.query.syntax import MAX_DEPTH
from monitor.query.words import TOKEN_MARKS, sought, tokens
from monitor.text import fold

quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)
JOB = Posting(title="Python developer", company="Acme", location="Berlin", text="You report to senior staff.")


def paid(low, high, period="year"):
    return Posting(title="Cook", salary_min=low, salary_max=high, salary_period=period)


@pytest.mark.parametrize(
    ("query", "title", "other"),
    [
        ("cto", "International CTO", "Director"),
        ("zurich", "Zürich office", "Zuricher"),
        ("Łódź straße", "LODZ, STRASSE 1", "Lodz"),
        ("c++", "C/C++17 developer", "C developer"),
        ("c#", "Ｃ＃/.NET", "C++"),
        ("c", "C, Go", "C# and C++"),
        ("r", "R programmer", "R&D lead"),
        (".net", "ASP.NET Core", "Net income at example.net"),
        ("java", "Java™ 5+ years", "JavaScript"),
        ("develop*", "Developers", "Redevelopment"),
        ('"data engineer"', "Data  Engineer", "Engineer, data"),
        ('"data eng*"', "Data engineer", "Data science"),
        ("front-end", "Frontend lead", "End of the front"),
        ("front-end", "Front end lead", "Front"),
        ("node.js", "NodeJS", "Node"),
        ("10:30", "Opens at 10:30", "30 of 10"),
        ("https://example.org/a?b=1,c", "See https://example.org/a?b=1,c", "example.org"),
        ("招聘", "公开招聘公告", "招标，聘用"),
        ("聘", "招聘会", "招标"),
        ("python工程师", "高级Python工程师岗位", "Python工程"),
        ("エンジニア", "ｼｽﾃﾑｴﾝｼﾞﾆｱ募集", "エンシニア"),
        ("채용", "신입 채용을 시작", "채소"),
        ("नौकरी", "सरकारी नौकरी", "नौकर"),
        ("portland or", "Portland, OR", "Portland, ME"),
    ],
)
def test_a_term_finds_whole_words_in_any_script(query, title, other):
    assert parse(query).test(Posting(title=title)) is True
    assert parse(query).test(Posting(title=other)) is False


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("", True),
        ("python acme berlin staff", True),
        ("python paris", False),
        ("python (remote OR berlin) -senior", True),
        ("java paris OR python", True),
        ("-text:senior", False),
        ("-(java OR python)", False),
        ("-(-staff)", True),
        ("title:staff", False),
        ("location:(paris OR berlin) company:acme", True),
        ("source:acme tag:jobs", True),
        ("tag:news", False),
        ('tag:"eu jobs"', False),
    ],
)
def test_operators_and_fields_combine(query, matches):
    assert parse(query).test(JOB, source="acme-careers", tags=["eu", "jobs"]) is matches


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("“data engineer”", '"data engineer"'),
        ("「数据」", '"数据"'),
        ("a\u3000（b ＯＲ c）", "a (b OR c)"),
        ("a AND NOT b", "a -b"),
        ("a or b|c", "a OR b OR c"),
        ("a –b", "a -b"),
        ("a，b; c", "a b c"),
        ("Title： a", "title:a"),
        ("remote:no", "-remote"),
        *((pay, "salary>=70000") for pay in ("salary>=70k", "salary >= 70,000", "Salary:>=70K", "salary≥7万")),
        *((pay, "salary>=70500") for pay in ("salary>=70.5k", "salary>=70.500", "salary=>70,5k")),
    ],
)
def test_a_query_as_people_type_it_is_the_clean_query(typed, clean):
    assert parse(typed).tree == parse(clean).tree


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("titel:cook", "did you mean title:?"),
        ("city:paris", "did you mean location:?"),
        ("zzz:a", "the fields are title"),
        ("a (b", "never closed"),
        ("a) b", "never opened"),
        ('"a b', "quotation mark"),
        ("OR a", "on each side"),
        ("a OR", "missing"),
        ("title:", "missing"),
        ("a - b", "right before"),
        ("*end", "end of a word"),
        ("salary>=lots", "salary>=70000"),
        ("salary:70k", "salary>=70000"),
        ("pay>5", "only salary"),
        ("???", "no letter"),
        ("(" * (MAX_DEPTH + 1) + "a", "nested"),
        ("a" * (MAX_LENGTH + 1), "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_explained(query, says):
    with pytest.raises(UsageError, match=re.escape(says)):
        parse(query)


def test_an_error_points_at_the_fault_after_wide_characters():
    with pytest.raises(UsageError) as raised:
        parse("招聘 titel:a")
    assert str(raised.value).splitlines()[1:] == ["  招聘 titel:a", "       ^"]


def test_remote_goes_by_the_flag_and_else_by_the_word():
    mentions = Posting(title="Cook", text="No remote work")
    assert parse("remote").test(replace(JOB, remote=True))
    assert not parse("remote").test(replace(mentions, remote=False))
    assert parse("remote").test(mentions)
    assert parse('"remote"').test(replace(mentions, remote=False))


def test_a_range_of_pay_passes_if_its_nearer_end_does():
    assert parse("salary>=70k salary<=50k").test(paid(50_000, 70_000))
    assert not parse("salary>70k").test(paid(50_000, 70_000))
    assert yearly_pay(paid(None, 5000, "month")) == (60_000, 60_000)


@pytest.mark.parametrize("posting", [paid(None, None), paid(40, 50, None)])
def test_unstated_pay_passes_a_test_and_its_negation(posting):
    assert parse("salary>=70k -salary>=70k").test(posting)


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("python -senior", True),
        ("django", None),
        ("django OR python", True),
        ("django -python", False),
        ("-text:django", None),
        ("-text:senior", False),
        ("location:paris", False),
        ("department:sales", None),
        ("salary>=70k", None),
        ("-remote", None),
    ],
)
def test_an_unread_posting_is_undecided_only_if_its_page_could_decide(query, answer):
    assert parse(query).test(JOB, unread=True) is answer


def test_reasons_give_only_the_facts_that_decided():
    assert parse("python (remote OR paris)").reasons(replace(JOB, remote=True)) == "python in the title, remote"
    assert parse("python java -developer").reasons(JOB) == "no java, developer in the title"
    assert parse("salary>=70k").reasons(paid(2000, 3000, "month")) == "pays 24,000 to 36,000 a year"
    assert parse("a OR b OR c OR d OR e OR f OR g").reasons(JOB).endswith("no e, and 2 more")


def test_words_are_the_terms_in_a_postings_favour():
    assert parse('Python "data science" dev* -senior tag:x salary>1').words == ("python", "data science", "dev")


PIECES = ["a", "b", "OR", "or", "-", "(", ")", '"', "*", "title:", "text:", "remote", "salary>=", "7k", " ", " ", "招"]
texts = st.text("ac+#.& é北京招，ßnet1", max_size=14)


@quick
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), texts, texts)
def test_any_query_is_refused_or_gives_an_early_answer_that_more_text_keeps(text, known, more):
    with suppress(UsageError):
        early = parse(text).test(Posting(title="a", text=known), unread=True)
        final = parse(text).test(Posting(title="a", text=f"{known}\n{more}"))
        assert isinstance(final, bool)
        assert early in (None, final)


@quick
@given(st.text("北京招聘，", max_size=8), st.text("北京招聘", min_size=1, max_size=3))
def test_chinese_matches_exactly_as_a_substring(text, word):
    assert parse(word).test(Posting(title=text)) is (word in text)


@quick
@given(st.text())
def test_every_token_is_in_the_folded_text(text):
    assert all(token in fold(text) and " " not in token for token in tokens(text))


@quick
@given(texts, st.data())
def test_fts5_finds_a_phrase_in_the_tokens_exactly_when_a_query_does(text, data):
    phrase = text[data.draw(st.slices(len(text)))]
    wanted, prefix = sought(phrase)
    if wanted:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute(f"create virtual table t using fts5(x, tokenize=\"ascii tokenchars '{TOKEN_MARKS}'\")")
            db.execute("insert into t values (?)", [" ".join(tokens(text))])
            found = db.execute("select 1 from t where t match ?", [f'"{" ".join(wanted)}"' + "*" * prefix]).fetchall()
        assert bool(found) is parse(f'"{phrase}"').test(Posting(title=text))


def test_a_topic_means_its_query_and_a_minus_means_all_the_rest():
    topics = {"Snakes": "python -senior", "All": "", "Both": "topic:snakes OR rust", "Loop": "topic:loop"}
    posting = Posting(title="Developer", text="python")
    answers = {"topic:snakes": True, "-topic:snakes": False, 'topic:"both"': True, "topic:all cook": False}
    for text, answer in answers.items():
        assert parse(with_topics(text, topics)).test(posting) is answer
    for text, said in (("topic:loop", "refers to itself"), ("topic:none", "the topics are Snakes")):
        with pytest.raises(UsageError, match=said):
            with_topics(text, topics)
