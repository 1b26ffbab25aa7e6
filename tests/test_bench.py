"""Each benchmark still runs, on a tiny input. What it prints is no measurement, and no time is asserted."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from bench.__main__ import benchmarks
from tests.pages import ITEMS, article, listing
from tests.sites import Reply

SMOKE = {
    "big_store": "{big}/more --sources 5 --postings 50",
    "cluster": "--stories 1 --sources 20",
    "commands": "{big}/config.toml --only why",
    "fuzz": "1 1",
    "limits": "gzip",
    "list_rewrites": "{corpus}",
    "lists": "{corpus}",
    "page_edits": "{corpus}",
    "pages": "{corpus}/page-histories",
    "peers": "--sources 20 --schemes http --tools monitor",
    "replay": "--paces 4",
    "scale": "slow_hosts",
    "search": "{big}/config.toml",
    "snapshots": "{corpus} --sources 2 --tools monitor",
    "soak": "--days 5 --sources 3",
    "stories": "--postings 100",
    "train_lists": "{corpus} --validate",
    "train_openings": "bench/small_sites --validate",
    "train_pages": "{corpus} --validate",
    "web_pages": "{big}/config.toml",
}
NOT_RUN = {"build_tables"}  # rewrites the bundled tables, from packages that nothing else needs


def bench(*arguments):
    command = [sys.executable, "-m", "bench", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content.body if isinstance(content, Reply) else content, encoding="utf-8")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    corpus, big = tmp_path_factory.mktemp("corpus"), tmp_path_factory.mktemp("big")
    url, shown = "https://town.example", [ITEMS[1:9], ITEMS[:8], ITEMS[:8]]
    for n in range(6):  # enough sites and genres to cross-validate
        home = f"https://site{n}.example"
        items = [{"url": home + item.link, "title": item.title} for item in shown[0]]
        labels = {"url": home, "charset": "utf-8", "genre": "ab"[n % 2], "items": items, "optional": []}
        labels["selector"] = "h2 a"
        save(corpus / f"listings/{n}.html", listing(*shown[0]))
        save(corpus / f"listings/{n}.json", json.dumps(labels))
    lists, pages = corpus / "list-histories/town", corpus / "page-histories/town"
    list_steps, page_steps = [], []
    for n, rows in enumerate(shown):
        save(lists / f"{n}.html", listing(*rows))
        list_steps.append({"file": f"{n}.html", "items": [url + item.link for item in rows], "optional": []})
        save(pages / f"{n}.html", article("Notice", f"Bids close on {3 + n} May."))
        page_steps.append({"file": f"{n}.html", "label": "changed" if n else "first", "must_mention": "4", "why": ""})
    save(lists / "sequence.json", json.dumps({"url": url, "selector": {"items": "h2 a"}, "steps": list_steps}))
    save(pages / "sequence.json", json.dumps({"url": url, "steps": page_steps}))
    bench("big_store", str(big), "--postings", "10000")
    return {"corpus": corpus, "big": big}


def test_every_benchmark_is_listed_and_has_a_smoke_test():
    assert set(benchmarks()) == set(SMOKE) | NOT_RUN
    assert set(bench().split()) >= set(SMOKE)


@pytest.mark.parametrize("name", SMOKE)
def test_a_benchmark_runs_and_reports(folders, name):
    assert bench(name, *(word.format(**folders) for word in SMOKE[name].split())).strip()


def test_saved_pages_with_noise_give_no_false_alert(folders):
    options = f"--saved {folders['corpus']} --sources 6 --kinds list --schemes http --tools monitor"
    header, *passes = bench("peers", *options.split()).splitlines()[1:]
    assert header.split()[-1] == "false"
    assert [line.split()[-1] for line in passes] == ["0"] * 5
    assert [line.split()[-2] for line in passes] == ["0", "0", "0", "0", "1"]
