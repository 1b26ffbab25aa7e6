"""Relative times and counters: what changes in a row while its posting does not.

monitor/noise.py does this for prose, where a match may be content, so it wants more proof and leaves a mask.
These rules are for a row's short facts: they remove every match, and can be run on raw markup.
"""

import re
from collections.abc import Iterator

REACH = 24  # no relative time or counter runs further from its cue

_UNIT = r"(?:s|m|h|d|w|mo|y|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)"
_FOREIGN_UNIT = r"(?:sek|sec|seg|min|st|h|tag|jour|d[ií]a|woche|sema|mo|mes|jahr|an|año)\w{0,7}"
_COUNT = r"\d[\d,.]{0,9}[km万]?\+?"
_NOISE = re.compile(
    r"(?:\b(?:posted|updated|published|active|about|over) ){0,2}"
    rf"(?:\b(?:\d{{1,4}}\+?|an?) ?{_UNIT}\.? ago\b|\bjust now\b)"
    r"|\b(?:posted|updated) (?:today|yesterday)\b|\b\d{1,4} days? (?:left|remaining)\b"
    rf"|\b(?:vor|il y a|hace) (?:\d{{1,4}}|eine[mr]|un[ea]?) {_FOREIGN_UNIT}"
    r"|(?<![\d月])\d{1,4} ?(?:秒|分[钟鐘]?|小[时時]|時間|天|日|周|个月)前(?!\w)"
    r"|\d{1,4} \w{3,8} назад|\d{1,4}(?:분|시간|일) 전"
    rf"|(?<![\w,.]){_COUNT} ?(?:(?:views?|comments?|likes?|points?|votes?|shares?|reads|replies"
    r"|applicants?|applications?|kommentare?|aufrufe|vues|commentaires?|comentarios?)\b"
    r"|[次人条]?(?:阅读|浏览|评论|点击|点赞))"
    rf"|(?:\b(?:views|comments|hits)|(?:阅读|浏览|评论|点击)(?:量|次?数)?) ?[:：(（] ?{_COUNT}[)）]?",
    re.I,
)
# Each form of noise holds one of these, and looking for them is far quicker than the pattern.
CUES = (
    " ago", "ust now", "oday", "esterday", " left", " remaining", "vor ", "Vor ", "l y a ", "ace ", "前", "назад",
    " 전", "iew", "omment", " like", " point", " vote", " share", " reads", " replies", "pplica", "ufrufe",
    " vues", "omentario", "Hits", "阅读", "浏览", "评论", "点击", "点赞",
    " Ago", "ust Now", " Left", " Remaining", " Like", " Point", " Vote", " Share", " Reads", " Replies",
)  # fmt: skip
_CUE = re.compile("|".join(CUES))
_SEPARATORS = re.compile(r"([|·•])[\s|·•]+")


def noise_near(markup: str, cue: str) -> Iterator[tuple[int, int]]:
    """Where the noise that holds `cue` is, in text or in markup."""
    found = markup.find(cue)
    while found >= 0:
        start = max(found - REACH, 0)
        start = markup.rfind(">", start, found) + 1 or start
        for match in _NOISE.finditer(markup, start, found + REACH):
            if match.end() > found:
                if match.start() <= found + 1:
                    yield match.span()
                break
        found = markup.find(cue, found + len(cue))


def without_noise(text: str) -> str:
    if not _CUE.search(text) or (bare := _NOISE.sub("", text)) == text:
        return text
    return " ".join(_SEPARATORS.sub(r"\1 ", bare).split()).strip(" |·•,;:/–—-")
