"""The `monitor` command, with a config and a store in a folder of their own."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import tomlkit
from click.testing import CliRunner

from monitor.cli import main


class App:
    """Change `settings`, `defaults`, `sources` or `notify` at will; each command writes the config first.

    To let commands edit the config themselves, or to run one written by hand, set `text` (once) instead.
    """

    def __init__(self, folder):
        self.folder = folder
        self.config = folder / "config.toml"
        self.database = folder / "data" / "monitor.db"
        self.settings, self.defaults = {}, {"details": False, "host_delay": "0s"}
        self.sources, self.notify = [], []
        self.text = None

    def watch(self, url, kind="auto", **keys):
        self.sources.append({"name": f"s{len(self.sources)}", "url": url, "kind": kind, **keys})
        return self.sources[-1]

    def write(self):
        if self.text is None:
            tables = {"defaults": self.defaults, "source": self.sources, "notify": self.notify}
            self.config.write_text(tomlkit.dumps(self.settings | {k: v for k, v in tables.items() if v}), "utf-8")
        elif not self.config.exists():
            self.config.write_text(self.text, "utf-8")

    def __call__(self, *args, status=0):
        """Run a command in this process, and give click's result."""
        self.write()
        result = CliRunner().invoke(main, ["--config", str(self.config), *map(str, args)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def spawn(self, *args, **options):
        """Start a command as a process of its own."""
        self.write()
        command = [sys.executable, "-m", "monitor", "--config", str(self.config), *map(str, args)]
        return subprocess.Popen(command, encoding="utf-8", **options)

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)

    def run(self):
        """Check every source once, and give the alerts."""
        return [json.loads(line) for line in self("run", "--once", "--all", "--json").stdout.split("\n") if line]

    def news(self, runs=1):
        """The alerts about content over some runs, as sorted "type: title" lines."""
        alerts = [alert for _ in range(runs) for alert in self.run()]
        return sorted(f"{a['type']}: {a['title']}" for a in alerts if a["type"] in ("new", "changed", "closed"))

    def sql(self, query, *params):
        """Through a client of the user's own, which may also write."""
        if (url := self.settings.get("database", "")).startswith("postgresql://"):
            import psycopg

            with psycopg.connect(url) as connection:
                cursor = connection.execute(query.replace("%", "%%").replace("?", "%s"), params)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.database, timeout=10)) as connection, connection:
            return connection.execute(query, params).fetchall()
