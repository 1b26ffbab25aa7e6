"""Adding and mending sources, in a real browser, with the real loop running."""

from tests.fetch.rig import needs_browser
from tests.web.postings import JOBS, STORIES, careers
from tests.web.serving import running


@needs_browser
def test_from_an_empty_install_to_a_first_alert_without_a_terminal(app, site, page, expect):
    site["/careers"] = careers()
    with running(app, "serve") as url:
        page.goto(url)
        page.get_by_label("Address").fill(site.url + "/careers")
        page.get_by_label("Alert only on").fill("python -senior")
        page.keyboard.press("Enter")
        expect(page.locator("#found")).to_contain_text("5 postings, 1 matching")
        for button, title in {"Use this list": STORIES[0], "Choose again": JOBS[0]}.items():
            page.get_by_role("button", name=button).first.click()
            expect(page.locator("#found")).to_contain_text(title)
        page.get_by_label("Name").fill("Ferries")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("Ferries")

        site["/careers"] = careers((*JOBS, "Python tester"))
        page.get_by_role("link", name="Sources").click()
        page.get_by_role("link", name="Ferries").click()
        page.get_by_role("button", name="Check now").click()
        expect(page.get_by_role("link", name="Python tester")).to_be_visible()
        page.get_by_role("link", name="Today").click()
        expect(page.locator(".posting")).to_contain_text("Port Ellery")
        page.get_by_role("link", name="Details").click()
        expect(page.locator(".story")).to_contain_text("New: alerted")

        page.get_by_role("link", name="Ferries").click()
        page.get_by_role("link", name="Edit").click()
        page.get_by_label("Check every").fill("2h")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Pause").click()
        expect(page.get_by_role("button", name="Resume")).to_be_visible()
        assert 'every = "2h"' in app.config.read_text("utf-8")
        page.get_by_role("link", name="Remove").click()
        page.get_by_role("button", name="Remove it").click()
        expect(page.locator("main")).to_contain_text("Nothing is being watched")
