"""`wargym cqb`: check a band, a Horde or a map, and convert it."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wargym.cli.copies import Copy, TomlCopy, write_copy
from wargym.cli.options import Json
from wargym.cli.output import out, print_json

if TYPE_CHECKING:
    from wargym.envs.cqb.files.forces.force import Kind

app = typer.Typer(help="Check CQB's bands, Hordes and maps.")

_BIGGEST_USUAL_BASE = 60  # millimetres

ForceSource = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A shipped name, generated-SEED, a .toml file, or a .json, .ros or .rosz export."
    ),
]


@app.command()
def band(source: ForceSource, copy: TomlCopy = None, as_json: Json = False) -> None:
    """Show a band's models and costs, what is illegal, and what is not simulated."""
    _show_force(source, "band", copy, as_json)


@app.command()
def horde(source: ForceSource, copy: TomlCopy = None, as_json: Json = False) -> None:
    """Show a Horde's models and costs, what is illegal, and what is not simulated."""
    _show_force(source, "horde", copy, as_json)


@app.command("map")
def check_map(
    source: Annotated[
        str, typer.Argument(metavar="FILE", help="A shipped name, generated-SEED or a .toml file.")
    ],
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Check a map, and show how far each band walks to each crate."""
    from wargym.envs.cqb.files.forces.keywords import radius_of
    from wargym.envs.cqb.files.maps.checks import Walks, walk_to
    from wargym.envs.cqb.files.maps.load import read_map
    from wargym.envs.cqb.files.maps.picture import map_scene

    table, warnings = read_map(source, bands=None, radius=radius_of(_BIGGEST_USUAL_BASE))
    walks = Walks(table)
    crates = []
    for letter, (x, y) in table.lettered_crates():
        inches = [walk_to(table, walks, band, (x, y)) for band in range(table.bands)]
        on_foot = [round(walk, 1) if math.isfinite(walk) else None for walk in inches]
        crates.append({"name": letter, "x": x, "y": y, "on_foot": on_foot})
    width, depth = table.file.size
    report = {
        "name": table.name,
        "width": width,
        "depth": depth,
        "entrances": table.entrances,
        "crates": crates,
    }
    write_copy(copy, table.file.as_toml, lambda: map_scene(table, walks))
    _print(report, _map_lines(report), warnings, as_json)


def _map_lines(report: dict[str, Any]) -> Iterator[str]:
    size = f"{report['width']:g} × {report['depth']:g} inches"
    yield f"{report['name']}: {size}, {len(set(report['entrances']))} entrances"
    yield "Inches on foot from each band's nearest entrance:"
    bands = range(1, len(report["crates"][0]["on_foot"]) + 1)
    yield f"{'crate':<6}{'x':>6}{'y':>6}" + "".join(f"{f'band {band}':>9}" for band in bands)
    for crate in report["crates"]:
        walks = "".join(f"{'no way' if inches is None else inches:>9}" for inches in crate["on_foot"])
        yield f"{crate['name']:<6}{crate['x']:>6g}{crate['y']:>6g}{walks}"


def _show_force(source: str, kind: "Kind", copy: Path | None, as_json: bool) -> None:
    from wargym.envs.cqb.files.forces.force import read_force
    from wargym.envs.cqb.files.forces.report import as_toml, describe

    force = read_force(source, kind)
    write_copy(copy, lambda: as_toml(force))
    report = describe(force)
    _print(report, _force_lines(report), force.warnings, as_json)


def _force_lines(report: dict[str, Any]) -> Iterator[str]:
    faction = f" ({report['faction']})" if report["faction"] else ""
    size = len(report["models"])
    yield f"{report['name']}{faction}: {size} model{'s' * (size != 1)}, {report['cost']} ducats"
    for model, alike in groupby(report["models"]):
        count = len(list(alike))
        title = f"{count} × {model['name']}" if count > 1 else model["name"]
        ranged, melee = ("-" if model[key] is None else f"{model[key]:+}" for key in ("ranged", "melee"))
        yield ""
        yield f"{title}: {model['cost']} ducats" + (" each" if count > 1 else "")
        yield (
            f'  Move {model["movement"]:g}", Ranged {ranged}, Melee {melee}, '
            f"Armour {model['armour']}, {model['base']} mm"
        )
        if model["keywords"]:
            yield f"  {', '.join(model['keywords'])}"
        for line in model["items"]:
            glory = f" ({line['glory']} Glory)" if line["glory"] else ""
            yield f"  {line['cost']:>5}  {line['name']}{glory}"


def _print(report: dict[str, Any], lines: Iterator[str], warnings: Sequence[str], as_json: bool) -> None:
    if as_json:
        print_json({**report, "warnings": warnings})
    else:
        verdict = [f"warning: {warning}" for warning in warnings] or ["No warnings."]
        out.print("\n".join([*lines, "", *verdict]), soft_wrap=True)
