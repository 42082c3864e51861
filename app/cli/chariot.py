"""`wargym chariot`: check a track, draw a new one, and work out a championship."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import tomli_w
import typer

from wargym.cli.copies import Copy, write_copy
from wargym.cli.options import Json
from wargym.cli.output import out, plain_table, print_json

if TYPE_CHECKING:
    from wargym.envs.chariot.files.track import TrackFile

app = typer.Typer(help="Check the chariot race's tracks, and keep a championship.")


@app.command()
def track(
    source: Annotated[str, typer.Argument(metavar="FILE", help="A .toml file, or a shipped track's name.")],
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Check a track: say what it is like, or why it is impossible."""
    from wargym.envs.chariot.files.track import load_track

    _show_track(load_track(source), Path(source).stem, copy, as_json)


@app.command()
def generate(
    seed: Annotated[int, typer.Option(min=0, help="The series, as in the config's generated.seed.")] = 0,
    number: Annotated[int, typer.Option(min=0, help="Which track of the series, from 0.")] = 0,
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Draw a track from a seed."""
    from wargym.envs.chariot.files.generator import generate_track

    _show_track(generate_track(seed, number), "", copy, as_json)


@app.command()
def standings(
    results: Annotated[Path, typer.Argument(help="A .toml file of races, each with its finishing order.")],
    as_json: Json = False,
) -> None:
    """Rank a championship: the best five races of each driver count."""
    from wargym.envs.chariot.files import championship

    races = championship.read_season(results).races
    rows = championship.standings(race.order for race in races)
    void = [number for number, race in enumerate(races, 1) if len(race.order) < championship.FEWEST_STARTERS]
    if as_json:
        print_json({"standings": [asdict(row) for row in rows], "void_races": void})
        return
    lines = [
        (row.rank or "-", row.driver, row.points, row.races, " ".join(map(str, row.best))) for row in rows
    ]
    out.print(plain_table("><>><", ("Rank", "Driver", "Points", "Races", "Scores that count"), lines))
    if any(row.rank is None for row in rows):
        out.print(f"A driver needs {championship.RACES_COUNTED} races to be ranked.")
    for number in void:
        out.print(f"Race {number} does not count: it had fewer than {championship.FEWEST_STARTERS} starters.")


def _show_track(file: "TrackFile", fallback_name: str, copy: Path | None, as_json: bool) -> None:
    from wargym.envs.chariot.files.track import lay_track, summary
    from wargym.envs.chariot.scene import track_scene

    facts: dict[str, Any] = {"name": file.name or fallback_name, **summary(file)}
    write_copy(
        copy,
        lambda: tomli_w.dumps(file.model_dump(exclude_none=True)),
        lambda: track_scene(lay_track(file), facts["name"]),
    )
    if as_json:
        print_json(facts)
        return
    widths = " to ".join(dict.fromkeys(file.spell(facts[key]) for key in ("narrowest", "widest")))
    out.print(f"{facts['name']}: a lap of {file.spell(facts['length'])}, {widths} wide", soft_wrap=True)
    out.print(
        f"Bends: {facts['bends']}. Crossings: {facts['crossings']}. Two-way: {file.spell(facts['two_way'])}."
    )
    out.print(f"The grid has {facts['abreast']} chariots to a row.")
