"""Time searches on a store that bench/big_store.py built: the first 50 postings, in CPU time, start-up aside.

python -m bench search FOLDER/config.toml [QUERY...]
"""

import sys
import time
from pathlib import Path
from statistics import median

from monitor import config as configs
from monitor.model import DAY
from monitor.store import database
from monitor.store.search import Filter, find

QUERIES = (
    "", "zzzqqq", "welding", "the", "c++", "招聘", "京", "engineer*", "-senior", "title:the", "location:berlin",
    '"data analyst"', "python (remote OR berlin) -senior", "salary>=150000", "title:designer salary<40k -remote",
    "tag:design", "tag:jobs nurse", "-tag:news", "source:jobs-300", "tag:client-7 OR rust",
    "location:germany", "location:河南", "location:europe", "london", "eligible:germany", "eligible:europe",
    "salary>=€80k", "salary>=€900k", "has:salary", "has:attachment", "deadline<=20d", "deadline<=20d location:iceland",
    '"software engineer" (remote OR berlin OR london) salary>=€80k',
)  # fmt: skip
HARD = (
    '"designer nurse"',
    '"the zzzqqq"',
    '"and remote remote"',
    "title:designer title:nurse",
    "b*",
    "ba*",
    "b* welding",
    "丁",
    "tag:jobs OR rust",
)


def milliseconds(db, filter):
    def once():
        began = time.process_time()
        find(db, filter, 50)
        return (time.process_time() - began) * 1000

    return median(once() for _ in range(3))


def main(path, *queries):
    db = database.connect(configs.load(Path(path), sources=False).database)
    now = find(db, Filter(), 1)[0].first_seen
    options = {
        "alone": {},
        "source": {"source": "jobs-300"},
        "7d": {"since": now - 7 * DAY},
        "90d": {"since": now - 90 * DAY},
        "until": {"until": now - 90 * DAY},
        "open": {"open": True},
        "tag": {"tag": "news"},
        "fold": {"fold": True, "baseline": False, "unread": True},
        "starred": {"starred": True},
        "closing": {"order": "deadline"},
        "paid": {"order": "salary"},
    }
    print(*(f"{name:>7}" for name in options), " ms")
    for query in queries or (*QUERIES, *HARD):
        print(*(f"{milliseconds(db, Filter(query=query, **more)):7.0f}" for more in options.values()), "", query)


if __name__ == "__main__":
    main(*sys.argv[1:])
