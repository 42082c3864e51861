"""Many games of one kind, stepped together in compiled code."""

import math
import sys
from collections.abc import Callable
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.driver import CALLER, ENTITY_NETWORK, Driver, Job, Slot, driver_of
from wargym.envs.core.errors import InputError, errors_at
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.kernel import is_ready
from wargym.envs.core.limits import check_limits, in_todays_layout
from wargym.envs.core.records import named
from wargym.envs.core.seeds import checked_seed, mixed
from wargym.envs.core.shaping import shaping_total
from wargym.envs.core.state import EMPTY_SEAT, GAME_OVER
from wargym.envs.core.threads import in_threads

IllegalPolicy = Literal["replace", "raise"]
View = Literal["flat", "entities"]
Rows = NDArray[np.bool_]

MAX_GAMES, MAX_BYTES = 1 << 22, 8 << 30


class Batch:
    """`num_envs` games with every seat open. Game i depends on the seed and `first_game + i` alone.

    The array attributes are read-only views, valid until the next step:
    `to_move` (n,), `observation` (n, d), `action_mask` (n, a), `action_features` (n, a, f),
    `team`, `outcome`, `result` (n, seats), `illegal_action` (n,), and the named records `state` and `menu`.
    With `view="entities"`, `observation` and `observe` give a dict, and `flat_observation` the usual array.
    """

    view: View = "flat"
    _empty_seats: Rows

    def __init__(
        self,
        game: Game,
        num_envs: int = 1,
        seed: int | None = 0,
        config: ConfigSource = None,
        threads: int = 1,
        *,
        autoreset: bool = True,
        illegal: IllegalPolicy = "replace",
        first_game: int = 0,
        view: View = "flat",
    ) -> None:
        if not 1 <= num_envs <= MAX_GAMES:
            raise InputError(f"num_envs must be between 1 and {MAX_GAMES:,}, not {num_envs}")
        if threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        if illegal not in ("replace", "raise"):
            raise InputError(f"illegal must be 'replace' or 'raise', not {illegal!r}")
        self.game, self.config, self.view = game, game.load_config(config), game.checked_view(view)
        self.threads, self.autoreset, self.illegal = threads, autoreset, illegal
        self._setups = game.setups(self.config)
        if (size := num_envs * (game.state.dtype.itemsize + game.output.itemsize)) > MAX_BYTES:
            most = MAX_BYTES * num_envs // size
            raise InputError(
                f"num_envs is at most {most:,} for {game.name}, which takes {MAX_BYTES >> 30} GiB"
            )
        self._adopt(*(np.zeros(num_envs, kind) for kind in (game.state.dtype, game.output, Slot.dtype)))
        if not is_ready(self._driver.advance, *self.arrays(slice(None)), True, True):
            print(f"wargym: compiling {game.name}, once; this can take a minute", file=sys.stderr, flush=True)
        self.start(mixed(checked_seed(seed), np.arange(first_game, first_game + num_envs)))
        self._empty_seats = self._states["team"][0] == EMPTY_SEAT

    def _adopt(self, states: NDArray[Any], outputs: NDArray[Any], slots: NDArray[Any]) -> None:
        game = self.game
        self._driver = driver_of(game)
        self._states, self._outputs, self._slots = states, outputs, slots
        self._jobs, self._actions = slots["job"], slots["action"]
        self.num_envs = len(states)
        self.layout = game.layout
        states, outputs, slots = _read_only(states), _read_only(outputs), _read_only(slots)
        self.setups, self.state, self.menu = named(self._setups), named(states), named(outputs["menu"])
        self.to_move, self.team = states["to_move"], states["team"][:, : game.seats]
        self.result = states["result"][:, : game.seats]
        numbers = outputs.view(np.float32).reshape(self.num_envs, game.output.itemsize // 4)
        self.flat_observation = numbers[:, : game.observation_size]
        features = self.flat_observation[:, game.view_size :]
        self.action_features = features.reshape(self.num_envs, game.actions, game.feature_size)
        self.action_mask = outputs["menu"]["legal"]
        self.outcome, self.illegal_action = slots["outcome"][:, : game.seats], slots["illegal"]

    def __len__(self) -> int:
        return self.num_envs

    @property
    def observation(self) -> Any:
        return self.flat_observation if self.view == "flat" else self.observe(np.maximum(self.to_move, 0))

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> tuple[NDArray[np.float32], Rows]:
        """Play one action in each game. Returns every seat's reward, and which games it ended."""
        rows, actions = self.rows(where), np.asarray(actions)
        if self.illegal == "raise" or not self._are_in_range(actions):  # finished games may be given any
            actions = self.checked_actions(actions, self.playing(where))
        shaped = bool(self.config.shaping)
        before = shaping_total(self.game, self.config, self.state) if shaped else None
        self._jobs[:], self._actions[:] = rows, actions  # True is Job.ACT
        self._advance(self.autoreset and not shaped)
        rewards, done = self._slots["reward"][:, : self.game.seats].copy(), self._slots["done"].copy()
        if before is not None:
            rewards += shaping_total(self.game, self.config, self.state) - before
            if self.autoreset and done.any():
                illegal = self.illegal_action.copy()
                self.restart(done)
                self._slots["illegal"] = illegal
        return rewards, done

    def play_bots(
        self, bots: NDArray[np.int8], seeds: NDArray[np.uint64], rows: Rows, actions: ArrayLike | None = None
    ) -> None:
        """Play `actions`, already checked, then let compiled bots play on. No game restarts.

        `bots` and `seeds`, both (n, seats), say which bot has each seat; a game stops at a seat with CALLER.
        """
        seats = self.game.seats
        self._slots["bot"][:, :seats], self._slots["bot_seed"][:, :seats] = bots, seeds
        self._jobs[:] = rows * (Job.RESUME if actions is None else Job.ACT)
        self._actions[:] = 0 if actions is None else actions
        try:
            self._advance(autoreset=False, driver=self.driver_for(bots))
        finally:
            self._slots["bot"] = CALLER

    def player(self, bots: ArrayLike = CALLER, seeds: ArrayLike = 0) -> Callable[[int], bool]:
        """`play_bots` for one game, with its Python done beforehand: a legal action -> whether it is over."""
        slots, seats = np.zeros(self.num_envs, Slot.dtype), self.game.seats
        slots["job"], slots["bot"][:, :seats], slots["bot_seed"][:, :seats] = Job.ACT, bots, seeds
        arguments = self._states, self._setups, self._outputs, slots, False, False
        advance = _entry(self.driver_for(bots).advance)
        actions, done = slots["action"], slots["done"]

        def play(action: int) -> bool:
            actions[0] = action
            advance(*arguments)
            if done[0]:
                self._slots["outcome"] = slots["outcome"]
            return bool(done[0])

        return play

    def viewer(self) -> Callable[[int], NDArray[np.float32]]:
        """Likewise `observe` for one game, a seat of the game's, and the flat view."""
        row, seats = np.zeros(1, np.int64), np.zeros(1, np.int64)
        record = np.zeros(1, self.game.flat_observation)
        arguments = self._states, self._setups, self._outputs, row, seats, record
        observe, numbers = _entry(self._driver.observe), record.view(np.float32)

        def view(seat: int) -> NDArray[np.float32]:
            seats[0] = seat
            observe(*arguments)
            return numbers.copy()

        return view

    def bot_actions(self, bot: int, seed: int, where: ArrayLike | None = None) -> NDArray[np.int64]:
        """What a compiled bot would do in each game."""
        rows, actions = self.playing(where), np.zeros(self.num_envs, np.int64)

        driver = self.driver_for(bot)

        def choose(part: slice) -> None:
            driver.choose(*self.arrays(part)[:3], rows[part], actions[part], bot, np.uint64(seed))

        in_threads(choose, self.num_envs, self.threads)
        return actions

    def driver_for(self, bots: ArrayLike) -> Driver:
        return driver_of(self.game, True) if (np.asarray(bots) == ENTITY_NETWORK).any() else self._driver

    def reset(self, seed: int | None = None) -> None:
        """Start games 0 to n − 1 of a seed, or with None each slot's next game."""
        if seed is None:
            self.restart()
        else:
            self._slots["outcome"] = 0.0
            self.start(mixed(checked_seed(seed), np.arange(self.num_envs)))

    def start(self, game_ids: NDArray[np.uint64], where: ArrayLike | None = None) -> None:
        """Start the games that have these ids."""
        rows = self.rows(where)
        self._states["game_id"][rows] = game_ids[rows]
        self._run(Job.START, rows, autoreset=True)

    def restart(self, where: ArrayLike | None = None) -> None:
        """Start each slot's next game."""
        self._run(Job.RESTART, self.rows(where), autoreset=True)

    def restore(self, states: NDArray[Any], *, hold: bool = False) -> None:
        """Copy in states, such as an edited `copy_states()`. Impossible ones raise `InputError`.

        Forced moves are then played, unless `hold` is set.
        """
        states = in_todays_layout(self.game.state, states)
        if states.shape != self._states.shape or states.dtype.fields != self._states.dtype.fields:
            raise InputError(f"expected {self.num_envs} {self.game.name} states")
        self._check(states)
        before = self.copy_states()
        self._states[:] = states
        self._point_at(0, 0)
        try:
            self._resume(hold)
        except InputError:
            self._states[:] = before
            self._resume(hold=True)
            raise

    def observe(self, seat: ArrayLike, where: ArrayLike | None = None, view: View | None = None) -> Any:
        """A seat's observation, or one seat's for each game. Only the mover's has action features.

        With `where`, only those rows are returned.
        """
        game, (states, setups, outputs, _) = self.game, self.arrays(slice(None))
        arrays = states, setups, outputs
        games, seats = np.flatnonzero(self.rows(where)), self._seats(seat)
        records = np.empty(len(games), game.flat_observation)
        self._driver.observe(*arrays, games, seats, records)
        flat = records.view(np.float32).reshape(len(games), game.observation_size)
        if game.entities is None or (view or self.view) == "flat":
            return flat
        features = flat[:, game.view_size :].reshape(len(games), game.actions, game.feature_size)
        entities = game.entities.observe(*arrays, games, seats, game.actions)
        return {"view": flat[:, : game.view_size], "action_features": features, **entities}

    def observe_as_row(self, seat: ArrayLike, where: ArrayLike | None, view: View) -> NDArray[np.float32]:
        """`observe`, with the `Game.parts` of either view side by side in one row of numbers."""
        seen = self.observe(seat, where, view)
        if view == "flat":
            return seen
        parts = (seen[name].reshape(-1, math.prod(shape)) for name, shape in self.game.parts(view).items())
        return np.concatenate(list(parts), axis=1, dtype=np.float32)

    def take(self, indices: ArrayLike) -> Self:
        """Exact copies of some games, in any order and with repeats."""
        rows = np.atleast_1d(np.arange(self.num_envs)[np.asarray(indices)])
        taken = object.__new__(type(self))
        vars(taken).update(vars(self))
        taken._adopt(*(_take(array, rows) for array in (self._states, self._outputs, self._slots)))
        return taken

    def copy(self) -> Self:
        return self.take(np.arange(self.num_envs))

    def copy_states(self, where: ArrayLike | None = None) -> Any:
        """`state.copy()`, but many times faster."""
        return named(_take(self._states, slice(None) if where is None else self.rows(where)))

    def sample(self, seat: ArrayLike, seed: ArrayLike) -> Self:
        """A copy in which future dice, and all that `seat` cannot know, are drawn afresh.

        `seed` is one for the batch, which gives each row other dice, or an array with one for each row:
        rows with equal seeds then share their dice. Its finished games stay finished.
        """
        seeds: Any = seed
        streams = mixed(seeds, 0) if np.ndim(seed) else mixed(checked_seed(seeds), np.arange(self.num_envs))
        if streams.shape != (self.num_envs,):
            raise ValueError(f"expected one seed or {self.num_envs}, not shape {streams.shape}")
        sampled = self.copy()
        sampled.autoreset = False
        self._driver.redraw(sampled._states, self._setups, self._seats(seat), streams)
        sampled._run(Job.RESUME, self.rows(None), autoreset=False, hold=True)
        return sampled

    def renumber(self, game_ids: NDArray[np.uint64]) -> None:
        """Give the games other ids, so that agents draw other randomness in them than in the originals."""
        self._states["game_id"] = game_ids

    def choosing_in_secret(self) -> Rows:
        """The games whose mover's choice is kept from the others until they have made their own."""
        kinds = self._outputs["menu"]["commands"]["kind"]
        return (np.isin(kinds, self.game.secret_commands) & self.action_mask).any(axis=1)

    def rows(self, where: ArrayLike | None) -> Rows:
        """`where` as a checked mask of rows; None is all of them."""
        if where is None:
            return np.ones(self.num_envs, np.bool_)
        rows = np.asarray(where)
        if rows.dtype != np.bool_:
            raise TypeError(f"where must be an array of booleans, not of {rows.dtype}")
        if rows.shape != (self.num_envs,):
            raise ValueError(f"where must have shape ({self.num_envs},), not {rows.shape}")
        return rows

    def playing(self, where: ArrayLike | None = None) -> Rows:
        """The rows of `where` whose games are not over."""
        live = self.to_move != GAME_OVER
        return live if where is None else live & self.rows(where)

    def checked_actions(self, actions: ArrayLike, rows: Rows) -> NDArray[np.int64]:
        """The actions of `rows`, and 0 elsewhere. Kernels check no bounds, so everything is checked here."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {given.dtype}")
        if given.shape != (self.num_envs,):
            raise ValueError(f"actions must have shape ({self.num_envs},), not {given.shape}")
        chosen = (given * rows).astype(np.int64, copy=False)
        if chosen.view(np.uint64).max(initial=0) >= self.game.actions:
            row = np.argmax(chosen.view(np.uint64))
            raise ValueError(f"action {given[row]} in game {row} is outside 0 to {self.game.actions - 1}")
        if self.illegal == "raise":
            self.refuse_illegal(chosen, rows)
        return chosen

    def _are_in_range(self, actions: NDArray[Any]) -> bool:
        is_usual = actions.dtype.kind in "iu" and actions.shape == (self.num_envs,)
        return is_usual and actions.astype(np.uint64).max(initial=0) < self.game.actions

    def refuse_illegal(self, actions: NDArray[np.int64], rows: Rows) -> None:
        illegal = rows & ~self.action_mask[np.arange(self.num_envs), actions]
        if illegal.any():
            row = illegal.argmax()
            legal = np.flatnonzero(self.action_mask[row]).tolist()
            raise ValueError(f"action {actions[row]} is illegal in game {row}; the legal ones are {legal}")

    def _check(self, states: NDArray[Any]) -> None:
        check_limits(self.game.state, states, self._setups)
        team, mover = states["team"], states["to_move"]
        if ((team == EMPTY_SEAT) != self._empty_seats).any():
            raise InputError("an impossible position: its seats are not those of this config")
        if (self._empty_seats[mover] & (mover != GAME_OVER)).any():
            raise InputError("an impossible position: an empty seat is to move")

    def _resume(self, hold: bool) -> None:
        """List the actions of states that came from outside."""
        with errors_at("an impossible position", RuntimeError):
            self._run(Job.RESUME, self.rows(None), autoreset=False, hold=hold)

    def _point_at(self, book: int, rolls: int) -> None:
        """Say where events are written and given rolls are read. No address from outside is ever kept."""
        dice = self._states["dice"]
        self._states["log"]["book"], dice["log"]["book"], dice["given"] = book, book, rolls

    def _seats(self, seat: ArrayLike) -> NDArray[np.int64]:
        seats = np.asarray(seat)
        if seats.dtype.kind not in "iu":
            raise TypeError(f"a seat is an integer, not {seats.dtype}")
        if seats.astype(np.uint64).max(initial=0) >= self.game.seats:
            raise ValueError(f"the seats of {self.game.name} are 0 to {self.game.seats - 1}")
        return np.full(self.num_envs, seats, np.int64)

    def arrays(self, part: slice) -> tuple[NDArray[Any], ...]:
        """What the driver's loops take. Nothing that is written there is checked."""
        return self._states[part], self._setups, self._outputs[part], self._slots[part]

    def _run(self, job: int, rows: Rows, autoreset: bool, hold: bool = False) -> None:
        self._jobs[:] = rows * job
        self._advance(autoreset, hold)

    def _advance(self, autoreset: bool, hold: bool = False, driver: Driver | None = None) -> None:
        def advance(part: slice) -> None:
            (driver or self._driver).advance(*self.arrays(part), bool(autoreset), hold)

        in_threads(advance, self.num_envs, self.threads)

    def __getstate__(self) -> dict[str, Any]:
        options = ("game", "config", "threads", "autoreset", "illegal", "view")
        return {name: getattr(self, name) for name in (*options, "_setups", "_states", "_outputs", "_slots")}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if "view" not in stored:
            self._load_released(stored)
            return
        vars(self).update(stored)
        self._setups = _read_only(self._setups)
        self._adopt(*(_take(stored[name], slice(None)) for name in ("_states", "_outputs", "_slots")))
        self._empty_seats = (self._states["team"] == EMPTY_SEAT).all(axis=0)
        self._check(self._states)
        self._point_at(0, 0)

    def _load_released(self, stored: dict[str, Any]) -> None:
        """A pickle from wargym 0.1, whose records had fewer fields."""
        game, states = stored["game"], stored["_states"]
        options = {name: stored[name] for name in ("threads", "autoreset", "illegal")}
        Batch.__init__(self, game, len(states), 0, game.config.as_stored(stored["config"].given()), **options)
        self.restore(states, hold=True)
        self._slots["outcome"] = stored["_slots"]["outcome"]

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        return self.copy()


def _entry(loop: Callable[..., None]) -> Callable[..., None]:
    """A kernel without the Python call that leads to it."""
    return getattr(loop, "entry", loop)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def _take(records: NDArray[Any], rows: Any) -> NDArray[Any]:
    """Copy rows as raw bytes: NumPy would otherwise copy them field by field, many times slower."""
    raw = records.view(np.uint8).reshape(len(records), records.dtype.itemsize)[rows]
    return np.require(raw, requirements=["C", "W", "O"]).reshape(-1).view(records.dtype)
