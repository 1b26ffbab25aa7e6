"""The words that make a date a deadline, in lower case and without Latin accents."""

# What one does before a deadline.
APPLYING = (
    r"appl(?:y|ica)|submi(?:t|ss)|regist(?:er|rat)|proposal|\bbids?\b|tender|entries|nominat|resumes?\b|\bcvs?\b|vacanc"
    r"|(?:job|this) (?:posting|advert|position|role)|bewerb|unterlagen|angebot|anmeld|einreich|candidat|postul|dossier"
    r"|inscri"
    r"|solicit|sollicit|reage|reactie|domand|ansok|soknad|ansog|haku|aplik|zglosz|ofert|basvur|заяв|резюме|документ"
    r"|[报報]名|申[请請报報込]|投[递遞标標]|应聘|應徵|简历|履歷|招聘|招募|收件|征集|响应文件|応募|募集|受付|参加|入札"
    r"|접 ?수|신 ?청|모 ?집|지원|제출"
)
# These name a deadline whatever surrounds them.
CLOSING = (
    r"closing date|close date|date closes|apply (?:online )?(?:by|before|until|no later)|last date|valid through"
    r"|(?:^|\n)\W*(?:closes|closing|expires|expiry date|expiration date|deadline|due date|open until|frist)(?: on"
    r"| date)?\b"
    r"|bewerbungs(?:frist|schluss|ende)|(?:einsende|anmelde)schluss|(?:abgabe|angebots)frist|date limite"
    r"|date de cloture"
    r"|fecha (?:limite|de cierre)|data limite|scadenza|sluitingsdatum|sista ansokningsdag|soknadsfrist|ansogningsfrist"
    r"|termin skladania|son basvuru|截止(?:时间|日期|時間|日)|締め?切|〆切|公告有效期|提出期限|마감"
)
# These do so beside a word of APPLYING.
ENDING = (
    r"deadline|\bclos(?:es?|ed|ing)\b|\bdue\b|\b(?:by|until|till|through|before|no later than)(?: \S+){0,5} ?$"
    r"|\bends?\b"
    r"|frist|\bbis\b|spatestens|jusqu|avant le|au plus tard|cloture|hasta|antes del?|plazo|\bate\b|prazo|entro|termine"
    r"|uiterlijk|tot en met|t/m|senast|innen|senest|\bdo(?: dnia)? $|\bдо $|не позднее|截[止至]|期限|[即之]日起[至到]"
)
ENDING_AFTER = r"[^\n。，,;]{0,14}?(?:[之以]?前|截止|止|まで|必着|締切|까지|마감)"
# The end of a period counts, if it is the period for applying.
PERIOD = (
    r"period|window|open|accepted|from|between|zeitraum|vom|\bdu\b|\bdel?\b|[时時期][间間]|日期|기 ?간|[:：于自从] ?$"
)
EXTENDED = r"extended|verlangert|prolong|prorrog|延[长長期迟]|연장"
# The date is for something else.
ANOTHER = (
    r"question|enquir|inquir|interview|start(?:ing)? date|\bstarts?\b|posted|published|notified|decision|graduat"
    r"|\bborn\b"
    r"|befristet|beginn|eintritt|fixed.term|contract (?:until|end)|voter|質問|質疑|履行|契約|结果|結果|公示"
    r"|[公发]布(?!之?日起|后)|缴费"
    r"|繳費|审查|审核"
    r"|初审|准考证|打印|面试|笔试|确认|年龄|出生|毕业|取得|计算|(?<!公告)有效期|工作经[历验]|获取|领取|답변|발표"
)
# A step that shares its dates with applying, as in "报名及资格审查时间".
WITH_APPLYING = r"(?<=[报報]名)[及与和、](?:资格|现场|网上)?(?:审查|审核|初审|缴费|确认)"
ONE_DAY = r"[报報]名(?:时间|時間|日期)[:为\s]*$"
