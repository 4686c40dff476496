"""Remembers the answers to forms, so that one which is sent twice acts once."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field
from time import monotonic

from starlette.responses import Response

KEPT_SECONDS = 3600
MOST_KEPT = 20_000


@dataclass
class SentForm:
    """A SentForm stands for all the copies of one filled-in form."""

    expires_at: float
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """A copy holds this while it is served, so that the next one finds its answer."""
    answer: Response | None = None
    """It stays in memory only, since it may hold a link or a session's token."""


class SentForms:
    """SentForms holds the latest forms by their fingerprints. Only the event loop uses it."""

    def __init__(self) -> None:
        self._forms: OrderedDict[bytes, SentForm] = OrderedDict()

    def called(self, fingerprint: bytes) -> SentForm:
        """Return the form with this fingerprint, which has no answer if it is new."""
        forms, now = self._forms, monotonic()
        while forms and (len(forms) > MOST_KEPT or next(iter(forms.values())).expires_at < now):
            forms.popitem(last=False)
        return forms.setdefault(fingerprint, SentForm(now + KEPT_SECONDS))
