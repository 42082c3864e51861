"""The contract between a game and the engine. docs/architecture.md explains it."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.config import GameConfig, VersionedConfig, find_file, is_path, merge, validate
from wargym.envs.core.entities import Entities
from wargym.envs.core.errors import InputError, check_known, fault, unknown
from wargym.envs.core.events import Event
from wargym.envs.core.files import read_toml
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import ActionFeatures, Command, NoMemo, menu_dtype
from wargym.envs.core.records import Codes, Record, record_dtype
from wargym.envs.core.registration import registered
from wargym.envs.core.state import GameState
from wargym.envs.render.scene import Scene

OBSERVATION_BOUND = 10.0
VIEWS = ("flat", "entities")
AnyView = TypeVar("AnyView", bound=str)

ConfigSource = GameConfig | Mapping[str, Any] | str | Path | None

Measure = Callable[[Any], NDArray[Any]]
"""A NumPy function from named states, shape (n,), to a number for each game, (n,), or seat, (n, seats).
Its docstring describes it in the manual."""


@kernel
def _no_secrets(state: Any, setup: Any, seat: int) -> None:
    pass


@kernel
def _nothing_more(state: Any) -> None:
    pass


class MenuRefusal(Codes):
    NONE = ""
    NOT_OFFERED = "that is not among the legal actions"


def _numbers_of(config: GameConfig) -> NDArray[Any]:
    """One setup, whose fields are the config's numbers and flags."""
    numbers = {name: value for name, value in config if isinstance(value, int | float)}
    dtype = record_dtype([(name, type(value)) for name, value in numbers.items()])
    return np.array([tuple(numbers.values())], dtype)


def _no_invariants(states: Any, setups: Any) -> None:
    pass


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """Everything that the engine, the trainers and the manual know of a game.

    `setup` is one record of the array that `build_setups` makes from a config: its options, map and forces.
    Each game is played on one of them, drawn at random, and never writes to it.
    """

    name: str
    version: int = 0  # raised when observations, actions or rewards change their meaning
    seats: int  # the most that any config uses
    actions: int
    max_decisions: int = 100_000  # more than any game can take; passing it is reported as a stall

    state: type[GameState]
    view: type[Record]  # what a seat sees: Float32 fields, nested as needed, each within ±OBSERVATION_BOUND
    features: type[ActionFeatures]
    entities: Entities | None = None
    commands: type[Codes]
    refusals: type[Codes] = MenuRefusal  # 0 means that the command is legal
    events: type[Codes]

    config: type[GameConfig] = GameConfig
    build_setups: Callable[[Any], NDArray[Any]] = _numbers_of

    # Kernels. Only `start`, `apply` and `redraw` may change the state or roll its dice.
    start: Callable[[Any, Any], None]  # (state, setup)
    list_actions: Callable[[Any, Any, Any], None]  # (state, setup, blank menu); the first offer is harmless
    refusal: Callable[[Any, Any, Command], int] | None = None  # (state, setup, any command); None: the menu's
    apply: Callable[[Any, Any, Command], None]  # (state, setup, legal command), up to the next decision
    observe: Callable[[Any, Any, int, Any], None]  # (state, setup, seat, blank view)
    redraw: Callable[[Any, Any, int], None] = _no_secrets  # (state, setup, seat): what it cannot know
    prefetch: Callable[[Any], None] = _nothing_more  # (state), shortly before `apply`: only for speed
    bots: Mapping[str, Callable[[Any, Any, Any, Any], int]]  # (state, setup, menu, own dice) -> action
    brief_bots: tuple[Callable[..., int], ...] = ()  # those that choose the same when `menu.brief` is set
    memo: type[Record] = NoMemo  # what `list_actions` keeps in `menu.memo` for the next decision

    scene: Callable[[Any, Any, list[Event]], Scene]  # (state, setup, the last command's events)
    describe: Callable[[Any, Any, Command], str]  # (state, setup, command), before it is played
    narrate: Callable[[Any, Any, Event], str]  # (state, setup, one of the game's events); "" says nothing
    check: Callable[[Any, Any], None] = _no_invariants  # (named states, their named setups): asserts

    sides: Mapping[str, tuple[int, ...]] = field(
        default_factory=dict
    )  # their seats; the first is the default
    secret_commands: tuple[int, ...] = ()  # the kinds that are chosen unseen, where agents must mix
    optional_commands: tuple[int, ...] = ()  # kinds that decline a decision which `Table.play` may pass over
    terms: Mapping[str, Measure] = field(default_factory=dict)  # running tallies, for shaping
    statistics: Mapping[str, Measure] = field(default_factory=dict)  # of finished games, for `eval`
    samples: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # more configs to test it with

    # "module:name" of things that live in the layers above.
    agents: Mapping[str, str] = field(default_factory=dict)  # called with (seed)
    reports: Mapping[str, str] = field(default_factory=dict)  # called with (agent, config, seed) -> float

    def __reduce__(self) -> tuple[Any, ...]:
        return registered, (self.name,)

    @cached_property
    def output(self) -> np.dtype[np.void]:
        """What the driver writes for one game. It begins with the flat observation: view, then features."""
        menu = menu_dtype(self.features, self.actions, self.memo)
        # Packed, since aligning a memo's 8-byte fields would part the features from the view.
        return np.dtype((np.record, [("seen", self.view.dtype), ("menu", menu)]))

    @cached_property
    def flat_observation(self) -> np.dtype[np.void]:
        """The beginning of `output`, as a record of its own."""
        return record_dtype([("seen", self.view.dtype), ("features", self.features.dtype, (self.actions,))])

    @cached_property
    def layout(self) -> dict[str, slice]:
        """The slices of the flat observation."""
        sizes = {name: self.view.dtype[name].itemsize // 4 for name in self.view.fields}
        sizes["action_features"] = self.actions * self.feature_size
        ends = np.cumsum(list(sizes.values())).tolist()
        return {name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends, strict=True)}

    @property
    def view_size(self) -> int:
        return self.view.dtype.itemsize // 4

    @property
    def feature_size(self) -> int:
        return self.features.dtype.itemsize // 4

    @property
    def observation_size(self) -> int:
        return self.view_size + self.actions * self.feature_size

    def parts(self, view: str) -> dict[str, tuple[int, ...]]:
        """The shape of each part of an observation."""
        shapes = {"view": (self.view_size,), "action_features": (self.actions, self.feature_size)}
        if view == "flat" or self.entities is None:
            return shapes
        rows, size = self.entities.count, self.entities.size
        return shapes | {
            "entities": (rows, size),
            "entity_mask": (rows,),
            "action_entities": (self.actions, 2),
        }

    def row_size(self, view: str) -> int:
        """How many numbers those parts hold."""
        return sum(math.prod(shape) for shape in self.parts(view).values())

    def seats_of(self, side: str | None) -> tuple[int, ...]:
        """The seats that a learner of that side may take."""
        if side is None:
            return next(iter(self.sides.values()), tuple(range(self.seats)))
        if not self.sides:
            raise fault(
                "{name} has no sides to choose from: leave out the side {side!r}", name=self.name, side=side
            )
        check_known("side", side, self.sides)
        return self.sides[side]

    def checked_view(self, view: AnyView) -> AnyView:
        check_known("view", view, VIEWS)
        if view == "entities" and self.entities is None:
            raise InputError(f"{self.name} has no entity view: its `Game` needs `entities`")
        return view

    def load_config(self, source: ConfigSource = None) -> GameConfig:
        """A config from a dict, a preset's name or a TOML file."""
        if isinstance(source, self.config):
            return source
        if isinstance(source, str | Path):
            path = find_file(source, self.name, f"{self.name} config")
            return self.validate_config(read_toml(path), path)
        if source is not None and not isinstance(source, Mapping):
            raise TypeError(f"a {self.name} config is a dict, a name or a path, not {type(source).__name__}")
        return self.validate_config(source or {}, f"{self.name} config")

    def validate_config(self, data: Mapping[str, Any], source: object) -> GameConfig:
        config = validate(self.config, data, source)
        for term in config.shaping:
            if term not in self.terms:
                raise InputError(f"{source}: shaping: {unknown('term', term, self.terms)}")
        return config

    def changed_config(self, config: GameConfig, changes: Mapping[str, Any], source: object) -> GameConfig:
        return self.validate_config(merge(config.given(), changes), source)

    def config_under(self, rules: str | None, source: ConfigSource) -> GameConfig:
        """The config, under the rules that an environment's id names."""
        config = self.load_config(source)
        if rules is None or not isinstance(config, VersionedConfig):
            return config
        if config.given().get("rules", rules) != rules:
            raise InputError(
                f"the config asks for rules {config.rules}: use the id that ends in -{config.rules}"
            )
        return self.changed_config(config, {"rules": rules}, f"{self.name} config")

    def setups(self, config: GameConfig) -> NDArray[Any]:
        """The config's read-only pool of setups, shared by all who ask for the same."""
        rules = config.model_copy(update={"shaping": {}, "refund_shaping": False})
        return _setups(_Request(self, rules.model_dump_json(), _stamps(rules.model_dump()), rules))


@dataclass(frozen=True)
class _Request:
    game: Game
    text: str
    file_stamps: tuple[object, ...]
    config: GameConfig = field(compare=False)


@lru_cache(maxsize=12)  # `wargym check` goes through all of a game's samples and presets many times
def _setups(request: _Request) -> NDArray[Any]:
    setups = np.asarray(request.game.build_setups(request.config)).view()
    setups.flags.writeable = False
    return setups


def _stamps(value: object) -> tuple[object, ...]:
    """When each file that a config names was last changed, so that an edited track is read again."""
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return tuple(stamp for item in items for stamp in _stamps(item))
    if isinstance(value, str) and is_path(value) and os.path.isfile(value):  # noqa: PTH113 (never raises)
        status = Path(value).stat()
        return ((status.st_mtime_ns, status.st_size),)
    return ()
