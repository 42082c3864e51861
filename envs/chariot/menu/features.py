"""What each candidate action leads to, as a network or a scripted bot reads it."""

from wargym.envs.core.menu import ActionFeatures
from wargym.envs.core.records import Float32

MOVE_SCALE = 10.0  # inches
EDGE_SCALE = 4.0  # inches
LEAD_SCALE = 24.0  # inches
WOUND_SCALE = 2.0


class Features(ActionFeatures):
    declines: Float32  # 1 for `PASS`, in any phase
    is_build: Float32  # 1 for buying an upgrade
    is_initiative: Float32  # 1 for plus or minus, and for the Initiative upgrade
    is_repair: Float32  # 1 for repairing or rejoining
    is_pace: Float32  # 1 for a pace
    is_route: Float32  # 1 for a route
    is_sweep: Float32  # 1 for a sweep or its answer
    is_shot: Float32  # 1 for a shot
    is_strike: Float32  # 1 for a strike
    choice: Float32  # plus, whip 1; minus, reins −1; the lane reached; the share at the driver; cost ÷ 3
    edge: Float32  # progress + outlook − 5" × accident, less the best candidate's, in 4"; at least −3
    progress: Float32  # along the track, in 10"; for an upgrade or repair, the gain on a whipped move
    outlook: Float32  # what later moves should gain or lose from where this one ends, in 10"
    accident: Float32  # about the chance of meeting an edge; for minus, if rammed from behind
    blocked: Float32  # 1 if a route ends in a ram; for a pace or plus, the share that a chariot bars
    may_sweep: Float32  # 1 if a route passes close to a rival; without a ram, that one is its target
    finishes: Float32  # the chance of crossing the finish line
    dealt: Float32  # mean wounds dealt, in twos
    wrecks: Float32  # the chance of wrecking the target; −1 for a repair that the chariot needs to go
    taken: Float32  # mean wounds from an answer or a failed ram, in twos; below 0 for repairs, armour
    crowd: Float32  # for plus, whip and rejoining, the chariots within a move ahead, the closest counting 1
    exposure: Float32  # the share of rivals with a guard in range of the route's end, or else of here
    chased: Float32  # likewise the rivals within a move behind; one that has moved counts 0.4
    in_path: Float32  # likewise how squarely it would stand in their way
    peril: Float32  # the mean of those two ÷ the chariot's own wounds left; 0 beside the track
    boxed_in: Float32  # how squarely chariots that have already moved stand before the route's end
    sheltered: Float32  # 1 for minus or staying put beside the track, where nothing can attack it
    target_lead: Float32  # how far the target is ahead in the race, in 24"
    target_waiting: Float32  # 1 if the target has yet to move this turn, so a wreck costs it the move
    target_frailty: Float32  # 1 ÷ the wounds left on the target's chariot or team, whichever has fewer
