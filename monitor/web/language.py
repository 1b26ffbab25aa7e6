"""The language of a page: the config's `language` if it has one, or else the one that the browser prefers."""

from typing import cast

from flask import Flask, g, request
from werkzeug.local import LocalProxy

from monitor.language import ENGLISH, Translator, languages, translator
from monitor.web.backend import backend


def chosen() -> Translator:
    if "translator" not in g:
        accepted = (tag.partition("-")[0].lower() for tag, quality in request.accept_languages if quality)
        preferred = next((code for code in accepted if code in languages()), ENGLISH)
        g.translator = translator(backend().language or preferred)
    return cast(Translator, g.translator)


_ = cast(Translator, LocalProxy(chosen))


def install(app: Flask) -> None:
    """Give templates `_`, `ngettext`, `pgettext` and `{% trans %}`."""
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        gettext=lambda message: chosen().catalogue.gettext(message),
        ngettext=lambda one, several, count: chosen().catalogue.ngettext(one, several, count),
        pgettext=lambda context, message: chosen().catalogue.pgettext(context, message),
        newstyle=True,
    )
    app.add_template_global(lambda: chosen().language, "language")
