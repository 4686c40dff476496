"""Holds the site's routes, in a module for each part."""

from arena.server.pages import (
    account,
    entry,
    game,
    organiser,
    organiser_people,
    projector,
    public,
    replay,
)

_MODULES = (public, replay, projector, game, account, entry, organiser, organiser_people)
ROUTERS = [module.router for module in _MODULES]
