"""What a piece of a row's text is: a headline, a button's label, a date, or noise."""

import re
from collections.abc import Iterator
from functools import lru_cache

from monitor.text import CJK

HEADLINE_WORDS = 4  # menus and tags are shorter
NOISE_REACH = 24  # no relative time or counter runs further from its cue

_LABEL = re.compile(
    r"(?:(?:read|learn|see|view|show|find out|click|continue|more|full|go to|open|get|download|quick|easy|save|apply)"
    r"(?: (?:the|this|more|full|all|here|now|on|to|for|job|jobs|role|position|details?|story|article|post|reading|info"
    r"|information|apply|and|&|description|pdf|opening|vacancy|posting|release|press|online|offer|announcement))*"
    r"|(?:job )?details?|here|link|permalink|pdf|share|next|previous|new|comments?|(?:leave a|no) comments?|saved"
    r"|mehr(?: \w+)?|weiter(?:lesen)?|jetzt bewerben|bewerben|zu[mr] \w+|(?:lire|voir) (?:la suite|plus|l.\w+)"
    r"|en savoir plus|postuler|(?:leer|ver|saber|saiba|leia) m[aá]i?s|seguir leyendo|(?:continua a )?legg\w+(?: tutto)?"
    r"|lees (?:meer|verder)|läs mer|czytaj \w+|подробнее|читать(?: \w+)?|далее"
    r"|(?:查看|阅读|閱讀|了解|点击)?(?:更多|详情|詳情|详细|全文|原文|查看)|(?:立即)?(?:申请|投递)(?:职位)?|下载"
    r"|続きを読む|詳細(?:を見る|はこちら)?|詳しく見る|더보기|자세히 ?보기|새창보기)"
)
_AGE_UNITS = r"(?:s|m|h|d|w|mo|y|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)"
_COUNT = r"\d[\d,.]{0,9}[km万]?\+?"
_NOISE = re.compile(
    rf"(?:\b(?:posted|updated|published|active|about|over) ){{0,2}}(?:\b(?:\d{{1,4}}\+?|an?) ?{_AGE_UNITS}\.? ago\b|\bjust now\b)"
    r"|\b(?:posted|updated) (?:today|yesterday)\b|\b\d{1,4} days? (?:left|remaining)\b"
    r"|\b(?:vor|il y a|hace) (?:\d{1,4}|eine[mr]|un[ea]?) (?:sek|sec|seg|min|st|h|tag|jour|d[ií]a|woche|sema|mo|mes|jahr|an|año)\w{0,7}"
    r"|\d{1,4} ?(?:秒|分[钟鐘]?|小[时時]|時間|天|日|周|个月)前(?![\w])|\d{1,4} \w{3,8} назад|\d{1,4}(?:분|시간|일) 전"
    rf"|(?<![\w,.]){_COUNT} ?(?:(?:views?|comments?|likes?|points?|votes?|shares?|reads|replies|applicants?|applications?"
    r"|kommentare?|aufrufe|vues|commentaires?|comentarios?)\b|[次人条]?(?:阅读|浏览|评论|点击|点赞))"
    rf"|(?:\b(?:views|comments|hits)|(?:阅读|浏览|评论|点击)(?:量|次?数)?) ?[:：(（] ?{_COUNT}[)）]?",
    re.I,
)
# Each form of noise holds one of these, and looking for them is far quicker than the pattern.
NOISE_CUES = (" ago", "ust now", "oday", "esterday", " left", " remaining", "vor ", "Vor ", "l y a ", "ace ", "前")
NOISE_CUES += ("назад", " 전", "iew", "omment", " like", " point", " vote", " share", " reads", " replies", "pplica")
NOISE_CUES += ("ufrufe", " vues", "omentario", "Hits", "阅读", "浏览", "评论", "点击", "点赞")
_CUE = re.compile("|".join(NOISE_CUES))
_ROLE = re.compile(
    r"\b(?:engineer|developer|manager|director|analyst|specialist|assistant|designer|officer|coordinator|scientist"
    r"|technician|consultant|intern|internship|associate|administrator|architect|lead|head of|nurse|teacher|accountant"
    r"|representative|executive|supervisor|operator|counsel|editor|researcher|professor|driver|recruiter|agent"
    r"|ingénieur|chargée?|responsable|praktik\w+|werkstudent\w*|[mwfh]/[mwfh])\b"
    r"|entwickler|ingenieur|mitarbeiter|工程师|工程師|经理|专员|助理|主管|实习生|エンジニア"
)
_FIRM = re.compile(
    r"\b(?:inc|ltd|llc|gmbh|limited|corp|plc|pvt|s\.r\.o|co)\.?$|(?:公司|集团)$|^株式会社|株式会社$", re.I
)
_ADVERT = re.compile(
    r"sponsored(?: \w+)?|advertisement|advertorial|ad|paid (?:content|post)|anzeige|publicité|广告|推广", re.I
)
_NOTHING_LISTED = re.compile(
    r"\b(?:no|not have any|don.t have any|aren.t any) (?:\w+ ){0,3}(?:openings|positions|vacancies|jobs|roles|results|posts|items)\b"
    r"|not (?:currently )?hiring|keine (?:\w+ ){0,2}(?:stellen|ergebnisse|einträge)|aucune? (?:offre|poste|résultat)"
    r"|no hay (?:vacantes|ofertas)|暂无(?:相关)?(?:数据|职位|招聘|信息|内容|记录)",
    re.I,
)
_IDEOGRAPH = re.compile(f"[{CJK}\u0e00-\u0e7f]")
EDGES = " |·•,;:/–—-()[]【】<>«»›→"


def length(text: str) -> float:
    """In words. Two characters of a script with no spaces count as one."""
    words = text.count(" ") + bool(text)
    return words if text.isascii() else words + _IDEOGRAPH.subn("", text)[1] / 2


@lru_cache(maxsize=1024)
def is_label(text: str) -> bool:
    """Whether this says what a link does, or how busy it is, and nothing of where it leads."""
    if len(text) > 40:
        return False
    bare = without_noise(text).strip(EDGES + ".…!+").lower()
    return not any(map(str.isalpha, bare)) or bool(_LABEL.fullmatch(bare))


def names_a_role(text: str) -> bool:
    return bool(_ROLE.search(text.lower()))


def names_a_firm(text: str) -> bool:
    return bool(_FIRM.search(text[-12:])) and length(text) <= 8 and not names_a_role(text)


def marks_an_advert(text: str) -> bool:
    return bool(_ADVERT.fullmatch(text))


def says_nothing_is_listed(text: str) -> bool:
    return bool(_NOTHING_LISTED.search(text))


def noise_near(markup: str, cue: str) -> Iterator[tuple[int, int]]:
    """Where the relative times and counters that hold `cue` are, in text or in markup."""
    found = markup.find(cue)
    while found >= 0:
        start = max(found - NOISE_REACH, 0)
        start = markup.rfind(">", start, found) + 1 or start
        for match in _NOISE.finditer(markup, start, found + NOISE_REACH):
            if match.end() > found:
                if match.start() <= found + 1:
                    yield match.span()
                break
        found = markup.find(cue, found + len(cue))


def without_noise(text: str) -> str:
    if not _CUE.search(text) or (bare := _NOISE.sub("", text)) == text:
        return text
    return " ".join(re.sub(r"([|·•])[\s|·•]+", r"\1 ", bare).split()).strip(" |·•,;:/–—-")
