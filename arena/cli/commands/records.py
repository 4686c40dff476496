"""Declares `export`, `verify`, `audit`, `replay`, `debug` and `report`, which read rounds."""

from __future__ import annotations

import sys
from typing import Annotated, Any, Literal

import typer

from arena import contest
from arena.cli.options import Bot, Commands, Options, TournamentName
from arena.cli.remote import login
from arena.cli.remote.connecting import connect
from arena.cli.show.analysis import show_chances
from arena.cli.show.replay import position, show_round
from arena.cli.show.standings import show_standings
from arena.cli.show.terminal import console, note, say
from arena.durak import Move
from arena.errors import ArenaError
from arena.text import compact_json, counted, seat_names, typed_path

app = Commands()

RoundName = Annotated[
    str, typer.Argument(metavar="ROUND", help="An id such as match-1:1:1, or a file of records.")
]
Line = Annotated[int, typer.Option(min=1, help="In a file, the record's line.")]


@app.add("local")
def export(
    options: Options,
    name: TournamentName,
    table: Annotated[
        Literal["rounds", "decisions"] | None,
        typer.Option(help="Give a flat table instead, as CSV unless --out says otherwise."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write a table, by default of rounds: .csv or .parquet."),
    ] = None,
) -> None:
    """Print a tournament's round records in schedule order, one line of JSON each."""
    server = options.server()
    if table or out is not None:
        from arena.contest.rounds.table_files import write_table

        rounds = server.rounds(name) if server else contest.export(options.home, name)
        rows = write_table(rounds, table or "rounds", None if out is None else typed_path(out))
        if out:
            note(f"Wrote {out}, with {counted(rows, 'row')}.")
    elif server:
        sys.stdout.writelines(f"{line}\n" for line in server.export(name))
    else:
        for stored in contest.export(options.home, name):
            sys.stdout.write(compact_json(stored.to_json()) + "\n")


@app.add()
def verify(
    _: Options, file: Annotated[str, typer.Argument(help="Round records; - reads standard input.")]
) -> None:
    """Replay round records, and name the first line and move that breaks the rules."""
    say(f"{counted(contest.verify(file), 'round')} verified.")


@app.add()
def audit(
    _: Options,
    file: Annotated[str, typer.Argument(help="A tournament's export; - reads standard input.")],
    seed: Annotated[str, typer.Option(help="The seed, published when it closed.")],
    published_hash: Annotated[
        str, typer.Option("--hash", help="The seed's hash, published when it began.")
    ],
    rankings: Annotated[
        str | None,
        typer.Option(metavar="JSON", help="Its published `rankings --json`, to compare."),
    ] = None,
    method: Annotated[str, typer.Option(help="Its rating method: fit or classic.")] = "fit",
) -> None:
    """Check every deal, every move and the standings of an export, with no database."""
    found = contest.audit(file, seed, published_hash, rankings=rankings, method=method)
    show_standings(found.standings)
    each = {found.fewest_series, found.most_series}
    say(
        f"\nThe seed has the published hash, and gives every deal. All {found.rounds:,} rounds"
        f" follow the rules.\nThere are {found.series:,} series,"
        f" {' to '.join(map(str, sorted(each)))} for each pairing or group."
    )
    if rankings:
        say("The published standings follow from them.")


@app.add()
def replay(
    options: Options,
    round_: RoundName,
    line: Line = 1,
    review: Annotated[
        bool, typer.Option("--review", help="Mark where a won endgame was thrown away.")
    ] = False,
    chances: Annotated[
        bool, typer.Option("--chances", help="Graph the chance of winning, and mark costly moves.")
    ] = False,
    seat: Annotated[
        int | None, typer.Option(help="Give the chances of this seat only. Default: of all.")
    ] = None,
) -> None:
    """Show a round bout by bout."""
    stored, is_here = _round_named(options.home, round_, line)
    reviewed = contest.review_endgame(stored.record) if review else None
    details = (
        contest.fault_details(options.home, stored) if is_here and stored.record.faults else []
    )
    seats = range(len(stored.bots) if chances else 0) if seat is None else [seat]
    judged = [contest.winning_chances(stored, each) for each in seats]
    remarks = {number: words for it in judged for number, words in it.remarks.items()}
    show_round(stored, details, remarks | (reviewed.remarks if reviewed else {}))
    for it in judged:
        show_chances(it, seat_names(stored.bots)[it.seat])
    if reviewed:
        say(reviewed.summary)


@app.add()
def debug(
    options: Options,
    round_: RoundName,
    bot: Bot,
    seat: Annotated[
        int | None, typer.Option(help="Default: the bot's own by name, or else the loser's.")
    ] = None,
    move: Annotated[int | None, typer.Option(min=1, help="Only this move of the round.")] = None,
    line: Line = 1,
) -> None:
    """Replay a seat to a Python bot and show where it differs, or print a lines bot's input."""
    from arena.contest.play.local_bots import local_bot
    from arena.contest.rounds.transcript import transcript

    stored, is_here = _round_named(options.home, round_, line)
    if (local := local_bot(options.home, bot)) and local.reads_lines:
        seat = _likely_seat(stored, {bot, local.folder.resolve().name}) if seat is None else seat
        text = "".join(transcript(stored, seat, move, options.home if is_here else None))
        note(f"This is the input of seat {seat}, which {stored.bots[seat]} played.")
        sys.stdout.buffer.write(text.encode())  # as bytes, so that Windows adds no \r
        return
    file, parameters = contest.python_file(options.home, bot)
    if seat is None:
        seat = _likely_seat(stored, {bot, file.stem, file.resolve().parent.name})
    turns = [it for it in contest.recorded_turns(stored, seat) if move in (None, it.number)]
    if not turns:
        raise ArenaError(f"Seat {seat} has no such move in that round.")
    note(f"{bot} takes seat {seat}, which {stored.bots[seat]} played. It runs unconfined.")

    from arena.cli.in_process_bot import in_this_process

    with in_this_process(file, parameters) as loaded:
        player = loaded.make()
        differences = sum(_differs(turn, player.play(turn.view)) for turn in turns)
    say(f"It chooses otherwise in {differences} of {counted(len(turns), 'turn')}.")


def _likely_seat(stored: contest.StoredRound, names: set[str]) -> int:
    own = [seat for seat, name in enumerate(stored.bots) if name in names]
    if len(stored.seat_seeds) < len(stored.bots):  # a server gives those of one's own seats
        own = list(stored.seat_seeds) or own
    losers = stored.record.outcome.losers
    return next((seat for seat in own if seat in losers), (*own, *losers, 0)[0])


def _differs(turn: contest.RecordedTurn, choice: Any) -> bool:
    try:
        now = Move(choice)
    except ValueError:
        now = choice
    if now == turn.move and now is not None:
        return False
    legality = (
        "" if isinstance(now, Move) and now in turn.view.legal_moves else ", which is illegal"
    )
    then = f"played {turn.move}" if turn.move else "faulted"
    say(f"Move {turn.number}: it {then}, and now chooses {now!r:.80}{legality}", "bold")
    say(position(turn.view))
    return True


def _round_named(home: contest.Home, text: str, line: int) -> tuple[contest.StoredRound, bool]:
    """Return a round from a file, the home or else its server, and whether it is the home's."""
    if text == "-" or typed_path(text).exists():
        return contest.read_round(text, line), False
    if ":" not in text:
        raise ArenaError(f"There is no file {text}, and a round's id looks like match-1:1:1.")
    try:
        return contest.find_round(home, text), True
    except ArenaError:
        if (current := login.saved(home)) is None:
            raise
    note(f"That round is not in this home. Using {current.url}.", "dim")
    return connect(current).find_round(text), False


@app.add()
def report(
    options: Options,
    name: TournamentName,
    out: Annotated[str | None, typer.Option(help="A new folder. Default: T-report.")] = None,
    rounds: Annotated[int, typer.Option(min=0, help="The most replays to include.")] = 200,
    reviews: Annotated[bool, typer.Option(help="Solve their endgames, which is slower.")] = True,
    chances: Annotated[
        bool, typer.Option("--chances", help="Graph each seat's chances, which is slower still.")
    ] = False,
) -> None:
    """Write a tournament, match or duel as a static site with replays, for any file host."""
    from rich.progress import track

    from arena.server.html.static_report import write_report

    folder, errors = typed_path(out or f"{name}-report"), console(stderr=True)
    replays = write_report(
        options.home,
        name,
        folder,
        most_rounds=rounds,
        with_reviews=reviews,
        with_chances=chances,
        progress=lambda ids: track(ids, "Replays", console=errors, disable=not errors.is_terminal),
    )
    say(f"Wrote {folder / 'index.html'}, with {counted(replays, 'replay')}.")
