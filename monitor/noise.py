"""Text that changes by itself: relative times, counters and clocks.

Each rule needs a word that says what the number is. A bare number, date or time of day is never masked, and
neither is one inside a sentence: "130 views" is a counter, but "you need 130 followers to apply" is a condition.
"""

import re
from functools import cache

MASK = "…"


def _after(words: str) -> str:
    return "(?:" + "|".join(f"(?<={word} )|(?<={word}: )" for word in words.split()) + ")"


_N = r"\d{1,15}(?:[.,\u202f ]\d{3}){0,4}(?:[.,]\d{1,6})?"
_COUNT = rf"{_N} ?[km万千]?\+?"
_AMOUNT = r"(?:\d{1,4}\+? ?|(?:an?|one|two|three|a few|several) )"
_BRIEF = rf"{_AMOUNT}(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|[smh])s?\b\.?"
_LONG = rf"{_AMOUNT}(?:day|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r|[dwy])s?\b\.?"
_SPAN = rf"(?:{_BRIEF}|{_LONG})(?:,? (?:and )?(?:{_BRIEF}|{_LONG})){{0,3}}"
_ROUGHLY = r"(?:(?:about|over|almost|nearly|(?:less|more) than) )?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]\.?m\b\.?)?"
_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|a[pv]r|ma[iy]|ju[nil]|aug|aoû|sep|o[ck]t|nov|d[eé][cz])[^\W\d]{0,6}\.?"
_DAY = (
    r"(?:\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?|\d{1,2}月\d{1,2}日"
    rf"|(?:\d{{1,2}}(?:st|nd|rd|th|\.)? {_MONTH}|{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?\b)(?:,? \d{{4}})?)"
)
_NEAR_DAY = (
    r"(?:today|yesterday|(?:this|last) (?:week|month|year)|heute|gestern|diese woche|aujourd.hui|hier|cette semaine"
    r"|hoy|ayer|esta semana)\b"
)
_MOMENT = rf"(?:(?:[^\W\d]{{3,10}}\.?,? )?{_DAY}(?:(?:,? (?:at )?|t){_TIME})?|{_TIME})"
_STAMPS = "posted updated published edited modified checked added active aktualisiert jour actualizado"
_COUNTED = """view pageview like comment share reply replie read hit upvote follower subscriber visit visitor
download reaction retweet applicant aufrufe kommentar kommentare besucher vue commentaire partage visita comentario"""
_COUNTED_EN = rf"(?:page ?)?(?:{'|'.join(_COUNTED.split())})s?\b"
_COUNTED_ZH = "阅读 浏览 点击 访问 评论 点赞 收藏 转发 播放 下载 回复 人气 閱讀 瀏覽 點閱"
_COUNTING = rf"(?:{'|'.join(_COUNTED_ZH.split())})"
_NO_LIMIT = r"(?<!least )(?<!most )(?<!than )(?<!to )(?<!of )(?<!first )"
_NO_STATISTIC = r"(?!(?<=[a-z] )(?<!total )(?<!site )(?<!unique )visit)"  # "Hospital visits: 212" is no hit counter
_NO_SENTENCE = r"(?!,? (?!by |via |and \d)(?-i:[a-z])|[.,](?: \D|$))"

# Each rule is tried only on a line that has one of its words: finding those costs a fraction of trying it.
_RULES = (
    # Relative times.
    ("ago", rf"{_after(_STAMPS)}{_ROUGHLY}{_SPAN} ago\b|^{_ROUGHLY}{_SPAN} ago(?= in )|(?:a )?moments? ago"),
    ("ago", rf"{_NO_LIMIT}(?:about |over |almost )?{_SPAN} ago\b{_NO_SENTENCE}|{_ROUGHLY}{_BRIEF} ago\b"),
    (_STAMPS, rf"{_after(_STAMPS)}{_NEAR_DAY}(?:,? (?:at )?{_TIME})?"),
    ("aktualisiert", rf"{_NEAR_DAY}(?= aktualisiert)"),
    ("just", rf"just (?:now|posted)\b{_NO_SENTENCE}"),
    ("vor eben", r"gerade eben|vor (?:etwa |über )?(?:\d{1,3}|eine[rm]|wenigen) "
     r"(?:sek|min|std|stunde|tag|woche|monat|jahr)(?:unde|ute|e)?n?\b"
     r"(?! (?!aktualisiert|von )(?-i:[a-z]))"),
    ("il hace instant", r"à l.instant|(?:il y a|hace) (?:environ |plus d[e'’] ?|más de )?"
     r"(?:\d{1,3} ?|un[ea]? |quelques )"
     r"(?:secondes?|segundos?|min(?:ut[eo]s?)?|h(?:eures?|oras?)?|j(?:ours?)?|días?|sem(?:aines?|anas?)|mois"
     r"|mes(?:es)?|ans?|años?)\b(?!,? (?!p[ao]r )(?-i:[a-z]))"),
    ("closes closing ends starts", rf"{_after('closes closing ends starts')}in {_SPAN}"),
    ("left remaining", rf"{_NO_LIMIT}{_SPAN} (?:left|remaining)\b"),
    ("d h", r"^(?-i:\d{1,2}[dh]\+?)$"),
    ("前", r"(?:\d{1,3}|[一两几半]) ?(?:秒钟?|分钟|分鐘|分|个?小时|小時|時間|天|周|週間|个月|個月|か月|年)前"
     r"(?=$|[^\u4e00-\u9fff，。]|发[布表]|更新)"),
    ("刚刚 今天 昨天 前天", rf"(?<![\u4e00-\u9fff])(?:刚刚|[今昨前]天(?: ?{_TIME})?)(?![\u4e00-\u9fff\d，。])"),
    # Counters.
    (" ".join(f"{word} {word}s" for word in _COUNTED.split()),
     rf"{_NO_LIMIT}(?:{_COUNT}|no) ?{_COUNTED_EN}(?: yet)?{_NO_SENTENCE}"
     rf"|{_NO_STATISTIC}{_COUNTED_EN}(?:[_ ]count)? ?[:(] ?{_COUNT}\)?(?![\w:/-]| (?!by )(?-i:[a-z]))"
     rf"|^(?:views|likes|comments) ?{_COUNT}$"),
    ("times", rf"(?:viewed|read|shared|downloaded|visited) {_COUNT} times"),
    ("visitor point points", rf"visitor (?:number|no\.|#) ?{_N}|{_N} points? (?=by )"),
    ("online viewing watching found",
     rf"{_COUNT} (?:people|users?|guests?|members?|visitors?) (?:are )?(?:online|viewing|watching|found this)"
     rf"|{_N} (?:out )?of {_N} (?:\w+ )?found this"),
    (_COUNTED_ZH,
     rf"{_COUNTING}(?:次数|次數|人数|量|数|數)? ?[:：(（\[]? ?{_COUNT}(?: ?次)?[)）\]]?(?![\d年月日条個个篇份元.-])"
     rf"|{_COUNT} ?(?:次|人|条|个)?已?{_COUNTING}(?![\u4e00-\u9fff])"),
    ("位访 在线", rf"第 ?{_N} ?位访(?:客|问者)|在线人数[:：]? ?{_N}"),
    # Clocks.
    ("current local server now today generated rendered cached retrieved accessed printed refreshed aktuelle heute",
     r"(?:(?:current|local|server)[ _](?:date and time|time|date)(?: is)?|time now|today is|it is now|time is now"
     r"|(?:generated|rendered|cached|retrieved|accessed|printed|refreshed)(?:[ _](?:at|on))?"
     rf"|aktuelle (?:uhr)?zeit|heute ist):? \"?{_MOMENT}"),
    ("generated rendered loaded executed",
     rf"(?:generated|rendered|loaded|executed) in {_N} ?(?:ms|milliseconds|s|secs?|seconds?)\b"),
    ("今天是 当前时间 现在", rf"(?:今天是|当前时间|现在时间|现在是)[:：]? ?{_MOMENT}(?: ?星期.)?(?: ?{_TIME})?"),
    # People set deadlines on the minute, or at 23:59:59; only a machine stamps other seconds.
    (":", rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_DAY}(?:,? (?:at )?|t)\d{{1,2}}:\d\d:(?!00|59)\d\d"
     rf"(?:\.\d{{1,9}})?(?:z| ?[ap]m\b)?"
     rf"|{_after('updated')}(?:at )?\d{{1,2}}:\d\d:\d\d|^\d\d:\d\d:\d\d(?: [a-z]{{2,4}})?$"),
    ("© copyright reserved", r"(?:(?<=©)|(?<=© )|(?<=copyright ))(?:\d{4} ?[-–] ?)?\d{4}\b"
     r"|20\d\d(?= ?©|\D{1,40}all rights reserved)"),
    ("id nonce csrf", r"(?:(?:request|ray|trace|session|correlation)[ _-]id|nonce|csrf[ _-]token): \"?[\w-]{6,80}"),
)  # fmt: skip


def _index() -> dict[str, list[int]]:
    rules: dict[str, list[int]] = {}
    for n, (words, _) in enumerate(_RULES):
        for word in words.split():
            rules.setdefault(word, []).append(n)
    return rules


_RULES_FOR = _index()
_WORDS = frozenset(word.encode() for word in _RULES_FOR if word.isascii() and word.isalpha())
_OTHER_SIGNS = tuple(word for word in _RULES_FOR if not word.isascii())
_TO_WORDS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256)).lower()
_SECONDS = re.compile(r":\d\d:")


def mask_noise(text: str) -> str:
    """The text with what changes by itself masked."""
    return "\n".join(map(_calm_line, text.split("\n")))


def undated(text: str) -> str:
    """The text with its dates masked too, to recognise "6 days ago" when it has aged into "3 March"."""
    return _compiled(rf"(?:on )?(?:{_DAY}|{_NEAR_DAY})(?:,? (?:at )?{_TIME})?").sub(MASK, text)


def _calm_line(line: str) -> str:
    signs = [word.decode() for word in _WORDS.intersection(line.encode(errors="replace").translate(_TO_WORDS).split())]
    if not line.isascii():
        signs += [sign for sign in _OTHER_SIGNS if sign in line]
    if _SECONDS.search(line):
        signs.append(":")
    if not signs:
        return line
    for n in sorted({n for sign in signs for n in _RULES_FOR[sign]}):
        line = _compiled(_RULES[n][1]).sub(MASK, line)
    return line


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use, since most runs need few of the rules. Spans with no space between give "updated2 days ago"."""
    return re.compile(rf"(?:(?<![a-z\d])|(?<=[a-z]{{4}})(?=\d))(?:{pattern})", re.I)
