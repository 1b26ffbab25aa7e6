"""monitor and its peers side by side, through their command lines: python -m bench.peers

urlwatch is given the best selector for each source, and monitor none. `reader` runs the first pass over feeds.
"""

import argparse
import json
import re
import sys
import tempfile
import time
from pathlib import Path

import yaml

from bench import publishers
from bench.commands import BIN, disk_mb, measured, monitor_command

_READER = """import sys, reader
feeds = reader.make_reader(sys.argv[1])
for url in sys.argv[2:]: feeds.add_feed(url)
feeds.update_feeds()
"""


def monitor(folder, kind, urls):
    command = [*monitor_command(folder, urls), "run", "--once", "--all", "--json"]
    return command, lambda output: [json.loads(line)["source"] for line in output.splitlines()]


def urlwatch(folder, kind, urls):
    selector = [{"css": "main .title a"}, "html2text"]
    if kind == "feed":
        selector = [{"xpath": {"path": "//item/title/text()", "method": "xml"}}]
    Path(folder, "jobs.yaml").write_text(yaml.safe_dump_all({"url": url, "filter": selector} for url in urls))
    Path(folder, "config.yaml").write_text("display: {new: false}\nreport: {stdout: {enabled: true, color: false}}\n")
    options = {"--urls": "jobs.yaml", "--config": "config.yaml", "--cache": "cache.db", "--hooks": "hooks.py"}
    command = [BIN / "urlwatch", *(part for flag, name in options.items() for part in (flag, Path(folder, name)))]
    return command, lambda output: re.findall(r"^(?:CHANGED|ERROR): (\S+)", output, re.M)


def reader(folder, kind, urls):
    return [sys.executable, "-c", _READER, Path(folder, "reader.db"), *urls], lambda output: []


def passes(tool, kind, served, count):
    with tempfile.TemporaryDirectory() as folder:
        command, alerted = tool(folder, kind, [served.url(kind, source) for source in range(count)])
        for mode in publishers.MODES[:1] if tool is reader else publishers.MODES:
            served.switch(mode)
            time.sleep(1)  # urlwatch tells runs apart by whole seconds
            cost = measured(command, served.environment)
            told = [int(re.findall(rf"/{kind}/(\d+)", name)[0]) for name in alerted(cost.output)]
            true = len({source for source in told if mode == "5% new" and publishers.gains_a_posting(source)})
            yield {
                "scheme": served.scheme, "kind": kind, "tool": tool.__name__, "pass": mode,
                "cpu s": round(cost.cpu, 2), "wall s": round(cost.wall, 1), "peak MB": round(cost.peak_mb),
                "disk MB": round(disk_mb(folder), 1), "true": true, "false": len(told) - true,
            }  # fmt: skip


def plot(rows, path):
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "axes.spines.top": False, "axes.spines.right": False}
    panels = list(dict.fromkeys((row["scheme"], row["kind"]) for row in rows))
    figure, axes = plt.subplots(1, len(panels), figsize=(3 * len(panels), 3), sharey=True, squeeze=False)
    for axis, (scheme, kind) in zip(axes[0], panels, strict=True):
        for tool, shift, colour in (("monitor", -0.2, "#1f6f5c"), ("urlwatch", 0.2, "#b8b8b8")):
            cpu = [row["cpu s"] for row in rows if (row["scheme"], row["kind"], row["tool"]) == (scheme, kind, tool)]
            axis.barh([n + shift for n in range(len(cpu))], cpu, 0.4, color=colour, label=tool)
        axis.set(title=f"{kind}s over {scheme.upper()}", xlabel="CPU seconds")
        axis.set_yticks(range(len(publishers.MODES)), publishers.MODES)
    axes[0][0].invert_yaxis()
    axes[0][0].legend(frameon=False)
    figure.savefig(path, bbox_inches="tight", metadata={"Date": None})


def main():
    tools = {tool.__name__: tool for tool in (monitor, urlwatch, reader)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=int, default=1000)
    parser.add_argument("--schemes", nargs="+", choices=["http", "https"], default=["http", "https"])
    parser.add_argument("--kinds", nargs="+", choices=["list", "feed"], default=["list", "feed"])
    parser.add_argument("--tools", nargs="+", choices=tools, default=list(tools))
    parser.add_argument("--plot", metavar="FILE.svg")
    options, rows = parser.parse_args(), []
    for scheme in options.schemes:
        with publishers.serving(options.sources, https=scheme == "https") as served:
            for kind, name in ((kind, name) for kind in options.kinds for name in options.tools):
                if name == "reader" and (kind, scheme) != ("feed", "http"):
                    continue
                for row in passes(tools[name], kind, served, options.sources):
                    for line in [row.values()] if rows else [row, row.values()]:
                        print("".join(f"{cell:<10}" for cell in line), flush=True)
                    rows.append(row)
    if options.plot:
        plot(rows, options.plot)


if __name__ == "__main__":
    main()
