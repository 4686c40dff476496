"""Writes a page of feedback for each student, as one file that needs no other."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from arena.contest import ArenaError
from arena.hosting.course.assessing import Assessment
from arena.hosting.course.feedback import Feedback
from arena.server.html.rendering import STATIC, render


def write_feedback(
    feedback: Feedback, of: Assessment, folder: Path, on_progress: Callable[[int, int], None]
) -> int:
    """Write `LOGIN.html` for everyone who has a grade, and return how many they are."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ArenaError(f"{folder} already exists. Remove it, or name another folder.")
    graded, style = of.graded(), (STATIC / "site.css").read_text(encoding="utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    for done, result in enumerate(graded):
        on_progress(done, len(graded))
        page = render("entry/feedback.html", result=result, feedback=feedback, style=style)
        name = re.sub(r"[^\w@.+-]", lambda found: quote(found[0], safe=""), result.login)
        with (folder / f"{name}.html").open("x", encoding="utf-8") as file:
            file.write(page)
    return len(graded)
