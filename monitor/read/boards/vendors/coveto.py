"""coveto, through its feed. A closed account, and a feed that is switched off, give a notice in its place."""

from monitor.read.boards.board import Board

COVETO = Board(
    name="coveto",
    domains=("coveto.de",),
    urls=(r"(?P<name>k\d+)\.coveto\.de",),
    careers="<origin>/public/jobs/",
    listing="<origin>/public/rss/",
    items="rss.channel && to_array(rss.channel.item || `[]`)",
    fields={"id": "guid", "title": "title", "url": "link", "published": "pubDate", "summary": "description"},
)
