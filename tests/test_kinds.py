from pkgutil import resolve_name
from typing import get_args

from monitor.kinds import FEED, KINDS, LIST
from monitor.model import Kind


def test_the_table_has_a_working_row_for_each_kind_that_the_config_allows():
    assert {"auto", *KINDS} == set(get_args(Kind))
    for kind in KINDS.values():
        assert callable(resolve_name(f"monitor.read.{kind.reader}"))
        assert callable(resolve_name(f"monitor.check.{kind.collector}"))


def test_a_reader_is_handed_only_what_its_own_kind_and_version_learned():
    blob = LIST.tagged(b"rows: 7")
    assert LIST.untagged(blob) == b"rows: 7"
    assert FEED.untagged(blob) == LIST._replace(learned_version=LIST.learned_version + 1).untagged(blob) == b""
