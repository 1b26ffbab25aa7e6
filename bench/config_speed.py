"""CPU time to load and edit a large config: python bench/config_speed.py [SOURCES]."""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from monitor.config import load
from monitor.config.edit import add_sources, update_source

SOURCE = """[[source]]
name = "employer {n}"
url = "https://example{n}.org/careers/feed.xml"
match = "python -senior"
tags = ["jobs", "group {group}"]

"""


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config.toml")
        path.write_text("".join(SOURCE.format(n=n, group=n % 50) for n in range(count)))
        steps = {
            "load": lambda n: load(path),
            "load without sources": lambda n: load(path, sources=False),
            "add a source": lambda n: add_sources(path, [{"url": f"https://example.org/{n}"}]),
            "pause a source": lambda n: update_source(path, f"employer {n}", {"paused": True}),
        }
        for name, step in steps.items():
            times = []
            for n in range(3):
                start = time.process_time()
                step(n)
                times.append(time.process_time() - start)
            print(f"{name}: {min(times):.3f} s")
        tracemalloc.start()
        config = load(path)
        kept, peak = tracemalloc.get_traced_memory()
        print(f"{len(config.sources)} sources keep {kept / 1e6:.0f} MB, after a peak of {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
