"""Sight, cover and range as players at a real table have ruled them, whatever the map says."""

from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.state import Crawl, Verdict


@kernel
def as_ruled(state: Crawl, claim: int, attacker: int, target: int, measured: bool) -> bool:
    """The players' latest word on a claim, or else what was measured."""
    for number in range(state.verdict_count):
        verdict = state.verdicts[number]
        same = verdict.claim == claim and verdict.attacker == attacker and verdict.target == target
        if same and stands(state, verdict):
            measured = verdict.holds
    return measured


@kernel
def stands(state: Crawl, verdict: Verdict) -> bool:
    """Whether neither model has moved since it was given."""
    bodies, spots = state.bodies, verdict.spots
    attacker_stays = bodies.x[verdict.attacker] == spots[0, 0] and bodies.y[verdict.attacker] == spots[0, 1]
    return (
        attacker_stays and bodies.x[verdict.target] == spots[1, 0] and bodies.y[verdict.target] == spots[1, 1]
    )
