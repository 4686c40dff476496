"""An author's own pages, in a real browser."""

import re
import time

from playwright.sync_api import expect

from arena import contest
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.organiser import organising
from tests.in_process import in_process
from tests.server.browser import PHONE, open_browser
from tests.server.browsing import site_of, stored_version
from tests.server.serving import BAD_BOT, GOOD_BOT, joined


@in_process
def test_an_author_is_told_how_their_bot_stands(home):
    member = joined(home, "student1", "mine")
    terms.set_terms(home, CONSOLE, title="Cup", time_zone="Asia/Tokyo", deadline="", quota=1)
    with site_of(home) as site, open_browser() as browser:
        url, page = f"http://127.0.0.1:{site.serving.port}", browser.new_page(viewport=PHONE)
        page.context.add_cookies([{"name": "arena_session", "value": member.session, "url": url}])
        facts, badges = page.locator("#facts"), page.locator("#versions .badge")
        page.goto(f"{url}/entry")
        expect(facts.locator(".badge")).to_have_text("nothing accepted")

        stored_version(home, "mine", BAD_BOT)
        settings = contest.Settings(series=4, seed="entry", limits=contest.Limits(move_time=30))
        contest.run_tournament(home, ["mine", "lowest"], name="cup", settings=settings)
        page.reload()
        expect(page.locator("#status")).to_contain_text(
            "mostly by crash, and is off the ladder. Fix"
        )
        expect(badges).to_have_text(["benched", "entered, but benched"])

        stored_version(home, "mine")
        page.reload()
        page.get_by_role("button", name="Pin as final").click()
        expect(facts).to_contain_text("mine@2 plays the final, as you chose.")
        stored_version(home, "mine", f"{GOOD_BOT}# the third\n")
        page.reload()
        expect(badges).to_have_text(["playing", "final", "benched"])
        expect(page.locator("#versions tr", has=page.locator(".good"))).to_contain_text(
            "2 · source"
        )

        page.get_by_role("link", name="Faults and output").click()
        expect(page.locator("section").first).to_contain_text("Version 3 has had no faults.")
        expect(page.locator("#version-1")).to_contain_text("has lost 20 rounds by a fault")
        expect(page.locator("summary").first).to_contain_text(re.compile("version 1, play .* JST"))
        expect(page.locator("details[open]")).to_have_count(0)
        expect(page.locator("details a")).to_have_count(20)
        assert page.locator("details pre").last.text_content().count("Traceback") == 1

        contest.withdraw(home, "mine")
        sent = uploads.receive(home, member.person, "bot.py", [b"#"], received_at=int(time.time()))
        page.goto(f"{url}/entry")
        expect(badges).to_have_text(["withdrawn", "benched"])
        expect(facts).to_contain_text("No version goes to the final.")
        expect(facts).to_contain_text(terms.terms(home).local(sent.received_at + 86400))
        expect(page.locator("#upload-1 summary")).to_contain_text("queued, next from student1,")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

        organising.set_disqualified(home, CONSOLE, "mine", True)
        expect(facts.locator(".badge")).to_have_text("disqualified")

        organiser = joined(home, "olga")
        page.context.add_cookies(
            [{"name": "arena_session", "value": organiser.session, "url": url}]
        )
        page.goto(f"{url}/organiser/bots")
        expect(page.locator("#bots .badge")).to_have_text("disqualified")
        expect(page.locator("#bots")).to_contain_text("version 3, not for the final")
        expect(page.get_by_role("button", name="Reinstate")).to_be_visible()
        organising.cancel_tournament(home, CONSOLE, "cup")
        page.get_by_role("link", name="faults").click()
        expect(page.locator("details").first).to_contain_text("has no replay here")
