"""Setting a position by hand, to match a real table or to try out a rule."""

from typing import Any

from wargym.envs.core.errors import InputError, unknown
from wargym.envs.core.events import NOBODY
from wargym.envs.core.table import Table
from wargym.envs.cqb.menu.errands import plan_errands
from wargym.envs.cqb.names import model_name
from wargym.envs.cqb.rules.measure import MARKER_RADIUS
from wargym.envs.cqb.state import (
    HORDE,
    MAX_CACHES,
    MAX_MODELS,
    RELICS_PER_CRATE,
    TOKENS,
    TURNS,
    Deeds,
    Fate,
    Phase,
)
from wargym.envs.ground.bodies import is_free


class Editor:
    """Edits a table's position. Call `resume` when done, and play goes on from there."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.state: Any = table.position
        self.setup: Any = table.setup

    def number(self, model: int | str) -> int:
        """A model's number, from its name or its number."""
        names = [model_name(self.setup, number) for number in range(self.setup.end[HORDE])]
        if isinstance(model, str) and model in names:
            return names.index(model)
        if isinstance(model, str) or not 0 <= model < len(names):
            raise InputError(unknown("model", str(model), names))
        return model

    def put(self, model: int | str, x: float, y: float) -> Any:
        """Stand a model at a spot. Returns its record, on which `blood`, `down` or `relic` may be set."""
        number, bodies = self.number(model), self.state.bodies
        self._check_spot(x, y)
        if not is_free(self.setup.ground, bodies, number, float(x), float(y), 0.0):
            raise InputError(f"{model_name(self.setup, number)} does not fit at ({x:g}, {y:g})")
        bodies.x[number], bodies.y[number], bodies.on_table[number] = x, y, True
        bodies.count = max(bodies.count, number + 1)
        self.state.models[number].fate = Fate.NONE
        return self.state.models[number]

    def remove(self, model: int | str, fate: Fate = Fate.OUT_OF_ACTION) -> None:
        """Take a model off the table, with any relic. With `Fate.NONE` a Horde's model may appear again."""
        number = self.number(model)
        record = self.state.models[number]
        self.state.bodies.on_table[number] = record.relic = record.down = False
        record.fate = fate

    def put_token(self, token: int, x: float, y: float) -> None:
        self._check_spot(x, y)
        record = self._token(token)
        record.on_table, record.x, record.y = True, x, y

    def remove_token(self, token: int) -> None:
        self._token(token).on_table = False

    def drop_relic(self, x: float, y: float) -> None:
        """Lay a relic on the floor. Take it from a crate first: there are only so many."""
        self._check_spot(x, y)
        state, crates = self.state, int(self.setup.crate_count)
        in_play = sum(
            int(part.sum())
            for part in (state.caches["relics"], state.models["relic"], state.forces["relics_out"])
        )
        if in_play >= RELICS_PER_CRATE * crates:
            raise InputError(f"all {in_play} relics are in play already")
        spot = next(spot for spot in range(crates, MAX_CACHES) if state.caches[spot].relics == 0)
        cache = state.caches[spot]
        cache.relics, cache.x, cache.y, cache.radius = 1, x, y, MARKER_RADIUS
        state.cache_count = max(state.cache_count, spot + 1)

    def new_turn(self, turn: int) -> None:
        """Make it that turn, with no model activated yet."""
        if not 1 <= turn <= TURNS:
            raise InputError(f"the turn must be from 1 to {TURNS}, not {turn}")
        self.state.turn = turn
        self.state.models["deeds"] = Deeds.blank()

    def resume(self, seat: int) -> None:
        """Drop any action in hand, and have a seat choose a model to activate."""
        state, setup = self.state, self.setup
        waiting = state.bodies.on_table[:MAX_MODELS] & ~state.models["deeds"]["activated"]
        if not (0 <= seat <= setup.bands and waiting[setup.first[seat] : setup.end[seat]].any()):
            raise InputError(f"seat {seat} has no model on the table that has yet to activate")
        state.turn, state.phase, state.to_move, state.task_count = max(state.turn, 1), Phase.CHOOSE, seat, 0
        state.active = state.partner = state.models["hit_by"] = NOBODY
        state.band = max(state.band, 1) if seat == HORDE else seat
        state.outcome[:] = state.result[:] = 0
        plan_errands(state, setup)
        self.table.refresh()

    def _token(self, token: int) -> Any:
        if not 0 <= token < TOKENS:
            raise InputError(f"tokens are numbered from 0 to {TOKENS - 1}, not {token}")
        return self.state.tokens[token]

    def _check_spot(self, x: float, y: float) -> None:
        if not (0 <= x <= self.setup.ground.width and 0 <= y <= self.setup.ground.depth):
            raise InputError(f"({x:g}, {y:g}) is not on the table")
