"""The features of each entry of the menu. `forecasts` fills them for attacks, and `outlook` for spots."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import ActionFeatures
from wargym.envs.core.records import Float32

TENTHS = 10.0  # harm is counted in tenths of an army
MOST = 4.0  # that any feature may be


class Features(ActionFeatures):
    passes: Float32  # 1 if it does nothing; its spot is where the model stands
    moves: Float32  # 1 for a move, a regrouping, a step or an assault from a distance
    shoots: Float32  # 1 for a shot or a bolt
    dreads: Float32  # 1 for a dread
    assaults: Float32  # 1 for an assault
    defends: Float32  # 1 for a defence
    ap_left: Float32  # the model's AP afterwards, over 3
    command_cost: Float32  # the command points that it takes, over 3
    power_cost: Float32  # 1 if it takes a point of Power
    risk: Float32  # the chance that the ground stops the move, or that the reaction fails
    harm: Float32  # the points that it is expected to destroy, in tenths of the enemy's army
    kills: Float32  # the chance that it takes the target's last wound
    stops: Float32  # the chance that it newly wounds or frightens the target
    saves: Float32  # the points that a reaction is expected to save, in tenths of the army
    target_worth: Float32  # the target's points, in tenths of its army
    target_ready: Float32  # 1 if the target has the AP and the Activation to react
    target_matters: Float32  # 1 if the target is the commander to be killed, or stands where it scores
    way: Float32  # what the target, or the model from the spot, has still to go to score, over 36 inches
    progress: Float32  # the gain in nearness to the model's best goal, 1 for 12 inches
    scores: Float32  # 1 if the spot is on an objective or in the zone to be reached
    stake: Float32  # 1 if the score hangs on this model or target being there; less where that is settled
    margin: Float32  # the side's lead in models on that objective, or the best one, over 4
    cohesion: Float32  # 1 if the spot is with the mates that have moved, 0.5 if it could regroup
    cover: Float32  # the target's, or the spot's from the nearest unit that sees it, over 4; 1 if none does
    exposure: Float32  # the wounds that it would lose there to a turn of all the enemy's fire
    firepower: Float32  # the harm of its best shot from there
    melee: Float32  # the harm of its best assault from there
    key_harm: Float32  # the harm of its best attack from there on a target that matters
    menace: Float32  # the harm that the best assault on it there would do
    fear: Float32  # the chance of failing a test of threat there
    enemy_distance: Float32  # to the target, or from the spot to the nearest enemy unit, over 24 inches


@kernel
def bounded(value: float) -> float:
    return min(max(value, -MOST), MOST)


@kernel
def stake_at(lead: float, helpers: int) -> float:
    """What one model more is worth on an objective: most where it, with so many helpers, tips the count."""
    return 1 / (1 + 0.7 * max(lead, -1 - lead - helpers, 0.0))
