"""Text that changes by itself: relative times, counters and clocks.

Each pattern needs a word that says what the number is. A bare number, date or time of day is never masked, and
neither is one inside a sentence: "130 views" is a counter, but "you need 130 followers to apply" is a condition.
"""

import re

MASK = "…"

_N = r"\d{1,15}(?:[.,\u202f ]\d{1,3}){0,4}"
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r|[smhdwy])s?\b\.?"
_AMOUNT = rf"(?:\d{{1,4}}\+? ?|(?:an?|one|two|three|a few|several) ){_UNIT}"
_SPAN = rf"{_AMOUNT}(?:,? (?:and )?{_AMOUNT}){{0,3}}"
_ROUGHLY = r"(?:(?:about|over|almost|nearly|(?:less|more) than) )?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?"
_DAY_NAME = r"(?:today|yesterday|(?:this|last) (?:week|month|year)|heute|gestern|aujourd.hui|hier)"
_DATE = (
    r"(?:[^\W\d]{3,10}\.?,? )?(?:\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?"
    r"|\d{1,2}(?:st|nd|rd|th|\.)? [^\W\d]{3,10}\.?(?:,? \d{4})?|[^\W\d]{3,10}\.? \d{1,2}(?:st|nd|rd|th)?\b(?:,? \d{4})?)"
)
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
    rf"(?<!least )(?<!than )(?<!to )(?<!of )(?<!first )(?:{_COUNT}|no) ?{_COUNTED}{_ENDS}",
    rf"{_COUNTED}\"?(?: ?[:(] ?){_COUNT}\)?(?![\w:/-])",
    rf"(?:view|like|comment|share|hit|visitor|download)s?[_ ]?count(?:er)?:? ?{_COUNT}",
    rf"(?:viewed|read|shared|downloaded|visited) {_COUNT} times|visitor (?:number|no\.|#) ?{_N}",
    rf"{_COUNT} (?:(?:people|users?|guests?|members?|visitors?) )(?:are )?(?:online|viewing|watching|found this)",
)
_CLOCKS = (
    rf"(?:(?:current|local|server) (?:date and time|time|date)(?: is)?|time now|today is|it is now|the time is(?: now)?"
    rf"|(?:generated|rendered|cached|served|retrieved|accessed|printed|refreshed)(?:[ _](?:at|on))?"
    rf"|aktuelle (?:uhr)?zeit|heute ist|nous sommes le|il est actuellement):? \"?{_MOMENT}",
    rf"(?:generated|rendered|loaded|processed|executed|created) in {_N} ?(?:ms|milliseconds|s|secs?|seconds?)\b",
    # People set deadlines on the minute, or at 23:59:59; only a machine stamps other seconds.
    rf"{_DATE}(?:,? (?:at )?|t)\d{{1,2}}:\d\d:(?!00|59)\d\d(?:\.\d+)?z?",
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
# Finding a telltale word costs a tenth of trying the patterns, and most text has none.
_GROUPS = tuple(
    (re.compile(telltale), "|".join(patterns))
    for telltale, patterns in (
        (r" ago|day|week|month|year|just now|gerade|instant|vor |il y a|hace |heute|gestern|hier|hui| in \d|left|remaining|to go", _RELATIVE),
        (r"view|like|comm?ent|share|repl|read|hit|vote|follower|subscriber|visit|download|reaction|retweet|applicant"
         r"|aufrufe|kommentar|besucher|vue|partage|online|watching|found this", _COUNTERS),
        (r"\d:\d\d|©|copyright|date|today is|heute ist|sommes|ed(?: |:|_at)|id:|nonce|token", _CLOCKS),
    )
)  # fmt: skip
_AT_DOT = re.compile(r" ?[\[({](at|dot)[\])}] ?", re.I)


def calm(text: str) -> str:
    """The text with what changes by itself masked."""
    lower = text.lower()
    for telltale, pattern in _GROUPS:
        if telltale.search(lower):
            text = re.sub(rf"(?im)(?<![a-z\d])(?:{pattern})", MASK, text)
    if not text.isascii():
        text = re.sub(rf"(?<!\d)(?:{'|'.join(_CHINESE)})", MASK, text)
    return _AT_DOT.sub(lambda found: "@" if found[1].lower() == "at" else ".", text)


def undated(text: str) -> str:
    """The text with its dates masked too, to recognise "6 days ago" when it has aged into "3 March"."""
    return re.sub(rf"(?i)(?:\bon )?(?<![a-z\d])(?:{_DATE[_DATE.index(')?') + 2 :]}|{_DAY_NAME})", MASK, text)
