"""A remote bot against hosted ones: what it is told, and what it can hold."""

from collections import defaultdict
from urllib.parse import quote

import grpc
import psutil
import pytest

from arena import contest
from arena.contest.play import guests
from arena.durak import Rules
from arena.durak.decks import Decks
from arena.durak.series import Series
from arena.hosting.access import CONSOLE, OverLimitError
from arena.hosting.identity import people
from arena.server import limits
from arena.v1 import bot_pb2 as pb
from arena.wire import CARDS, MOVES_BY_FIELDS
from tests.server.calling import Client, hello, service_alone, token_of
from tests.server.serving import GOOD_BOT, eventually, joined


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with contest.Home(tmp_path_factory.mktemp("sparring"), "") as home:
        ada = joined(home, "ada", "ace")
        with service_alone(home) as (site, channel):
            yield site, Client(channel), token_of(home, "ada"), f"person {ada.person.id}"


def sparring(served, series=1, token=None):
    metadata = [("arena-opponent", "lowest"), ("arena-series", str(series))]
    return served[1].held("Play", hello(token or served[2]), metadata=metadata)


def played_out(call, send):
    for request in call:
        yield request
        answers = [pb.Answer(move=turn.legal_moves[0]) for turn in request.turns]
        send(pb.BotMessage(reply=pb.Reply(request_id=request.id, answers=answers)))


def cards_in(message):
    """Wherever they are, so that a new field is looked at too."""
    for field, value in message.ListFields():
        for item in value if field.is_repeated else [value]:
            if field.enum_type is pb.Card.DESCRIPTOR:
                yield CARDS[item]
            elif field.message_type:
                yield from cards_in(item)


def is_all_freed(served):
    site, *_, who = served
    for child in psutil.Process().children():
        try:
            if "arena.referee.workers.worker" in child.cmdline():
                return False
        except psutil.Error:
            return False
    frees = []
    try:
        frees.append(site.guest_tables.take(who))
        frees.append(site.guest_tables.take(who))
    except OverLimitError:
        return False
    finally:
        for free in frees:
            free()
    return True


@pytest.fixture(scope="module")
def two_games(served):
    """Each one's secret seed, and all that its guest was sent."""
    seeds, games, setup = [], [], guests.Setup

    def noting_the_seed(**values):
        seeds.append(values["seed"])
        return setup(**values)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(guests, "Setup", noting_the_seed)
        for series in (2, 1):
            with sparring(served, series) as stream:
                games.append(list(played_out(*stream)))
    return list(zip(seeds, games, strict=True))


def rounds_of(seed, requests):
    """Each round as it was truly dealt, with the messages about it."""
    told = defaultdict(lambda: defaultdict(list))
    for request in requests:
        for message in (*request.results, *request.turns):
            told[message.table_id][message.round_number].append(message)
    for table, rounds in told.items():
        series = Series(Rules(), Decks(seed, table))
        for messages in rounds.values():
            round_ = series.deal()
            yield round_, messages
            series.add(round_.outcome)


def replayed(round_, messages):
    """Plays the round by its events. Yields each message with the cards known to its seat then."""
    known = {round_.view(0).trump_card}
    actions = {
        pb.EVENT_KIND_ATTACK: pb.ACTION_PLAY,
        pb.EVENT_KIND_DEFEND: pb.ACTION_PLAY,
        pb.EVENT_KIND_TAKE: pb.ACTION_TAKE,
        pb.EVENT_KIND_PASS: pb.ACTION_PASS,
    }
    for message in messages:
        for event in message.events:
            if event.kind in actions:
                move = MOVES_BY_FIELDS[actions[event.kind], event.card]
                round_.play(move)
                known.add(move.card)
        yield message, known | set(round_.view(message.seat).hand)


def test_a_sparring_bot_is_never_sent_a_hidden_card(two_games):
    hidden_at_times = 0
    for seed, requests in two_games:
        assert not any(seed.encode() in request.SerializeToString() for request in requests)
        for round_, messages in rounds_of(seed, requests):
            for message, known in replayed(round_, messages):
                assert set(cards_in(message)) <= known
                hidden_at_times += len(known) < 30
    assert hidden_at_times > 10


def test_a_sparring_bot_never_meets_a_deck_twice(two_games):
    decks = []
    for game in two_games:
        for round_, messages in rounds_of(*game):
            list(replayed(round_, messages))
            decks.append(round_.record().deal.stock)
    assert len(decks) >= 6
    assert len(set(decks)) == len(decks)


def test_the_guest_changes_seats_and_nothing_is_stored(served, two_games):
    ends = [it for request in two_games[0][1] for it in request.results if it.series_over]
    assert [end.seat for end in ends] == [0, 1]
    assert contest.tournaments(served[0].home) == []
    assert eventually(lambda: is_all_freed(served))


def test_an_opponent_cannot_be_a_path_on_the_server(served, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(GOOD_BOT)
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "bot.py").write_text(GOOD_BOT)
    names = [str(tmp_path / "mine.py"), "mine.py", "folder", "./lowest", "lowest:x=1", "lowest@1"]
    for name in [*map(quote, names), "lowest,mine.py"]:
        code, _ = served[1].status("Play", hello(served[2]), metadata=[("arena-opponent", name)])
        assert code == "NOT_FOUND"
    assert is_all_freed(served)


@pytest.mark.parametrize(
    ("metadata", "words"),
    [
        ({}, "Name an opponent"),
        ({"arena-opponent": "lowest,random"}, "Name one opponent"),
        ({"arena-opponent": "lowest", "arena-series": "0"}, "from 1 to 100"),
        ({"arena-opponent": "lowest", "arena-series": "many"}, "from 1 to 100"),
    ],
)
def test_bad_metadata_is_explained(served, metadata, words):
    code, details = served[1].status("Play", hello(served[2]), metadata=metadata.items())
    assert code == "INVALID_ARGUMENT"
    assert words in details


def test_a_guest_that_vanishes_frees_its_seat_and_worker(served):
    with sparring(served) as (call, _):
        next(call)
        assert not is_all_freed(served)
    assert eventually(lambda: is_all_freed(served))


def test_an_idle_guest_is_told_so_and_frees_its_seat_and_worker(served, monkeypatch):
    monkeypatch.setattr(limits, "SPARRING", limits.Timeouts(0.2, 600))
    with sparring(served) as (call, _):
        with pytest.raises(grpc.RpcError, match="gave up"):
            list(call)
        assert call.code() is grpc.StatusCode.DEADLINE_EXCEEDED
    assert is_all_freed(served)


def test_sparring_shares_its_seats_with_games_in_the_browser(served):
    site, *_, who = served
    frees = [site.guest_tables.take(who), site.guest_tables.take(who)]
    with sparring(served) as (call, _):
        code = call.code()
    for free in frees:
        free()
    assert code is grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_game_ends_with_the_round_in_which_its_token_is_revoked(served):
    home = served[0].home
    joined(home, "rita", "rook")
    with sparring(served, token=token_of(home, "rita")) as stream:
        requests = played_out(*stream)
        next(requests)
        people.revoke(home, CONSOLE, "rita")
        with pytest.raises(grpc.RpcError) as ending:
            for request in requests:
                assert not request.results
    assert ending.value.code() is grpc.StatusCode.UNAUTHENTICATED
