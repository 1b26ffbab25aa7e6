"""A members' site: a login form with a one-use token, sessions that can lapse, and a notice board."""

from itertools import count
from urllib.parse import parse_qs

from tests.sites import Reply


class Club:
    """`shut` is how it turns a stranger away, and `refusal` how it answers a wrong password."""

    def __init__(self, site, shut="redirect", refusal="form"):
        self.password, self.notices = "s3cret &more", ["Annual meeting moves to the town hall"]
        self.sessions, self.attempts = set(), 0
        self.shut, self.refusal, self.logout = shut, refusal, '<a href="/logout">Log out</a>'
        self._tokens, self._serial = set(), count()
        site["/login"], site["/members/notices"] = self._login, self._board
        site["/welcome"] = lambda request: f"<nav>{self.logout}</nav><p>Welcome back</p>"

    def form(self):
        token = f"t{next(self._serial)}"
        self._tokens.add(token)
        return f"""<html><head><title>Log in</title></head><body><header><form action="/search"><input name="q"></form>
            </header><h1>Log in</h1><form method="post" action="/login">
            <input type="hidden" name="csrf" value="{token}">
            <input name="user"><input type="password" name="password"><button name="do" value="in">Go</button></form>"""

    def _login(self, request):
        if request.method == "GET":
            return self.form()
        self.attempts += 1
        sent = {name: values[0] for name, values in parse_qs(request.body.decode()).items()}
        self._tokens.remove(sent.pop("csrf"))
        if sent != {"user": "me", "password": self.password, "do": "in"}:
            return {
                "form": Reply(self.form()),
                "template": Reply(self.form() + '<a hidden href="/logout">Log out</a>'),
                "status": Reply("No", 401),
                "redirect": Reply(status=302, headers={"Location": "/login?failed=1"}),
                "words": Reply("<p>用户名或密码错误</p>"),
                "silent": Reply('<p>Go back.</p><a href="/design-office">注销公告</a>'),
                "outage": Reply("Down", 503),
            }[self.refusal]
        session = f"sid=s{next(self._serial)}"
        self.sessions.add(session)
        return Reply(status=303, headers={"Location": "/welcome", "Set-Cookie": f"{session}; Path=/; HttpOnly"})

    def _board(self, request):
        if request.headers.get("Cookie") in self.sessions:
            return self._list(self.notices, self.logout)
        return {
            "redirect": Reply(status=302, headers={"Location": "/login?next=/members/notices"}),
            "status": Reply("No", 401),
            "forbidden": Reply("No", 403),
            "form": Reply(self.form()),
            "guest": self._list(["Open day for everyone in May"], '<a href="/login">Members</a>'),
        }[self.shut]

    def _list(self, titles, menu):
        rows = [f'<li><a href="/members/notices/{n}">{title}</a></li>' for n, title in enumerate(titles)]
        return f"<title>Notices</title><body><nav>{menu}</nav><h1>Notices</h1><ul>{''.join(rows[::-1])}</ul>"
