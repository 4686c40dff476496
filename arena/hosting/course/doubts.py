"""Says why the hand-in that counts for a milestone may be the wrong one, or wrongly on time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.contest.submission.hand_ins import HandIn
from arena.contest.submission.owners import Sender
from arena.hosting.course.attempts import Attempt
from arena.hosting.milestone import Milestone
from arena.intake import Platform
from arena.store.hosting_tables import PersonRow


def doubts_of(
    counts: Attempt,
    milestone: Milestone,
    next_deadline: float,
    members: Sequence[PersonRow],
    attempts: Sequence[Attempt],
) -> Iterator[str]:
    """Yield what the teacher should look at. `attempts` are the entry's in every download."""
    if not ((owned := counts.owned) and (folder := milestone.download)):
        return
    it, all_owned = owned.hand_in, [each.owned for each in attempts if each.owned]
    here = [each.hand_in for each in all_owned if each.is_in(folder)]
    alike = (each.hand_in for each in all_owned if not each.is_in(folder))
    twin = next((o for o in alike if (o.file_name, o.digest) == (it.file_name, it.digest)), it)
    said = {
        it.match.doubt: it.match.doubt,
        "It was matched by name alone.": it.match.is_by_name,
        "Another sender handed in other files for this entry.": owned.has_rival,
        f"It is identical to {', '.join(owned.identical_to)}.": owned.identical_to,
        "It replaced a hand-in after the next deadline. Is it for that milestone?": (
            min(each.received_at for each in here) < next_deadline < it.received_at
        ),
        "Its files changed since they were first read. Are they of one attempt, and on time?": any(
            each.file_name == it.file_name and each.digest != it.digest for each in here
        ),
        "It was read earlier, and the download no longer has it.": counts.is_gone,
        f"The same hand-in is in {Path(twin.download).name}. Is this the right download?": (
            twin is not it and Sender.of(it.sender).platform is not Platform.FILE
        ),
        "It may be late, but no worksheet of Moodle's has its id.": (
            milestone.late_penalty and _lacks_late_mark(it, members)
        ),
    }
    yield from (words for words, holds in said.items() if holds)


def _lacks_late_mark(it: HandIn, members: Sequence[PersonRow]) -> bool:
    """Tell whether no worksheet has its id. A group is cleared if no member was ever late."""
    platform, id_ = Sender.of(it.sender)
    if platform not in (Platform.MOODLE, Platform.MOODLE_GROUP):
        return False
    listed = [each for person in members for each in person.ids.get("moodle", "").split()]
    if platform == Platform.MOODLE_GROUP or it.match.by == "team":
        return not listed or any("moodle_late" in person.ids for person in members)
    return id_ not in listed
