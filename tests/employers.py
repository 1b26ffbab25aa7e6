"""An employer's site on loopback: a home page, with news one link away and openings two."""

from contextlib import closing

import pytest

from tests.job_boards import Internet
from tests.pages import A, B, C, D, E, Item, listing, page

_ROLES = ("Bakery manager", "Delivery driver", "Flour analyst", "Oven technician", "Pastry chef", "Shop assistant")
JOBS = [Item(role, f"/careers/roles/{4100 + n}", "", "York, full time") for n, role in enumerate(_ROLES)]
INTRODUCTION = "<p>Acme has baked bread for the towns of the valley since the old mill first turned its wheel.</p>" * 3


def titled(title, main, head=""):
    return page(f"<h1>{title}</h1>{main}", head).replace("The valley", title)


def openings(*jobs, after=""):
    rows = "".join(
        f'<li class="job"><h2><a href="{job.link}">{job.title}</a></h2><p>{job.text}</p></li>' for job in jobs
    )
    return titled("Open positions", f"<ul>{rows}</ul>{after}")


@pytest.fixture
def employer(site):
    site["/"] = titled("Acme", INTRODUCTION + '<a href="/press">Newsroom</a> <a href="/careers">Work with us</a>')
    site["/press"] = listing(A, B, C, D, E)
    site["/careers"] = titled("Careers at Acme", INTRODUCTION + '<a href="/careers/roles">See open roles</a>')
    site["/careers/roles"] = openings(*JOBS[1:])
    return site


@pytest.fixture
def internet(app, monkeypatch):
    """Every request goes to a proxy on loopback, which forwards nothing."""
    with closing(Internet(app.folder, monkeypatch)) as served:
        app.defaults |= served.settings
        yield served
