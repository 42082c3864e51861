"""The odds of any legal command, for a person to read."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Bool, Float32, Int16, Record
from wargym.envs.squad.codes import Act
from wargym.envs.squad.menu.features import Features
from wargym.envs.squad.menu.forecasts import expected_kills, judge_attack, risk_ahead, wound_worth
from wargym.envs.squad.rules.attacks import cover_against, needs_estimate
from wargym.envs.squad.rules.movement import point_count
from wargym.envs.squad.rules.officers import shortfall_price
from wargym.envs.squad.rules.reactions import reaction_chance, reaction_price
from wargym.envs.squad.rules.refusals import ap_needed, ap_price, is_attack
from wargym.envs.squad.state import Battle, Setup, reacting


class Odds(Record):
    """An attack's are those of a range judged by eye, and of a target that does not react."""

    ap: Int16  # the price of an action in the model's own turn
    command_points: Int16  # what its officers pay for it
    too_slow: Float32  # the chance that a reaction fails
    stopped: Float32  # the chance that the ground stops a straight move
    stops: Float32  # the chance that an attack newly wounds or frightens
    kills: Float32  # the chance that it takes the target's last wound
    wounds: Float32  # the wounds that it takes on average, or that a defence saves
    needs_estimate: Bool


def odds_of(state: Battle, setup: Setup, command: Command) -> Odds:
    _work_out(odds := Odds.blank(), state, setup, command)
    return odds


@kernel
def _work_out(odds: Odds, state: Battle, setup: Setup, command: Command) -> None:
    kind, model, last = command.kind, command.actor, point_count(command) - 1
    odds.ap = ap_price(setup, kind, model, command.option)
    if reacting(state) and kind in (Act.SHOOT, Act.DEFEND, Act.STEP):
        odds.too_slow = 1 - reaction_chance(state, setup, model)
        odds.command_points = reaction_price(state, setup, model)
    elif odds.ap:
        needed = ap_needed(state, setup, kind, model, command.option)
        odds.command_points = shortfall_price(state, setup, model, needed)
    if kind in (Act.MOVE, Act.STEP, Act.DISPERSE):
        odds.stopped = risk_ahead(state, setup, model, command.points[last, 0], command.points[last, 1])
    elif kind == Act.DEFEND:
        kind, enemy = state.declared.kind, state.declared.actor
        cover = cover_against(state, setup, enemy, model)
        odds.wounds = expected_kills(state, setup, kind, enemy, model, cover, False)
        odds.wounds -= expected_kills(state, setup, kind, enemy, model, cover, True)
    elif is_attack(kind):
        row = local(Features)
        judge_attack(row, state, setup, kind, model, command.target, command.option)
        odds.stops, odds.kills = row.stops, row.kills
        odds.wounds = row.harm / wound_worth(setup, command.target)
        odds.needs_estimate = needs_estimate(setup.profiles[model], kind)
