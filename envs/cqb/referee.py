"""Running a game that is played on a real table. Players report what they did, and the rules do the rest."""

import math
from typing import Any

from wargym.envs.core.errors import InputError
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.language import say
from wargym.envs.core.memory import local
from wargym.envs.cqb.codes import Injury, Order
from wargym.envs.cqb.names import model_name
from wargym.envs.cqb.odds import imagine
from wargym.envs.cqb.position import Editor
from wargym.envs.cqb.rules.activation import activate, partner_of, ready_models, rouse
from wargym.envs.cqb.rules.injury import injury_markers, take_out
from wargym.envs.cqb.rules.kit import weapon_of
from wargym.envs.cqb.rules.markers import bleed
from wargym.envs.cqb.rules.measure import ENGAGED, has_cover
from wargym.envs.cqb.rules.relics import remove, take_relic
from wargym.envs.cqb.rules.success import is_long_shot
from wargym.envs.cqb.rules.tokens import reveal_near
from wargym.envs.cqb.rules.turn import carry_on, end_game, is_settled, next_activation, next_creep
from wargym.envs.cqb.state import HORDE, MAX_VERDICTS, Claim, Crawl, Deeds, Fate, Phase, Setup, Task
from wargym.envs.ground.bodies import nearest_free


class Referee(Editor):
    """Takes the players' word, and measures no move. Run it through `Table.perform`, ending in `play_on`."""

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

    def on_floor(self, x: float, y: float) -> tuple[float, float]:
        ground = self.setup.ground
        return min(max(float(x), 0.0), float(ground.width)), min(max(float(y), 0.0), float(ground.depth))

    def may_activate(self, model: int) -> bool:
        """Whether a band's model could begin its activation, or join its fireteam partner's."""
        state = self.state
        if state.turn == 0 or state.to_move <= HORDE or state.models[model].seat == HORDE:
            return False
        if state.phase == Phase.ACT:
            return state.partner == NOBODY and partner_of(state, self.setup, int(state.active)) == model
        ready = state.bodies.on_table[model] and not state.models[model].deeds.activated
        return bool(state.phase == Phase.CHOOSE and ready)

    def activate(self, model: int) -> None:
        """Allies may take their turns in any order."""
        state = self.state
        if not self.may_activate(self.number(model)):
            raise InputError(say("{name} cannot activate now.", name=model_name(self.setup, model)))
        begin_acting(state, self.setup, model)

    def end_move(self, model: int) -> None:
        if self.state.bodies.on_table[self.number(model)]:
            self.state.models[model].dug_in = False
            reveal_near(self.state, self.setup, model)

    def end_activation(self) -> None:
        for model in {self.state.active, self.state.partner} - {NOBODY}:
            self.state.models[model].deeds.over = True

    def set_activated(self, model: int, activated: bool) -> None:
        record = self.state.models[self.number(model)]
        record.deeds = Deeds.blank()
        record.deeds.activated = record.deeds.over = activated

    def injure(self, model: int, injury: Injury) -> None:
        suffer(self.state, self.setup, self.present(model), int(injury))

    def leave(self, model: int) -> None:
        remove(self.state, self.setup, self.present(model), int(Fate.LEFT))

    def take_relic(self, model: int) -> None:
        """From the nearest place that has one."""
        state, bodies = self.state, self.state.bodies
        if state.models[self.present(model)].relic or state.models[model].seat == HORDE:
            raise InputError(say("A model carries one relic at most, and the Horde carries none."))
        away = {
            number: math.dist((cache.x, cache.y), (bodies.x[model], bodies.y[model]))
            for number, cache in enumerate(state.caches[: state.cache_count])
            if cache.relics > 0
        }
        if not away:
            raise InputError(say("There is no relic left to take."))
        take_relic(state, model, min(away, key=away.__getitem__))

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
        """Copy in a position from another drawing of the same table."""
        state, crates = self.state, self.setup.crates[: self.setup.crate_count]
        for name in Crawl.fields:
            state[name] = position[name]
        left = [(float(old.x), float(old.y), int(old.relics)) for old in state.caches[: len(crates)]]
        for cache, crate in zip(state.caches, crates, strict=False):
            cache.x, cache.y = crate.x, crate.y
            nearest = min((math.dist(old[:2], (crate.x, crate.y)), old) for old in left)[1]
            cache.relics = nearest[2]
            left.remove(nearest)
        for model in range(self.setup.end[HORDE]):
            if state.bodies.on_table[model]:
                self.stand(model, state.bodies.x[model], state.bodies.y[model])

    def play_on(self) -> None:
        if self.state.turn > 0 and not self.table.over:
            find_next_decision(self.state, self.setup)
        self.table.refresh()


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
def suffer(state: Crawl, setup: Setup, model: int, injury: int) -> None:
    """The result that the players read off the injury table. They add a weapon's own markers themselves."""
    victim = state.models[model]
    if injury == Injury.OUT_OF_ACTION:
        take_out(state, setup, model if state.active == NOBODY else state.active, model)
    else:
        bleed(victim, injury_markers(victim, injury))
        victim.down |= injury == Injury.DOWN


@kernel
def find_next_decision(state: Crawl, setup: Setup) -> None:
    """After a report, which may have ended an activation, a turn or the game."""
    if is_settled(state, setup):
        state.active = state.partner = NOBODY
        end_game(state, setup)
    elif state.phase == Phase.CREEP:
        next_creep(state, setup, state.creeping)
    elif state.phase == Phase.CHOOSE and ready_models(state, setup, state.to_move) == 0:
        next_activation(state, setup, True)
    elif state.phase == Phase.ACT:
        carry_on(state, setup)


@kernel
def judge_attack(state: Crawl, setup: Setup, attacker: int, target: int, slot: int) -> tuple[bool, bool]:
    """Whether the target has cover, and whether a shot at it is at long range."""
    shot = imagine(local(Task), Order.SHOOT, attacker, target, slot)
    long_range = is_long_shot(state, shot, weapon_of(setup, attacker, slot))
    return has_cover(state, setup, target, attacker), long_range
