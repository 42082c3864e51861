"""`wargym chariot`: check a track, draw a new one, and work out a championship."""

from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table

from wargym.cli.options import Json
from wargym.cli.output import err, out, print_json
from wargym.envs.core.errors import InputError

if TYPE_CHECKING:
    from wargym.envs.chariot.track import TrackFile

app = typer.Typer(help="Check the chariot race's tracks, and keep a championship.")

Copy = Annotated[Path | None, typer.Option("--out", help="Write a .png picture, or a .toml to edit.")]


@app.command()
def track(
    source: Annotated[str, typer.Argument(metavar="FILE", help="A .toml file, or a shipped track's name.")],
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Check a track: say what it is like, or why it is impossible."""
    from wargym.envs.chariot.track import load_track

    _show_track(load_track(source), Path(source).stem, copy, as_json)


@app.command()
def generate(
    seed: Annotated[int, typer.Option(min=0, help="The series, as in the config's generated.seed.")] = 0,
    number: Annotated[int, typer.Option(min=0, help="Which track of the series, from 0.")] = 0,
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Draw a track from a seed."""
    from wargym.envs.chariot.generator import generate_track

    _show_track(generate_track(seed, number), "", copy, as_json)


@app.command()
def standings(
    results: Annotated[Path, typer.Argument(help="A .toml file of races, each with its finishing order.")],
    as_json: Json = False,
) -> None:
    """Rank a championship: the best five races of each driver count."""
    from wargym.envs.chariot import championship

    races = championship.read_season(results).races
    rows = championship.standings(race.order for race in races)
    void = [number for number, race in enumerate(races, 1) if len(race.order) < championship.FEWEST_STARTERS]
    if as_json:
        print_json({"standings": [asdict(row) for row in rows], "void_races": void})
        return
    table = Table("Rank", "Driver", "Points", "Races", "Scores that count", box=None)
    for row in rows:
        table.add_row(
            str(row.rank or "-"), row.driver, str(row.points), str(row.races), " ".join(map(str, row.best))
        )
    out.print(table)
    if any(row.rank is None for row in rows):
        out.print(f"A driver needs {championship.RACES_COUNTED} races to be ranked.")
    for number in void:
        out.print(f"Race {number} does not count: it had fewer than {championship.FEWEST_STARTERS} starters.")


def _show_track(file: "TrackFile", fallback_name: str, copy: Path | None, as_json: bool) -> None:
    from wargym.envs.chariot.track import summary

    facts: dict[str, Any] = {"name": file.name or fallback_name, **summary(file)}
    if copy:
        _write_track(file, facts["name"], copy)
    if as_json:
        print_json(facts)
        return
    widths = " to ".join(dict.fromkeys(file.spell(facts[key]) for key in ("narrowest", "widest")))
    out.print(f"{facts['name']}: a lap of {file.spell(facts['length'])}, {widths} wide", soft_wrap=True)
    out.print(
        f"Bends: {facts['bends']}. Crossings: {facts['crossings']}. Two-way: {file.spell(facts['two_way'])}."
    )
    out.print(f"The grid has {facts['abreast']} chariots to a row.")


def _write_track(file: "TrackFile", name: str, copy: Path) -> None:
    import tomli_w

    from wargym.envs.chariot.scene import track_scene
    from wargym.envs.chariot.track import lay_track
    from wargym.envs.core.files import write_atomically
    from wargym.envs.render.picture import paint

    if copy.suffix.lower() == ".png":
        picture = BytesIO()
        paint(track_scene(lay_track(file), name)).save(picture, "PNG")
        write_atomically(copy, picture.getvalue())
    elif copy.suffix.lower() != ".toml":
        raise InputError(f"--out {copy}: the name must end in .png or .toml")
    elif copy.exists():
        raise InputError(f"--out {copy}: it exists, and may hold your edits; choose another name")
    else:
        write_atomically(copy, tomli_w.dumps(file.model_dump(exclude_none=True)))
    err.print(f"wrote {copy}", soft_wrap=True)
