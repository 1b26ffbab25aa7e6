"""Small sources for the page to show."""

from html import escape
from zlib import crc32

from tests.sites import Reply


def feed(*titles, text="What the story says.", link="https://news.test/story/{}"):
    """The last title is the newest. One title has the same link in every feed."""
    items = "".join(
        f"<item><title>{escape(escape(title))}</title><link>{link.format(crc32(title.encode()))}</link>"
        f"<description>{escape(escape(text))}</description></item>"
        for title in reversed(titles)
    )
    return Reply(f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>', type="application/rss+xml")


def publish(app, site, *titles, path="/feed", **keys):
    """Watch a feed that has one old story, and then publishes these."""
    site[path] = feed(f"Old story at {path}")
    app.watch(site.url + path, **keys)
    app.run()
    site[path] = feed(f"Old story at {path}", *titles)
    app.run()


def notice(day):
    return (
        "<html><title>Permits</title><body><main><p>Residents may apply for a mooring in the inner harbour.</p>"
        f"<p>Applications close on {day} March at noon.</p></main></body></html>"
    )


JOBS = ("Python developer", "Senior Python developer", "Ticket office clerk", "Marine engineer", "平面设计师")
STORIES = ("Our new ferry is launched", "A day in the engine room", "How we plan the timetable", "Meet the night crew")


def careers(jobs=JOBS):
    """Two lists, of which the jobs are the main one."""
    rows = "".join(
        f'<li class="job"><h2><a href="/jobs/{n}">{title}</a></h2><span class="location">Port Ellery</span> '
        f'<span class="salary">£4{n % 10},000 a year</span></li>'
        for n, title in enumerate(jobs, 1001)
    )
    blog = "".join(f'<div class="post"><a href="/blog/{n}">{title}</a></div>' for n, title in enumerate(STORIES, 501))
    return f'<html><title>Careers</title><body><main><h1>Jobs</h1><ul>{rows}</ul><div id="blog">{blog}</div></main>'
