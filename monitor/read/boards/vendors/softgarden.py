"""softgarden's newer sites, through their schema.org feed."""

from monitor.read.boards.board import SUBDOMAIN, Board

SOFTGARDEN = Board(
    name="softgarden",
    domains=("career.softgarden.de",),
    urls=(rf"{SUBDOMAIN}\.career\.softgarden\.de",),
    listing="<origin>/jobs.feed.json",
    items="dataFeedElement && map(&(item || @), dataFeedElement) || dataFeedElement",
    fields={"title": "title", "url": "url", "schema": "@"},
    paging={"total": "numberOfItems"},
)
