"""An evening in play. A tap does what the players said, and all that follows until they are needed."""

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from wargym.agents.loading import load_agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.events import MOVED, NOBODY, ROLLED, Event
from wargym.envs.core.language import say
from wargym.envs.core.menu import Command
from wargym.envs.core.records import named
from wargym.envs.core.table import MoreDiceError, RefusedError, Table
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.narration import ability_name, reason_for, spending, the
from wargym.envs.cqb.odds import foresee
from wargym.envs.cqb.referee import Referee
from wargym.envs.cqb.state import HORDE, Phase
from wargym.web import history
from wargym.web.cells import changed_cells, write_cells
from wargym.web.history import Line, snapshot
from wargym.web.horde.news import line, tell, trails
from wargym.web.horde.orders import card_for
from wargym.web.horde.rolls import roll_wanted
from wargym.web.horde.scenario import STAND_IN, Level, Scenario, horde_agent
from wargym.web.horde.steps import Card, Prompt, Roll, Tap, in_every_language
from wargym.web.horde.updates import Activate, Done, Play, Report, Stand, Update
from wargym.web.store import Json, Store

Stage = Literal["deploy", "choose", "act", "order", "roll", "question", "over"]

PATIENCE = 1.0  # seconds into a tap, after which a quick bot creeps the tokens that are left
_LEAST_MOVE = 0.25  # inches; nobody is asked to move a miniature less


class _UnrolledError(Exception):
    def __init__(self, given: list[int], roll: Roll) -> None:
        self.given, self.roll = given, roll


class Session:
    def __init__(self, scenario: Scenario, table: Table, last: Tap, store: Store | None = None) -> None:
        self.scenario, self.table, self.store = scenario, table, store
        self.level, self.own_dice, self.prompt = last.level, last.own_dice, last.prompt
        self.own_spawns, self.held = last.own_spawns, last.held
        self.made_up = last.prompt.made_up  # whether the dice in hand stand for results that were tapped
        self._stored: Any = snapshot(table)
        self._next = Tap(cells={}, level=last.level, own_dice=last.own_dice)
        self._began = time.monotonic()

    @classmethod
    def open(cls, scenario: Scenario, steps: Sequence[Json], store: Store | None = None) -> Self:
        maps = [step["map"] for step in steps if "map" in step]
        scenario = scenario.model_copy(update={"map": maps[-1]}) if maps else scenario
        position = np.zeros(1, GAME.state.dtype)
        write_cells(position, {name: value for step in steps for name, value in step["cells"].items()})
        table = scenario.table()
        table.restore(position, hold=True)
        return cls(scenario, table, Tap(**steps[-1]), store)

    @classmethod
    def new(
        cls, scenario: Scenario, level: Level, own_dice: bool, seed: int, own_spawns: bool = False
    ) -> Self:
        """The bands stand where a bot would deploy them, for the players to move. Nothing has been rolled."""
        table, bot = scenario.table(), load_agent(GAME, STAND_IN)
        table.reset(seed)
        trial = table.copy()
        while trial.position.phase == Phase.DEPLOY and not trial.over:
            trial.step(bot.act(trial))
        Referee(table).deploy_like(trial.position)
        session = cls(scenario, table, Tap(cells={}, level=level, own_dice=own_dice, own_spawns=own_spawns))
        session._stored = None
        return session

    @property
    def stage(self) -> Stage:
        state = self.table.position
        if self.table.over:
            return "over"
        if self.prompt.todo:
            return "order" if self.prompt.card and not self.prompt.dice else "roll"
        if state.phase == Phase.CHOOSE:
            return "choose" if state.turn else "deploy"
        return "act" if state.phase == Phase.ACT else "question"

    def step(self, aside: bool = False, **more: bool) -> Tap:
        """All that has changed since the evening was opened."""
        own = {name: getattr(self, name) for name in ("level", "own_dice", "own_spawns", "prompt", "held")}
        cells = changed_cells(self._stored, snapshot(self.table))
        return self._next.model_copy(update={"cells": cells, "aside": aside, **own, **more})

    def assume(self, tell: Callable[[], str]) -> None:
        """Say what a tap was taken to mean."""
        self._next.assumed = in_every_language(tell)

    def correct(self, *updates: Update) -> None:
        """The Horde's plan is dropped, and made afresh. What the players had begun is taken up again."""
        self.carry_out([*updates, *(update for update in self.prompt.todo if isinstance(update, Report))])

    def redraw(self, file: Json) -> None:
        old = self.table.setup
        file = {**file, "lettering": old.crates[["x", "y"]][: old.crate_count].tolist()}
        scenario = self.scenario.model_copy(update={"map": file})
        table = scenario.table()
        if any(table.setup.ground[side] != old.ground[side] for side in ("width", "depth")):
            raise InputError(say("The table must keep its size during a game."))
        if table.setup.crate_count != old.crate_count:
            raise InputError(say("The map must keep its {n} crates during a game.", n=old.crate_count))
        Referee(table).take_over(self.table.position)
        table.refresh()
        self.scenario, self.table, self._next.map = scenario, table, file
        self._next.lines += line(lambda: say("corrected: the map"))
        self.correct()

    def resume(self, dice: Sequence[int] = ()) -> None:
        """Go on with what the players were asked for. `dice` are those of its roll."""
        self.carry_out(self.prompt.todo, dice, self.prompt.card, self.prompt.dice)

    def strike(self, charge: Card) -> None:
        """Carry out a charger's blows at its target, until the players have something to answer."""
        while (
            self.stage == "order"
            and (card := self.prompt.card)
            and (card.kind, card.actor, card.target) == ("FIGHT", charge.actor, charge.target)
            and self.table.position.active == charge.actor
            and self.asking() is None
        ):
            self.resume()

    def carry_out(
        self,
        todo: Sequence[Update],
        dice: Sequence[int] = (),
        card: Card | None = None,
        given: Sequence[int] = (),
    ) -> None:
        """The first update has had `given`, and the next roll is `dice`. `card` stays while it waits."""
        todo, pool, given = list(todo), list(dice), list(given)
        while not self.table.over:
            if not todo and self.table.position.to_move == HORDE:
                todo, card = self._plan()
                if card:
                    self.prompt = Prompt(todo=todo, card=card, roll=self.first_roll(todo))
                    return
            if not (todo := todo or self._release()):
                break
            try:
                self._do(todo[0], given, pool)
            except _UnrolledError as wanted:
                made_up = self.made_up and bool(wanted.given)
                self.prompt = Prompt(
                    todo=todo, dice=wanted.given, card=card, roll=wanted.roll, made_up=made_up
                )
                return
            except RefusedError:  # an order that was stored before the rules were corrected
                todo.clear()
            todo, given = todo[1:], []
        self.prompt = Prompt()

    def first_roll(self, todo: Sequence[Update]) -> Roll | None:
        trial = self.table.copy()
        try:
            for update in todo if self.own_dice else ():
                self._run(trial, update, [], [])
        except _UnrolledError as wanted:
            return wanted.roll
        return None

    def asking(self) -> Table | None:
        """The table at a question for the players: now, or as soon as the order is begun, before any roll."""
        if self.stage != "order":
            return self.table if self.stage == "question" else None
        trial = self.table.copy()
        try:
            events = [event for update in self.prompt.todo for event in update.run(Referee(trial), [])]
        except (MoreDiceError, RefusedError):
            return None
        is_asked = not trial.over and trial.position.phase >= Phase.GUARD and trial.position.to_move > HORDE
        return trial if is_asked and all(event.kind != MOVED for event in events) else None

    def ends_quietly(self) -> bool:
        """Whether the bands' next activation follows this one at once, with no roll in between."""
        trial = self.table.copy()
        return not Done().run(Referee(trial), None) and trial.position.to_move > HORDE

    def _release(self) -> list[Update]:
        """An activation that the players began too early, once they may choose a model."""
        if self.table.position.phase != Phase.CHOOSE or not self.held:
            return []
        held, self.held = self.held, []
        return (
            held if isinstance(held[0], Activate) and Referee(self.table).may_activate(held[0].model) else []
        )

    def _plan(self) -> tuple[list[Update], Card | None]:
        """The Horde's next command, with a card if the players must carry it out.

        A model is activated together with its first action, so that an overruling may bring out another.
        """
        trial, commands, before = self.table.copy(), [self._decide(self.table)], self.table.position
        todo: list[Update] = [Play(order=history.Order.of(commands[0]))]
        if commands[0].kind == Order.ACTIVATE:
            if forced := Referee(self.table).forced_charge(commands[0]):

                def why() -> str:
                    return say("{ability} makes it charge.", ability=ability_name(trial.setup, forced.clause))

                return todo, card_for(forced.table, forced.command, before, why)
            is_foreseen = not any(event.kind in (ROLLED, MOVED) for event in trial.play(commands[0]))
            if is_foreseen and trial.position.phase == Phase.ACT and trial.position.to_move == HORDE:
                commands.append(self._decide(trial))
                todo.append(Play(order=history.Order.of(commands[1])))
        last = commands[-1]
        if not Order.MOVE <= last.kind <= Order.USE:
            if len(commands) > 1:
                idle = trial.setup, last.actor
                self._next.lines += line(
                    lambda: say("{actor} activates, and stays where it is", actor=the(*idle))
                )
            return todo, None
        if last.kind == Order.MOVE and foresee(trial.position, trial.setup, last).inches < _LEAST_MOVE:
            return todo, None
        reason = partial(reason_for, trial.position, trial.setup, last, self.level == "rulebook")
        return todo, card_for(trial, last, before, reason)

    def _decide(self, table: Table) -> Command:
        offers = table.offers()
        if len(offers) == 1:
            return offers.popitem()[1]
        hurried = table.position.phase == Phase.CREEP and time.monotonic() > self._began + PATIENCE
        agent = (
            load_agent(GAME, STAND_IN)
            if hurried and self.level != "rulebook"
            else horde_agent(self.level, store=self.store)
        )
        return offers[int(agent.act(table)[0])]

    def _do(self, update: Update, given: list[int], pool: list[int]) -> None:
        table, before, step = self.table, named(snapshot(self.table))[0], self._next
        heading = self._heading(update) if isinstance(update, Play) else []
        events = self._run(table, update, given, pool)
        if isinstance(update, Report):
            heading = line(lambda: update.told(Referee(table)))
        moved = update.order.actor if isinstance(update, Play) and update.order.kind == Order.MOVE else NOBODY
        if isinstance(update, Activate | Stand) or moved != NOBODY:
            step.echoes += range(len(step.lines), len(step.lines) + len(heading))
        step.lines += heading
        for told, chore in tell(table, before, events, moved, faces=not self.made_up):
            if chore:
                step.chores[len(step.lines)] = chore
            step.lines.append(told)
        step.trails += trails(before, events)

    def _heading(self, play: Play) -> list[Line]:
        """What was ordered or answered, before it is played."""
        table, command, card = self.table, play.order.command(), self.prompt.card
        if table.refusal(command) or command.kind in (Order.PASS, Order.ACTIVATE, Order.CREEP):
            return []
        if command.kind == Order.SPEND:
            return line(lambda: spending(table.position, table.setup, command))
        if command.kind > Order.USE:
            return line(lambda: table.describe(command))
        if card and any(play is pending for pending in self.prompt.todo):
            return [Line(text={code: said.title for code, said in card.words.items()})]
        return []

    def _run(self, table: Table, update: Update, given: list[int], pool: list[int]) -> list[Event]:
        """It takes from `pool` the dice of one roll, which for a reveal are not used in one run."""
        if not (self.own_dice or given or pool):
            return update.run(Referee(table), None)
        shot = update.order if isinstance(update, Play) and update.order.kind == Order.SHOOT else None
        into_melee = shot is not None and foresee(table.position, table.setup, shot.command()).into_melee
        while True:
            try:
                return update.run(Referee(table), given)
            except MoreDiceError as wanted:
                trial = partial(_trial, table, update, given)
                roll = roll_wanted(table, wanted.events, len(given), into_melee, self.own_spawns, trial)
                if roll and pool:
                    given += [pool.pop(0) for _ in pool[: 1 if roll.reveals else roll.count]]
                elif roll and self.own_dice:
                    raise _UnrolledError(given, roll) from None
                else:
                    given.append(luck(table, given).randint(1, wanted.sides))


def _trial(table: Table, update: Update, given: Sequence[int], dice: Sequence[int]) -> Sequence[Event]:
    try:
        return update.run(Referee(table.copy()), [*given, *dice])
    except MoreDiceError as wanted:
        return wanted.events


def luck(table: Table, given: Sequence[int]) -> random.Random:
    """The app's dice among the players' own, which leave the game's stream where it was.

    They follow from the position, so that they fall alike in a trial, on the table and after an undo.
    """
    state = table.position
    parts = state.bodies.x, state.bodies.y, state.tokens["x"], state.tokens["on_table"], state.models["blood"]
    acted = state.models["deeds"]["activated"].tolist()
    facts = int(state.dice.stream), int(state.turn), acted, [part.tolist() for part in parts], list(given)
    return random.Random(repr(facts))
