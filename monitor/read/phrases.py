"""What a piece of a row's text is: a headline, a job, a firm or a button's label."""

import re
from functools import lru_cache

from monitor.noise import is_noise
from monitor.text import CJK, words

HEADLINE_WORDS = 4  # menus and tags are shorter
LABEL_SIZE = 40  # longer words on a link say something of their own
DATED_SIZE = 1000  # characters of a row that are searched for a date
FIRM_WORDS = 8  # longer is a headline that ends with a firm's name
EDGES = " |·•,;:/–—-()[]【】<>«»›→"

_LABEL = re.compile(
    r"(?:read|learn|see|view|show|find out|click|continue|more|full|go to|get|download|quick|easy|save|apply|info"
    r"|details?|all|older|newer|load|browse)"
    r"(?: (?:the|this|more|full|all|here|now|on|to|for|and|&|/|our|open|jobs?|roles?|positions?|details?|story|stories"
    r"|articles?|posts?|news|reading|info|information|apply|description|pdf|openings?|vacancy|vacancies|posting|release"
    r"|releases|press|online|offer|announcement|opportunity|opportunities|entries|listing))*"
    r"|(?:(?:view|see|read|download) (?:\w+ )?|job |position |role )(?:details?|description|specification|advert|pack)"
    r"|apply (?:on|via|at|by) \w+|stellen(?:beschreibung|anzeige|ausschreibung)|here|link|permalink"
    r"|pdf|docx?|xlsx?|html|mp[34]|play|listen|watch|agenda|minutes|documents?|open|share|next|previous|new|saved"
    r"|sticky|pinned|置顶|置頂|最新|공지"
    r"|(?:leave a |no )?comments?|kommentare|mehr(?: \w+)?|weiter(?:lesen)?|(?:jetzt )?bewerben|zu[mr] \w+"
    r"|(?:lire|voir) (?:la suite|plus|l.\w+)|en savoir plus|postuler|(?:leer|ver|saber|saiba|leia) m[aá]i?s"
    r"|seguir leyendo|(?:continua a )?legg\w+(?: tutto)?|lees (?:meer|verder)|läs mer|czytaj \w+|подробнее"
    r"|читать(?: \w+)?|далее"
    r"|(?:查看|阅读|閱讀|了解|点击)?(?:更多|详情|詳情|详细|全文|原文|查看)"
    r"|(?:立即)?(?:申请|投递)(?:职位)?|下载"
    r"|続きを読む|詳細(?:を見る|はこちら)?|詳しく見る|더보기|자세히 ?보기|새창 ?보기"
)
_INVITES = re.compile(
    r"(?:read|download|view|see|click|lire|voir|télécharger|leggi|scarica|leer|ver|descargar|leia|baixar|lees|bekijk"
    r"|läs|czytaj|zobacz|скачать|читать) "
)
_ROLE = re.compile(
    r"\b(?:engineer|developer|manager|director|analyst|specialist|assistant|designer|officer|coordinator|scientist"
    r"|technician|consultant|intern|internship|associate|administrator|architect|lead|head of|nurse|teacher|accountant"
    r"|representative|executive|supervisor|operator|counsel|editor|researcher|professor|driver|recruiter|agent|advis[eo]r"
    r"|lecturer|fellow|postdoc\w*|clerk|chef|mechanic|therapist|writer|producer|planner|controller|trainee|apprentice"
    r"|programmer|machinist|electrician|strategist|product owner|worker|ingénieur|développeur|chargée?|responsable"
    r"|desarrollador|ingeniero|analista|praktik\w+|werkstudent\w*|[mwfh]/[mwfh])\b"
    r"|\w{4}(?:[:*/]in|/a|·\w{1,4})\b"  # a title for either sex
    r"|entwickler|ingenieur|mitarbeiter|工程师|工程師|经理|专员|助理|主管|实习生|エンジニア|разработчик|инженер|менеджер"
)
_TRADE = re.compile(
    r"\w{3}(?:er|or|ist|ant|ian|eur|euse|ista|ante|ero|ore|are|kraft|kracht|m[ae]nn?|ник|тор|ист|щик|ент|ер|тель)\b"
    r"|[师師员員士工监长長医生手사원자](?!\w)"
)
_JOB_TERMS = re.compile(
    r"\b(?:(?:full|part)[ -]?time|apply|view (?:job|vacancy)|permanent|vollzeit|teilzeit|bewerben|cdi|cdd)\b"
    r"|全职|兼职|正社員",
    re.I,
)
_JOB_PARTS = re.compile(
    r"responsibilities|requirements|qualifications|what you.ll do|aufgaben|anforderungen|profil recherché|requisitos"
    r"|(?:岗位|工作)职责|(?:任职|岗位|职位)(?:要求|资格|描述)|招聘人数|工作地点|仕事内容|応募資格"
)
_JOB_DETAIL = re.compile(
    rf"{_JOB_TERMS.pattern}|{_JOB_PARTS.pattern}|\b(?:salary|location|hours|closing date) ?:|\bper (?:hour|annum)\b"
    r"|\d ?(?:hours|hrs|uur|std|stunden|horas|heures)\b|\b(?:cv|resume|remote|hybrid|on-?site)\b|简历|投递"
)
_OPENINGS = re.compile(
    r"\b(?:open|current|available|latest|job) (?:\w+ )?(?:positions?|roles?|openings?|opportunities|jobs)\b|^openings"
    r"|vacanc|situations vacant|recruiting for|positions available|^join (?:our|the) team"
    r"|\b(?:we.re|we are|now) (?:hiring|recruiting)|\bopenings?\W*$|(?:offene|aktuelle) stellen|stellenangebote"
    r"|(?:looking for|suchen(?: wir)?|nous (?:recherchons|recrutons)|buscamos|procuramos|cerchiamo|zoeken|söker|ищем)"
    r"(?: \(.{3,7}\))?\W*$"
    r"|offres d.emploi|postes (?:ouverts|à pourvoir)|vacantes|vacature|ofertas de (?:empleo|trabajo)|\bvagas\b"
    r"|posizioni aperte|oferty pracy|lediga (?:jobb|tjänster)|вакансии"
    r"|(?:在招|招聘|热招|开放)(?:职位|岗位)|職缺|募集(?:中の)?(?:職種|要項)|(?:모집|채용) ?(?:분야|부문|공고)"
)
_SEEKS = re.compile(
    r"(?:looking for|seeking|searching for|recruiting|hiring|(?:opportunity|vacancy|opening)\b[^.]{0,30} for)"
    r" an? ([^.]+)|(?:wir suchen|nous recherchons|buscamos|wij zoeken) ([^.]+)"
)
_SECTION = re.compile(
    r"^(?:about|why|how|what|who|our|your|meet|life at|working|join|contact|send|submit|interested|equal|general|faq)\b"
    rf"|benefits|perks|\bprocess\b|^apply\b|^(?:ihre?|deine?|unsere?|wir) |福利|联系|关于|应聘|{_JOB_PARTS.pattern}"
)
_STAFF = re.compile(
    r"^(?:meet|hear from|interview|a day in|life as|my (?:journey|story|path)|our (?:people|colleagues|employees))\b"
    r"|^(?:(?:our|unser|notre|nuestro|ons) (?:team|staff|équipe|equipo)|your (?:\w+ )?(?:colleagues|co-?workers))\W*$"
    r"|\b(?:stories|testimonials)\b|员工(?:故事|风采)|インタビュー|社員の声"
)
_PORTAL = re.compile(r"\b(?:jobs?|careers?|recruit\w+) (?:portal|(?:web)?site|board|page)\W*$", re.I)
_RECRUITS = re.compile(r"招聘|招收|诚聘|徵才|甄選|募集|求人|채용|모집")
_FIRM = re.compile(r"\b(?:inc|ltd|llc|gmbh|limited|corp|plc|pvt|co)\.?$|(?:公司|集团|株式会社)$", re.I)
_ADVERT = re.compile(
    r"sponsored(?: \w+)?|advertisement|advertorial|paid (?:content|post)|anzeige|publicité|广告|推广", re.I
)
_NOTHING_LISTED = re.compile(
    r"\b(?:no|not have any|don.t have any|aren.t any) (?:\w+ ){0,3}"
    r"(?:openings|positions|vacancies|jobs|roles|results|posts)\b"
    r"|not (?:currently )?hiring|keine (?:\w+ ){0,2}(?:stellen|ergebnisse|einträge)|aucune? (?:offre|poste|résultat)"
    r"|pas d(?:e |.)(?:postes?|offres?) (?:à pourvoir|ouvert|vacant|disponible|d.emploi|en cours)"
    r"|geen (?:\w+ )?vacatures|no hay (?:vacantes|ofertas)"
    r"|暂无(?:相关|空缺|在招)?(?:数据|职位|岗位|招聘|信息|内容|记录)"
    r"|(?:募集|採用|求人)\w{0,8}(?:て[おい]り?ません|はありません|はございません)",
    re.I,
)
_FILE_SIZE = re.compile(r"[\d.,]+ ?[km]b\b|\((?:pdf|docx?)\b")
_VERSION = re.compile(
    r"(?<![\d.])(?:\d+\.\d+\.\d(?!\d)|0\.\d)|^\d+\.\d+\.\d+\W+\w.*\b\d{4}\b|^\d\d?\.\d\d?\W*$|\b[vV](?:ersion )?\d"
)
_LETTERS = re.compile(r"[\u3040-\u9fff]{2,3}|[^\W\d]{2,}")
_PARTIES = re.compile(r" (?:vs?\.?|versus|contra|c/) |^(?:in re|in the matter|matter of)\b", re.I)
_NUMBERED = re.compile(r"(?:\bN[or°]\.?|#) ?\S*\d\S*$")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(
    rf"(?<![\w:./-])(?!Case|Bill|File)(?:[^\W\d]{{5,}}|[A-Z][a-z]{{3}})(?![\w:./-]*\d)|[{CJK}\uac00-\ud7af]{{4}}"
    r"|[^\W\d] v\.? |[\uac00-\ud7af]{2} [\uac00-\ud7af]{2}"
)
# A date's digits come first in each form, which makes the search several times quicker.
_DATE = re.compile(
    r"\d(?:\d{3} ?[-/.年년] ?\d\d?\b|\d{3} ?[年년] ?\d|[-/.] ?\d\d?[-/.] ?\d\d"
    r"|月\d+日|(?<!\S\d)\d[-/]\d\d(?!\S)|\w{1,2}前"
    r"| ?\w{1,7} ago\b|\w{0,2}\.?[ -](?:de )?[^\W\d]{3,10}\.?,?[ -](?:de )?(?:19|20)\d\d\b"
    r"|[-/][A-Za-z]{3}[-/]\d\d"
    r"|\w{0,2},? (?:19|20)\d\d\b"
    r"|(?<!\d{3}) (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"|(?<=(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d)"
    r"|(?<=(?:nuary|ruary|March|April|[ ,]June|[ ,]July|ugust|tober|ember) \d)(?<![mM]ember \d)\d?(?![.,]?\d))"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_AFTER_YEAR = re.compile(r"(?<=\b(?:19|20)\d\d)\b")
_UNSPACED = re.compile(f"[{CJK}\u0e00-\u0e7f]+")


def length(text: str) -> float:
    """A text's length in words. Two characters of a script with no spaces count as one."""
    spaced = text.count(" ") + bool(text)
    return spaced if text.isascii() else spaced + len("".join(_UNSPACED.findall(text))) / 2


def is_label(text: str) -> bool:
    """Whether text is a button's label, a counter or a bare figure, and so no title."""
    return len(text) <= LABEL_SIZE and _is_label(text)


@lru_cache(maxsize=1024)
def _is_label(text: str) -> bool:
    bare = _FILE_SIZE.sub("", text.lower()).strip(EDGES + ".…!+▼")
    return not any(map(str.isalpha, bare)) or bool(_LABEL.fullmatch(bare)) or is_counter(text)


def invites(text: str) -> bool:
    """Whether a few words begin by asking to be clicked."""
    return length(text) <= FIRM_WORDS and bool(_INVITES.match(text.lower()))


def may_tick(text: str) -> bool:
    """Whether text could hold an age or a count. It spares most texts the patterns of every language."""
    return len(text) <= LABEL_SIZE // 2 or bool(_DIGIT.search(text)) or " ago" in text


@lru_cache(maxsize=1024)
def is_counter(text: str) -> bool:
    """Whether text says nothing but ages and counts."""
    return may_tick(text) and is_noise(text)


def reads_as_a_title(text: str) -> bool:
    """Whether words are a headline or a job's title, and not a section's name, a number or a button's label."""
    if (count := length(text)) < HEADLINE_WORDS:
        return len(text) > 3 and names_a_role(text)
    if count > FIRM_WORDS and len(text) > LABEL_SIZE:
        return True
    return not (is_code(text) or is_label(text) or names_a_firm(text))


def is_code(text: str) -> bool:
    """Whether text is only a reference, as "Case No. 24", "CA-19-0245" and "20-1436.mp3" are."""
    if len(text) > LABEL_SIZE or not _DIGIT.search(text):
        return False
    return not _WORD.search(text) or (length(text) <= HEADLINE_WORDS and bool(_NUMBERED.search(text)))


def names_a_case(text: str) -> bool:
    return bool(_PARTIES.search(text))


def is_a_version(text: str) -> bool:
    return len(text) <= LABEL_SIZE and bool(_VERSION.search(text))


def has_words(text: str | bytes) -> bool:
    """Whether text says more than a date, a figure or a single word."""
    line = " ".join(str(text).split())
    return length(line) > (HEADLINE_WORDS if has_a_date(line) else 1) and not is_code(line)


def is_date(text: str) -> bool:
    """Whether text is a date, with at most a weekday and a time besides."""
    return (
        len(text) <= LABEL_SIZE and has_a_date(text) and len(_LETTERS.findall(text)) <= 3 and not _VERSION.search(text)
    )


def is_only_dates(text: str) -> bool:
    """As `is_date`, and also for two of them: "3 May 2026, posted 28 April 2026 at 10:00"."""
    return is_date(text) or (len(_YEAR.findall(text)) == 2 and all(map(is_date, _AFTER_YEAR.split(text, 1))))


def has_a_date(text: str) -> bool:
    return bool(_DATE.search(text, 0, DATED_SIZE))


@lru_cache(maxsize=1024)
def names_a_role(text: str) -> bool:
    return bool(_ROLE.search(text.lower()))


def may_name_a_trade(text: str) -> bool:
    """Whether a word in text ends as the names of trades do, in any of a dozen languages."""
    return bool(_TRADE.search(text.lower()))


def names_job_terms(text: str) -> bool:
    return len(text) <= LABEL_SIZE and bool(_JOB_TERMS.search(text))


def describes_a_job(text: str) -> bool:
    return bool(_JOB_DETAIL.search(text.lower()))


def seeks(text: str, title: str) -> bool:
    """Whether text asks for what a title names, as "We are looking for a reliable roofer" does under "Roofer"."""
    names = {word for word in words(title) if len(word) > 3}
    return any(not names.isdisjoint(words("".join(wanted))) for wanted in _SEEKS.findall(text.lower()))


def is_a_job_description(text: str) -> bool:
    """Whether a page's text has a job's duties or requirements, and two other details of a job as well."""
    lower = text.lower()
    return bool(_JOB_PARTS.search(lower)) and len(set(_JOB_DETAIL.findall(lower))) > 2


def announces_openings(text: str) -> bool:
    return bool(_OPENINGS.search(text.lower())) and not names_a_role(text)


def names_a_section(text: str) -> bool:
    """Whether text heads a section of a careers page, as "Benefits" and "How to apply" do."""
    return bool(_SECTION.search(text.lower())) and (not names_a_role(text) or text.lower().startswith(("meet", "our")))


def is_about_staff(text: str) -> bool:
    """Whether text heads a story about a colleague, or a section of them, as "Meet Ana, our engineer" does."""
    return bool(_STAFF.search(text.lower())) and not announces_openings(text)


@lru_cache(maxsize=256)
def heads_a_careers_section(text: str) -> bool:
    return announces_openings(text) or names_a_section(text) or is_about_staff(text)


def names_a_portal(text: str) -> bool:
    """Whether a link's words name the place where jobs are listed, as "our recruiting portal" does."""
    return bool(_PORTAL.search(text))


def recruits(text: str) -> bool:
    """Whether a headline is a notice of recruitment. In East Asia those seldom name a trade."""
    return length(text) >= HEADLINE_WORDS and bool(_RECRUITS.search(text))


def names_a_firm(text: str) -> bool:
    return bool(_FIRM.search(text[-12:])) and length(text) <= FIRM_WORDS and not names_a_role(text)


def marks_an_advert(text: str) -> bool:
    return bool(_ADVERT.fullmatch(text))


def says_nothing_is_listed(text: str) -> bool:
    return bool(_NOTHING_LISTED.search(text))
