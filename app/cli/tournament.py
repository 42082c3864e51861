"""`wargym tournament`: the organiser's commands."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wargym.cli import scores
from wargym.cli.options import Json
from wargym.cli.output import err, out, plain_table, print_json, progress_bar
from wargym.envs.core.errors import InputError

if TYPE_CHECKING:
    from wargym.envs.pairing.tournament.event import Tournament
    from wargym.envs.pairing.tournament.monstrosity import TeamCheck
    from wargym.evaluation.intervals import Estimate

ILLEGAL_TEAM = 1

app = typer.Typer(help="Run a team tournament: scores, army checks, Swiss rounds and rankings.")
app.add_typer(scores.app, name="score", no_args_is_help=True)

Prices = Annotated[str, typer.Option(help="The price list: a shipped name or a TOML file.")]
Teams = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="The teams, with any painting marks, penalties, withdrawals and clubs."
    ),
]
Lots = Annotated[int, typer.Option("--seed", min=0, max=2**32 - 1, help="Fixes every drawing of lots.")]
Players = Annotated[
    int | None, typer.Option(help="The size of a team, 3 to 10. By default what the scores show, or 6.")
]
Bands = Annotated[
    str | None, typer.Option(metavar="A,B,...", help="The totals that each earn a tournament point.")
]
_RESULTS = "A table with the columns round, team, opponent and score."
_PRICES = "inter-region-2013"


@app.command()
def armies(
    army: Annotated[str | None, typer.Argument(help="Only this army.")] = None,
    prices: Prices = _PRICES,
    json: Json = False,
) -> None:
    """List the armies, and what costs monstrosity points in each."""
    from wargym.envs.pairing.tournament.monstrosity import CHOICE_COST, load_prices

    listed = load_prices(prices)
    shown = {name: listed.armies[name] for name in ([listed.army_called(army)] if army else listed.armies)}
    if json:
        print_json({"armies": {name: entry.model_dump() for name, entry in shown.items()}})
        return
    rows = []
    for name, entry in shown.items():
        rows.append((name, f"{listed.categories[entry.category]:+d}", f"Category {entry.category}"))
        rows += [(f"  {key}", f"{CHOICE_COST:+d}", meaning) for key, meaning in entry.choices.items()]
        rows += [(f"  {who.name}", f"{who.cost:+d}", "Special character") for who in entry.characters]
    out.print(plain_table("<><", ("Army or choice", "Points", ""), rows))


@app.command()
def check(
    team: Annotated[Path, typer.Argument(help="A team's armies, as TOML.")],
    opponent: Annotated[
        Path | None, typer.Argument(help="Another team, to find the advantage points.")
    ] = None,
    prices: Prices = _PRICES,
    json: Json = False,
) -> None:
    """Check a team's armies and monstrosity points. Exits with 1 if a team is illegal."""
    from wargym.envs.pairing.tournament.monstrosity import check_team, load_prices

    listed = load_prices(prices)
    verdicts = [check_team(path, listed) for path in (team, opponent) if path]
    advantage = verdicts[0].advantage_over(verdicts[1]) if opponent else None
    if json:
        teams = [
            {**asdict(verdict), "points": verdict.points, "legal": not verdict.faults} for verdict in verdicts
        ]
        print_json({"teams": teams, "limit": listed.limit, "advantage": advantage})
    else:
        for verdict in verdicts:
            _print_verdict(verdict, listed.limit)
        if advantage is not None:
            holder = verdicts[advantage < 0].team if advantage else "neither team"
            out.print(
                f"Advantage points: {abs(advantage)} to {holder} (wargym pair --advantage {advantage})."
            )
    if any(verdict.faults for verdict in verdicts):
        raise typer.Exit(ILLEGAL_TEAM)


@app.command()
def pair(
    results: Annotated[str | None, typer.Argument(help=f"{_RESULTS} None before the first round.")] = None,
    teams: Teams = None,
    seed: Lots = 0,
    out_file: Annotated[
        Path | None,
        typer.Option("--out", help="A new CSV file: the results, and this round's lines to fill in."),
    ] = None,
    json: Json = False,
    players: Players = None,
    bands: Bands = None,
) -> None:
    """Pair the next Swiss round."""
    from wargym.envs.core.files import csv_text, write_atomically
    from wargym.envs.pairing.tournament.standings import ROUNDS

    if not results and not teams:
        raise InputError("give the results so far, or for the first round --teams FILE")
    if out_file and (out_file.exists() or out_file.suffix.lower() != ".csv"):
        raise InputError(
            f"{out_file}: --out takes a .csv file that does not exist yet, so that no result is lost"
        )
    event = _read(results, teams, players, bands, json)
    number, round = event.rounds_played + 1, event.next_round(seed)
    if number > ROUNDS:
        err.print(f"warning: this is round {number}, and the rules have {ROUNDS}")
    if out_file:
        write_atomically(out_file, csv_text(event.results_with(round)).encode("utf-8-sig"))
    if json:
        print_json({"round": number, **round._asdict()})
        return
    points = {team: "{} / {}".format(*tally.merit) for team, tally in event.tallies().items()}
    rows = [(table, a, points[a], b, points[b]) for table, (a, b) in enumerate(round.tables, 1)]
    out.print(f"Round {number}", style="bold")
    out.print(plain_table("><><>", ("Table", "Team", "TP / RP", "Opponent", "TP / RP"), rows))
    if round.bye:
        out.print(f"{round.bye} has the bye, which scores {event.scoring.bye}.")
    for team, opponent in round.rematches:
        out.print(f"{team} and {opponent} meet again: no round without a rematch exists.")
    for team, opponent in round.tables if number == 1 else ():
        if opponent in event.clubmates(team):
            out.print(f"{team} and {opponent} are clubmates: no round keeps all clubmates apart.")


@app.command()
def rank(
    results: Annotated[str, typer.Argument(help=_RESULTS)],
    teams: Teams = None,
    json: Json = False,
    players: Players = None,
    bands: Bands = None,
) -> None:
    """Rank play, and with painting marks also painting and overall."""
    from wargym.envs.pairing.tournament.standings import standings

    event = _read(results, teams, players, bands, json)
    table = standings(event.tallies(), event.painting, event.penalties)
    if json:
        ranking = {"rounds": event.rounds_played, "standings": [line._asdict() for line in table]}
        print_json({**ranking, **event.scoring._asdict(), "notes": event.notes})
        return
    out.print(f"After round {event.rounds_played} (TP: tournament points; RP: round points)", style="bold")
    if event.painting:
        headers: tuple[str, ...] = "Overall", "Team", "TP", "RP", "Play", "Marks", "Painting", "Penalty"
        rows: list[tuple[object, ...]] = [
            (line.overall_rank, *line[:4], f"{line.painting:g}", line.painting_rank, f"{line.penalty:g}")
            for line in table
        ]
    else:
        headers, rows = ("Play", "Team", "TP", "RP"), [(line.play_rank, *line[:3]) for line in table]
    out.print(plain_table("><>>>>>>"[: len(headers)], headers, rows))


@app.command()
def simulate(
    strategy: Annotated[
        list[str] | None,
        typer.Option(help="An agent for our team; may be repeated. [default: random, greedy, exact]"),
    ] = None,
    field: Annotated[str, typer.Option(help="The agent of every other team.")] = "scripted",
    events: Annotated[int, typer.Option(max=1_000_000, help="Events for each strategy.")] = 2000,
    drafts: Annotated[int, typer.Option(max=1_000_000, help="Fresh sheets that each strategy drafts.")] = 400,
    teams: Annotated[int, typer.Option(help="Teams in an event.")] = 28,
    rounds: Annotated[int, typer.Option(max=50, help="Rounds in an event.")] = 5,
    skill: Annotated[float, typer.Option(help="How much teams differ: a deviation in round points.")] = 4.0,
    seed: Lots = 0,
    json: Json = False,
    players: Annotated[int, typer.Option(help="The size of a team. Other sizes than 6 draft by wtc.")] = 6,
) -> None:
    """Play many events, to see what a pairing strategy is worth in final places."""
    from wargym.evaluation.tournament import Simulation

    simulation = Simulation(field, events, drafts, teams, rounds, skill, seed, players)
    with progress_bar("Simulating", 1) as progress:
        worths = simulation.run(strategy or ("random", "greedy", "exact"), progress)
    if json:
        measured = {row.pop("strategy"): row for row in map(asdict, worths)}
        for estimate in (estimate for row in measured.values() for estimate in row.values()):
            del estimate["style"]
        print_json({**asdict(simulation), "strategies": measured})
        return
    out.print(
        f"{events:,} events of {teams} teams and {rounds} rounds; {drafts:,} sheets; the rest play {field}."
    )
    headers = "Our strategy", "Points a match", "Mean place", "Places gained", "First, %", "Podium, %"
    rows = [
        (
            w.strategy,
            _about(w.round_points),
            _about(w.place),
            _about(w.places_gained, "+"),
            *(_about(c, scale=100) for c in (w.first, w.podium)),
        )
        for w in worths
    ]
    out.print(plain_table("<>>>>>", headers, rows))
    out.print("± is a 95% interval. Places are those of the play ranking.", style="dim")


def _read(
    results: str | None, teams: str | None, players: int | None, bands: str | None, json: bool
) -> "Tournament":
    from wargym.envs.pairing.tournament.event import read_event

    if bands is not None and not re.fullmatch(r"\d{1,3}(, ?\d{1,3})*", bands):
        raise InputError(f"--bands: expected whole totals, as in 55,61,66, not {bands!r}")
    event = read_event(results, teams, players, [int(band) for band in bands.split(",")] if bands else None)
    for note in event.notes:
        (err if json else out).print(note, soft_wrap=True)
    for number, absent in event.absentees().items():
        err.print(f"warning: no result in round {number} for {', '.join(absent)}", soft_wrap=True)
    return event


def _print_verdict(verdict: "TeamCheck", limit: int) -> None:
    rows = [
        (bill.army, bill.player, bill.points, "; ".join(f"{item} ({cost:+d})" for item, cost in bill.items))
        for bill in verdict.bills
    ]
    out.print(verdict.team, style="bold")
    out.print(plain_table("<<><", ("Army", "Player", "Points", "For"), rows))
    judgement = f"Illegal: {'; '.join(verdict.faults)}" if verdict.faults else "Legal"
    out.print(f"{verdict.points} monstrosity points of {limit}. {judgement}.\n")


def _about(interval: "Estimate", sign: str = "", scale: float = 1) -> str:
    reach = max(interval.high - interval.mean, interval.mean - interval.low)
    return f"{interval.mean * scale:{sign}.1f} ± {reach * scale:.1f}"
