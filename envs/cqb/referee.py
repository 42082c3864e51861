"""Setting a position by hand, and running a game that is played on a real table."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from wargym.envs.core.errors import InputError, unknown
from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.kernel import kernel
from wargym.envs.core.language import say
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Command, make_command
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import EventKind, Injury, Order, Refusal
from wargym.envs.cqb.menu.errands import advise, plan_errands
from wargym.envs.cqb.narration import model_name
from wargym.envs.cqb.odds import reported_attack
from wargym.envs.cqb.rules.activation import (
    activate,
    activation_refusal,
    has_ready_model,
    may_act,
    partner_of,
    rouse,
)
from wargym.envs.cqb.rules.attacks import is_guarded
from wargym.envs.cqb.rules.chances import imagine
from wargym.envs.cqb.rules.clauses import FIRST_ACTION, Effect, Fact, Trigger
from wargym.envs.cqb.rules.deployment import may_deploy
from wargym.envs.cqb.rules.injury import inflict, softened
from wargym.envs.cqb.rules.kit import holds
from wargym.envs.cqb.rules.markers import spend, spendable
from wargym.envs.cqb.rules.measure import ENGAGED, MARKER_RADIUS, TOUCHING, is_engaged, nearest_enemy
from wargym.envs.cqb.rules.modifiers import on_injury
from wargym.envs.cqb.rules.movement import DOORWAY, arrive
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.relics import remove, take_relic
from wargym.envs.cqb.rules.resolution import asks_question, resolve_tasks
from wargym.envs.cqb.rules.specials import (
    FIRST_SPECIAL,
    LAST_SPECIAL,
    begin_special,
    is_aimed,
    perform,
    special_refusal,
    special_target_refusal,
)
from wargym.envs.cqb.rules.tasks import announce_outcome, in_hand, push
from wargym.envs.cqb.rules.tokens import REVEAL, reveal
from wargym.envs.cqb.rules.turn import (
    carry_on,
    end_game,
    is_settled,
    next_activation,
    next_creep,
    next_deployment,
)
from wargym.envs.cqb.state import (
    HORDE,
    MAX_CACHES,
    MAX_MODELS,
    MAX_VERDICTS,
    NO_WEAPON,
    RELIC,
    RELICS_PER_CRATE,
    TOKENS,
    ActionsTaken,
    Claim,
    Crawl,
    Fate,
    Phase,
    Setup,
    Step,
    Task,
)
from wargym.envs.ground.bodies import is_free, nearest_free

_SKETCHY = 1.25  # inches by which a finger may miss the place where a miniature stands
_MISSED = -1  # in place of an Injury


class Special(NamedTuple):
    """A special action that a model has yet to take."""

    option: int
    targets: dict[int, Refusal]  # the likeliest first, each with what the map has against it; or only NOBODY
    aimed: bool  # it takes a point
    has_critical: bool  # which does more than a success


class ForcedCharge(NamedTuple):
    table: Table  # a copy, on which the model has activated and has yet to charge
    command: Command
    clause: int  # that forces it


class Editor:
    """Edits a table's position. Call `resume` when done, and play goes on from there."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.state: Any = table.position
        self.setup: Any = table.setup

    def number(self, model: int | str) -> int:
        """A model's number, from its name or its number."""
        numbers = range(self.setup.end[HORDE])
        if not isinstance(model, str) and 0 <= model < len(numbers):
            return model
        names = [model_name(self.setup, number) for number in numbers]
        if model not in names:
            raise InputError(unknown("model", str(model), names))
        return names.index(str(model))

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
        self._check_relics(more=1)
        spot = next(spot for spot in range(crates, MAX_CACHES) if state.caches[spot].relics == 0)
        cache = state.caches[spot]
        cache.relics, cache.x, cache.y, cache.radius = 1, x, y, MARKER_RADIUS
        state.cache_count = max(state.cache_count, spot + 1)

    def new_turn(self, turn: int) -> None:
        """Make it that turn, with no model activated yet."""
        if not 1 <= turn <= self.setup.turns:
            raise InputError(f"the turn must be from 1 to {self.setup.turns}, not {turn}")
        self.state.turn = turn
        self.state.models["deeds"] = ActionsTaken.blank()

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

    def _check_relics(self, more: int = 0) -> None:
        state, most = self.state, RELICS_PER_CRATE * int(self.setup.crate_count)
        places = state.caches["relics"], state.models["relic"], state.forces["relics_out"]
        if sum(int(relics.sum()) for relics in places) + more > most:
            raise InputError(say("There are only {n} relics. Take one from somewhere else first.", n=most))

    def _token(self, token: int) -> Any:
        if not 0 <= token < TOKENS:
            raise InputError(f"tokens are numbered from 0 to {TOKENS - 1}, not {token}")
        return self.state.tokens[token]

    def _check_spot(self, x: float, y: float) -> None:
        if not (0 <= x <= self.setup.ground.width and 0 <= y <= self.setup.ground.depth):
            raise InputError(f"({x:g}, {y:g}) is not on the table")


class Referee(Editor):
    """Takes the players' word, and measures no move. Each change is made inside `report`."""

    def report(self, change: Callable[[], object], dice: Sequence[int] | None = None) -> list[Event]:
        """Make a change and play on to the next decision. `dice` and errors are as for `Table.play`."""

        def changed() -> None:
            state = self.state
            asked = int(state.task_count) if state.phase >= Phase.EVADE else 0
            change()
            if 0 < asked < state.task_count:  # what the change sets off waits for the answer
                state.tasks[asked - 1 : state.task_count] = np.roll(
                    state.tasks[asked - 1 : state.task_count], -1
                )
            self._check_relics()
            self.play_on()

        return self.table.perform(changed, dice)

    def deploy_like(self, position: Any) -> None:
        """Stand the bands as in another position. They may be moved until `begin`."""
        for model in range(self.setup.first[HORDE]):
            self.stand(model, position.bodies.x[model], position.bodies.y[model])
        self.resume(1)
        self.state.turn = 0

    def begin(self) -> None:
        if self.state.turn == 0:
            next_deployment(self.state, self.setup)

    def present(self, model: int) -> int:
        """The number of a model that must be on the table."""
        if not self.state.bodies.on_table[self.number(model)]:
            raise InputError(say("{name} is not on the table.", name=model_name(self.setup, model)))
        return model

    def stand(self, model: int, x: float, y: float, *, unengaged: bool = False) -> None:
        """Stand a model as near to a spot as its base fits."""
        state, keep_off = self.state, ENGAGED if unengaged else 0.0
        returns = not state.bodies.on_table[self.number(model)]
        found, x, y = nearest_free(self.setup.ground, state.bodies, model, *self.on_floor(x, y), keep_off)
        if not found:
            raise InputError(say("There is no room for {name} there.", name=model_name(self.setup, model)))
        deeds = self.put(model, x, y).deeds
        if returns:
            deeds.over = deeds.activated

    def disengage(self, model: int) -> None:
        bodies = self.state.bodies
        self.stand(self.present(model), bodies.x[model], bodies.y[model], unengaged=True)

    def on_floor(self, x: float, y: float) -> tuple[float, float]:
        ground = self.setup.ground
        return min(max(float(x), 0.0), float(ground.width)), min(max(float(y), 0.0), float(ground.depth))

    def is_ready(self, model: int) -> bool:
        """Whether it is a band's model on the table that has yet to activate this turn."""
        record = self.state.models[model]
        return bool(record.seat != HORDE and self.state.bodies.on_table[model] and not record.deeds.activated)

    def opens_next_turn(self, model: int) -> bool:
        """Whether a band's model could act next only because the turn is about to end."""
        last = not any(map(self.is_ready, range(self.setup.first[HORDE])))
        return bool(last and model < self.setup.first[HORDE] and self.state.turn < self.setup.turns)

    def acting(self) -> list[int]:
        pair = int(self.state.active), int(self.state.partner)
        return [model for model in pair if model != NOBODY and self.state.bodies.on_table[model]]

    def evader(self) -> int:
        """The model that may move out of turn, because it is charged or by an ability; or NOBODY."""
        state = self.state
        return int(state.tasks[state.task_count - 1].target) if state.phase == Phase.EVADE else NOBODY

    def inches_to_evade(self) -> int:
        return int(self.state.tasks[self.state.task_count - 1].option)

    def markers_against(self, model: int, *, spent: bool = False) -> int:
        """How many of its markers can hinder its likeliest attack. With `spent`, they are removed."""
        slot = next(iter(self.weapons_of(self.present(model))), RELIC)
        return hinder(self.state, self.setup, model, slot, spent)

    def misses_matter(self) -> bool:
        """Whether a model of the Horde's on the table has an ability that answers a miss."""
        rows, horde = self.setup.clauses.rows, slice(self.setup.first[HORDE], self.setup.end[HORDE])
        owners = rows["slots"][rows["trigger"] == Trigger.IS_MISSED].any(axis=0)
        return bool((owners[horde] & self.state.bodies.on_table[horde]).any())

    def is_tough(self, model: int) -> bool:
        """Whether it would survive its next Out of Action."""
        return bool(
            softened(self.state, self.setup, model, int(Injury.OUT_OF_ACTION)) != Injury.OUT_OF_ACTION
        )

    def weapons_of(self, model: int) -> list[int]:
        """Its slots, the likeliest first: blades in melee and otherwise guns, and blasts last."""
        engaged, weapons = is_engaged(self.state, model), self.setup.profiles[model].weapons
        slots = [
            slot
            for slot in range(self.setup.profiles[model].weapon_count)
            if holds(self.state, self.setup, model, slot)
        ]
        return sorted(
            slots,
            key=lambda slot: (
                not (weapons[slot].melee if engaged else weapons[slot].range),
                weapons[slot].blast,
            ),
        )

    def is_at_exit(self, model: int) -> bool:
        doors = self.setup.entrances[["x", "y"]][: self.setup.entrance_count].tolist()
        return any(self._gap(model, x, y) <= DOORWAY + _SKETCHY for x, y in doors)

    def nearest_relics(self, model: int) -> tuple[int, float]:
        """The nearest cache that has any and the gap to it, or NOBODY."""
        caches = enumerate(self.state.caches[: self.state.cache_count])
        gaps = [
            (number, self._gap(model, cache.x, cache.y) - cache.radius)
            for number, cache in caches
            if cache.relics
        ]
        return min(gaps, key=lambda found: found[1], default=(NOBODY, math.inf))

    def is_at_relics(self, model: int, moves: int = 0) -> bool:
        """Whether it touches some, or did so many moves ago."""
        reach = TOUCHING + _SKETCHY + moves * self.setup.profiles[model].movement
        return bool(self.nearest_relics(model)[1] <= reach)

    def is_within_a_move(self, x: float, y: float) -> bool:
        """Whether one Move of a band's model could reveal a token there."""
        present = self.state.bodies.on_table[: self.setup.first[HORDE]].nonzero()[0]
        reach = REVEAL + MARKER_RADIUS + self.setup.profiles["movement"]
        return any(self._gap(model, x, y) <= reach[model] for model in present)

    def nearest_crate(self, x: float, y: float) -> int:
        crates = self.setup.crates[["x", "y"]][: self.setup.crate_count].tolist()
        return min(range(len(crates)), key=lambda crate: math.dist(crates[crate], (x, y)))

    def _gap(self, model: int, x: float, y: float) -> float:
        bodies = self.state.bodies
        return math.dist((x, y), (bodies.x[model], bodies.y[model])) - float(bodies.radius[model])

    def may_activate(self, model: int) -> bool:
        """Whether a band's model could begin its activation, or join its fireteam partner's."""
        state = self.state
        if state.turn == 0 or state.to_move <= HORDE or state.models[model].seat == HORDE:
            return False
        if state.phase == Phase.ACT:
            return state.partner == NOBODY and partner_of(state, self.setup, int(state.active)) == model
        return bool(state.phase == Phase.CHOOSE and self.is_ready(model))

    def activate(self, model: int) -> None:
        """Allies may take their turns in any order."""
        if not self.may_activate(self.number(model)):
            raise InputError(say("{name} cannot activate now.", name=model_name(self.setup, model)))
        self._begin_in_place(model)

    def _begin_in_place(self, model: int) -> None:
        """An ability that forces a charge is announced, but the charge is left for the players to make."""
        begin_acting(self.state, self.setup, model)
        deeds = self.state.models[model].deeds
        moved, deeds.moved = deeds.moved, True
        self.play_on()
        deeds.moved = moved

    def forced_charge(self, activation: Command) -> ForcedCharge | None:
        """The charge that an ability would make a model declare as it activates."""
        trial, model, rows = self.table.copy(), int(activation.actor), self.setup.clauses.rows
        events, state = trial.play(activation), trial.position
        abilities = [event.value for event in events if event.kind == EventKind.ABILITY]
        targets = [event.target for event in events if event.kind == EventKind.CHARGED]
        targets += [task.target for task in state.tasks[: state.task_count] if task.step == Step.CHARGE_MOVE]
        if not targets:
            return None
        roused = Referee(self.table.copy())
        roused._begin_in_place(model)
        clause = next(int(row) for row in abilities if rows[row].effect == Effect.CHARGE)
        return ForcedCharge(roused.table, make_command(Order.CHARGE, model, int(targets[0])), clause)

    def specials_of(self, model: int) -> list[Special]:
        """Those left to a model that is acting."""
        state, setup = self.state, self.setup
        options = special_actions(setup, model) if state.phase == Phase.ACT and model in self.acting() else []
        specials = [
            Special(
                option, self._targets(model, option), is_aimed(setup, option), _has_critical(setup, option)
            )
            for option in options
            if not special_refusal(state, setup, model, option)
        ]
        return [special for special in specials if special.targets]

    def _targets(self, model: int, option: int) -> dict[int, Refusal]:
        bodies, action = self.state.bodies, self.setup.clauses.rows[max(option - FIRST_ACTION, 0)]
        others = bodies.on_table[:MAX_MODELS].nonzero()[0].tolist()
        if option >= FIRST_ACTION and action.about_other:
            others = [other for other in others if action.others[other]]
        others.sort(key=lambda other: (other == model, self._gap(model, bodies.x[other], bodies.y[other])))
        refusals = [
            (other, Refusal.of(special_target_refusal(self.state, self.setup, model, option, other)))
            for other in (NOBODY, *others)
        ]
        refusals.sort(key=lambda pair: pair[1] != Refusal.NONE)
        return {other: refusal for other, refusal in refusals if refusal != Refusal.NO_TARGET}

    def use(self, command: Command, critical: bool = False) -> None:
        """A special action whose roll has succeeded. Its range and sight are for the players to judge."""
        specials = self.specials_of(self.present(int(command.actor)))
        if not any(each.option == command.option and command.target in each.targets for each in specials):
            raise InputError(say("{name} cannot do that now.", name=model_name(self.setup, command.actor)))
        take_effect(self.state, self.setup, command, critical)

    def end_move(self, model: int) -> None:
        if self.state.bodies.on_table[self.number(model)]:
            record = self.state.models[model]
            if model in self.acting():  # so that a hint offers only what is left
                record.deeds.dashed, record.deeds.moved = record.deeds.moved, True
            arrive(self.state, self.setup, model)

    def end_activation(self) -> None:
        for model in {self.state.active, self.state.partner} - {NOBODY}:
            self.state.models[model].deeds.over = True

    def set_activated(self, model: int, activated: bool) -> None:
        record = self.state.models[self.number(model)]
        record.deeds = ActionsTaken.blank()
        record.deeds.activated = record.deeds.over = activated

    def mark(self, model: int, activated: bool | None = None, **condition: int) -> None:
        """Set fields of a model's record, such as `blood` or `down`."""
        record = self.state.models[self.present(model)]
        for name, value in condition.items():
            record[name] = value
        if activated is not None:
            self.set_activated(model, activated)

    def injure(self, model: int, injury: Injury | None, weapon: tuple[int, int] | None = None) -> None:
        """A line of the injury table before TOUGH and its like, or None for a miss.

        `weapon` is an attacker and its slot.
        """
        attacker, slot = weapon or (NOBODY, 0)
        if weapon and not holds(self.state, self.setup, self.present(attacker), slot):
            raise InputError(say(Refusal.NO_WEAPON.text))
        rolled = _MISSED if injury is None else int(injury)
        suffer(self.state, self.setup, self.present(model), rolled, attacker, slot)

    def guard_question(self, attacker: int, slot: int, target: int) -> Table | None:
        """A copy on which the target's side is asked whether a bodyguard takes this hit, if one could."""
        if not is_guarded_from(self.state, self.setup, attacker, slot, target):
            return None
        trial = self.table.copy()
        ask_for_guard(trial.position, trial.setup, attacker, slot, target)
        trial.refresh()
        return trial

    def leave(self, model: int) -> None:
        """A band's model walks out. One of the Horde's goes back in the box, and may be revealed again."""
        if self.state.models[self.present(model)].seat != HORDE:
            remove(self.state, self.setup, model, int(Fate.LEFT))
        else:
            self.mark(model, activated=False, blood=0, infection=0, blessings=0, reprieved=False)
            self.remove(model, Fate.NONE)

    def reveal(self, token: int) -> None:
        if self._token(token).on_table:
            reveal(self.state, self.setup, token)

    def stock(self, cache: int | None, relics: int, to: tuple[float, float] | None) -> None:
        """Set a crate's relics, or lift a dropped one. With `to`, a relic is then laid there."""
        if cache is not None and cache < self.state.cache_count:
            self.state.caches[cache].relics = relics if cache < self.setup.crate_count and not to else 0
        if to:
            self.drop_relic(*self.on_floor(*to))

    def set_force(self, seat: int, shaken: bool, relics_out: int) -> None:
        if seat > self.setup.bands or (seat == HORDE and relics_out):
            raise InputError(say("There is no such band."))
        self.state.forces[seat].shaken, self.state.forces[seat].relics_out = shaken, relics_out

    def hand_over(self, side: Literal["bands", "horde", "end"]) -> None:
        """Say who activates next; with "end", nobody else does this turn."""
        state = self.state
        ready = state.bodies.on_table[:MAX_MODELS] & ~state.models["deeds"]["activated"]
        seats = state.models["seat"][ready]
        seats = seats if side == "end" else seats[(seats == HORDE) == (side == "horde")]
        if len(seats):
            self.resume(int(seats[0]))
        elif side != "end":
            raise InputError(say("That side has no model left to activate this turn."))
        if side == "end":
            self.end_activation()
            state.models["deeds"]["activated"] |= ready

    def take_relic(self, model: int) -> None:
        """From the nearest place that has one."""
        state = self.state
        if state.models[self.present(model)].relic or state.models[model].seat == HORDE:
            raise InputError(say("A model carries one relic at most, and the Horde carries none."))
        if (cache := self.nearest_relics(model)[0]) == NOBODY:
            raise InputError(say("There is no relic left to take."))
        take_relic(state, model, cache)

    def overrule(self, claim: Claim, attacker: int, target: int, holds: bool) -> None:
        """The oldest verdict makes way once there are too many."""
        state, pair = self.state, [self.present(attacker), self.present(target)]
        if state.verdict_count == MAX_VERDICTS:
            state.verdicts[:-1], state.verdict_count = state.verdicts[1:].copy(), MAX_VERDICTS - 1
        verdict = state.verdicts[state.verdict_count]
        verdict.claim, verdict.holds, verdict.attacker, verdict.target = claim, holds, attacker, target
        verdict.spots[:, 0], verdict.spots[:, 1] = state.bodies.x[pair], state.bodies.y[pair]
        state.verdict_count += 1

    def take_over(self, position: Any) -> None:
        """Copy in a position from another drawing of the same table, whose crates have the same letters."""
        state, crates = self.state, self.setup.crates[: self.setup.crate_count]
        for name in Crawl.fields:
            state[name] = position[name]
        for cache, crate in zip(state.caches, crates, strict=False):
            cache.x, cache.y = crate.x, crate.y
        for model in range(self.setup.end[HORDE]):
            if state.bodies.on_table[model]:
                self.stand(model, state.bodies.x[model], state.bodies.y[model])

    def play_on(self) -> None:
        if self.state.turn > 0 and not self.table.over:
            find_next_decision(self.state, self.setup)
        self.table.refresh()


def special_actions(setup: Setup, model: int) -> list[int]:
    """The options of USE that a model has."""
    own = [
        ability for ability in range(FIRST_SPECIAL, LAST_SPECIAL + 1) if setup.profiles[model].has[ability]
    ]
    rows = setup.clauses.rows
    return own + [FIRST_ACTION + row for row in range(setup.clauses.actions) if rows[row].slots[model]]


def _has_critical(setup: Any, option: int) -> bool:
    rows = setup.clauses.rows
    effects = rows[(rows["trigger"] == Trigger.THEN) & (rows["action"] == option - FIRST_ACTION)]
    return option == Ability.LAY_ON_HANDS or bool(((effects["facts"] >> Fact.CRITICAL) & 1).any())


def playable_models(state: Crawl, setup: Setup) -> list[int]:
    """The models that the seat to move may deploy, activate or act with."""
    own = range(setup.first[state.to_move], setup.end[state.to_move])
    return [model for model in own if is_playable(state, setup, model)]


@kernel
def is_playable(state: Crawl, setup: Setup, model: int) -> bool:
    if state.phase == Phase.DEPLOY:
        return may_deploy(state, setup, model)
    if state.phase == Phase.CHOOSE:
        return activation_refusal(state, setup, model, NOBODY) == Refusal.NONE
    return state.phase == Phase.ACT and may_act(state, model)


@kernel
def begin_acting(state: Crawl, setup: Setup, model: int) -> None:
    if state.phase == Phase.ACT:
        state.partner = model
        rouse(state, setup, model)
    else:
        state.to_move = state.band = state.models[model].seat
        state.phase = Phase.ACT
        activate(state, setup, model, NOBODY)


@kernel
def suffer(state: Crawl, setup: Setup, model: int, rolled: int, attacker: int, slot: int) -> None:
    hit = imagine(local(Task), Order.USE, model if state.active == NOBODY else state.active, model, NO_WEAPON)
    if attacker != NOBODY:
        reported_attack(hit, state, setup, attacker, slot, model)
        deeds = state.models[attacker].deeds  # so that a hint offers only what is left
        if hit.order == Order.FIGHT:
            deeds.fought = True
        else:
            deeds.shoot_actions, deeds.gun = 1, slot
    if rolled != _MISSED:
        hit.step = Step.INJURY_ROLL
        on_injury(state, setup, Effect.INJURY_DICE, hit, True)
        on_injury(state, setup, Effect.INJURY_MODIFIER, hit, True)
        inflict(state, setup, hit, rolled)
    elif attacker != NOBODY:
        announce_outcome(state, setup, Trigger.IS_MISSED, hit)


@kernel
def is_guarded_from(state: Crawl, setup: Setup, attacker: int, slot: int, target: int) -> bool:
    return is_guarded(state, setup, reported_attack(local(Task), state, setup, attacker, slot, target))


@kernel
def ask_for_guard(state: Crawl, setup: Setup, attacker: int, slot: int, target: int) -> None:
    hit = reported_attack(local(Task), state, setup, attacker, slot, target)
    hit.step = Step.INJURY_ROLL
    copy_into(push(state, hit.step, hit.order, attacker, target, slot), hit)
    asks_question(state, setup, in_hand(state))


@kernel
def hinder(state: Crawl, setup: Setup, model: int, slot: int, spent: bool) -> int:
    roll = reported_attack(local(Task), state, setup, model, slot, nearest_enemy(state, model)[0])
    markers = spendable(state, setup, roll, Phase.HINDER)
    if spent:
        spend(state, setup, roll, markers, False)
    return markers


@kernel
def take_effect(state: Crawl, setup: Setup, command: Command, critical: bool) -> None:
    action = local(Task)
    copy_into(action, begin_special(state, setup, command.actor, command.option, command.target))
    state.task_count -= 1
    action.x, action.y, action.critical = command.points[0, 0], command.points[0, 1], critical
    perform(state, setup, action)


@kernel
def find_next_decision(state: Crawl, setup: Setup) -> None:
    """After a report, which may have ended an activation, a turn or the game."""
    actor, partner, seat, phase = state.active, state.partner, state.to_move, state.phase
    if phase == Phase.CHOOSE or phase == Phase.CREEP:  # what an injury sets off there asks no question
        while not resolve_tasks(state, setup):
            pass
        state.to_move, state.phase = seat, phase
    if is_settled(state, setup):
        state.active = state.partner = NOBODY
        end_game(state, setup)
    elif state.phase == Phase.CREEP:
        next_creep(state, setup, state.creeping)
    elif state.phase == Phase.CHOOSE and not has_ready_model(state, setup, state.to_move):
        next_activation(state, setup, True)
    elif state.phase == Phase.ACT:
        carry_on(state, setup)
    advise(state, setup, actor, partner)
