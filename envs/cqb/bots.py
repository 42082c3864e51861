"""The scripted players. Each gives every action on the menu a score, and takes the best."""

from wargym.envs.core.dice import Dice
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command, Menu, best_by
from wargym.envs.cqb.codes import Goal, Order
from wargym.envs.cqb.menu.features import Features
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.state import HORDE, Crawl, Phase, Setup

NEVER = -1.0  # less than passing scores


@kernel
def by_the_book(state: Crawl, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """Charge if it can; otherwise shoot, then take cover. In a band's seat it fights the same way."""
    command, row = menu.commands[action], menu.features[action]
    if state.phase == Phase.CHOOSE:
        return -row.enemy_distance
    if state.phase == Phase.HINDER or state.phase == Phase.HELP:
        return row.cost + (command.kind == Order.BLOODBATH)
    if state.phase == Phase.CREEP:
        return 1.0 if command.kind == Order.CREEP and command.option == Goal.ENEMY else -row.moves
    if state.phase != Phase.ACT or command.kind == Order.PASS:
        return 0.0
    deeds = state.models[command.actor].deeds
    nearest_then_hardest = -row.enemy_distance + row.harm / 1e4
    if command.kind == Order.FIGHT:
        return 40 + nearest_then_hardest
    if command.kind == Order.CHARGE and deeds.shoot_actions == 0:
        return 30 + nearest_then_hardest
    if command.kind == Order.SHOOT and not deeds.charged and row.cost == 0:
        return 20 + nearest_then_hardest
    if command.kind == Order.MOVE and deeds.shoot_actions > 0:
        return 10.0 if command.option == Goal.COVER or command.option == Goal.HIDING else NEVER
    advances = command.kind == Order.MOVE and command.option == Goal.ENEMY and not deeds.fought
    return 10.0 if advances else NEVER


@kernel
def immediate_gain(state: Crawl, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """Damage, relics and ground, as each comes. Nothing is weighed against what may follow it."""
    command, row = menu.commands[action], menu.features[action]
    gain = row.harm + row.takes * row.chance + 2 * row.leaves * row.bearer - row.shoots * row.cost
    if state.phase == Phase.DEPLOY:
        return row.slack
    if state.to_move != HORDE:
        return gain + 0.3 * row.progress * row.assigned
    if state.phase == Phase.CHOOSE or state.phase == Phase.CREEP:
        return gain - 0.001 * row.enemy_distance
    return gain + 0.001 * row.progress * (command.kind == Order.DASH or command.option == Goal.ENEMY)


@kernel
def club_player(state: Crawl, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    command, row = menu.commands[action], menu.features[action]
    if state.phase == Phase.EVADE:  # only a move that an ability allows can serve an errand
        return row.enemy_distance + row.assigned * (3 + row.progress)
    if state.phase >= Phase.GUARD:
        return row.harm - 0.1 * row.cost  # a marker that is kept will serve another roll
    return hunter(state, command, row) if state.to_move == HORDE else raider(state, command, row)


@kernel
def raider(state: Crawl, command: Command, row: Features) -> float:
    """Run the errand: first what is free, then the move, and what could end the activation last."""
    order = command.kind
    if order == Order.DEPLOY:
        return row.progress
    if order == Order.ACTIVATE:
        return 2 * row.bearer + row.arrives + 0.5 * row.assigned - row.enemy_distance + row.uses
    if order == Order.LEAVE and not row.bearer:  # the wounded with no relic in reach spare their band a loss
        return 9.0 if row.hope == 0 and row.wounds > 0 else NEVER
    if order == Order.LEAVE or order == Order.TAKE:
        return 50.0
    if order == Order.SHOOT or order == Order.FIGHT or order == Order.USE:
        if row.harm <= 0 or row.cost > 0 or (order == Order.USE and command.option == Ability.LOUDSPEAKERS):
            return NEVER
        return (20 if row.risk == 0 else 2) + row.harm
    if row.assigned:
        if row.progress < 0.01:
            return NEVER
        if order == Order.DASH:
            return 5.0
        if order == Order.RETREAT:
            return 9.0
        return (
            10 + row.progress + row.arrives * (2 if order == Order.MOVE else row.chance) - 0.05 * row.exposure
        )
    return NEVER if row.slack != 0 or row.progress != 0 or row.bearer else escort(command, row)


@kernel
def escort(command: Command, row: Features) -> float:
    """A model with no relic to fetch in time goes for the enemies nearest to a bearer."""
    if command.kind == Order.CHARGE:
        return 10 + row.harm + 0.1 * row.chance if row.chance >= 0.5 else NEVER
    if command.kind == Order.MOVE and command.option in (Goal.ENEMY, Goal.FRIEND, Goal.SCREEN_BEARER):
        return 8 - row.bearer_distance - row.enemy_distance
    return (
        1.0
        if command.kind == Order.DASH and row.enemy_distance > 0.5
        else -row.moves - row.retreats - row.dashes
    )


@kernel
def hunter(state: Crawl, command: Command, row: Features) -> float:
    """Attack where it hurts most, which is a bearer or the wounded; otherwise stand in a bearer's way."""
    order = command.kind
    if order == Order.ACTIVATE:
        return row.harm + 0.05 * row.bearer - 0.01 * row.bearer_distance - 0.01 * row.enemy_distance
    if state.phase == Phase.CREEP:
        return 0.3 * row.blocks - row.enemy_distance
    if order == Order.FIGHT or order == Order.SHOOT or order == Order.USE:
        return 1 + row.harm if row.harm > 0 else NEVER
    if order == Order.CHARGE:
        return 1 + row.harm + row.chance * (0.05 + 0.15 * row.bearer)  # it must retreat to get away
    if order == Order.DASH:
        return 0.01 if row.progress > 0 else NEVER
    if order == Order.MOVE:
        return 0.5 + 0.2 * row.blocks - 0.1 * row.bearer_distance - 0.1 * row.enemy_distance
    return -row.retreats


BOTS = {
    "rulebook": best_by(by_the_book),
    "greedy": best_by(immediate_gain),
    "scripted": best_by(club_player),
}
