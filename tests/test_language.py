"""Every catalogue translates every message of the code and the templates."""

import re
from functools import cache
from pathlib import Path
from typing import get_args

import polib
import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

import monitor
from monitor.export.columns import EVERY
from monitor.language import FOLDER, languages, translator
from monitor.model import Period

every_catalogue = pytest.mark.parametrize("language", languages()[1:])


@cache
def messages():
    """Each with its context. Those that the code looks up by a variable are listed by hand."""
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    options = {"**.html": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
    found = extract_from_dir(Path(monitor.__file__).parent, methods, options, DEFAULT_KEYWORDS)
    written = {(context, text if isinstance(text, str) else text[0]) for _, _, text, _, context in found}
    return written | {("column", c.heading) for c in EVERY} | {("period", period) for period in get_args(Period)}


@every_catalogue
def test_no_message_is_missing(language):
    entries = polib.pofile(FOLDER / f"{language}.po", check_for_duplicates=True).translated_entries()
    assert messages() - {(entry.msgctxt, entry.msgid) for entry in entries} == set()


@every_catalogue
def test_a_translation_uses_only_the_values_that_its_message_has(language):
    for entry in polib.pofile(FOLDER / f"{language}.po"):
        values = dict.fromkeys(re.findall(r"%\((\w+)\)", entry.msgid + entry.msgid_plural), 1)
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert text % values


def test_each_call_has_its_own_language():
    english, chinese = translator("en"), translator("zh")
    assert [_("%(label)s: %(text)s", label="a", text="5%") for _ in (chinese, english)] == ["a：5%", "a: 5%"]
    assert chinese("No catalogue has this") == "No catalogue has this"
