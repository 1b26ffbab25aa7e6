"""A port authority's site, with lists and parts to choose between."""

from tests.web.postings import JOBS

NEWS = ("The north quay reopens to cargo", "A new pilot boat joins the fleet", "Dredging starts in the inner basin")
TENDERS = ("Supply of mooring ropes and fenders", "Repainting of the harbour light", "Cleaning of the ferry terminal")
INTRODUCTION = "<p>Port Ellery has sheltered ships on this coast since the first stone of its mole was laid.</p>" * 3
VOICES = (
    "Why I left the city to work as a harbour pilot",
    "From apprentice to chief engineer in nine years",
    "A night on the tugs with the winter crew",
    "What our graduates learned in their first season",
    "How the crane team keeps the quay moving in a gale",
    "Coming back to the docks after parental leave",
    "Thirty years of weather from the signal tower",
)


def page(title, main):
    menu = '<a href="/">Home</a> <a href="/notices">News</a> <a href="/careers">Careers</a>'
    return f"<html><title>{title}</title><body><nav>{menu}</nav><main><h1>{title}</h1>{main}</main></body></html>"


def rows(titles, first):
    items = (
        f'<li><a href="/notices/{n}">{title}</a> <time>2026-03-0{n % 9 + 1}</time></li>'
        for n, title in enumerate(titles, first)
    )
    return f"<ul>{''.join(items)}</ul>"


def notices(news=NEWS, tenders=TENDERS):
    """Two lists in the same markup."""
    return page("Notices", f"<h2>News</h2>{rows(news, 7100)}<h2>Tenders</h2>{rows(tenders, 8200)}")


def tides(berths=12, closing="14 March"):
    text = f"<p>Berths free today: {berths}</p><p>Applications for a mooring close on {closing} at noon.</p>"
    return page("Moorings", INTRODUCTION + text)


def careers(jobs=JOBS[:2]):
    """Staff stories outweigh the few openings."""
    stories = "".join(
        f'<article class="card"><h2><a href="/careers/people/{n}">{title}</a></h2><time>2026-02-1{n % 9}</time>'
        "<p>One of our colleagues tells of the work, the people and the weather at the port.</p></article>"
        for n, title in enumerate(VOICES, 3001)
    )
    roles = "".join(f'<li><a href="/apply/{n}">{title}</a></li>' for n, title in enumerate(jobs, 901))
    return page("Careers", f'<section id="people">{stories}</section><aside><ul id="roles">{roles}</ul></aside>')


def open_site(site):
    site.update({"/": page("Port Ellery", INTRODUCTION), "/notices": notices(), "/careers": careers()})
    site["/moorings"] = tides()
