import json
from itertools import count
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.fetch.rig import needs_browser
from tests.recipes.manual import recipe
from tests.sites import Reply, json_reply

CITIES = {"410100": "郑州", "410300": "洛阳", "410200": "开封"}
PAGE_SIZE = 4


def gbk(title, body, **options):
    page = f"""<html><head><meta http-equiv="Content-Type" content="text/html; charset=gb2312"><title>{title}</title>
        </head><body><div class="top"><a href="/">首页</a> <a href="/help">帮助</a>
        <form action="/site-search"><input name="keyword"></form></div>{body}<div class="foot">版权所有</div>"""
    return Reply(page.encode("gbk"), type="text/html", **options)


class JobSite:
    """In GBK, with a token that is tied to a cookie and good for one search, and results in pages."""

    def __init__(self, site):
        self.jobs, self.searches = [], []
        self._site, self._serial, self._tokens = site, count(), []
        site["/search"], site["/results"] = self._form, self._results

    def post(self, title, city):
        number = len(self.jobs) + 1000
        self.jobs.insert(0, (number, title, city))
        duties = f"<p>{city}分公司现招聘{title}一名，编号{number}，负责{title}相关工作，要求本科以上学历。</p>"
        self._site[f"/job/{number}.html"] = gbk(title, f"<h1>{title}</h1><div>{duties}</div>")

    def _form(self, request):
        self._tokens = [token := f"k{next(self._serial)}"]
        options = "".join(f'<option value="{code}">{city}</option>' for code, city in CITIES.items())
        form = f"""<form method="post" action="/results"><input type="hidden" name="token" value="{token}">
            关键字 <input name="keyword"> <select name="city"><option value="">不限</option>{options}</select>
            <input type="submit" name="go" value="搜索"></form>"""
        return gbk("职位搜索", form, headers={"Set-Cookie": f"visit={token}"})

    def _results(self, request):
        sent = dict(parse_qsl(request.body.decode() or urlsplit(request.path).query, encoding="gbk"))
        if request.method == "POST":
            if [sent["token"]] != self._tokens or request.headers["Cookie"] != f"visit={self._tokens.pop()}":
                return gbk("错误", "<p>请重新搜索</p>", status=403)
            self.searches.append((sent["keyword"], CITIES[sent["city"]]))
        found = [job for job in self.jobs if sent["keyword"] in job[1] and job[2] == CITIES[sent["city"]]]
        page = int(sent.get("page", 1))
        rows = "".join(
            f'<tr><td><a href="/job/{number}.html">{title}</a></td><td>{city}</td><td>2026-11-03</td></tr>'
            for number, title, city in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        )
        query = urlencode({"keyword": sent["keyword"], "city": sent["city"], "page": page + 1}, encoding="gbk")
        more = f'<div class="pages"><a href="/results?{query}">下一页</a></div>' * (len(found) > page * PAGE_SIZE)
        return gbk("搜索结果", f'<table class="jobs">{rows}</table>{more}' if rows else "<p>没有找到符合条件的职位</p>")


def test_a_careers_office_hears_once_of_each_job_that_its_searches_find(app, site):
    jobs = JobSite(site)
    for field in ("平面", "室内", "服装", "工业", "景观"):
        jobs.post(f"{field}设计师（全职）", "郑州")
    for title in ("儿童绘本插画师", "游戏原画插画师", "商业广告插画师"):
        jobs.post(title, "郑州")
    jobs.post("包装结构设计师", "洛阳")
    app.text = recipe("hard-to-reach.md", "design-jobs", site)
    assert app.news() == []
    assert jobs.searches == [(keyword, city) for keyword in ("设计师", "插画师") for city in ("郑州", "洛阳")]
    assert app.sql("select count(*) from postings") == [(9,)]

    jobs.post("品牌设计师兼插画师", "郑州")
    jobs.post("喆艺工作室插画师", "洛阳")  # the first of a search that found nothing, with a character beyond GB2312
    jobs.post("舞台灯光设计师", "开封")
    assert app.news(runs=2) == ["new: 品牌设计师兼插画师", "new: 喆艺工作室插画师"]
    assert app.sql("select last_error from sources") == [(None,)]


def test_placeholders_search_by_address(app, site):
    found = {
        "berlin": ["Laboratory technician", "Battery researcher", "Optics engineer"],
        "hamburg": ["Naval architect"],
    }

    def results(request):
        url = urlsplit(request.path)
        city = url.path.rpartition("/")[2]
        titles = found[city] if url.query == "q=R%26D" else []
        rows = "".join(f'<li><a href="/job/{city}-{n}">{title}</a></li>' for n, title in enumerate(titles))
        return f'<title>Jobs</title><body><h1>Jobs</h1><ul class="jobs">{rows}</ul>{"" if rows else "No results"}'

    site["/jobs/berlin"] = site["/jobs/hamburg"] = results
    app.text = recipe("hard-to-reach.md", "by-address", site)
    assert app.news() == []
    found["hamburg"].append("Wind tunnel operator")
    assert app.news(runs=2) == ["new: Wind tunnel operator"]


SHELL = """<!doctype html><title>Openings</title><div id="root"></div><script>
root.innerHTML = '<h1>Openings</h1><ul class="results"></ul><button id="more">More</button>';
let page = 0;
const load = async () => {
  const {jobs, last} = await (await fetch('/api?page=' + page++)).json();
  for (const [id, title] of jobs)
    root.querySelector('ul').innerHTML += `<li><a href="/openings/${id}">${title}</a> <span>Leeds</span></li>`;
  more.hidden = last;
};
more.onclick = load;
load();
</script>"""
OPENINGS = [
    "Archivist, rare books",
    "Bookbinder (two posts)",
    "Cataloguer of maps",
    "Digital curator",
    "Events officer",
]


def serve_openings(site, titles):
    def api(request):
        start = int(request.path.rpartition("=")[2]) * PAGE_SIZE
        return json_reply(
            {"jobs": list(enumerate(titles))[start : start + PAGE_SIZE], "last": start + PAGE_SIZE >= len(titles)}
        )

    site["/openings"], site["/api"] = Reply(SHELL, headers={"ETag": json.dumps("shell")}), api


@needs_browser
def test_a_job_behind_the_more_button_of_a_list_drawn_by_script_alerts(app, site):
    titles = list(OPENINGS)
    serve_openings(site, titles)
    app.text = recipe("hard-to-reach.md", "openings", site)
    assert app.news() == []
    titles += ["Facilities manager", "Grants adviser", "Head of learning", "Imaging technician"]
    assert app.news() == [f"new: {title}" for title in titles[len(OPENINGS) :]]


@needs_browser
def test_auto_turns_to_the_browser_for_a_shell(app, site):
    serve_openings(site, OPENINGS)
    app.watch(site.url + "/openings")
    app.run()
    assert app.sql("select title from postings order by title") == [(title,) for title in OPENINGS[:PAGE_SIZE]]
