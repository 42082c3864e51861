"""What a person is asked, which models may answer, and what a spot is near."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Codes
from wargym.envs.ground.layout import piece_at
from wargym.envs.squad.codes import Phase
from wargym.envs.squad.rules.attacks import COVER_REACH
from wargym.envs.squad.rules.missions import gap_to_enemy_zone, gap_to_objective
from wargym.envs.squad.rules.refusals import is_able
from wargym.envs.squad.state import MAX_MODELS, Battle, Setup, army_of


class Decision(Codes):
    MOVE = "which model moves, and where"
    SHOOT = "which model shoots or uses a power, and at what"
    ASSAULT = "which model assaults, and what"
    REGROUP = "which model regroups or disperses"
    MOVE_AGAIN = "once all have moved, whether an officer orders a second move"
    REACT = "which model reacts to the declared action"
    DEPLOY = "which unit deploys, and where"


class Landmark(Codes):
    NONE = ""
    OBJECTIVE = "an objective"
    TERRAIN = "a piece of terrain"
    ENEMY_ZONE = "the enemy's deployment zone"


def decision(state: Battle) -> Decision:
    """What the side to move decides, in a game that is not over."""
    if state.undeployed:
        return Decision.DEPLOY
    if state.to_move != state.active:
        return Decision.REACT
    if state.phase == Phase.MOVE and (state.actor == NOBODY or state.models[state.actor].done):
        return Decision.MOVE_AGAIN
    return Decision.of(state.phase)


def able_models(state: Battle, setup: Setup) -> list[int]:
    """The mover's models that have something to do. `Table.refusal` judges a whole command."""
    able = _able(state, setup)
    return [model for model in range(MAX_MODELS) if able >> model & 1]


@kernel
def _able(state: Battle, setup: Setup) -> int:
    models = 0
    for model in army_of(setup, state.to_move):
        models |= int(is_able(state, setup, model)) << model
    return models


@kernel
def landmark(setup: Setup, model: int, x: float, y: float) -> tuple[int, int]:
    """The `Landmark` that a model would be at, and the number of that objective or piece."""
    profile = setup.profiles[model]
    for objective in range(setup.mission.objective_count):
        if gap_to_objective(setup, objective, (x, y, profile.radius * 1.0)) <= 0:
            return Landmark.OBJECTIVE, objective
    for out in (0.0, profile.radius + COVER_REACH / 4, profile.radius + COVER_REACH * 3 / 4):
        for east, south in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            piece = piece_at(setup.ground, x + out * east, y + out * south)
            if piece != NOBODY:
                return Landmark.TERRAIN, piece
    return Landmark.ENEMY_ZONE if gap_to_enemy_zone(setup, profile.side, y) <= 0 else Landmark.NONE, NOBODY
