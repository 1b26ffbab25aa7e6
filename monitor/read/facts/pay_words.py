"""The words that say what a sum is for, how often it is paid, and whether it is a bound."""

import re

from monitor.model import Period

_PER = r"(?:/ ?|\b(?:per|an?|each|pro|je|im|par|de l'|por|al|p) ?)"
PERIOD_WORDS: dict[Period, str] = {
    "hour": rf"{_PER}(?:hour|hr|h|stunde|std|heure|hora|ora|uur|godz)\b|hourly|stündlich|stunden(?:lohn|satz)|horaire"
    r"|[/每]小?[时時]|[时時][薪給]|시급|в час",
    "day": rf"{_PER}(?:day|tag|jour|j|d[ií]a|dag)\b|daily|day rate|täglich|tagessatz|journalier"
    r"|\btjm\b|\bp/?d\b|[/每][天日]|日[薪給]",
    "week": rf"{_PER}(?:week|wk|woche|semaine|semana)\b|(?<!bi)(?<!bi-)weekly|wöchentlich|hebdo|[/每][周週]|[周週]薪",
    "month": rf"{_PER}(?:month|mo|mth|monat|mois|m[eê]s|mese|maand|mnd|mån)\b"
    r"|(?<!semi-)monthly|\bpcm\b|\bp\.m\.|monatlich"
    r"|\bmtl\b|monats(?:gehalt|lohn|brutto|entgelt)|mensu[ea]l|mensal|mensile|miesięcznie|\bmies\b|[/每]月"
    r"|月[薪給収額]|월급|в месяц|mensais|měsíčně|mesačne|/ ?(?:kk|md|měs|мес|hó)\b|kuukaudessa|månad|måned|aylık",
    "year": rf"{_PER}(?:year|yr|annum|jahr|an|année|año|ano|anno|jaar)\b|yearly|ann?u[ae]l|\bp\.? ?a\b|jährlich"
    r"|jahres(?:gehalt|brutto|ziel|entgelt|einkommen)|[/每]年|年[薪収俸]|연봉|rocznie|в год|annu[oi]\b|\bral\b",
}
PERIOD = re.compile("|".join(f"(?P<{period}>{words})" for period, words in PERIOD_WORDS.items()), re.I)
PERIOD_CODES: dict[str, Period] = {
    "hour": "hour", "day": "day", "daily": "day", "week": "week", "month": "month", "year": "year", "annu": "year",
}  # fmt: skip
ODD_PERIOD = re.compile(r"bi-?week|fortnight|semi-?month|quarter|one-?time|\b[2-9] (?:week|month)", re.I)
PAYMENTS = re.compile(r"\d\d ?薪")  # "15-25K·13薪" is a monthly sum, paid 13 times a year
# A period after one of these belongs to something else: "+ annual bonus", "paid monthly", "40 hours a week".
ASIDE = re.compile(r"[\d+;•|\n]|\. |\b(?:plus|and|with|paid|zzgl|und|et|avec)\b", re.I)

LABEL = re.compile(
    r"\b(?:salar(?:y|ies|io)|salaire|compensation|remuneration|rémunération|wages?|sueldo|salário|salaris|stipendio"
    r"|wynagrodzenie|зарплата|заработная плата|оклад|mzda|plat(?=:)|palkka|lön|løn|lønn|maaş|gaji|retribuzione"
    r"|retribución|remuneración|remuneração|ctc"
    r"|ote|on.target earnings|tjm"
    r"|pay(?=:| =| (?:ranges?|rates?|scale|band|is|of|for this|starts)\b)|(?<=base )pay|(?<=hourly )pay|pays(?= \W)"
    r"|(?:hourly|daily|day) rates?|hiring range|rates?(?=:)|taux horaire)\b"
    r"|gehalt|vergütung|lohn\b|entgelt|verdienst|stundensatz|tagessatz"
    r"|薪[资資酬水金]|[月年时時日底]薪|工[资資]|待遇|給与|[月時]給|年収",
    re.I,
)
_OTHER_MONEY = (
    r"bonus|budget|allowance|funding|raised|revenue|valuation|series [a-f]\b|reimburs|voucher|relocation|referral"
    r"|equity|stock|insurance|pension|401|tuition|(?:learning|wellness|office|development) stipend|discount|credit"
    r"|gutschein|sachbezug|zuschuss|zulage|prämie|umsatz|\bprimes?\b|ticket|chiffre d'affaires|levée"
    r"|[奖獎]金|[补補津][贴貼助]|融[资資]|餐补|房补|手当"
)
OTHER_BEFORE = re.compile(rf"(?<!plus )(?<!and )(?<!\+ )(?<!including )(?:{_OTHER_MONEY})[^,;•|+\n]*$", re.I)
OTHER_AFTER = re.compile(
    rf" ?(?:(?!plus|and|with|base|incl|inkl|zzgl|und|et |avec|hors|salary|brut|per |an? )[a-zà-ÿ-]+ ){{0,2}}"
    rf"[a-zà-ÿ-]*(?:{_OTHER_MONEY})(?! eligible)",
    re.I,
)
COUNTED = re.compile(
    r" ?(?:%|\+? ?(?:h|hrs?|hours?|std|stunden?|heures?|days?|tage?n?|jours?|weeks?|wochen|months?|monate?n?|mois"
    r"|years?|jahren?|ans|x)\b|薪|个月|年|天|小时|人|\(k\))",
    re.I,
)
AT_LEAST = re.compile(
    r"(?:\b(?:from|at least|min|minimum|starting(?: at)?|starts at|over|ab|mindestens|mind|à partir de|dès|au moins"
    r"|desde|vanaf|от)|mindest\w+|\bminimum[a-z ]{1,25}|至少|不低于|[>≥])(?: of| von| de)?[ .:]*$",
    re.I,
)
AT_MOST = re.compile(
    r"(?:\b(?:up ?to|max|maximum[a-z ]{0,25}|maximal|bis(?: zu)?|jusqu['’]à|hasta|до)|最高|[<≤])(?: of)?[ .:]*$", re.I
)
OR_MORE = re.compile(
    r"\+(?! ?[^\W\d]{4})|(?:/[^\W\d])? ?(?:或?以上|起|[~〜](?! ?\d))| (?:or more|and up|minimum)", re.I
)
OR_LESS = re.compile(r"(?:/[^\W\d])?以[下内]")
