"""A few taps of an evening that nobody sees, so that no kernel is compiled while players wait."""

from wargym.envs.core.menu import make_command
from wargym.envs.cqb.codes import Injury, Order
from wargym.envs.cqb.files.maps.checks import Walks
from wargym.envs.cqb.files.maps.load import generate_map
from wargym.envs.cqb.narration import whereabouts
from wargym.envs.cqb.odds import attacks_on, foresee, injury_needs
from wargym.envs.cqb.referee import Referee, ask_for_guard
from wargym.envs.cqb.state import HORDE
from wargym.envs.ground.bodies import gap_between
from wargym.web.horde.scenario import LEVELS, Scenario, horde_agent
from wargym.web.horde.session import Session
from wargym.web.horde.updates import Activate, Begin, Carry, EndMove, Reveal


def warm_up(scenario: Scenario) -> None:
    dungeon = generate_map(0)
    Walks(dungeon).between(dungeon.entrances[0], dungeon.crates[0])
    session = Session.new(scenario, LEVELS[0], False, 0)
    session.carry_out(
        [Begin(), Reveal(token=0), Activate(model=0), EndMove(model=0), Carry(model=0, relic=True)]
    )
    table, referee = session.table, Referee(session.table)
    referee.may_activate(1)
    referee.injure(1, Injury.MINOR)
    referee.is_tough(0)
    referee.guard_question(0, 0, 1)
    ask_for_guard(table.copy().position, table.setup, 0, 0, 1)
    referee.markers_against(0)
    special = referee.specials_of(0)[0]
    Referee(table.copy()).use(make_command(Order.USE, 0, next(iter(special.targets)), option=special.option))
    injury_needs(table.position, table.setup, 0, 0, 1)
    attacks_on(table.position, table.setup, 0, 1)
    whereabouts(table.position, table.setup, 0)
    gap_between(table.position.bodies, 0, 1)
    foresee(table.position, table.setup, table.offers()[0])
    referee.leave(0)
    referee.resume(HORDE)
    for level in LEVELS:
        horde_agent(level).act(table)
