"""Finds the page that a form was on, so that a browser is never left at a dead end."""

import re
from collections.abc import Callable
from urllib.parse import quote, urlsplit

from fastapi import Request

UNSENT = "unsent"
"""A page whose query has this word says that the last form was not carried out."""
PAGE_NAMES: dict[Callable[..., object], str] = {}
"""This gives the name of the page that shows each handler's form."""

# Browsers read a backslash as a slash and skip tabs, and two slashes begin another site's address.
_LOCAL = re.compile(r"/(?!/)[\w/.~%?&=:@+-]*", re.ASCII)


def is_local(address: str) -> bool:
    """Tell whether every browser takes an address for a path on this site."""
    return _LOCAL.fullmatch(address) is not None


def with_query(path: str, query: str) -> str:
    return f"{path}{'&' if '?' in path else '?'}{query}" if query else path


def page_of_form(request: Request) -> str:
    """Return the page that is declared for the request's form, or else the front page."""
    if (name := PAGE_NAMES.get(request.scope.get("endpoint", ...))) is None:
        return "/"
    return quote(request.app.url_path_for(name, **request.path_params))


def way_back(request: Request) -> str:
    """Return the page that a form was sent from. It is always a page of this site."""
    try:
        referrer = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return page_of_form(request)
    query = "&".join(part for part in referrer.query.split("&") if part != UNSENT)
    address = with_query(referrer.path, query)
    is_ours = referrer.netloc == request.headers.get("host") and is_local(address)
    return address if is_ours else page_of_form(request)
