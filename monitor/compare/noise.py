"""Text that changes by itself: relative times, counters and clocks.

Each pattern needs a word that says what the number is. A bare number, date or time of day is never masked, and
neither is one inside a sentence: "130 views" is a counter, but "you need 130 followers to apply" is a condition.
"""

import re
from functools import cache

MASK = "…"

_N = r"\d{1,15}(?:[.,\u202f ]\d{1,3}){0,4}"
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r|[smhdwy])s?\b\.?"
_AMOUNT = rf"(?:\d{{1,4}}\+? ?|(?:an?|one|two|three|a few|several) ){_UNIT}"
_SPAN = rf"{_AMOUNT}(?:,? (?:and )?{_AMOUNT}){{0,3}}"
_ROUGHLY = r"(?:(?:about|over|almost|nearly|(?:less|more) than) )?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?"
_DAY_NAME = r"(?:today|yesterday|(?:this|last) (?:week|month|year)|heute|gestern|aujourd.hui|hier)"
_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|a[pv]r|ma[iy]|ju[nil]|aug|aoû|sep|o[ck]t|nov|d[eé][cz])[^\W\d]{0,6}\.?"
_DAY = (
    r"(?:\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?|\d{1,2}月\d{1,2}日"
    rf"|(?:\d{{1,2}}(?:st|nd|rd|th|\.)? {_MONTH}|{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?\b)(?:,? \d{{4}})?)"
)
_DATE = rf"(?:[^\W\d]{{3,10}}\.?,? )?{_DAY}"  # with its day of the week
_MOMENT = rf"(?:{_DATE}(?:(?:,? (?:at )?|t){_TIME})?|{_TIME})"
_COUNT = rf"{_N} ?[km万千]?\+?"
_COUNTED = (
    r"(?:(?:page ?)?views?|likes?|comments?|shares?|repl(?:y|ies)|reads?|hits|(?:up)?votes?|followers?|subscribers?"
    r"|visit(?:or)?s|downloads?|reactions?|retweets?|applicants?|aufrufe|kommentare?|besucher|vues?|commentaires?"
    r"|partages?|visitas|comentarios?)\b"
)
_COUNTED_ZH = r"(?:阅读|浏览|点击|访问|评论|点赞|收藏|转发|播放|下载|回复|人气|閱讀|瀏覽|點閱)"
_ENDS = r"(?! (?:to|of|in|on|for|or|are|is|per|at|from|will|must|were|each|a)\b|\.(?: |$))"  # no sentence goes on

_RELATIVE = (
    rf"(?:(?<=posted )|(?<=updated )|(?<=updated: )|^){_ROUGHLY}{_SPAN} ago\b",
    rf"(?<!than )(?<!least )(?<!most )(?:(?:about|over|almost) )?{_SPAN} ago\b{_ENDS}",
    rf"(?:(?<=posted )|(?<=updated )|(?<=updated: )|(?<=published )|(?<=active )){_DAY_NAME}\b(?:,? (?:at )?{_TIME})?",
    r"just now|(?:a )?moments? ago|gerade eben|à l.instant",
    r"vor (?:etwa |über )?(?:\d{1,3}|eine[rm]|wenigen) (?:sek|min|std|stunde|tag|woche|monat|jahr)(?:unde|ute|e)?n?\b",
    r"(?:il y a|hace) (?:environ |plus d[e'’] ?)?(?:\d{1,3} ?|un[ea]? |quelques )"
    r"(?:secondes?|segundos?|min(?:ut[eo]s?)?|h(?:eures?|oras?)?|j(?:ours?)?|días?|sem(?:aines?|anas?)|mois|mes(?:es)?|ans?|años?)\b",
    rf"(?:(?<=closes )|(?<=ends )|(?<=starts )|(?<=closing )|(?<=close ))in {_SPAN}",
    rf"{_SPAN} (?:left|remaining|to go)\b",
)
_COUNTERS = (
    rf"(?<!least )(?<!than )(?<!to )(?<!of )(?<!first ){_COUNT} ?{_COUNTED}{_ENDS}",
    rf"{_COUNTED}\"?(?: ?[:(] ?){_COUNT}\)?(?![\w:/-])",
    rf"(?:view|like|comment|share|hit|visitor|download)s?[_ ]?count(?:er)?:? ?{_COUNT}",
    rf"(?:viewed|read|shared|downloaded|visited) {_COUNT} times|visitor (?:number|no\.|#) ?{_N}",
    rf"{_COUNT} (?:(?:people|users?|guests?|members?|visitors?) )(?:are )?(?:online|viewing|watching|found this)",
)
_NONE_YET = (r"no (?:comments|replies|likes|views)(?: yet)?(?! \w|\.)",)
_CLOCKS = (
    rf"(?:(?:current|local|server) (?:date and time|time|date)(?: is)?|time now|today is|it is now|the time is(?: now)?"
    rf"|(?:generated|rendered|cached|served|retrieved|accessed|printed|refreshed)(?:[ _](?:at|on))?"
    rf"|aktuelle (?:uhr)?zeit|heute ist|nous sommes le|il est actuellement):? \"?{_MOMENT}",
    rf"(?:generated|rendered|loaded|processed|executed|created) in {_N} ?(?:ms|milliseconds|s|secs?|seconds?)\b",
    # People set deadlines on the minute, or at 23:59:59; only a machine stamps other seconds.
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_DAY}(?:,? (?:at )?|t)\d{{1,2}}:\d\d:(?!00|59)\d\d(?:\.\d+)?z?",
    rf"(?:(?<=updated )|(?<=updated: )|(?<=updated at )|(?<=as of )|^(?=[\d:]{{7,8}}(?: [a-z]{{2,4}})?$))\d{{1,2}}:\d\d:\d\d",
    r"(?:(?:request|ray|trace|session|correlation)[ _-]?id|nonce|csrf[ _-]?token): \"?[\w-]{6,80}",
    r"(?:(?<=©)|(?<=© )|(?<=copyright ))(?:\d{4} ?[-–] ?)?\d{4}\b",
)
_CHINESE = (
    r"(?:\d{1,3}|[一两几半]) ?(?:秒钟?|分钟|分鐘|分|个?小时|小時|時間|天|周|週間|个月|個月|か月|年)前(?![\u4e00-\u9fff])",
    rf"(?<![\u4e00-\u9fff])(?:刚刚|(?:今天|昨天|前天)(?: ?{_TIME})?)(?![\u4e00-\u9fff\d])",
    rf"{_COUNTED_ZH}(?:次数|次數|人数|量|数|數)? ?[:：(（\[]? ?{_COUNT}(?: ?次)?[)）\]]?(?![\d年月日条個个篇份-])",
    rf"{_COUNT} ?(?:次|人|条|个)?已?{_COUNTED_ZH}(?![\u4e00-\u9fff])|第 ?{_N} ?位访(?:客|问者)|在线人数[:：]? ?{_N}",
    rf"(?:今天是|当前时间|现在时间|现在是)[:：]? ?{_MOMENT}(?: ?星期.)?(?: ?{_TIME})?",
)
_AT_DOT = re.compile(r" ?[\[({](at|dot)[\])}] ?", re.I)
_DIGIT = re.compile(r"\d")
_TO_WORDS = bytes(byte if chr(byte).isascii() and chr(byte).isalpha() else 32 for byte in range(256))
# Trying the patterns costs twenty times more than looking for a word that they need, and most text has none.
_RELATIVE_WORDS = frozenset(
    b"""ago posted updated published active now gerade instant vor il hace closes ends starts closing close left
    remaining go""".split()
)
_COUNTER_WORDS = frozenset(
    word + ending
    for word in b"""view pageview like comment share reply replie read hit vote upvote follower subscriber visit
    visitor download reaction retweet applicant aufrufe kommentar besucher vue commentaire partage visita comentario
    online viewing watching found""".split()
    for ending in (b"", b"s", b"e", b"d", b"ed", b"count")
)
_CLOCK_WORDS = frozenset(
    b"""date today generated rendered cached served retrieved accessed printed refreshed loaded processed executed
    created heute sommes id requestid nonce token copyright""".split()
)
_CLOCK_SIGNS = re.compile(r":\d\d|©")
_CHINESE_SIGNS = re.compile(rf"前|刚刚|[今昨]天|时间|现在是|位访|在线|{_COUNTED_ZH}")


def calm(text: str) -> str:
    """The text with what changes by itself masked."""
    return "\n".join(map(_calm_line, text.split("\n")))


def _calm_line(line: str) -> str:
    words = set(line.encode(errors="replace").lower().translate(_TO_WORDS).split())
    if not words.isdisjoint(_RELATIVE_WORDS):
        line = _pattern(_RELATIVE).sub(MASK, line)
    if _DIGIT.search(line):
        if not words.isdisjoint(_COUNTER_WORDS):
            line = _pattern(_COUNTERS).sub(MASK, line)
        if not words.isdisjoint(_CLOCK_WORDS) or _CLOCK_SIGNS.search(line):
            line = _pattern(_CLOCKS).sub(MASK, line)
    if b"no" in words:
        line = _pattern(_NONE_YET).sub(MASK, line)
    if not line.isascii() and _CHINESE_SIGNS.search(line):
        line = _pattern(_CHINESE).sub(MASK, line)
    if b"at" in words or b"dot" in words:
        line = _AT_DOT.sub(lambda found: "@" if found[1].lower() == "at" else ".", line)
    return line


def undated(text: str) -> str:
    """The text with its dates masked too, to recognise "6 days ago" when it has aged into "3 March"."""
    return _pattern((rf"(?:on )?(?:{_DAY}|{_DAY_NAME})(?:,? (?:at )?{_TIME})?",)).sub(MASK, text)


@cache
def _pattern(choices: tuple[str, ...]) -> re.Pattern[str]:
    """Compiled on first use, since most runs need none of them."""
    return re.compile(rf"(?<![a-z\d])(?:{'|'.join(choices)})", re.I)
