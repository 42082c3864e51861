"""Every kind of file that users write: a stored example, its reader, and something that the example says.

The stored files are never edited once released. A format that changes gets a new file beside the old one.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from wargym.envs.chariot.files.championship import read_season
from wargym.envs.chariot.files.track import load_track
from wargym.envs.cqb.files.forces.force import read_force
from wargym.envs.cqb.files.maps.load import read_map
from wargym.envs.pairing.files.procedures import load_procedure
from wargym.envs.pairing.tournament.monstrosity import check_team, load_prices
from wargym.envs.passe_a_dix.files.lists import load_list
from wargym.envs.passe_a_dix.files.maps import load_map
from wargym.envs.registry import get_game
from wargym.envs.squad.files.army import load_army
from wargym.envs.squad.files.mission import load_mission
from wargym.evaluation.studies import load_study
from wargym.evaluation.studies.study import Terms
from wargym.training.recipe import build_recipe, recipe_file

STORED = Path(__file__).parent / "stored"


class Format(NamedTuple):
    read: Callable[[Path], Any]  # into something that compares equal when two files say the same
    says: Callable[[Any], Any]
    expected: Any


def config(game):
    return lambda path: get_game(game).load_config(path)


def force(kind):
    def read(path):
        found = read_force(path, kind)
        return found.name, found.names, found.costs, found.weapon_names, found.warnings

    return read


def dungeon(path):
    table, faults = read_map(path, 2, 0.5)
    return table.name, table.terrain.width, table.entrances, table.crates, faults


def recipe(path):
    return build_recipe(get_game("hill"), [recipe_file(get_game("hill"), path)])


def study(path):
    found = load_study(str(path), Terms())
    return found.title, found.games, found.questions


FORMATS = {
    "chariot.toml": Format(config("chariot"), lambda found: (found.players, found.generated.seed), (3, 7)),
    "track.toml": Format(load_track, lambda found: (found.name, found.corners[1].width), ("Carré d'été", 24)),
    "season.toml": Format(read_season, lambda found: found.races[0].order, ["Zoé", "Red", "Gold"]),
    "cqb.toml": Format(config("cqb"), lambda found: (found.mode, found.sight_reveals), ("opposed", True)),
    "house-rules.toml": Format(config("cqb"), lambda found: (found.turns, found.range_cap), (5, 12.5)),
    "dungeon.toml": Format(dungeon, lambda found: (*found[:2], len(found[3])), ("Crypte", 13 * 3, 5)),
    "band.toml": Format(force("band"), lambda found: (found[0], len(found[1])), ("Éclaireurs", 3)),
    "band-abilities.toml": Format(force("band"), lambda found: found[3:], ([["Écume"]], [])),
    "horde.toml": Format(force("horde"), lambda found: (found[0], len(found[1])), ("Marée", 15)),
    "pairing.toml": Format(config("pairing"), lambda found: (found.procedure, found.spread), ("wtc", 3)),
    "procedure.toml": Format(
        load_procedure,
        lambda found: (found.name, found.maps, found.tables.refused),
        ("Ligue d'été", (1, 2, 1), "team-a"),
    ),
    "team.toml": Format(
        lambda path: check_team(path, load_prices()), lambda found: found.bills[0].player, "Zoé"
    ),
    "prices.toml": Format(
        load_prices, lambda found: (found.limit, found.armies["Élus"].characters[0].cost), (4, 2)
    ),
    "passe-a-dix.toml": Format(config("passe-a-dix"), lambda found: (len(found.blue), found.turns), (2, 4)),
    "list.toml": Format(load_list, lambda found: (found.name, found.models), ("Milice", 6)),
    "field.toml": Format(load_map, lambda found: (found.name, len(found.tokens)), ("Gué", 6)),
    "squad.toml": Format(config("squad"), lambda found: found.reactions, "test"),
    "army.toml": Format(
        load_army, lambda found: (found.name, found.profiles["Chef"].rank), ("Francs-tireurs", 1)
    ),
    "mission.toml": Format(load_mission, lambda found: (found.name, found.success), ("Le pont", 3)),
    "recipe.toml": Format(
        recipe, lambda found: (found.algo, found.steps, found.config["rounds"]), ("ppo", 5000, 5)
    ),
    "study.toml": Format(study, lambda found: (*found[:2], found[2][0].seat), ("Durée", 10, 1)),
}
