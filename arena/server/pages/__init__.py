"""The site's routes, a module for each part."""

from arena.server.pages import (
    account,
    discovery,
    entry,
    game,
    organiser,
    organiser_people,
    organiser_play,
    public,
    replay,
)

ROUTERS = [
    each.router
    for each in (
        public,
        replay,
        game,
        account,
        entry,
        organiser,
        organiser_people,
        organiser_play,
        discovery,
    )
]
