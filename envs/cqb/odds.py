"""The distances and odds of any legal command, worked out by the rules' own kernels for narration."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Command, make_command
from wargym.envs.core.records import Bool, Float64, Int64, Record
from wargym.envs.cqb.codes import Order, Refusal
from wargym.envs.cqb.rules.activation import passing_model
from wargym.envs.cqb.rules.attacks import (
    blow_refusal,
    is_in_melee,
    is_off_hand,
    retreat_chances,
    shot_refusal,
)
from wargym.envs.cqb.rules.chances import attack_chances, imagine, injury_chances, success_chances
from wargym.envs.cqb.rules.charge import charge_chance, inches_needed, roll_needed, trace_charge
from wargym.envs.cqb.rules.injury import DOWN_FROM, MINOR_FROM, OUT_FROM, injury_dice, injury_modifier
from wargym.envs.cqb.rules.kit import holds, is_burdened, weapon_of
from wargym.envs.cqb.rules.markers import add_markers, subject_of
from wargym.envs.cqb.rules.measure import distance, has_cover, is_engaged
from wargym.envs.cqb.rules.movement import trace_exit, trace_move
from wargym.envs.cqb.rules.rolls import KEPT
from wargym.envs.cqb.rules.success import aimed_at, is_long_shot, is_risky, needs_roll, success_dice
from wargym.envs.cqb.rules.tasks import in_hand
from wargym.envs.cqb.rules.tokens import creep_end, creeping_token
from wargym.envs.cqb.state import RELIC, Crawl, Phase, Setup, Step, Task
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import gap
from wargym.envs.ground.routes import Route, route_end


class Forecast(Record):
    inches: Float64
    x: Float64  # where a move ends
    y: Float64
    roll_needed: Int64  # by a charge
    dice: Int64  # DICE or INJURY DICE
    chance: Float64
    kill: Float64
    subject: Int64  # the model that a PASS or an answer is about
    injures: Bool  # the roll is an injury roll
    rolled: Bool
    risky: Bool
    into_melee: Bool  # a shot that may go at a friend
    cover: Bool  # the target has it
    long_range: Bool
    blast: Float64  # its radius


@kernel
def forecast(out: Forecast, state: Crawl, setup: Setup, command: Command) -> None:
    order, model, route = command.kind, command.actor, local(Route)
    if order == Order.MOVE:
        trace_move(route, state, setup, command)
        out.inches, (out.x, out.y) = route.cost, route_end(route)
    elif order == Order.LEAVE:
        trace_exit(route, state, setup, model, command.target)
        out.inches = route.cost
    elif order == Order.CHARGE:
        trace_charge(route, state, setup, model, command.target)
        out.inches = inches_needed(route)
        out.rolled = not is_burdened(state, setup, model)
        out.roll_needed = roll_needed(state, setup, model, out.inches)
        out.chance = charge_chance(state, setup, model, out.inches)
    elif order == Order.RETREAT:
        out.kill = 1 - retreat_chances(state, setup, model)[0]
    elif order == Order.CREEP:
        x, y, _ = creeping_token(state)
        out.x, out.y = creep_end(state, setup, command)
        out.inches = distance(x, y, out.x, out.y)
    elif order == Order.SHOOT or order == Order.FIGHT:  # which a player may ask about at any time
        forecast_action(out, state, setup, command)
    elif state.phase == Phase.EVADE:
        out.subject = in_hand(state).target
    elif state.phase >= Phase.GUARD:
        forecast_answer(out, state, setup, command)
    elif state.phase == Phase.ACT and order == Order.PASS:
        out.subject = passing_model(state, model)
    elif state.phase == Phase.ACT:
        forecast_action(out, state, setup, command)


@kernel
def forecast_action(out: Forecast, state: Crawl, setup: Setup, command: Command) -> None:
    order, model = command.kind, command.actor
    task = imagine(local(Task), order, model, command.target, command.option)
    task.x, task.y = command.points[0, 0], command.points[0, 1]
    task.off_hand = is_off_hand(state.models[model].deeds, order, command.option)
    forecast_success(out, state, setup, task)
    if order == Order.SHOOT or order == Order.FIGHT:
        out.kill = attack_chances(state, setup, task)[1]
        out.inches = gap(base_of(state.bodies, model), aimed_at(state, task))
        out.cover = task.target != NOBODY and has_cover(state, setup, task.target, model)
    if order == Order.SHOOT:
        out.into_melee = task.target != NOBODY and is_in_melee(state, model, task.target)
        gun = weapon_of(setup, model, command.option)
        out.long_range, out.blast = is_long_shot(state, task, gun), gun.blast


@kernel
def forecast_answer(out: Forecast, state: Crawl, setup: Setup, command: Command) -> None:
    task = local(Task)
    copy_into(task, in_hand(state))
    out.subject, out.injures = subject_of(task), task.step == Step.INJURY_ROLL
    if command.kind == Order.GUARD:
        task.target = command.actor
    elif command.kind != Order.PASS:
        add_markers(task, state.phase, command.option, command.kind == Order.BLOODBATH)
    if task.step == Step.SUCCESS_ROLL:
        forecast_success(out, state, setup, task)
    else:
        out.dice, out.kill = injury_dice(state, setup, task), injury_chances(state, setup, task)[0]


@kernel
def forecast_success(out: Forecast, state: Crawl, setup: Setup, task: Task) -> None:
    out.rolled, out.risky = needs_roll(setup, task), is_risky(state, setup, task)
    out.dice, out.chance = success_dice(state, setup, task), success_chances(state, setup, task)[0]


def foresee(state: Crawl, setup: Setup, command: Command) -> Forecast:
    foreseen = Forecast.blank()
    forecast(foreseen, state, setup, command)
    return foreseen


def attacks_on(state: Crawl, setup: Setup, model: int, target: int) -> list[tuple[Command, Forecast]]:
    """The shots, charge and blows that range and sight allow, whatever the model has done this turn."""
    shots, blows = (
        [make_command(order, model, target, option=slot) for slot in range(RELIC + 1)]
        for order in (Order.SHOOT, Order.FIGHT)
    )
    commands = [*shots, make_command(Order.CHARGE, model, target), *blows]
    return [
        (command, foresee(state, setup, command)) for command in commands if is_open(state, setup, command)
    ]


@kernel
def is_open(state: Crawl, setup: Setup, command: Command) -> bool:
    """A blow is, if the target is in melee with the model or could be charged."""
    model, target, slot = command.actor, command.target, command.option
    engaged = is_engaged(state, model)
    if command.kind != Order.CHARGE and not holds(state, setup, model, slot):
        return False
    if command.kind == Order.SHOOT:
        loaded = weapon_of(setup, model, slot).range > 0 and (slot == RELIC or not engaged)
        return loaded and shot_refusal(state, setup, model, slot, target) == Refusal.NONE
    charges = not engaged and trace_charge(local(Route), state, setup, model, target) == Refusal.NONE
    if command.kind == Order.CHARGE:
        return charges
    return weapon_of(setup, model, slot).melee and (
        charges or blow_refusal(state, setup, model, target) == Refusal.NONE
    )


@kernel
def reported_attack(task: Task, state: Crawl, setup: Setup, model: int, slot: int, target: int) -> Task:
    """An attack of which only the weapon is known. One that can do both strikes in melee, and else shoots."""
    weapon = weapon_of(setup, model, slot)
    strikes = weapon.melee and (weapon.range == 0 or is_engaged(state, model))
    imagine(task, Order.FIGHT if strikes else Order.SHOOT, model, target, slot)
    task.x, task.y, _ = aimed_at(state, task)
    return task


@kernel
def injury_needs(state: Crawl, setup: Setup, model: int, slot: int, target: int) -> tuple[int, int, int, int]:
    """A plain hit's INJURY DICE, and the least totals on the dice for a minor hit, Down and Out of Action."""
    hit = reported_attack(local(Task), state, setup, model, slot, target)
    modifier = injury_modifier(state, setup, hit)
    return (
        injury_dice(state, setup, hit),
        max(MINOR_FROM - modifier, KEPT),
        DOWN_FROM - modifier,
        OUT_FROM - modifier,
    )
