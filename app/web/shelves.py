"""The library's tracks, maps and forces: where each sort is kept, and where a game takes it.

A document's body holds a `file`: the tables of the TOML file that the command line would read.
"""

from dataclasses import dataclass

from wargym.envs.core.config import is_path
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.core.state import MAX_SEATS
from wargym.web.store import Json, Store

Slot = str | int
"""The key of one of a solo game's settings, or a seat, for its force."""

_ANY_SEAT = tuple(range(MAX_SEATS))


@dataclass(frozen=True)
class Shelf:
    kind: str  # of its documents
    game: str
    slots: tuple[Slot, ...]
    reader: str = ""  # under wargym.envs. Without one, the Horde's section reads and edits them
    sources: tuple[str, ...] = ()  # keys that may name another file

    def names(self, store: Store) -> dict[str, str]:
        return {row["id"]: row["title"] for row in store.index(self.kind)}

    def refuse_paths(self, file: Json) -> None:
        """Nothing that comes through the page may have the server read one of its files."""
        for key in self.sources:
            if is_path(str(file.get(key, ""))):
                raise InputError(say("{key}: give a shipped name here, not a path.", key=key))


SHELVES = (
    Shelf("track", "chariot", ("track",), "chariot.files.track:load_track"),
    Shelf("horde-map", "cqb", ("map",)),
    Shelf("horde-band", "cqb", _ANY_SEAT[1:]),
    Shelf("horde-horde", "cqb", (0,)),
    Shelf("passe-map", "passe-a-dix", ("map",), "passe_a_dix.files.maps:load_map"),
    Shelf("passe-list", "passe-a-dix", _ANY_SEAT, "passe_a_dix.files.lists:load_list", ("faction",)),
    Shelf("squad-mission", "squad", ("mission",), "squad.files.mission:load_mission"),
    Shelf("squad-army", "squad", _ANY_SEAT, "squad.files.army:load_army"),
)


def shelf_for(game: str, slot: Slot) -> Shelf | None:
    return next((shelf for shelf in SHELVES if shelf.game == game and slot in shelf.slots), None)
