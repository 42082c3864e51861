"""Commands, which the rules take, and the menu of them that bots choose from."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

import numpy as np

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.memory import clear
from wargym.envs.core.records import Array, Bool, Float32, Int8, Int16, Record, record_dtype, sized

MAX_POINTS = 4

FURTHEST = 10_000  # inches: far past any table, yet soon walked in small steps
Inches = Annotated[Float32, range(-FURTHEST, FURTHEST + 1)]


class Command(Record):
    """One decision. It may name any legal point, so a person is not held to the bots' menu."""

    kind: Int8
    by_eye: Bool  # the rules add a bot's error of judgement; a person makes their own
    actor: Int16
    target: Int16
    option: Int16
    amount: Float32
    points: Array[Inches] = sized(MAX_POINTS, 2)


class ActionFeatures(Record):
    """What a network sees of one action. A game adds its own fields, all Float32."""

    legal: Float32  # 1 if the action may be taken; otherwise the whole row is 0


Features = TypeVar("Features", bound=ActionFeatures)


class Menu(Generic[Features]):
    """The type of a menu's record, which `menu_dtype` lays out for each game."""

    features: Array[Features]
    commands: Array[Command]
    legal: Array[Bool]
    count: int
    brief: bool  # only one of `Game.brief_bots` will read it, so the features that they ignore may stay 0
    memo: Any  # `Game.memo`: it is kept from one decision to the next, and blanked if the state is replaced


class NoMemo(Record):
    unused: Bool


def menu_dtype(
    features: type[ActionFeatures], actions: int, memo: type[Record] = NoMemo
) -> np.dtype[np.void]:
    arrays = [("features", features.dtype), ("commands", Command.dtype), ("legal", np.dtype(np.bool_))]
    single = [("count", np.int32), ("brief", np.bool_), ("memo", memo.dtype)]
    return record_dtype([*((name, item, (actions,)) for name, item in arrays), *single])


@kernel
def offer(menu: Menu[Any], action: int, kind: int, actor: int, target: int) -> Command:
    """Make an action legal. Returns its command, whose other fields are zero, for the caller to complete."""
    menu.count += not menu.legal[action]
    menu.legal[action] = True
    menu.features[action].legal = 1.0
    command = menu.commands[action]
    command.kind, command.actor, command.target, command.by_eye = kind, actor, target, True
    return command


@kernel
def withdraw_offers(menu: Menu[Any]) -> None:
    """Blank the menu. Only the rows that were offered hold anything, and they are usually few."""
    menu.count, menu.brief = 0, False
    for action in range(len(menu.legal)):
        if menu.legal[action]:
            clear(menu.features[action])
            clear(menu.commands[action])
            menu.legal[action] = False


@kernel
def nth_legal(menu: Menu[Any], rank: int) -> int:
    """The legal action that has `rank` others before it."""
    for action in range(len(menu.legal)):
        rank -= int(menu.legal[action])
        if rank < 0:
            return action
    return NOBODY


merit: Any = None  # bound by `best_by`
margin = 0.0


@kernel
def _best_action(state: Any, setup: Any, menu: Menu[Any], context: Any) -> int:
    choice, best = NOBODY, -math.inf
    for action in range(len(menu.legal)):
        if menu.legal[action]:
            value = merit(state, setup, menu, action, context)
            if choice == NOBODY or value > best + margin:
                choice, best = action, value
    return choice


def best_by(merit: Callable[..., float], margin: float = 0.0) -> Callable[[Any, Any, Any, Any], int]:
    """A kernel of (state, setup, menu, context) that gives the legal action of the highest merit.

    `merit` is a kernel of (state, setup, menu, action, context). A later action must lead by more than
    `margin`. The result can stand in `Game.bots` as it is, and `context` is then the bot's dice.
    """
    return specialise(_best_action, merit=merit, margin=margin)


def make_command(
    kind: int,
    actor: int = NOBODY,
    target: int = NOBODY,
    *,
    option: int = 0,
    amount: float = 0.0,
    points: Any = (),
    by_eye: bool = False,
) -> Command:
    """A command as a person would give it."""
    command = Command.blank()
    command.kind, command.actor, command.target, command.option = kind, actor, target, option
    command.amount, command.by_eye = amount, by_eye
    for index, (first, second) in enumerate(points):
        command.points[index, 0], command.points[index, 1] = first, second
    return command
