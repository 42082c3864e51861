"""`wargym watch`."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from wargym.cli import options
from wargym.cli.output import err, out

_HOME_AND_CLEAR = "\x1b[H\x1b[J"


def watch(
    name: options.GameName,
    path: Annotated[
        Path | None, typer.Option("--out", help="A .gif of the game, or a .png of one moment.")
    ] = None,
    agent: options.AgentName = "scripted",
    against: options.AgainstName = "scripted",
    seed: options.Seed = 0,
    side: options.Side = None,
    config: options.Config = None,
    settings: options.Settings = None,
    at: Annotated[float, typer.Option(min=0, max=1, help="A .png's moment, as a share of the game.")] = 1.0,
    delay: Annotated[float, typer.Option(min=0, max=60, help="Seconds between frames in a terminal.")] = 0.4,
    trust: options.Trust = False,
) -> None:
    """Watch a game: as a picture, live in the terminal, or told in words when the output is piped.

    It is game 0 of `eval` with the same seed, so the agent has its side's first seat.
    """
    from wargym.agents.loading import load_agent
    from wargym.envs.core.table import Table
    from wargym.envs.registry import get_game
    from wargym.envs.render.text import to_ansi
    from wargym.evaluation.watch import check_picture_path, play_shots, save_shots

    if path:
        check_picture_path(path)
    game = get_game(name)
    seat = game.seats_of(side)[0]
    ours, theirs = (load_agent(game, source, seed, trust=trust) for source in (agent, against))
    table = Table(game, options.game_config(game, config, settings), seed)
    shots = play_shots(table, ours, theirs, seat, orders=not (path or out.is_terminal))
    if path:
        save_shots(path, shots, at)
        err.print(f"Wrote {path}", soft_wrap=True)
        return
    for shot in shots:
        if shot.caption:
            if out.is_terminal:
                sys.stdout.write(_HOME_AND_CLEAR + to_ansi(shot.scene))
            out.print(shot.caption, soft_wrap=True)
            time.sleep(delay if out.is_terminal else 0)
    shares, teams = table.position.outcome, table.team[0]
    winners = [
        f"seat {each} ({agent if teams[each] == teams[seat] else against})"
        + ("" if shares[each] == 1 else f" with {shares[each]:.0%} of a win")
        for each in range(game.seats)
        if shares[each] > 0 and shares[each] == shares.max()
    ]
    is_drawn = len({teams[each] for each in range(game.seats) if shares[each] == shares.max()}) > 1
    result = f"{'A draw between' if is_drawn else 'Winner:'} {', '.join(winners)}" if winners else "No winner"
    out.print(f"{table.scene().title}\n{result}.", soft_wrap=True)
