import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.config import literal, literal_secrets, resolve
from monitor.config.environment import expand
from monitor.model import UsageError
from monitor.scrubbing import scrub

URL = "https://example.org/jobs"


def source(**table):
    return resolve({"url": URL} | table, Path())


@pytest.mark.parametrize(
    "table",
    [
        {"url": "https://me:s3cr3tvalue@example.org/"},
        {"url": "https://s3cr3tvalue@example.org/"},
        {"url": "https://example.org/?q=a&api_key=s3cr3tvalue"},
        {"url": "https://example.org/?key=s3cr3tvalue"},
        {"proxy": "http://me:s3cr3tvalue@127.0.0.1:3128"},
        {"headers": {"Authorization": "Bearer s3cr3tvalue"}},
        {"headers": {"X-Api-Key": "s3cr3tvalue"}},
        {"headers": {"Cookie": "lang=de; id=s3cr3tvalue"}},
        {"cookies": {"id": "s3cr3tvalue"}},
        {"login": {"url": URL, "fields": {"user": "me", "pw": "s3cr3tvalue"}}},
        {"body": {"auth": {"token": "s3cr3tvalue"}}},
        {"body": '{"token": "s3cr3tvalue"}'},
    ],
)
def test_a_secret_is_found_wherever_it_is_typed_and_kept_out_of_names(table, monkeypatch):
    found = source(**table)
    assert found.secrets == ("s3cr3tvalue",)
    assert "s3cr3t" not in found.name + found.shown_url
    assert literal_secrets(table) == list(table)

    monkeypatch.setenv("VALUE", "s3cr3tvalue")
    from_environment = json.loads(json.dumps(table).replace("s3cr3tvalue", "${VALUE}"))
    assert source(**from_environment).secrets == ("s3cr3tvalue",)
    assert literal_secrets(from_environment) == []


def test_ordinary_words_are_not_scrubbed(monkeypatch):
    monkeypatch.setenv("CITY", "Zhengzhou")
    monkeypatch.setenv("SITE", "https://jobs2.example.org/careers")
    found = source(
        url="${SITE}?key=designer&city=${CITY}&author=marianne",
        cookies={"lang": "english", "consent": "true"},
        login={"url": URL, "fields": {"user": "engineer", "password": "password"}},
    )
    assert found.secrets == ()
    assert found.shown_url == "${SITE}?key=designer&city=${CITY}&author=marianne"


def test_a_password_is_scrubbed_as_typed_and_as_an_address_spells_it():
    found = source(login={"url": URL, "fields": {"password": "open sesame!"}})
    assert scrub("open sesame! open%20sesame%21 open+sesame%21", found.secrets) == "*** *** ***"


def test_the_token_in_a_private_feeds_path_is_a_secret(monkeypatch):
    monkeypatch.setenv("FEED", "https://example.org/private/9f8e7d6c5b4a3210/rss")
    found = source(url="${FEED}")
    assert (found.name, found.secrets) == ("${FEED}", ("9f8e7d6c5b4a3210",))


def test_labels_hold_no_secret_and_the_config_gathers_every_one(loaded):
    config = loaded(
        """database = "postgresql://me:hunter2db@db/x"\npassword = "hunter2web"
        broker = "redis://:hunter2redis@queue"\nheartbeat = "https://example.org/ping/hunter2beat"
        [[source]]\nurl = "https://example.org/?token=hunter2feed"
        [[notify]]\nurl = "tgram://123456:hunter2bot/99"
        [[notify]]\nurl = "mailtos://me:hunter2mail@example.org"
        [[notify]]\nwebhook = "https://example.org/hooks/hunter2hook"\nsecret = "whsec_hunter2sign0"
        [[export]]\nto = "mysql://me:hunter2sql@db/x"
        """
    )
    labels = [part.label for part in config.channels + config.exports]
    assert labels == ["tgram://", "mailtos://example.org", "https://example.org", "mysql://db/x"]
    assert "hunter2" not in scrub(config.text, config.secrets) + repr(config)


def test_a_short_password_is_scrubbed_from_an_address_only():
    found = source(url="https://me:cat@example.org:8443/@cat")
    assert scrub(f"cat sitter: {found.url}", found.secrets) == "cat sitter: https://***example.org:8443/@cat"
    assert source(url="https://example.org:8443/@cat").shown_url == "https://example.org:8443/@cat"


@pytest.mark.parametrize(
    "url", ['"ftp://me:hunter22@a.example"', '"https://me:hunter22@a', '"me:hunter22@a"', '"https://me:hunter22/#@a"']
)
def test_an_error_does_not_repeat_a_password(loaded, url):
    with pytest.raises(UsageError) as caught:
        loaded(f"[[source]]\nurl = {url}\n")
    assert "hunter22" not in str(caught.value)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["$", "{", "}", "${", "$${", "${PATH}", "PATH", "a"])).map("".join))
def test_a_literal_is_never_expanded(text):
    assert expand(literal(text), {}) == text
