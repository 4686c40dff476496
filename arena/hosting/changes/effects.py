"""Says in words what differs between two states, and how much each difference weighs."""

import math
import time
from collections.abc import Iterator
from typing import Any

from arena.hosting.changes.questions import Effect, Weight
from arena.hosting.changes.state import State
from arena.hosting.milestone import Milestone, milestones_in
from arena.hosting.times import local_time

PLAIN, NOTABLE, GRAVE = Weight


def effects_between(before: State, after: State) -> Iterator[Effect]:
    for person in after.people.values():
        was = before.people.get(person.id)
        if was != person:
            yield from _of_person(was, person)
            if not person.is_organiser:
                yield from _of_move(before, after, was, person)
    for entry in after.entries.values():
        if was := before.entries.get(entry.id):
            yield from _of_entry(before, after, was, entry)
    yield from _of_terms(before, after)
    yield from _of_milestones(before, after)
    yield from _of_play(before, after)


def _of_person(was: Any, person: Any) -> Iterator[Effect]:
    login = person.login
    if was is None:
        if person.is_organiser:
            yield Effect(NOTABLE, f"{login} becomes an organiser, who sees every source and grade.")
        return
    if was.login != login and (person.entry_id or person.is_organiser):
        yield Effect(NOTABLE, f"The login {was.login} becomes {login}. Its old links stop working.")
    if was.name != person.name:
        yield Effect(NOTABLE, f"The name of {login} changes from {was.name} to {person.name}.")
    if was.revoked != person.revoked:
        credit = f", and has {'no' if person.revoked else 'their'} credit in the grades"
        access = "is shut out" if person.revoked else "may come back by a new link"
        yield Effect(NOTABLE, f"{login} {access}{'' if person.is_organiser else credit}.")


def _of_move(before: State, after: State, was: Any, person: Any) -> Iterator[Effect]:
    old, new = before.entries.get(was and was.entry_id), after.entries.get(person.entry_id)
    if (old and old.id) == (new and new.id):
        return
    login = person.login if new else was.login
    if old is None:
        named = f" ({person.name})" if person.name != login else ""
        yield Effect(PLAIN, f"{login}{named} is added, in {_place(new)}.")
    elif new is None:
        yield Effect(NOTABLE, f"{login} is removed. Their links and password stop working.")
    else:
        yield Effect(NOTABLE, f"{login} moves from {_place(old)} to {_place(new)}.")
        if old.extension != new.extension:
            until = _time(after, new.extension)
            yield Effect(
                NOTABLE, f"The extension of {login} goes by the entry, and is now {until}."
            )
    if old and old.id in before.with_work:
        yield Effect(GRAVE, f"{login} loses the source and the grade of the bot {old.alias}.")
    if new and new.id in after.with_work:
        yield Effect(GRAVE, f"{login} gets the source and the grade of the bot {new.alias}.")


def _of_entry(before: State, after: State, was: Any, entry: Any) -> Iterator[Effect]:
    if not (members := after.members[entry.id]):
        if before.members[entry.id] and entry.id in after.with_work:
            words = (
                f"The bot {entry.alias} is left with no member. It plays on unless disqualified."
            )
            yield Effect(NOTABLE, words)
        return
    logins = ", ".join(it.login for it in before.members[entry.id] or members)
    if was.team != entry.team and before.members[entry.id]:
        if was.team and entry.team:
            yield Effect(NOTABLE, f"The team {was.team} is renamed {entry.team}.")
        else:
            yield Effect(NOTABLE, f"The entry of {logins} becomes {_place(entry)}.")
    is_running = (entry.extension or 0) > time.time()
    if was.extension != entry.extension:
        old, new = _time(before, was.extension), _time(after, entry.extension)
        yield Effect(PLAIN, f"The extension of {logins} changes from {old} to {new}.")
        if entry.extension and not is_running:
            yield Effect(NOTABLE, "That time has passed, so it lets nothing more be handed in.")
        elif entry.extension and after.contest.frozen:
            yield Effect(NOTABLE, "Entries are frozen, so it does nothing until you open them.")
    elif is_running and after.contest.frozen and not before.contest.frozen:
        until = _time(after, entry.extension)
        yield Effect(NOTABLE, f"This cuts short the extension of {logins}, which runs to {until}.")


def _of_terms(before: State, after: State) -> Iterator[Effect]:
    was, now = before.contest, after.contest
    if was.time_zone != now.time_zone:
        yield Effect(PLAIN, f"The time zone changes from {was.time_zone} to {now.time_zone}.")
    if was.deadline != now.deadline:
        old, new = _time(before, was.deadline), _time(after, now.deadline)
        # The same hour in another zone is another moment, which is easily overlooked.
        weight = NOTABLE if was.deadline and was.time_zone != now.time_zone else PLAIN
        yield Effect(weight, f"The deadline changes from {old} to {new}.")
        if now.deadline and now.deadline < time.time():
            yield Effect(NOTABLE, "That deadline has passed, so uploads are refused at once.")
    if was.quota != now.quota:
        yield Effect(PLAIN, f"The quota changes from {was.quota} to {now.quota}.")
    if was.frozen and not now.frozen and now.final:
        yield Effect(NOTABLE, f"The grades still go by {now.final}, so new uploads will not count.")


def _of_milestones(before: State, after: State) -> Iterator[Effect]:
    old, new = (
        {it.name: it for it in milestones_in(state.contest.milestones)} for state in (before, after)
    )
    for name in old | new:
        was, now = (_in_words(it[name], after) if name in it else [] for it in (old, new))
        weight = GRAVE if was and old[name].deadline < time.time() else NOTABLE
        if not was:
            yield Effect(PLAIN, f"The milestone {name} is added. {' '.join(now)}")
        elif not now:
            yield Effect(weight, f"The milestone {name} is removed, with its grades.")
        elif old[name] != new[name]:
            gone, come = ([it for it in a if it not in b] for a, b in ((was, now), (now, was)))
            said = (
                f" {when}: {' '.join(it)}" for when, it in (("Before", gone), ("Now", come)) if it
            )
            yield Effect(weight, f"The milestone {name} changes.{''.join(said)}")
    for name, _ in sorted(_cut_short(after) - _cut_short(before)):
        cure = "Open the entries." if after.contest.frozen else "Move the contest's deadline."
        yield Effect(NOTABLE, f"The site stops taking uploads before {name} ends. {cure}")


def _cut_short(state: State) -> set[tuple[str, float]]:
    """Return the name and the end of each milestone that needs uploads after the site's last."""
    contest, now = state.contest, time.time()
    last = now if contest.frozen else max(now, contest.deadline or math.inf)
    on_site = (it for it in milestones_in(contest.milestones) if not it.download)
    ends = ((it.name, max([it.deadline, *it.extensions.values()])) for it in on_site)
    return {(name, end) for name, end in ends if end > last}


def _in_words(it: Milestone, state: State) -> list[str]:
    gets = "plays the earlier bot" if it.missing == "earlier" else "gets 0"
    costs = "does not count" if it.late_penalty == 100 else f"loses {it.late_penalty:g}%"
    return [
        f"It is due at {_time(state, it.deadline)}.",
        f"It takes the {f'hand-ins in {it.download}' if it.download else 'uploads on the site'}.",
        *(
            f"{goal} earns {goal.points:g} ({goal.mark.series}-{goal.mark.most_series} series)."
            for goal in it.goals
        ),
        f"A missing or refused hand-in {gets}.",
        f"A late one {costs}.",
        *(
            f"{state.people[id_].login} has until {_time(state, at)}."
            for id_, at in it.extensions.items()
        ),
        *(
            f"The site gives {person.login} until {_time(state, at)}."
            for entry, at in it.granted.items()
            for person in state.members[entry]
        ),
        *[f"Its column is {it.column}."] * (it.column != it.name),
        *[f"This is run {it.run}, with deals of its own."] * (it.run != 1),
    ]


def _of_play(before: State, after: State) -> Iterator[Effect]:
    for number, was in before.tables["bot"].items():
        bot = after.tables["bot"][number]
        if was.disqualified != bot.disqualified:
            fate = "is disqualified, with no" if bot.disqualified else "is reinstated, with its"
            yield Effect(NOTABLE, f"{bot.name} {fate} place and shares. Others' places may move.")
        if was.is_staff != bot.is_staff:
            fate = "is a staff bot, with no place" if bot.is_staff else "takes a place"
            yield Effect(NOTABLE, f"{bot.name} {fate}. Others' places may move.")
    for number, was in before.tables["tournament"].items():
        if was.cancelled != after.tables["tournament"][number].cancelled:
            fate = "is cancelled: it is hidden, and rated nowhere"
            fate = "counts again" if was.cancelled else fate
            yield Effect(NOTABLE, f"The tournament {was.name} {fate}.")
    old, new = before.contest.final, after.contest.final
    if old != new:
        was, now = (f"the final {it}" if it else "the overall ranking" for it in (old, new))
        yield Effect(GRAVE if old else PLAIN, f"The grades go by {now}, and no longer by {was}.")


def _place(entry: Any) -> str:
    return f"the team {entry.team}" if entry.team else "an entry of their own"


def _time(state: State, moment: float | None) -> str:
    return local_time(moment, state.contest.time_zone) if moment else "none"
