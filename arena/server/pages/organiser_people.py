"""Serves the organiser's pages on people: invitations, corrections, access and extensions."""

from collections.abc import Sequence
from functools import partial

from fastapi.responses import Response

from arena.contest import ArenaError
from arena.hosting.access import require_organiser
from arena.hosting.changes.questions import Weight
from arena.hosting.identity import people
from arena.hosting.identity.class_list import read_class_list
from arena.hosting.identity.tokens import DAYS, Kind
from arena.hosting.organiser import organising
from arena.hosting.terms import terms
from arena.server.web.downloads import csv_data_url
from arena.server.web.visit import FormRouter, Visit

router = FormRouter(prefix="/organiser")


@router.get("/people")
def people_page(visit: Visit) -> Response:
    return _people_page(visit)


@router.form("/invitations", people_page)
def invite(visit: Visit) -> Response:
    invitee = people.Invitee(
        login=visit.field("login"),
        name=visit.field("name"),
        team=visit.field("team"),
        is_organiser=bool(visit.field("is_organiser")),
    )
    return _links_page(visit, people.invite(visit.home, visit.person, [invitee], visit.consent))


@router.form("/class-list", people_page)
def invite_class(visit: Visit) -> Response:
    by = require_organiser(visit.person)
    sent, pasted = b"".join(visit.file()[1]), visit.field("pasted")
    if bool(sent) == bool(pasted.strip()):
        raise ArenaError("Either choose a file or paste the list.")
    encoding = (visit.field("encoding").strip() or None) if sent else "utf-8"
    listed = read_class_list(sent or pasted.encode(errors="replace"), encoding)
    always_asking = partial(visit.consent, asking_from=Weight.PLAIN)
    invited = people.invite(visit.home, by, listed.invitees, always_asking, listed.notes)
    return _links_page(visit, invited, listed.notes)


@router.form("/open-link", people_page)
def set_open_link(visit: Visit) -> Response:
    token = people.set_open_invitation(visit.home, visit.person, visit.switch())
    if token is None:
        return visit.go_to("/organiser/people")
    return _people_page(visit, open_link=people.link(visit.link(""), token))


@router.get("/people/{number}")
def person_page(visit: Visit, number: int) -> Response:
    listed = people.listed(visit.home, visit.person, number)
    return visit.page("organiser/person.html", listed=listed, terms=terms(visit.home))


@router.form("/people/{number}/extension", person_page)
def set_extension(visit: Visit, number: int) -> Response:
    login = _login_of(visit, number)
    organising.set_extension(visit.home, visit.person, login, visit.field("until"), visit.consent)
    return visit.go_to(f"/organiser/people/{number}")


@router.form("/people/{number}/reset", person_page)
def reset(visit: Visit, number: int) -> Response:
    listed = people.listed(visit.home, visit.person, number)
    login, name = listed.person.login, listed.person.name
    token = people.reset(visit.home, visit.person, login, visit.consent)
    return _links_page(
        visit, [people.Invited(login=login, name=name, team=listed.team, token=token)]
    )


@router.form("/people/{number}/revoke", person_page)
def revoke(visit: Visit, number: int) -> Response:
    login = _login_of(visit, number)
    people.revoke(visit.home, visit.person, login, visit.consent)
    return visit.go_to(f"/organiser/people/{number}")


@router.form("/people/{number}/login", person_page)
def correct_login(visit: Visit, number: int) -> Response:
    old = _login_of(visit, number)
    one = people.correct_login(visit.home, visit.person, old, visit.field("login"), visit.consent)
    return _links_page(visit, [one]) if one.token else visit.go_to(f"/organiser/people/{number}")


@router.form("/people/{number}/details", person_page)
def correct_details(visit: Visit, number: int) -> Response:
    login = _login_of(visit, number)
    invitee = people.Invitee(login=login, name=visit.field("name"), team=visit.field("team"))
    people.invite(visit.home, visit.person, [invitee], visit.consent)
    return visit.go_to(f"/organiser/people/{number}")


@router.form("/people/{number}/remove", person_page)
def remove(visit: Visit, number: int) -> Response:
    login = _login_of(visit, number)
    people.remove(visit.home, visit.person, [login], visit.consent)
    return visit.go_to("/organiser/people")


def _login_of(visit: Visit, number: int) -> str:
    return people.listed(visit.home, visit.person, number).person.login


def _people_page(visit: Visit, open_link: str | None = None) -> Response:
    return visit.page(
        "organiser/people.html",
        people=people.people(visit.home, visit.person),
        terms=terms(visit.home),
        is_open=people.has_open_invitation(visit.home, visit.person),
        open_link=open_link,
        days=DAYS[Kind.OPEN_INVITATION],
    )


def _links_page(
    visit: Visit, invited: Sequence[people.Invited], notes: Sequence[str] = ()
) -> Response:
    """Show the new links. Only their hashes are kept, so they can never be shown again."""
    site = visit.link("")
    return visit.page(
        "organiser/links.html",
        rows=[(each, each.token and people.link(site, each.token)) for each in invited],
        notes=notes,
        csv=csv_data_url(people.links_csv(invited, site)),
        days=DAYS[Kind.INVITATION],
    )
