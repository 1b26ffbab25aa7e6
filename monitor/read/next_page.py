"""The words on a link to a list's following page. The list reader and the crawl both ask."""

import re

ARROWS = " <>«»‹›←→⟶❯▶►.…[]"

_NEXT = re.compile(
    r"(?:go to |show |view )?(?:the )?(?:next|older)(?: (?:page|posts|entries|articles|stories|results|jobs|news|\d+))*"
    r"|nächste(?: seite)?|weiter|vor(?:wärts)?|ältere(?: \w+)?|(?:page )?suivante?|(?:página )?(?:siguiente|seguinte)"
    r"|pr[oó]xim[ao](?: página)?|(?:pagina )?successiv[aoi]|avanti|volgende(?: pagina)?|nästa|neste|næste"
    r"|następna|další|следующая(?: страница)?|далее|вперед|[下后後]一?[页頁]|次へ|次のページへ?|다음(?: ?페이지)?"
)


def says_next(label: str) -> bool:
    return _NEXT.fullmatch(label.lower().strip(ARROWS)) is not None
