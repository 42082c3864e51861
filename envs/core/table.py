"""One game, played by commands: for people, films and tests of the rules."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import TypeVar

from wargym.envs.core.batch import Batch
from wargym.envs.core.dice import MAX_GIVEN, GivenRolls
from wargym.envs.core.driver import Driver, Job
from wargym.envs.core.errors import InputError
from wargym.envs.core.events import Event, EventBook
from wargym.envs.core.game import ConfigSource, Game, MenuRefusal
from wargym.envs.core.menu import FURTHEST, Command
from wargym.envs.core.records import named
from wargym.envs.core.state import GAME_OVER, GameState
from wargym.envs.render.scene import Scene

State = TypeVar("State", bound=GameState, default=Any)

_PAST_THE_ADDRESSES = cast(Any, GameState.dtype.fields)["setup"][1]


class RefusedError(InputError):
    """The rules do not allow a command. `code` is one of the game's refusals, or None once it is over."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class MoreDiceError(InputError):
    """The given rolls ran out. Give them again, followed by the roll of a die with `sides` sides.

    `events` are those of a trial that made up the missing rolls, so they tell what the next one is for.
    """

    def __init__(self, message: str, sides: int = 6, events: Sequence[Event] = ()) -> None:
        super().__init__(message)
        self.sides, self.events = sides, events


class Table(Batch, Generic[State]):
    """A batch of one game that stops at every decision, since a person has choices that a menu lacks.

    `position` is its state, open to editing; call `refresh` afterwards to list the actions again.
    `Table[Race]` gives it the type of the race's state.
    """

    _listening = (0, 0)  # the addresses of the events' book and the given rolls, during a command
    _sound: bytes | None = None  # the position when last known to be possible; None until it can be edited

    def __init__(
        self, game: Game, config: ConfigSource = None, seed: int | None = 0, number: int = 0
    ) -> None:
        super().__init__(game, 1, seed, config, autoreset=False, illegal="raise", first_game=number)

    @property
    def position(self) -> State:
        self._sound = self._sound or self._bytes()
        return named(self._states)[0]

    @property
    def setup(self) -> Any:
        self._check_edits()
        return self.setups[self.position.setup]

    @property
    def over(self) -> bool:
        return bool(self.to_move[0] == GAME_OVER)

    def refresh(self) -> None:
        """An impossible position raises `InputError`."""
        self._check_edits()
        self._resume(hold=True)

    def take(self, indices: ArrayLike) -> Self:
        self._check_edits()
        taken = super().take(indices)
        taken._sound = None
        return taken

    def _check_edits(self) -> None:
        """Called wherever a kernel is about to read the position, since `refresh` can be forgotten."""
        if self._sound:
            if (now := self._bytes()) != self._sound:
                self._check(self._states)
                self._sound = now
            self._point_at(*self._listening)

    def _bytes(self) -> bytes:
        return self._states.tobytes()[_PAST_THE_ADDRESSES:]

    def arrays(self, part: slice) -> tuple[NDArray[Any], ...]:
        self._check_edits()
        return super().arrays(part)

    def _advance(self, autoreset: bool, hold: bool = False, driver: Driver | None = None) -> None:
        super()._advance(autoreset, hold, driver)
        self._sound = self._sound and self._bytes()

    def offers(self) -> dict[int, Command]:
        """The command behind each legal action."""
        commands = self.menu[0].commands.copy()
        return {int(action): commands[action] for action in np.flatnonzero(self.action_mask[0])}

    def refusal(self, command: Command) -> int:
        """Why the rules refuse a command, as one of the game's `refusals`; 0 if they allow it."""
        if self.game.refusal is None:
            parts = [name for name in Command.fields if name != "by_eye"]
            offered = any(
                all(np.array_equal(getattr(command, part), getattr(offer, part)) for part in parts)
                for offer in self.offers().values()
            )
            return MenuRefusal.NONE if offered else MenuRefusal.NOT_OFFERED
        return self.game.refusals.of(self.game.refusal(self.position, self.setup, command))

    def describe(self, command: Command) -> str:
        return self.game.describe(self.position, self.setup, command)

    def narrate(self, events: Sequence[Event]) -> list[str]:
        lines = (self.game.narrate(self.position, self.setup, event) for event in events if event.kind >= 0)
        return [line for line in lines if line]

    def scene(self, events: Sequence[Event] = ()) -> Scene:
        return self.game.scene(self.position, self.setup, list(events))

    def play(self, command: Command, dice: Sequence[int] | None = None) -> list[Event]:
        """Play a command and return what happened.

        `dice`, if given, must be exactly the rolls that it needs, a D3 as the D6 that is halved.
        After any error the game is as it was.
        """
        if self.over:
            raise RefusedError("the game is over")
        if not np.isfinite([command.amount, *np.ravel(command.points)]).all():  # type: ignore[call-overload]
            raise RefusedError("a command's amount and points must be finite numbers")
        if np.abs(cast(Any, command.points)).max() > FURTHEST:  # the rules may keep a command in the position
            raise RefusedError(f"a command's points must be within ±{FURTHEST:,}")

        def change() -> None:
            while self.refusal(command):
                if not self._pass_over() or self.over:
                    raise refusal
            self._apply(command)
            while dice is not None and self._rolls[0].used < len(dice) and self._pass_over():
                pass

        code = self.refusal(command)
        refusal = RefusedError(self.game.refusals.of(code).text, code)
        if code and not self.game.optional_commands:
            raise refusal
        return self.perform(change, dice)

    def _pass_over(self) -> bool:
        """Decline a decision that the released rules lack, for a program that knows nothing of it."""
        first = next(iter(self.offers().values()), None)
        if first is None or first.kind not in self.game.optional_commands:
            return False
        self._apply(first)
        return True

    def perform(self, change: Callable[[], object], dice: Sequence[int] | None = None) -> list[Event]:
        """As `play`, for a function that runs the game's kernels on `position` and then calls `refresh`."""
        before = self._states.copy(), self._slots.copy()
        try:
            return self._listen(change, dice)
        except BaseException:
            self._states[:], self._slots[:], self._listening = *before, (0, 0)
            self._point_at(0, 0)
            self.refresh()
            raise

    def _apply(self, command: Command) -> None:
        menu = self._outputs["menu"]
        menu["commands"][0, 0], menu["legal"][0, 0], self._actions[0] = command, True, 0
        self._run(Job.ACT, self.rows(None), autoreset=False, hold=True)

    def _listen(self, change: Callable[[], object], dice: Sequence[int] | None) -> list[Event]:
        book, given = EventBook.zeros(1), _given_rolls([] if dice is None else list(dice))
        self._rolls = given
        self._listening = book.ctypes.data, 0 if dice is None else given.ctypes.data
        self._point_at(*self._listening)
        change()
        self._listening = 0, 0
        self._point_at(0, 0)
        events = list(book[0].events[: book[0].count].copy())
        _check_all_met(given[0], events)
        return events


def _given_rolls(dice: Sequence[int]) -> Any:
    if len(dice) > MAX_GIVEN or not all(
        isinstance(face, int | np.integer) and 0 < face < 1000 for face in dice
    ):
        raise InputError(f"give at most {MAX_GIVEN} rolls, each the whole number that a die showed")
    given = GivenRolls.zeros(1)
    given[0].count, given[0].faces[: len(dice)] = len(dice), dice
    return given


def _check_all_met(given: GivenRolls, events: Sequence[Event]) -> None:
    used, count, sides = int(given.used), int(given.count), int(given.unmet_sides)
    if sides and used < count:
        raise InputError(f"roll {used + 1} is a D{sides}, which cannot show {given.faces[used]}")
    if sides:
        raise MoreDiceError(f"{count} rolls were given, and the rules need a D{sides} next", sides, events)
    if used < count:
        raise InputError(f"{count} rolls were given, but the rules need only {used}")
