"""A contest from its first link to its grades, in a real browser against a real server."""

import csv
import hashlib

from playwright.sync_api import expect

from tests.server.browser import PHONE, open_browser
from tests.server.serving import BAD_BOT, GOOD_BOT, PASSWORD, serving

PATIENCE = {"timeout": 120_000}


def fill(page, **fields):
    for name, value in fields.items():
        page.fill(f"input[name={name}]", value)


def press(page, words):
    with page.expect_navigation():
        page.get_by_role("button", name=words, exact=True).click()


def follow(page, words, within="body"):
    with page.expect_navigation():
        page.locator(within).get_by_role("link", name=words, exact=True).click()


def upload(page, source, button="Submit"):
    file = {"name": "bot.py", "mimeType": "text/x-python", "buffer": source.encode()}
    page.set_input_files("input[type=file]", file)
    page.get_by_role("button", name=button).click()


def test_from_the_first_link_to_a_rank_and_a_grade(tmp_path):
    (tmp_path / "arena.toml").write_text('move_time = "30s"\n')
    with serving(tmp_path) as server, open_browser() as browser:
        staff, student = browser.new_page(), browser.new_page(viewport=PHONE)
        staff.goto(server.invitation)
        fill(staff, password=PASSWORD)
        press(staff, "Join")
        fill(staff, title="Spring cup", time_zone="Europe/Berlin", deadline="2100-03-01T17:00")
        press(staff, "Save")
        follow(staff, "Play", ".parts")
        press(staff, "Pause the ladder")
        follow(staff, "People")
        listed = "Email,Name\r\nstudent1@example.org,Student One\r\n"
        upload(staff, listed, "Show what it changes")
        expect(staff.locator("main")).to_contain_text("student1@example.org (Student One) is added")
        press(staff, "Go on")
        with staff.expect_download() as links:
            staff.get_by_text("Download as CSV").click()
        (invited,) = csv.DictReader(links.value.path().read_text("utf-8-sig").splitlines())

        student.goto(invited["link"])
        fill(student, alias="first try", password=PASSWORD)
        student.get_by_role("button", name="Join").dblclick()
        expect(student).to_have_url(f"{server.url}/entry", **PATIENCE)
        press(student, "Sign out")
        student.goto(f"{server.url}/entry")
        fill(student, login="student1@example.org", password=PASSWORD)
        press(student, "Sign in")
        expect(student.locator("#facts")).to_contain_text("2100-03-01 17:00:00 CET")

        upload(student, BAD_BOT)
        follow(staff, "Bots")
        staff.select_option("select", "random")
        press(staff, "Add")
        failed = student.locator("#upload-1")
        expect(failed.locator("pre")).to_contain_text("ValueError: <b>my own words</b>", **PATIENCE)
        expect(failed).to_contain_text(hashlib.sha256(BAD_BOT.encode()).hexdigest())
        expect(failed.locator(".badge")).to_have_text("refused")
        expect(failed.locator("b")).to_have_count(0)

        upload(student, GOOD_BOT)
        expect(student.locator("#upload-2")).to_contain_text("accepted as version 1", **PATIENCE)
        expect(student.locator("#versions .badge.good")).to_have_text("final")
        assert student.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

        follow(staff, "Play", ".parts")
        press(staff, "Freeze the entries")
        fill(staff, name="final", series="4")
        staff.check("[name=is_final]")
        press(staff, "Start")
        expect(staff.locator("#tournaments")).to_contain_text("finished", **PATIENCE)
        press(staff, "Close")
        press(staff, "Go on")
        expect(staff.locator("#tournaments")).to_contain_text("closed")

        follow(student, "Ranking", "header")
        row = student.get_by_role("row").filter(has_text="first try")
        expect(row.locator("td, th").first).to_have_text("1", **PATIENCE)
        follow(staff, "Grades")
        expect(staff.locator("tbody tr")).to_contain_text("first try@1")
        expect(staff.locator("tbody .num").first).to_have_text("1")
