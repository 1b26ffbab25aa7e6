"""A small history with something of every sort. To keep this release's: python -m tests.store.release"""

import gzip
import re
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from monitor.store.schema import MIGRATIONS
from tests import servers, stores
from tests.app import App
from tests.pages import ITEMS, A, B, C, article, feed, listing
from tests.sites import Reply, Site

RELEASED = Path(__file__).parent / "released"
HOST = "http://127.0.0.1:9"  # reached through the test's site as a proxy, so that addresses are the same in every run


def set_up(app, site):
    app.defaults["proxy"] = site.url
    app.watch(f"{HOST}/feed", name="news", on=["new", "changed"])
    app.watch(f"{HOST}/jobs", "list", name="jobs", complete=True, on=["new", "closed"])
    app.watch(f"{HOST}/notice", "page", name="notice")
    app.watch(f"{HOST}/sitemap.xml", name="map")
    app.notify.append({"name": "hook", "webhook": site.url + "/hook"})


def publish(site, stage):
    """Stage 0 is the baseline, 1 is what the stored history ends with, and 2 comes after it."""
    news = [[A], [B, A._replace(text="Blasting starts at 北京 time.")], [C, B]][stage]
    jobs = [ITEMS[10:16], ITEMS[9:15], ITEMS[8:15]][stage]
    places = "".join(f"<url><loc>{HOST}/places/quay-{100 + n}</loc></url>" for n in range(2 + stage))
    site[f"{HOST}/feed"], site[f"{HOST}/jobs"] = feed(*news), listing(*jobs)
    site[f"{HOST}/notice"] = article("Notice", f"Bids close on {3 + stage} May.")
    site[f"{HOST}/sitemap.xml"] = Reply(f"<urlset>{places}</urlset>", type="application/xml")


def make_history(app, site):
    set_up(app, site)
    site["/hook"] = Reply("", 500)  # so that deliveries are pending
    for stage in (0, 1, 1):
        publish(site, stage)
        app.run()
    app.sql("delete from shared where key = 'config path'")  # it names the machine's temporary folder


def sqlite_file(app, site):
    make_history(app, site)
    app("backup", copy := app.folder / "copy.db")
    return copy.read_bytes()


def postgresql_dump(app, site):
    """SQL that makes the store in whichever schema is current."""
    with contextmanager(servers.postgresql_server.__wrapped__)() as server:
        app.settings["database"] = url = stores.new_schema(server)
        make_history(app, site)
        schema = url.rpartition("%3D")[2]
        command = ["pg_dump", "--inserts", "--no-owner", "--schema", schema, f"{server.url}/postgres"]
        dump = subprocess.check_output(command, text=True).replace(f"{schema}.", "")
    return re.sub(r"(?m)^(--|\\|SET |CREATE SCHEMA|SELECT pg_catalog.set_config).*\n", "", dump).encode()


if __name__ == "__main__":
    for ending, make in (("db", sqlite_file), ("sql", postgresql_dump)):
        with tempfile.TemporaryDirectory() as folder, closing(Site()) as site:
            stored = gzip.compress(make(App(Path(folder)), site), mtime=0)
            (RELEASED / f"format-{len(MIGRATIONS) + 1}.{ending}.gz").write_bytes(stored)
