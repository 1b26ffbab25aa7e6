"""The tags, class names and wordings by which the parts round a page's content give themselves away."""

import re
from functools import lru_cache

from monitor.read.html import Element

_LANDMARKS = {
    "nav": "menu", "navigation": "menu", "menubar": "menu", "menu": "menu", "search": "menu", "toolbar": "menu",
    "header": "header", "banner": "header", "footer": "footer", "contentinfo": "footer",
    "aside": "sidebar", "complementary": "sidebar", "dialog": "pop-up", "alertdialog": "pop-up",
}  # fmt: skip
# Words in a class or id, and what they make of the element.
_NAMES = {
    "consent banner": r"cookies?|consent|gdpr|cmp|cookie(?:consent|banner|notice|bar|law|bot)|onetrust|didomi"
    r"|usercentrics|truste|osano|cky|cmplz",
    "advert": r"ads?|adverts?|advertisements?|advertising|adsbygoogle|ad(?:slot|unit|box)|sponsored|dfp|taboola"
    r"|outbrain|werbung|publicite",
    "widget": r"sharethis|sharedaddy|addthis|addtoany|a2a|bdsharebuttonbox|bshare|twitter|tweets|social (?:feed|wall)"
    r"|translate|skiptranslate|gtranslate|goog te|weglot|(?:lang|language|locale) (?:switch|select|pick)\w*"
    r"|chat (?:widget|bubble|launcher|button|window)|chatbot|livechat|intercom (?:lightweight|launcher)"
    r"|userway|acsb|audioeye|rsbtn|(?:accessibility|a11y) (?:widget|toolbar)|announcer|skip (?:link|to|nav)\w*"
    r"|(?:article|page) (?:feedback|rating)|feedback (?:form|widget)|helpful(?! (?:link|res|info|tip|doc))"
    r"|newsletter (?:signup|form)|captcha|recaptcha|weather widget|testimonials?|random quote|wm ipp"
    r"|fb (?:page|like|xfbml)|instagram (?:media|feed)|cloned|bx clone|slide duplicate",
    "share buttons": r"share|sharing|socials?",
    "counter": r"(?:view|like|comment|share|visit|visitor|hit|read|vote)s? (?:count|counter|num)|pageviews|likes"
    r"|clock|countdown|timeago",
    "teasers": r"related|recommended|trending|popular|most (?:read|viewed)|read next|more (?:stories|articles|posts)",
    "cards": r"teasers?|promos?",
    "banner": r"(?:announcement|top|hello|notification|promo) ?(?:bar|banner)|banner|ribbon|tagline|slogan|ticker",
    "menu": r"nav|navbar|navigation|(?:top|main|sub|side|global|mega)(?:nav|menu)|menu|breadcrumbs?|pagination|pager"
    r"|toc|tagcloud",
    "pop-up": r"modal|popup|toast",
    "sidebar": r"sidebar|aside|(?:right|left) ?rail",
    "header": r"header|masthead",
    "footer": r"footer|foot|colophon",
}
_NAMED = re.compile("|".join(rf"\b({words})\b" for words in _NAMES.values()))
_NAME_WORDS = re.compile(r"[A-Z]?[a-z][a-z\d]*|[A-Z]+(?![a-z])|\d[a-z\d]*")  # the hash 123ad is no advert
# Classes that describe a state, a style or a post's subject rather than the element: has-sidebar, tag-social.
# A job-ad or a share-price is what people come for, and Drupal calls every item of a news list a teaser.
_NOT_A_NAME = re.compile(
    r"(?<!\S)(?:(?:has|with|no|is|not|tag|category|bg|text|icon|fa)[-_]\S+|\S*(?:[\[:]|price|salary|(?:node|mode)-teaser)\S*"
    r"|(?:job|vacancy)[-_]?ad\S*)",
    re.I,
)
WIDGETS = ("widget", "share buttons", "advert", "counter")
_SLUG_PARTS = 3  # an id with more parts is made from a heading: how-we-share-your-data

# These are matched against the whole of a short line, in lower case.
TEASER_LABEL = re.compile(
    r"(related|similar|popular|trending|promoted)( (articles?|posts?|stories|content|reading|news|jobs|products"
    r"|videos|topics|now))?|recommended (for you|articles|stories|posts)|you (may|might) (also )?(like|enjoy).{0,20}"
    r"|most (read|popular|viewed)|(people|customers|readers) also \w+|more (stories|articles|like this)|read next"
    r"|相关(文章|阅读|推荐|新闻)|(热门|热点)(文章|推荐|新闻|排行)|推荐阅读|猜你喜欢|为[你您]推荐"
    r"|(ähnliche|verwandte) (artikel|beiträge)|meistgelesen|mehr zum thema|das könnte (sie|dich) auch interessieren"
    r"|articles (connexes|similaires|liés|associés)|[àa] lire aussi|les plus lus|artículos relacionados"
)
_FEEDBACK = (
    r"((was|is) this|did (this|you find)) .{0,30}(helpful|useful|question|looking for.{0,20})"
    r"|.{0,20}对[你您].?.?有帮助吗?|war diese.{0,30}hilfreich|(cet|cette|ces) .{0,40}(été|il|elle) utiles?"
)
WIDGET_LABEL = re.compile(
    r"advert(isement)?|sponsored( \w+)?|share this( \w+)?|follow us|(quote|tip|word|photo|fact) of the day"
    rf"|广告|分享到|anzeige|werbung|publicité|publicidad|{_FEEDBACK}"
)
CONTROL = re.compile(
    r"(sign|log) ?(in|up|out)|skip to .{1,25}|back to top|loading|print( this page)?|share|tweet|copy( link)?|copied"
    r"|tweets by .{1,40}|select language|powered by( \w+){0,3}|(show|see|load) (more|less)|menu|search|next|previous"
    rf"|{_FEEDBACK}|advertisement|×|(go to )?slide \d+( of \d+)?|play|pause|(a )?twitter list by .{{1,40}}"
    r"|(copyright ?)?© ?.{0,120}|copyright (\(c\) )?\d{4}.{0,120}|登录|注册|打印(本页)?|返回顶部|加载中|版权所有.{0,60}"
    r"|anmelden|drucken|teilen|se connecter|imprimer|partager"
)
CONSENT_BUTTON = re.compile(
    r"(accept|allow|agree|i (agree|accept|understand)|got it|ok|okay|reject|decline|deny|(alle )?(akzeptieren|ablehnen)"
    r"|zustimmen|(tout |j.)?(accepter?|refuser))( all| (only )?(necessary|essential)( only)?)?( cookies)?"
    r"|(全部)?(同意|接受|拒绝)(全部)?|我?知道了"
    r"|(save|confirm|manage|cookie) (my )?(preferences|settings|choices)( and close)?"
)
SMALL_PRINT = re.compile(
    r"privacy( policy| notice)?|terms( of (use|service)| (and|&) conditions)?|imprint|sitemap|.{0,40}©.*"
    r"|impressum|datenschutz(erklärung)?|mentions légales|隐私政策|网站地图|.{0,40}(版权所有|icp备).*"
)
TIME_UNIT = re.compile(r"days?|hours?|hrs|min(ute)?s?|sec(ond)?s?")
# "412", "Cases: 412", or a table's row of them.
FIGURE = re.compile(r"(\D[^:：|]{1,50}(: |：| [-–=|] ))?[$€£¥]?\d[\d,.]*[%*]?( \| [\d,.%*]+)*")

# These are looked for anywhere in a line.
COOKIE_NOTICE = re.compile(
    r"(we|site) uses? cookies|(verwende[nt]|nutz(en|t)) cookies|utilis\w+ des cookies|使用 ?cookie", re.I
)
NO_WARNING = re.compile(  # what else is put in an alert box: remarks on the browser, and offers
    r"javascript|cookies|browser|internet explorer|% off|black friday|webinar|introducing|free trial|for free"
    r"|register now|early.bird",
    re.I,
)
SHARING = re.compile(
    r"\b(share|follow|tweet|facebook|twitter|linkedin|instagram|teilen|partage[rz]?)\b|分享|微博", re.I
)
KEY_FACT = re.compile(
    r"deadline|closing date|closes|apply by|salary|opening hours|截止|薪"
    r"|frist|gehalt|öffnungszeiten|date limite|salaire",
    re.I,
)
ALERT = re.compile(r"\b(alerts?|emergency)\b", re.I)


def landmark(element: Element) -> str | None:
    """What an element's role or tag says that it is."""
    return _LANDMARKS.get(element.get("role", "")) or _LANDMARKS.get(str(element.tag))


def name(element: Element) -> str | None:
    """What an element's class or id says that it is."""
    if element.tag == "a" and "sponsored" in element.get("rel", ""):
        return "advert"
    identifier = element.get("id", "").strip("_")
    is_slug = identifier.count("-") + identifier.count("_") >= _SLUG_PARTS
    return named(element.get("class", "")) or (None if is_slug else named(identifier))


def is_widget(element: Element) -> bool:
    return name(element) in WIDGETS


@lru_cache(maxsize=4096)
def named(classes: str) -> str | None:
    names = (" ".join(_NAME_WORDS.findall(one)) for one in _NOT_A_NAME.sub("", classes).split())
    found = _NAMED.search(",".join(names).lower())
    return list(_NAMES)[found.lastindex - 1] if found and found.lastindex else None
