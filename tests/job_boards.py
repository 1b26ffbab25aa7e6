"""Job boards on loopback, under their real host names, that page and fail as the real ones are reported to."""

import html
import json
import ssl
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

import trustme

from tests.sites import Reply, Site, json_reply


@dataclass(frozen=True)
class Job:
    number: int
    title: str
    places: tuple[str, ...] = ("Berlin",)
    text: str = "You will write Python."
    pay: tuple[int, int] = (70_000, 90_000)
    remote: bool = False  # said only on its own page

    @property
    def uuid(self):
        return f"00000000-0000-4000-8000-{self.number:012}"

    @property
    def pay_text(self):
        return "€{:,} - €{:,} a year".format(*self.pay)

    @property
    def markup(self):
        return f"<p>{self.text}</p><p>Salary: {self.pay_text}</p>"

    @property
    def schema(self):
        low, high = self.pay
        return {
            "@type": "JobPosting",
            "title": self.title,
            "description": f"<p>{self.text}</p>" + "<p>We are a small team that bakes good bread.</p>" * 5,
            "jobLocation": [{"address": {"addressLocality": place}} for place in self.places],
            "baseSalary": {
                "currency": "EUR",
                "value": {"minValue": str(low), "maxValue": str(high), "unitText": "YEAR"},
            },
        }

    @property
    def page(self):
        schema = self.schema | ({"jobLocationType": "TELECOMMUTE"} if self.remote else {})
        return f'<script type="application/ld+json">{json.dumps(schema)}</script><h1>{self.title}</h1>{self.markup}'


class Internet(Site):
    """A proxy that forwards nothing: it ends each tunnel itself, and answers with `internet["host/path"]`."""

    def __init__(self, folder, monkeypatch):
        super().__init__()
        authority = trustme.CA()
        authority.cert_pem.write_to_path(folder / "ca.pem")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(folder / "ca.pem"))
        # Without `allow_private`, the address guard would look the real names up.
        self.settings = {"proxy": self.url, "allow_private": True, "host_delay": "0s"}

        class Tunnel(self.server.RequestHandlerClass):
            def do_CONNECT(self):
                self.send_response(200)
                self.end_headers()
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                authority.issue_cert(self.path.rpartition(":")[0]).configure_cert(context)
                with context.wrap_socket(self.connection, server_side=True) as inside:
                    Tunnel(inside, self.client_address, self.server)

        self.server.RequestHandlerClass = Tunnel

    def answer(self, request):
        return super().answer(replace(request, path=request.headers["Host"] + request.path))


def _query(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def _greenhouse(jobs):
    rows = [
        {
            "id": job.number,
            "title": job.title,
            "absolute_url": f"https://acme.example/open?gh_jid={job.number}",
            "location": {"name": "; ".join(job.places)},
            "content": html.escape(job.markup),
        }
        for job in jobs
    ]
    return {"boards-api.greenhouse.io/v1/boards/acme/jobs": json_reply({"jobs": rows, "meta": {"total": len(rows)}})}


def _lever(jobs):
    rows = [
        {
            "id": job.uuid,
            "text": job.title,
            "hostedUrl": f"https://jobs.lever.co/acme/{job.uuid}",
            "categories": {"location": job.places[0], "allLocations": job.places},
            "description": "<div>Hello.</div>",
            "lists": [{"text": "The work", "content": f"<li>{job.text}</li>"}],
            "salaryRange": {"min": job.pay[0], "max": job.pay[1], "currency": "EUR", "interval": "per-year-salary"},
        }
        for job in jobs
    ]
    return {"api.lever.co/v0/postings/acme?mode=json": json_reply(rows), "api.lever.co/v0/postings/acme": "<p>Jobs</p>"}


def _ashby(jobs):
    def row(job, listed):
        salary = {"minValue": job.pay[0], "maxValue": job.pay[1], "currencyCode": "EUR", "interval": "1 YEAR"}
        components = [{"compensationType": "Bonus", "minValue": 5}, {"compensationType": "Salary", **salary}]
        return {
            "id": job.uuid,
            "title": job.title,
            "jobUrl": f"https://jobs.ashbyhq.com/acme/{job.uuid}",
            "isListed": listed,
            "location": job.places[0],
            "secondaryLocations": [{"location": place} for place in job.places[1:]],
            "descriptionHtml": f"<p>{job.text}</p>",
            "compensation": {"summaryComponents": components},
        }

    rows = [row(job, True) for job in jobs] + [row(Job(len(jobs), "Unlisted"), False)]
    return {
        "api.ashbyhq.com/robots.txt": Reply("Unauthorized", 401),
        "api.ashbyhq.com/posting-api/job-board/acme?includeCompensation=true": json_reply({"jobs": rows}),
    }


def _workable(jobs):
    rows = [
        {
            "shortcode": f"A{job.number}",
            "title": job.title,
            "url": f"https://apply.workable.com/j/A{job.number}",
            "city": place,
            "state": "",
            "description": job.markup,
        }
        for job in jobs
        for place in job.places
    ]
    return {"apply.workable.com/api/v1/widget/accounts/acme?details=true": json_reply({"name": "Acme", "jobs": rows})}


def _workday(jobs):
    cap = 2000
    api = "acme.wd5.myworkdayjobs.com/wday/cxs/acme/Careers"
    paths = {job: f"/job/{job.places[0]}/{job.title.replace(' ', '-')}_R{job.number}" for job in jobs}

    def listing(request):
        body = json.loads(request.body or "{}")
        if body.keys() != {"appliedFacets", "limit", "offset", "searchText"} or body["limit"] > 20:
            return json_reply({}, status=400)
        rows = [
            {
                "title": job.title,
                "externalPath": paths[job],
                "locationsText": f"{len(job.places)} Locations" if job.places[1:] else job.places[0],
                "postedOn": "Posted 30+ Days Ago",
            }
            for job in jobs[0 if body["offset"] >= cap else body["offset"] :][: body["limit"]]
        ]
        return json_reply({"total": 0 if body["offset"] else min(len(jobs), cap), "jobPostings": rows})

    def detail(job):
        facts = {"location": job.places[0], "additionalLocations": job.places[1:], "startDate": "2026-04-24"}
        return json_reply({"jobPostingInfo": {"title": job.title, "jobDescription": job.markup, **facts}})

    details = {api + paths[job]: detail(job) for job in jobs}
    return details | {
        f"{api}/jobs": listing,
        "nobody.wd5.myworkdayjobs.com/wday/cxs/nobody/Careers/jobs": Reply("", 422),
    }


def _personio(jobs):
    rows = "".join(
        f"<position><id>{job.number}</id><name>{job.title}</name><office>{job.places[0]}</office><additionalOffices>"
        + "".join(f"<office>{place}</office>" for place in job.places[1:])
        + "</additionalOffices><jobDescriptions><jobDescription><name>The work</name>"
        f"<value><![CDATA[<p>{job.text}</p>]]></value></jobDescription></jobDescriptions><salaryInformation>"
        f"<min>{job.pay[0]}</min><max>{job.pay[1]}</max><currencyCode>EUR</currencyCode><type>yearly</type>"
        "</salaryInformation></position>"
        for job in jobs
    )
    feed = f'<?xml version="1.0" encoding="UTF-8"?>\n<workzag-jobs>{rows}</workzag-jobs>'
    return {
        "acme.jobs.personio.de/xml": Reply(feed, type="text/xml"),
        "nobody.jobs.personio.de/xml": Reply("", 307, headers={"Location": "https://personio.com/"}),
        "personio.com/robots.txt": Reply("Slow down", 429),
    }


def _teamtailor(jobs):
    home = "https://acme.teamtailor.com/jobs"

    def json_feed(request):
        page = int(_query(request).get("page", 1))
        rows = [
            {"id": job.uuid, "title": job.title, "url": f"{home}/{job.number}-job", "_jobposting": job.schema}
            for job in jobs[(page - 1) * 20 :][:20]
        ]
        more = {"next_url": f"{home}.json?page={page + 1}"} if page * 20 < len(jobs) else {}
        return json_reply({"version": "https://jsonfeed.org/version/1.1", "title": "Acme", "items": rows, **more})

    def rss(request):
        rows = "".join(
            f"<item><title>{job.title}</title><link>{home}/{job.number}-job</link><guid>{job.uuid}</guid>"
            f"<description>{html.escape(job.markup)}</description><remoteStatus>none</remoteStatus><tt:locations>"
            + "".join(f"<tt:location><tt:name>{place}</tt:name></tt:location>" for place in job.places)
            + "</tt:locations></item>"
            for job in jobs[int(_query(request)["offset"]) :][:20]
        )
        return Reply(
            f'<?xml version="1.0"?><rss xmlns:tt="urn:tt"><channel><title>Acme</title>{rows}</channel></rss>',
            type="text/xml",
        )

    pages = {f"acme.teamtailor.com/jobs/{job.number}-job": job.page for job in jobs}
    return pages | {"acme.teamtailor.com/jobs.json": json_feed, "acme.teamtailor.com/jobs.rss": rss}


def _bamboohr(jobs):
    rows = [
        {
            "id": str(job.number),
            "jobOpeningName": job.title,
            "location": {"city": "; ".join(job.places)},
            "locationType": "0",
        }
        for job in jobs
    ]
    details = {
        f"acme.bamboohr.com/careers/{job.number}/detail": json_reply(
            {"result": {"jobOpening": row | {"description": f"<p>{job.text}</p>", "compensation": job.pay_text}}}
        )
        for job, row in zip(jobs, rows, strict=True)
    }
    return details | {
        "acme.bamboohr.com/careers/list": json_reply({"meta": {"totalCount": len(rows)}, "result": rows}),
        "nobody.bamboohr.com/careers/list": Reply("", 302, headers={"Location": "https://www.bamboohr.com/"}),
        "www.bamboohr.com/": "<h1>HR software</h1>",
    }


def _rippling(jobs):
    pages = {f"ats.rippling.com/acme/jobs/{job.uuid}": job for job in jobs}
    rows = [
        {"uuid": job.uuid, "name": job.title, "url": f"https://{page}", "workLocation": {"label": place}}
        for page, job in pages.items()
        for place in job.places
    ]
    listing = {"api.rippling.com/platform/api/ats/v1/board/acme/jobs": json_reply(rows)}
    return listing | {page: job.page for page, job in pages.items()}


def _breezy(jobs):
    pages = {f"acme.breezy.hr/p/{job.number:012}-job": job for job in jobs}
    rows = [
        {
            "id": f"{job.number:012}",
            "name": job.title,
            "url": f"https://{page}",
            "locations": [{"name": place} for place in job.places],
            "salary": job.pay_text,
        }
        for page, job in pages.items()
    ]
    return {"acme.breezy.hr/json": json_reply(rows)} | {page: job.page for page, job in pages.items()}


def _smartrecruiters(jobs):
    api = "api.smartrecruiters.com/v1/companies"
    rows = [
        {
            "id": str(job.number),
            "name": job.title,
            "company": {"identifier": "acme", "name": "Acme"},
            "location": {"fullLocation": "; ".join(job.places)},
        }
        for job in jobs
    ]
    details = {
        f"{api}/acme/postings/{job.number}": json_reply(row | {"jobAd": {"sections": {"work": {"text": job.markup}}}})
        for job, row in zip(jobs, rows, strict=True)
    }
    return details | {
        "api.smartrecruiters.com/robots.txt": Reply("User-agent: *\nDisallow: /", type="text/plain"),
        f"{api}/acme/postings": lambda request: json_reply(
            {"totalFound": len(rows), "content": rows[int(_query(request)["offset"]) :][:20]}
        ),
        f"{api}/nobody/postings": json_reply({"totalFound": 0, "content": []}),
    }


# By careers URL, a function from the open jobs to the pages of an `Internet`. "nobody" is an unknown employer.
BOARDS = {
    "https://job-boards.greenhouse.io/acme": _greenhouse,
    "https://jobs.lever.co/acme": _lever,
    "https://jobs.ashbyhq.com/acme": _ashby,
    "https://apply.workable.com/acme/": _workable,
    "https://acme.wd5.myworkdayjobs.com/en-US/Careers": _workday,
    "https://acme.jobs.personio.de/": _personio,
    "https://acme.teamtailor.com/jobs": _teamtailor,
    "https://acme.teamtailor.com/jobs.rss": _teamtailor,
    "https://acme.bamboohr.com/careers": _bamboohr,
    "https://ats.rippling.com/acme/jobs": _rippling,
    "https://acme.breezy.hr/": _breezy,
    "https://careers.smartrecruiters.com/acme": _smartrecruiters,
}
