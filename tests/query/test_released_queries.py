"""Queries that found what they meant in 0.1 still do, as a refused one would stop the whole config from loading."""

import pytest

from monitor.model import Posting, UsageError
from monitor.query import parse


@pytest.mark.parametrize("query", ["engineer.*", "(engineer.* OR cook) w/401k", "url:id=5", "w/2"])
def test_it_still_finds_its_posting(query):
    assert parse(query).test(Posting(title="Engineering lead w/401k, w/2", url="https://example.org/job?id=5"))
    assert not parse(query).test(Posting(title="Cook", url="https://example.org/job?id=6"))


@pytest.mark.parametrize("query", ["status: open", "deadline: friday", "topic: ai", "jobId=12", "a w/5 b", "eng.*r"])
def test_a_new_refusal_names_the_step_and_the_step_works(query):
    with pytest.raises(UsageError, match="put it in quotes"):
        parse(query)
    assert parse(f'"{query}"').words
