"""An evening in play. A tap does what the players said, and all that follows until they are needed."""

import secrets
import time
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np

from wargym.agents.loading import load_agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import say
from wargym.envs.core.menu import Command
from wargym.envs.core.records import named
from wargym.envs.core.table import MoreDiceError, RefusedError, Table
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.narration import the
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
from wargym.web.horde.steps import Card, Prompt, Roll, Tap, Trail
from wargym.web.horde.updates import Activate, Play, Report, Stand, Update
from wargym.web.store import Json

Stage = Literal["deploy", "choose", "act", "order", "roll", "question", "over"]

PATIENCE = 1.0  # seconds into a tap, after which a quick bot creeps the tokens that are left
_LEAST_MOVE = 0.25  # inches; nobody is asked to move a miniature less


class _UnrolledError(Exception):
    def __init__(self, given: list[int], roll: Roll) -> None:
        self.given, self.roll = given, roll


class Session:
    def __init__(self, scenario: Scenario, table: Table, last: Tap) -> None:
        self.scenario, self.table = scenario, table
        self.level, self.own_dice, self.prompt = last.level, last.own_dice, last.prompt
        self._stored: Any = snapshot(table)
        self._lines: list[Line] = []
        self._echoes: list[int] = []
        self._trails: list[Trail] = []
        self._redrawn: Json | None = None
        self._began = time.monotonic()

    @classmethod
    def open(cls, scenario: Scenario, steps: Sequence[Json]) -> Self:
        maps = [step["map"] for step in steps if "map" in step]
        scenario = scenario.model_copy(update={"map": maps[-1]}) if maps else scenario
        position = np.zeros(1, GAME.state.dtype)
        write_cells(position, {name: value for step in steps for name, value in step["cells"].items()})
        table = scenario.table()
        table.restore(position, hold=True)
        return cls(scenario, table, Tap(**steps[-1]))

    @classmethod
    def new(cls, scenario: Scenario, level: Level, own_dice: bool, seed: int) -> Self:
        """The bands stand where a bot would deploy them, for the players to move. Nothing has been rolled."""
        table, bot = scenario.table(), load_agent(GAME, STAND_IN)
        table.reset(seed)
        trial, referee = table.copy(), Referee(table)
        while trial.position.phase == Phase.DEPLOY and not trial.over:
            trial.step(bot.act(trial))
        referee.deploy_like(trial.position)
        session = cls(scenario, table, Tap(cells={}, level=level, own_dice=own_dice))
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

    def step(self, aside: bool = False) -> Tap:
        """All that has changed since the evening was opened."""
        return Tap(
            cells=changed_cells(self._stored, snapshot(self.table)),
            lines=self._lines,
            level=self.level,
            own_dice=self.own_dice,
            prompt=self.prompt,
            trails=self._trails,
            echoes=self._echoes,
            aside=aside,
            map=self._redrawn,
        )

    def correct(self, *updates: Update) -> None:
        """The Horde's plan is dropped, and made afresh. What the players had begun is taken up again."""
        self.carry_out([*updates, *(update for update in self.prompt.todo if isinstance(update, Report))])

    def redraw(self, file: Json) -> None:
        scenario = self.scenario.model_copy(update={"map": file})
        table, old = scenario.table(), self.table.setup
        if any(table.setup.ground[side] != old.ground[side] for side in ("width", "depth")):
            raise InputError(say("The table must keep its size during a game."))
        if table.setup.crate_count != old.crate_count:
            raise InputError(say("The map must keep its {n} crates during a game.", n=old.crate_count))
        Referee(table).take_over(self.table.position)
        table.refresh()
        self.scenario, self.table, self._redrawn = scenario, table, file
        self._lines += line(lambda: say("corrected: the map"))
        self.correct()

    def carry_out(self, todo: Sequence[Update], dice: Sequence[int] = (), card: Card | None = None) -> None:
        """`dice` go to the first update that rolls. `card` stays in sight while its order waits for more."""
        todo, pool = list(todo), list(dice)
        while not self.table.over and (todo or self.table.position.to_move == HORDE):
            if not todo:
                todo, card = self._plan()
                if card:
                    self.prompt = Prompt(todo=todo, card=card, roll=self._first_roll(todo))
                    return
            try:
                self._do(todo[0], pool)
            except _UnrolledError as wanted:
                self.prompt = Prompt(todo=todo, dice=wanted.given, card=card, roll=wanted.roll)
                return
            except RefusedError:  # an order that was stored before the rules were corrected
                todo.clear()
            del todo[:1]
        self.prompt = Prompt()

    def _plan(self) -> tuple[list[Update], Card | None]:
        """The Horde's next command, with a card if the players must carry it out.

        A model is activated together with its first action, so that an overruling may bring out another.
        """
        trial, commands = self.table.copy(), [self._decide(self.table)]
        if commands[0].kind == Order.ACTIVATE:
            trial.play(commands[0])
            if trial.position.phase == Phase.ACT and trial.position.to_move == HORDE:
                commands.append(self._decide(trial))
        todo: list[Update] = [Play(order=history.Order.of(command)) for command in commands]
        last = commands[-1]
        if not Order.MOVE <= last.kind <= Order.USE:
            if len(commands) > 1:
                idle = trial.setup, last.actor
                self._lines += line(lambda: say("{actor} activates, and stays where it is", actor=the(*idle)))
            return todo, None
        if last.kind == Order.MOVE and foresee(trial.position, trial.setup, last).inches < _LEAST_MOVE:
            return todo, None
        return todo, card_for(trial, last, self.table.position, self.level == "rulebook")

    def _decide(self, table: Table) -> Command:
        offers = table.offers()
        if len(offers) == 1:
            return offers.popitem()[1]
        hurried = table.position.phase == Phase.CREEP and time.monotonic() > self._began + PATIENCE
        agent = (
            load_agent(GAME, STAND_IN) if hurried and self.level != "rulebook" else horde_agent(self.level)
        )
        return offers[int(agent.act(table)[0])]

    def _first_roll(self, todo: Sequence[Update]) -> Roll | None:
        trial = self.table.copy()
        try:
            for update in todo if self.own_dice else ():
                self._run(trial, update, [])
        except _UnrolledError as wanted:
            return wanted.roll
        return None

    def _do(self, update: Update, pool: list[int]) -> None:
        table, before = self.table, named(snapshot(self.table))[0]
        heading = self._heading(update) if isinstance(update, Play) else []
        events = self._run(table, update, pool)
        if isinstance(update, Report):
            heading = line(lambda: update.told(Referee(table)))
        if isinstance(update, Activate | Stand):
            self._echoes.append(len(self._lines))
        moved = update.order.actor if isinstance(update, Play) and update.order.kind == Order.MOVE else NOBODY
        self._lines += heading + tell(table, before, events, moved)
        self._trails += trails(before, events)

    def _heading(self, update: Play) -> list[Line]:
        """What was ordered or answered, before it is played."""
        table, command = self.table, update.order.command()
        if table.refusal(command) or command.kind in (Order.PASS, Order.ACTIVATE, Order.CREEP):
            return []
        if command.kind > Order.USE:
            return line(lambda: table.describe(command))
        card = self.prompt.card
        told = card and any(update is pending for pending in self.prompt.todo)
        return [Line(text={code: said.title for code, said in card.words.items()})] if card and told else []

    def _run(self, table: Table, update: Update, pool: list[int]) -> list[Event]:
        referee, given = Referee(table), list[int]()
        if not (self.own_dice or pool):
            return update.run(referee, None)
        while True:
            try:
                return update.run(referee, given)
            except MoreDiceError as wanted:
                if pool:
                    given.append(pool.pop(0))
                    continue
                shot = update.order if isinstance(update, Play) and update.order.kind == Order.SHOOT else None
                into_melee = (
                    shot is not None and foresee(table.position, table.setup, shot.command()).into_melee
                )
                if self.own_dice and (roll := roll_wanted(table, wanted.events, len(given), into_melee)):
                    raise _UnrolledError(given, roll) from None
                given.append(thrown(wanted.sides))


def thrown(sides: int = 6) -> int:
    return 1 + secrets.randbelow(sides)
