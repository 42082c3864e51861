"""Loading a map by name, path or seed."""

import re
import warnings
from collections.abc import Mapping

from wargym.envs.core.config import Readable, find_file, validate
from wargym.envs.core.errors import errors_at
from wargym.envs.core.files import read_toml
from wargym.envs.cqb.files.maps import checks
from wargym.envs.cqb.files.maps.generator import generate
from wargym.envs.cqb.files.maps.map import Map, read_drawing
from wargym.envs.cqb.files.maps.schema import MapFile


def generate_map(seed: int, v1: bool = True) -> Map:
    return read_drawing(generate(seed, v1), f"generated-{seed}")


def load_map(source: Readable, bands: int = 1, radius: float = checks.COMMON_RADIUS, v1: bool = True) -> Map:
    """A shipped map, a player's file or its tables, or "generated-SEED", which depends on the rules' version.

    It warns of the set-up rules that the map breaks for so many bands, and of crates that a base of
    that radius cannot reach.
    """
    table, faults = read_map(source, bands, radius, v1)
    if faults:
        label = table.name if isinstance(source, Mapping) else source
        warnings.warn("\n  ".join([f"{label}:", *faults]), stacklevel=2)
    return table


def read_map(source: Readable, bands: int | None, radius: float, v1: bool = True) -> tuple[Map, list[str]]:
    """The map and its warnings: with `bands` None, for as many bands as it has entrances for."""
    if isinstance(source, Mapping):
        name = str(source.get("name") or "map")
        file, source = validate(MapFile, source, name), name
    elif seeded := re.fullmatch(r"generated-(\d{1,20})", str(source)):
        file, name = generate(int(seeded[1]), v1), seeded[0]
    else:
        source = path = find_file(source, "cqb/maps", "map")
        file, name = validate(MapFile, read_toml(path), path), path.stem
    with errors_at(source):
        table = read_drawing(file, name)
        checks.refuse_if_unplayable(table)
    bands = bands or table.bands
    faults = [
        *checks.crate_faults(table),
        *checks.entrance_faults(table, bands),
        *checks.walking_faults(table, bands, radius),
    ]
    return table, faults
