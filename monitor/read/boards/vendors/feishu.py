"""Feishu Hire (飞书招聘). Two headers choose among an employer's sites."""

from monitor.read.boards.board import SUBDOMAIN, Board

_SITE = r"(?:/(?P<site>(?!api/)[\w-]+))?"

FEISHU = Board(
    name="Feishu Hire",
    domains=("jobs.feishu.cn",),
    urls=(rf"{SUBDOMAIN}\.jobs\.feishu\.cn{_SITE}",),
    custom_paths=(r"/(?P<site>index|campus|\d+)(?:/position\b|/?(?:[?#]|$))",),
    signs=(b'id="js-websiteInfo"',),
    defaults={"site": "index"},
    careers="<origin>/<site>",
    job_url=r"/position/(\d+)",
    listing="<origin>/api/v1/search/job/posts",
    headers={"portal-channel": "<site>", "website-path": "<site>"},
    body={"limit": 100, "offset": 0},
    items="code == `0` && (data.job_post_list || `[]`)",
    fields={
        "id": "id",
        "title": "title",
        "url": "/<site>/position/{id}/detail",
        "published": "publish_time",
        "text": "[description, requirement]",
        "location": "city_list[].name || city_info.name",
        "department": "job_category.name",
    },
    paging={"offset": "offset", "total": "data.count"},
    unknown_statuses=(400, 404),
    unknown_reply=b"-9000003",
)
