"""Walking a track before the race: what each pace is worth from each pose, by dynamic programming."""

import inspect
import math

import numpy as np

from wargym.envs.chariot.codes import Pace
from wargym.envs.chariot.menu.forecast import WIDEST_BEARING, Plans, node_at, plan_routes, table_cell, worth
from wargym.envs.chariot.rules.builds import SPEED
from wargym.envs.chariot.rules.geometry import FAR, HALF_WIDTH, Traffic, clamp, put_on_track, station_at
from wargym.envs.chariot.rules.movement import pace_change
from wargym.envs.chariot.state import (
    DISTANCES,
    HEADINGS,
    LANES,
    ROWS,
    SHORTEST_MOVE,
    STATIONS,
    Pose,
    Setup,
)
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.vectors import Numbers, Records, at, elements, like, where

_WORTH_UNIT, _RISK_UNIT = 0.25, 0.01  # prospects are stored in bytes
_PAR = 12.0  # inches a turn; it keeps outlooks near zero
_DISCOUNT = 0.85
_OFF_THE_EDGE = 0.1  # the outer lanes of v0 touch the edges, which makes all near them look dangerous
_RATED_SPEED, _RATED_MOUNTS = SPEED + 1, 2  # between the slowest build and the fastest


def _pace_odds() -> np.ndarray:
    """By pace and living mounts, the chance of each change to Speed from −6 to 6."""
    odds, change = np.zeros((len(Pace), 4, 13)), inspect.unwrap(pace_change)
    for pace, mounts, first, second in np.ndindex(len(Pace), 4, 6, 6):
        odds[pace, mounts, 6 + change(pace, mounts, first + 1, second + 1)] += 1 / 36
    return odds


PACE_ODDS = _pace_odds()
_CHANGES = np.array([np.flatnonzero(odds.any(axis=0))[[0, -1]] + (0, 1) for odds in PACE_ODDS])
"""By pace, the range of changes that can happen."""


@kernel
def fill_pace_table(setup: Setup) -> None:
    """Work backward round the lap, and a quarter more so that its end knows what follows it."""
    track, pose = setup.track, local(Pose)
    for row in range(ROWS + ROWS // 4, -1, -1):
        number = row * (STATIONS // ROWS)
        station = station_at(track, number)
        widest = station.half_width - HALF_WIDTH - _OFF_THE_EDGE * setup.v1
        for lane in range(LANES):
            put_on_track(track, pose, number, (2 * lane / (LANES - 1) - 1) * widest)
            for heading in range(HEADINGS):
                sin = (2 * heading / (HEADINGS - 1) - 1) * WIDEST_BEARING
                cos = math.sqrt(1 - sin * sin)
                pose.dx, pose.dy = station.dx * cos - station.dy * sin, station.dy * cos + station.dx * sin
                _rate_pose(setup, pose, node_at(row, lane, heading))


@kernel
def _rate_pose(setup: Setup, pose: Pose, node: int) -> None:
    prospect, nobody, plans = setup.paces.prospects[node], local(Traffic), local(Plans)
    began_at = pose.station * setup.track.spacing
    for index in range(DISTANCES):
        best, risk = -FAR, 0.0
        plan_routes(setup, nobody, pose, SHORTEST_MOVE + index, False, plans)
        for style in range(plans.count):
            forecast = plans.forecasts[style]
            if worth(forecast, began_at) > best:
                best, risk = worth(forecast, began_at), forecast.risk
        prospect.worth[index] = round(clamp(best / _WORTH_UNIT, -127.0, 127.0))
        prospect.risk[index] = round(risk / _RISK_UNIT)
    best = -FAR
    for pace in range(len(PACE_ODDS)):
        best = max(best, _expected(prospect, pace, _RATED_SPEED, _RATED_MOUNTS)[0])
    setup.paces.outlook[node] = _DISCOUNT * (best - _PAR)


@kernel
def _expected(prospect: Records, pace: int, speed: int, mounts: int) -> tuple[Numbers, Numbers]:
    value = risk = like(prospect.risk[0], 0.0)
    for change in range(_CHANGES[pace, 0], _CHANGES[pace, 1]):
        odds, index = PACE_ODDS[pace, mounts, change], max(speed + change - 6 - SHORTEST_MOVE, 0)
        value, risk = value + odds * prospect.worth[index], risk + odds * prospect.risk[index]
    return value * _WORTH_UNIT, risk * _RISK_UNIT


@kernel
def prospects_around(setup: Setup, pose: Pose) -> tuple[Records, Numbers]:
    """Those of the table's four poses about this one, and the weight of each."""
    node, lane, heading = table_cell(setup.track, pose)
    right, further = (elements() >> 1) & 1, elements() & 1
    weights = where(right > 0, lane, 1 - lane) * where(further > 0, heading, 1 - heading)
    return at(setup.paces.prospects, node + right * HEADINGS + further), weights


@kernel
def pace_prospect(
    around: Records, weights: Numbers, pace: int, speed: int, mounts: int
) -> tuple[float, float]:
    """The worth in inches of setting a pace from there on an empty track, and its risk of an accident."""
    values, risks = _expected(around, pace, speed, mounts)
    value = risk = 0.0
    for corner in range(4):
        value, risk = value + weights[corner] * values[corner], risk + weights[corner] * risks[corner]
    return value, risk


@kernel
def pace_reach(pace: int, speed: int, mounts: int, inches: float) -> tuple[float, float]:
    """A pace's mean distance, and its chance of covering at least `inches`."""
    mean = chance = 0.0
    for change in range(_CHANGES[pace, 0], _CHANGES[pace, 1]):
        odds, distance = PACE_ODDS[pace, mounts, change], speed + change - 6
        mean += odds * distance
        chance += odds * (distance >= inches)
    return mean, chance
