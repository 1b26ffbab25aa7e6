import json
import re
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.config import document, load, locate, make_source, parse_duration, resolve, written_sources
from monitor.config.loading import setting_readers
from monitor.config.outputs import CHANNEL_READERS, export_readers
from monitor.config.sources import readers
from monitor.config.values import Schedule
from monitor.model import Browser, Login, Source, UsageError

ROOT = Path(__file__).parents[2]
SOURCE = '[[source]]\nname = "acme"\nurl = "https://example.org/jobs"\n'
HOOK = '[[notify]]\nwebhook = "https://example.org/hook"\n'


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_config_path", lambda *_, **__: tmp_path / "config")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path / "share")
    monkeypatch.delenv("MONITOR_CONFIG", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_config_is_the_option_then_the_variable_then_this_folder_then_the_users(home, monkeypatch):
    assert locate(None) == home / "config/config.toml"
    (home / "config.toml").touch()
    assert locate(None) == home / "config.toml"
    monkeypatch.setenv("MONITOR_CONFIG", "other.toml")
    assert locate(None) == home / "other.toml"
    assert locate(Path("named.toml")) == home / "named.toml"


def test_only_the_default_config_may_be_missing(home):
    config = load(locate(None))
    assert (config.sources, config.database) == ((), str(home / "share/monitor.db"))
    with pytest.raises(UsageError, match=r"typo\.toml"):
        load(home / "typo.toml")
    assert load(home / "typo.toml", missing_ok=True).database == str(home / "data/monitor.db")


def test_the_shipped_config_has_no_live_source():
    config = load(ROOT / "config.toml")
    assert config.sources == config.channels == ()


def test_settings_are_typed_and_paths_are_relative_to_the_file(loaded, path):
    config = loaded('database = "db/x.db"\npace = "30m"\nkeep = "1y"\ntimezone = "Asia/Shanghai"\n' + SOURCE + HOOK)
    assert (config.database, config.folder) == (str(path.parent / "db/x.db"), path.parent / "db")
    assert (config.pace, config.keep, config.keep_checks) == (1800, 365 * 86400, 30 * 86400)
    assert config.sources[0].timezone == config.channels[0].timezone == "Asia/Shanghai"
    assert loaded('database = "postgres://db/x"').database == "postgresql://db/x"


def test_one_value_stands_for_a_list_of_one(loaded, path):
    (source,) = loaded(
        SOURCE
        + """tags = "work"\non = "closed"\nignore = ".ad"\nallow = '/news/'\ncookies = "jar.txt"
        form = { city = "郑州", page = 1, keyword = ["a", "b"] }
        browser = { click = "text=More" }
        login = { url = "https://example.org/in", fields = { pin = 12 } }
        body = { since = 2026-01-02 }"""
    ).sources
    assert (source.tags, source.on, source.ignore, source.allow) == (("work",), ("closed",), (".ad",), ("/news/",))
    assert source.form == {"city": ("郑州",), "page": ("1",), "keyword": ("a", "b")}
    assert source.browser == Browser(click=("text=More",))
    assert source.login == Login("https://example.org/in", {"pin": "12"})
    assert source.cookies == str(path.parent / "jar.txt")
    assert (source.method, source.body) == ("POST", {"since": "2026-01-02"})


def test_a_source_overrides_defaults_but_adds_to_their_headers(loaded):
    defaults = '[defaults]\ntimeout = "5s"\ntags = "a"\nheaders = { A = "1", b = "2" }\n'
    (source,) = loaded(defaults + SOURCE + 'tags = "b"\nheaders = { B = "3" }').sources
    assert (source.timeout, source.tags, source.headers) == (5, ("b",), {"A": "1", "B": "3"})


def test_selectors_may_be_jmespath_and_fields_may_be_templates(loaded):
    (source,) = loaded(SOURCE + "select = 'data[?open].title'\nfields.url = '/jobs/{id}'").sources
    assert (source.select, source.fields) == ("data[?open].title", {"url": "/jobs/{id}"})


def test_a_short_max_interval_lowers_the_unwritten_minimum(loaded):
    assert loaded(SOURCE + 'max_interval = "1m"').sources[0].min_interval == 60


def test_made_names_are_unique_and_do_not_depend_on_order(loaded):
    urls = ["https://www.example.org/a/", "http://example.org/a", "https://example.org/b?q=%E8%AE%BE%E8%AE%A1"]
    urls += ["https://example.org/" + "x" * 200 + end for end in "12"]

    def names(urls):
        return {s.url: s.name for s in loaded("".join(f'[[source]]\nurl = "{url}"\n' for url in urls)).sources}

    assert names(urls) == names(urls[::-1])
    assert len(set(names(urls).values())) == len(urls)
    assert max(map(len, names(urls).values())) <= 64
    assert names(urls)[urls[2]] == "example.org/b?q=设计"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SOURCE + 'mach = "x"', ["'acme'", "'mach'", "did you mean 'match'"]),
        (SOURCE + 'interval = "1h"', ["did you mean 'every'"]),
        (SOURCE + 'secrets = ["x"]', ["unknown key 'secrets'"]),
        (SOURCE + 'shown_url = "x"', ["unknown key 'shown_url'"]),
        (SOURCE + 'kind = "rss"', ["kind", "did you mean 'feed'"]),
        (SOURCE + "every = 30", ["every", '"30m"']),
        (SOURCE + 'every = "2 huors"', ["did you mean '2 hours'"]),
        (SOURCE + 'every = "daily"', ["did you mean '1d'"]),
        (SOURCE + "every = 5m", ["line 4", "every", "quotes"]),
        (SOURCE + 'timezone = "new york"', ["did you mean 'America/New_York'"]),
        (SOURCE + 'match = "(python"', ["'acme'", "match"]),
        (SOURCE + 'select = "div[["', ["select", "XPath"]),
        (SOURCE + 'fields = { title = "a[[" }', ["fields: title"]),
        (SOURCE + 'paging = { pgae = "p" }', ["'acme'", "paging", "pgae"]),
        (SOURCE + 'fields.titel = "a"', ["fields", "did you mean 'title'"]),
        (SOURCE + 'deny = "(a"', ["deny", "regular expression"]),
        (SOURCE + 'headers = { A = "x\\r\\nB: y" }', ["headers: A", "one line"]),
        (SOURCE + 'headers = { "A b" = "x" }', ["header's name"]),
        (SOURCE + 'min_interval = "2h"\nmax_interval = "1h"', ["longer than max_interval"]),
        (SOURCE + "weight = nan", ["weight"]),
        (SOURCE + "max_pages = 0", ["max_pages"]),
        (SOURCE + 'paused = "maybe"', ["paused", "true or false"]),
        (SOURCE + "browser = { scrol = 1 }", ["browser", "did you mean 'scroll'"]),
        (SOURCE + 'login = { url = "https://example.org" }', ["login", "fields"]),
        (SOURCE + 'proxy = "${NOT_SET_ANYWHERE}"', ["proxy", "NOT_SET_ANYWHERE is not set"]),
        (SOURCE + 'body = "${A:-b}"', ["body", "$${"]),
        (SOURCE + 'pace = "1h"', ["pace", "top of the file"]),
        (SOURCE + 'url = "https://example.org"', ["line 4", "[[source]] line missing"]),
        (SOURCE + SOURCE, ["'acme'", "an earlier source"]),
        ('[[source]]\nurl = "example.org"', ["url", "https://"]),
        ('[[source]]\nurl = "https://example.org:99999"', ["url", "port"]),
        ('[[source]]\nmatch = "x"', ["source number 1", "url: is missing"]),
        ('[source]\nurl = "https://example.org"', ["double brackets"]),
        ('[[sources]]\nurl = "https://example.org"', ["did you mean 'source'"]),
        ('host_delay = "1s"', ["[defaults]"]),
        ('[defaults]\ntimout = "1s"', ["[defaults]", "did you mean 'timeout'"]),
        ('keep = "6m"', ["keep", "minutes", "180d"]),
        ('pace = "0s"', ["pace"]),
        ("pace = “1h”", ["straight quotes"]),
        ('database = "C:\\Users\\me\\m.db"', ["database", "single quotes"]),
        ('database = "C:\\temp\\new.db"', ["database", "Windows path"]),
        ('database = "mysql://db/x"', ["postgresql://"]),
        ("[[notify]]\nname = 'me'", ["me", "either url"]),
        (HOOK + HOOK, ["number 2", "twice"]),
        (HOOK + 'quiet = "22-7"', ["quiet", '"08:00"']),
        (HOOK + 'digest = "8am"', ["digest", '"08:00"']),
        (HOOK + 'secret = "not base64!"', ["secret", "base64"]),
        ('[[export]]\nto = "a.csv"\nsplit = 5', ["split", "MB"]),
        ('[[export]]\nto = "a.csv"\n[[export]]\nto = "a.csv"\nquery = "x"', ["same place"]),
    ],
)
def test_a_mistake_is_named_with_its_place_and_remedy(loaded, text, words):
    with pytest.raises(UsageError) as caught:
        loaded(text)
    assert [word for word in ["config.toml", *words] if word not in str(caught.value)] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_config_saved_by_notepad_works(path, encoding):
    path.write_bytes((SOURCE + 'tags = "招聘"\n').replace("\n", "\r\n").encode(encoding))
    assert load(path).sources[0].tags == ("招聘",)


def test_a_config_in_a_legacy_encoding_is_refused_by_line(path):
    path.write_bytes((SOURCE + 'tags = "Köln"\n').encode("cp1252"))
    with pytest.raises(UsageError, match="line 4 is not UTF-8"):
        load(path)


def test_digests_and_quiet_hours_are_typed(loaded):
    daily, often = loaded(HOOK + 'digest = "08:30"\nquiet = "22:00-07:00"\n' + HOOK + 'digest = "2h"').channels
    assert (daily.digest, daily.quiet) == (Schedule.daily(510), (1320, 420))
    assert often.digest == Schedule(7200)
    assert daily.key != often.key
    assert daily.label != often.label


def test_a_channel_keeps_its_key_when_its_match_or_its_token_changes(loaded, monkeypatch):
    keys = set()
    for token, match in [("one", "a"), ("two", "b")]:
        monkeypatch.setenv("TOKEN", token)
        keys.add(loaded(f'[[notify]]\nurl = "ntfy://${{TOKEN}}"\nmatch = "{match}"').channels[0].key)
    assert len(keys) == 1


def test_an_export_goes_beside_the_config(loaded, path):
    (export,) = loaded('[[export]]\nto = "a.csv"\ncolumns = "title, url"\nsplit = "2MB"').exports
    assert export.to == str(path.parent / "a.csv")
    assert (export.columns, export.split, export.every) == (("title", "url"), 2_000_000, Schedule(3600))


def test_a_worker_rebuilds_the_same_source_from_its_written_table(loaded, path, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "t0ps3cretvalue")
    config = loaded(
        'timezone = "UTC"\n[defaults]\nheaders = { Authorization = "Bearer ${API_TOKEN}" }\ncookies = "jar.txt"\n'
        '[[source]]\nurl = "https://example.org/$${x}?t=${API_TOKEN}"\nheaders = { A = "b" }\n'
    )
    stored = json.dumps(written_sources(config))
    assert "t0ps3cretvalue" not in stored
    assert [resolve(table, path.parent) for table in json.loads(stored).values()] == list(config.sources)


def test_a_made_source_has_the_defaults_and_a_free_name(loaded):
    config = loaded('[defaults]\ntimeout = 5\n[[source]]\nurl = "http://example.org/a"')
    source = make_source({"url": "https://example.org/a", "match": None}, config)
    assert source.timeout == 5
    assert source.name.startswith("example.org/a~")


PIECES = [
    SOURCE,
    '  [[ "source" ]] # note\nurl = "x"\n[source.headers]\nA = "b"\n',
    '[[source]]\nbody = """\n[[notify]]\nurl = "x"\n"""\n',
    "[[source]] # it's '''\nbody = { a = [\n  [1],\n  [2]\n] }\n",
    "[[notify]]\nmatch = '''\n[[source]]\n'''\n",
    HOOK,
    "[[export]] # a, b\nto = 'a'\n",
    "# [[notify]]\n\n",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["", "pace = '1h'\n"]), st.sampled_from(["\n", "\r\n"]))
def test_skipping_the_sources_changes_nothing_else(pieces, top, newline):
    text = (top + "".join(pieces)).replace("\n", newline)
    whole = document.parse(text)
    assert document.parse_without_sources(text) | {"source": []} == whole | {"source": []}
    assert len(document.source_spans(text)) == len(whole.get("source", []))


def test_a_broken_source_does_not_stop_commands_that_only_read_the_store(loaded):
    config = loaded(SOURCE + "every = oops\n" + HOOK, sources=False)
    assert (config.sources, len(config.channels)) == ((), 1)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(0, 999), st.integers(0, 999))
def test_the_parts_of_a_duration_add_up(days, hours, seconds):
    assert parse_duration(f"{days}d {hours} Hours{seconds}s") == days * 86400 + hours * 3600 + seconds


VALUES = st.recursive(
    st.text(max_size=12) | st.integers() | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["url", "fields", "wait"]), inner),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(sorted(readers(ROOT))), VALUES)
def test_any_value_gives_a_source_or_an_error_that_names_its_key(key, value):
    try:
        assert isinstance(resolve({"url": "https://example.org", key: value}, ROOT), Source)
    except UsageError as error:
        assert key in str(error)


def test_every_field_of_a_source_can_be_written():
    assert set(readers(ROOT)) == set(Source.__struct_fields__) - {"shown_url", "secrets"}


@pytest.mark.parametrize(
    ("heading", "keys"),
    [
        ("Settings", setting_readers(ROOT)),
        ("Sources", readers(ROOT)),
        ("Channels", CHANNEL_READERS),
        ("Exports", export_readers(ROOT)),
    ],
)
def test_every_key_is_documented(heading, keys):
    section = (ROOT / "docs/reference.md").read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    assert set(re.findall(r"^\| `(\w+)` \|", section, re.M)) == set(keys)


def test_the_documented_examples_load(loaded, monkeypatch):
    page = (ROOT / "docs/reference.md").read_text("utf-8")
    for name in re.findall(r"\$\{(\w+)\}", page):
        monkeypatch.setenv(name, "value")
    configs = [loaded(example) for example in re.findall(r"```toml\n(.*?)```", page, re.S)]
    assert configs
    assert all(config.sources or config.channels or config.exports for config in configs)


def test_loading_imports_nothing_heavy(path):
    path.write_text(SOURCE + "match = 'python'\n[[notify]]\nurl = 'ntfy://topic'\n")
    code = "import sys, pathlib, monitor.config as c; c.load(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True).stdout
    assert not {"lxml", "tomlkit", "apprise", "yaml", "requests", "rapidfuzz"} & set(modules.split())


@pytest.mark.parametrize("scheme", ["http", "https", "socks5", "SOCKS5H"])
def test_a_proxy_may_be_http_or_socks5_and_its_password_is_a_secret(loaded, scheme):
    (source,) = loaded(SOURCE + f'proxy = "{scheme}://me:s3cr3tvalue@127.0.0.1:1080"').sources
    assert source.proxy == f"{scheme.lower()}://me:s3cr3tvalue@127.0.0.1:1080"
    assert "s3cr3tvalue" in source.secrets


@pytest.mark.parametrize(("proxy", "cause"), [("socks4://127.0.0.1", "socks5://"), ("socks5://a:99999", "port")])
def test_any_other_proxy_is_refused(loaded, proxy, cause):
    with pytest.raises(UsageError, match=cause):
        loaded(SOURCE + f'proxy = "{proxy}"')


def test_an_unset_variable_in_a_channel_or_export_stops_only_the_commands_that_need_it(app):
    app.text = '[[notify]]\nwebhook = "${UNSET_HOOK}"\n[[export]]\nto = "${UNSET_FILE}"\n'
    for command in (["status"], ["history"], ["sql", "select 1"]):
        app(*command)
    for command in (["run", "--once"], ["notify", "test"], ["outbox", "retry", "--to", "x"]):
        assert "config.toml: [[notify]] number 1: webhook: the environment variable UNSET_HOOK" in (
            app(*command, status=2).stderr
        )
