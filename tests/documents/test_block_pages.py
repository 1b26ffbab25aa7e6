import pytest

from monitor.documents.block_pages import LoginWall, Shell, is_shell, refuse_block_page
from monitor.documents.html import parse
from monitor.model import SourceError
from tests.watched import MENU, STORY, document, page

FORM = '<form><label>Name <input name="u"></label><input type="password"><button>Go</button></form>'
COOKIES = '<div class="cookie-banner"><h1>We value your privacy</h1>Accept our cookies to continue.</div>'
SCRIPT = '<script src="/app.js"></script>'


def judge(body):
    """Refuse a wall, and say whether anything else is a shell."""
    root = parse(document(body))
    refuse_block_page(root, document(body))
    return is_shell(root)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<title>Just a moment...</title><p>Reference 1ef</p>", "bot challenge"),
        ("<p>Please verify you are a human to go on.</p>", "bot challenge"),
        ("<script>window._cf_chl_opt = {}</script>", "bot challenge"),
        ("<title>安全验证</title><p>请拖动下方滑块</p>", "bot challenge"),
        ("<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>", "bot challenge"),
        ("<p>Nous vérifions que vous êtes humain.</p>", "bot challenge"),
        ("<title>Access Denied</title><p>Reference 18.4</p>", "blocked"),
        ("<title>403 Forbidden</title><hr>nginx", "blocked"),
        ("<p>您的访问过于频繁，请稍后再试</p>", "blocked"),
        ("<h1>Zugriff verweigert</h1>", "blocked"),
        (f"<title>Before you continue to Town</title>{STORY}", "consent"),
        (COOKIES, "consent"),
        ("<p>Acceptez les cookies pour continuer.</p>", "consent"),
        (page(story="<p>We are down for maintenance. Back at six.</p>"), "maintenance"),
        (page(story="<h1>404 - Page not found</h1>" + MENU * 200), "error"),
        ("<title>Town | Page not found</title>" + MENU * 200, "error"),
        ("<h1>系统维护中</h1>", "maintenance"),
        ("<h1>Site en maintenance</h1>", "maintenance"),
        ("<html><head><title>Town</title></head><body> <div></div></body></html>", "blank"),
    ],
)
def test_a_block_page_is_refused_by_its_cause(body, cause):
    with pytest.raises(SourceError, match=cause) as refusal:
        judge(body)
    assert not isinstance(refusal.value, LoginWall)


@pytest.mark.parametrize(
    "body",
    [
        f"<title>Sign in - Town</title>{FORM}<p>Members can read every posting and save their searches.</p>",
        page(story=FORM),
        page(story="<p>Please log in to continue.</p>"),
        f"<title>用户登录</title>{FORM}",
        f"<h1>Anmelden</h1>{FORM}",
        f"<h1>Connexion</h1>{FORM}",
    ],
)
def test_a_login_wall_is_told_apart(body):
    with pytest.raises(LoginWall, match="`login`"):
        judge(body)


@pytest.mark.parametrize(
    "body",
    [
        page(FORM),
        page(before=COOKIES),
        page("<p>Applicants must solve the captcha and verify you are human.</p>"),
        page(story=""),
        page(story="<p>No openings.</p>", before=COOKIES),
        page(story="<p>No openings.</p>", before=f"<header>请先登录{FORM}</header>"),
        page(story=f"<p>There are no openings at the moment.</p>{FORM}"),
        page(story=f"<h1>Anmeldung</h1>{STORY * 2}"),
        page(story=f"<h1>Access denied</h1>{STORY * 10}"),
        page(story="<h1>Access denied to the harbour path</h1><p>It reopens in May.</p>"),
        page(
            story="<a href=/1>Why sites ask you to prove you are human</a><a href=/2>Ferry fares rise next spring</a>"
        ),
        page(story=f"<h1>JavaScript developer</h1><p>Apply by May.</p>{SCRIPT}"),
        page(f'<div id="app"></div><noscript>Please enable JavaScript.</noscript>{SCRIPT}'),
        "<title>Jobs - 500 Friends</title><p>None yet.</p>",
    ],
)
def test_a_real_page_is_neither_a_block_page_nor_a_shell(body):
    assert judge(body) is False


@pytest.mark.parametrize(
    "body",
    [
        f'<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>{SCRIPT}',
        page(story=f'<h1>Careers</h1><div id="app"></div>{SCRIPT}'),
        page(story=f"<p>Loading…</p>{SCRIPT}"),
        f"<app-root></app-root>{COOKIES}{SCRIPT}",
        f"<p>请启用 JavaScript</p>{SCRIPT}",
    ],
)
def test_a_shell_is_not_refused_as_a_block_page_since_its_scripts_may_hold_the_postings(body):
    assert judge(body) is True
    assert "browser = true" in str(Shell())
