"""Says where pages point: on the site, or within a static report."""

from collections.abc import Container
from urllib.parse import quote


class Links:
    """Links gives the site's addresses. For a page that is None, a template shows plain text."""

    can_fetch = True
    """A script may load other pages, which it cannot from file://."""

    def bot(self, name: str) -> str | None:
        return self._if_served(f"/bots/{quote(name)}")

    def tournament(self, name: str) -> str:
        return f"/tournaments/{quote(name)}"

    def projector(self, tournament: str) -> str:
        return f"{self.tournament(tournament)}/projector"

    def series(self, tournament: str) -> str:
        return f"{self.tournament(tournament)}/series"

    def pairing(self, tournament: str, bot: str, other: str) -> str | None:
        query = f"bot={quote(bot)}&against={quote(other)}"
        return self._if_served(f"{self.series(tournament)}?{query}")

    def export(self, tournament: str) -> str | None:
        return self._if_served(f"{self.tournament(tournament)}/export")

    def round(self, round_id: str) -> str | None:
        return f"/rounds/{quote(round_id, safe=':')}"

    def record(self, round_id: str) -> str:
        return f"{self.round(round_id)}/record"

    def review(self, round_id: str) -> str | None:
        return self._if_served(f"{self.round(round_id)}/review")

    def _if_served(self, address: str) -> str | None:
        return address if self.can_fetch else None


class ReportLinks(Links):
    """ReportLinks points to files side by side, under names that any file system takes."""

    can_fetch = False

    def __init__(self, included: Container[str]) -> None:
        self._included = included

    def tournament(self, name: str) -> str:
        return "index.html"

    def projector(self, tournament: str) -> str:
        return "projector.html"

    def series(self, tournament: str) -> str:
        return "series.html"

    def round(self, round_id: str) -> str | None:
        return f"{self.stem(round_id)}.html" if round_id in self._included else None

    def record(self, round_id: str) -> str:
        return f"{self.stem(round_id)}.json"

    @staticmethod
    def stem(round_id: str) -> str:
        return "-".join(["round", *round_id.split(":")[-2:]])


SITE = Links()
