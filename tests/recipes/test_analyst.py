"""The recipe in docs/sites.md, run as it is written."""

import re
import shlex
import time
import tomllib
from contextlib import closing
from pathlib import Path

from monitor.model import DAY
from monitor.text import iso
from tests.newsroom import Newsroom

PAGE = (Path(__file__).parents[2] / "docs" / "sites.md").read_text("utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.S)[1]


def offer_sitemaps(paper):
    def listing(root, tag, dates):
        rows = (f"<{tag}><loc>{paper.url}{path}</loc><lastmod>{iso(at)}</lastmod></{tag}>" for path, at in dates)
        return f"<{root}>{''.join(rows)}</{root}>"

    for name, stories in paper.sections.items():
        paper[f"/{name}.xml"] = listing("urlset", "url", [(story.path, story.published) for story in stories])
    newest = [(f"/{name}.xml", stories[0].published) for name, stories in paper.sections.items()]
    paper["/sitemap_index.xml"] = listing("sitemapindex", "sitemap", newest)


def test_an_analyst_hears_once_of_each_new_article_on_her_topic_and_of_no_old_one(app):
    config = tomllib.loads(block("toml"))
    run, search = (shlex.split(line)[1:] for line in block("sh").splitlines())
    with closing(Newsroom(("city", "science", "sport"), traps=True)) as dispatcher, closing(Newsroom()) as gazette:
        for _ in range(10):
            dispatcher.publish("science", about="It needs lithium.", age=200 * DAY)
        dispatcher.fill(60)
        old = dispatcher.publish("science", "Lithium found under the old quarry", age=DAY)
        gazette.fill(10)
        offer_sitemaps(gazette)
        live = f"/live/{time.strftime('%Y-%m-%d')}"
        old.text += f'<a href="{live}">Follow the day as it happens</a>'
        app.defaults, app.sources = config["defaults"] | {"host_delay": "0s"}, config["source"]
        for source, paper in zip(app.sources, (dispatcher, gazette), strict=True):
            source["url"] = re.sub("https://[^/]+", paper.url, source["url"])

        assert old.title not in app(*run).stdout
        assert old.title in app(*search).stdout
        assert "unfinished" in app("status", "courier").stdout

        dispatcher.publish("city", "Council backs a factory by the river", "It will make batteries.")
        dispatcher.publish("city", "Choir wins a prize at the festival")
        dispatcher.publish("sport", "Lithium United go top of the league")
        gazette.publish("science", "Mine gets its permit after ten years", "It will dig for lithium.")
        offer_sitemaps(gazette)
        assert app.news() == ["new: Council backs a factory by the river", "new: Mine gets its permit after ten years"]
        assert app.news(runs=4) == []
        assert app.sql("SELECT count(*) FROM postings WHERE source = 'courier'") == [(10 + 40 + 1 + 2,)]
        assert not [asked for asked in dispatcher.log if asked.path.startswith(("/sport/", live))]
        assert len(gazette.asked("/city.xml")) == 1
