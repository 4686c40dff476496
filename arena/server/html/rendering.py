"""Renders the templates. They escape everything, so a name or a log with markup stays text."""

import secrets
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from arena.text import counted
from arena.units import duration_text, outlook_text, size_text

STATIC = Path(__file__).parents[1] / "static"

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {"counted": counted, "duration": duration_text, "size": size_text}
TEMPLATES.globals["outlook"] = outlook_text

_TOKENS = Markup(
    '<input type="hidden" name="csrf" value="{}"><input type="hidden" name="once" value="{}">'
)


def render(template: str, *, csrf: str = "", **values: Any) -> str:
    def csrf_field() -> Markup:
        """Return the tokens that guard a form against forgery, and against acting twice."""
        return _TOKENS.format(csrf, secrets.token_hex(16))

    return TEMPLATES.get_template(template).render(csrf=csrf, csrf_field=csrf_field, **values)
