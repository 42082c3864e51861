"""Shaping terms, statistics and invariants, as NumPy functions of named states."""

from typing import Any

import numpy as np

from wargym.envs.chariot.codes import Phase, Status
from wargym.envs.chariot.rules.geometry import HALF_WIDTH
from wargym.envs.chariot.state import MAX_CHARIOTS, STATIONS
from wargym.envs.core.game import Measure
from wargym.envs.core.state import GAME_OVER

_LEAD_UNIT = 100.0  # inches


def _contested(states: Any) -> tuple[Any, Any, Any]:
    """Each seat's progress until the race was won, which seats are in use, and how many rivals each has."""
    chariots = states["chariots"]
    rivals = np.maximum(states["players"][:, None] - 1, 1)
    return chariots["contested"] * (states["turn"][:, None] > 0), chariots["status"] != Status.ABSENT, rivals


def progress(states: Any) -> Any:
    """The share of the race's length that the chariot has covered."""
    return np.clip(states["chariots"]["progress"] / states["goal"][:, None], 0.0, 1.0)


def lead(states: Any) -> Any:
    """The lead over the mean of the rivals, in 100". It stops changing once the race is won."""
    inches, _, rivals = _contested(states)
    return (inches - (inches.sum(axis=1, keepdims=True) - inches) / rivals) / _LEAD_UNIT


def gap(states: Any) -> Any:
    """The lead over the best rival, in 100". It stops changing once the race is won."""
    inches, present, _ = _contested(states)
    ranked = np.sort(np.where(present, inches, -np.inf), axis=1)
    best_rival = np.where(inches >= ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
    return (inches - np.where(np.isfinite(best_rival), best_rival, 0.0)) / _LEAD_UNIT


def rivals_beaten(states: Any) -> Any:
    """The share of the rivals that the chariot would beat if the race ended now."""
    chariots = states["chariots"]
    status, settled = chariots["status"], chariots["place"].astype(np.float32)
    merit = np.where(settled > 0, 1e5 - settled, chariots["progress"] - 1e4 * (status == Status.REMOVED))
    merit = np.where(status == Status.ABSENT, np.inf, merit)
    beaten = (merit[:, :, None] > merit[:, None, :]).sum(axis=2)
    return beaten / np.maximum(states["players"][:, None] - 1, 1)


def place(states: Any) -> Any:
    """The final place, from 1."""
    return states["chariots"]["place"]


def finished(states: Any) -> Any:
    """1 if the chariot has crossed the finish line."""
    return states["chariots"]["status"] == Status.FINISHED


def turns(states: Any) -> Any:
    """The turn on which the chariot finished, or on which its race ended otherwise."""
    return states["chariots"]["left_on"]


def _tally(name: str, meaning: str) -> Measure:
    def measure(states: Any) -> Any:
        return states["chariots"]["tally"][name]

    measure.__doc__ = meaning
    return measure


_TALLIES = {
    name: _tally(name, meaning)
    for name, meaning in {
        "accidents": "Times that the chariot met a track edge.",
        "wrecks": "Times that it was wrecked.",
        "rams": "Rams that it made.",
        "sweeps": "Sweeps that it made.",
        "whips": "Moves for which it whipped.",
        "wounds_dealt": "Wounds that it dealt to rivals.",
        "wounds_taken": "Wounds that it took, from any cause.",
    }.items()
}
TERMS = {
    "progress": progress,
    "lead": lead,
    "gap": gap,
    "place": rivals_beaten,
    "finished": finished,
    **_TALLIES,
}
STATISTICS = {"place": place, "finished": finished, "turns": turns, **_TALLIES}


def check(states: Any, setups: Any) -> None:
    chariots, pose = states.chariots, states.chariots.pose
    racing, is_over = chariots.status == Status.RACING, states.to_move == GAME_OVER
    assert ((chariots.status != Status.ABSENT).sum(axis=1) == setups.players).all()
    assert ((chariots.wounds >= 0) & (chariots.wounds <= chariots.profile.wounds)).all()
    assert (states.turn <= setups.turn_limit).all()
    assert (chariots.wounds[racing & (states.phase != Phase.BUILD)[:, None]][:, 0] > 0).all()

    stations = np.take_along_axis(setups.track.stations, pose.station % STATIONS, axis=1)
    off_centre = np.hypot(pose.x - stations["x"], pose.y - stations["y"])
    assert (off_centre < stations["half_width"] - HALF_WIDTH / 2)[racing].all(), "a chariot is off the track"
    apart = np.hypot(pose.x[:, :, None] - pose.x[:, None], pose.y[:, :, None] - pose.y[:, None])
    pairs = racing[:, :, None] & racing[:, None] & ~np.eye(MAX_CHARIOTS, dtype=bool)
    assert (apart[pairs] >= 2 * HALF_WIDTH - 1e-6).all(), "two bases overlap"

    places = np.sort(chariots.place[is_over], axis=1)
    expected = np.arange(1 - MAX_CHARIOTS, 1) + states.players[is_over][:, None]
    assert (places == np.maximum(expected, 0)).all(), "the places are not 1 to n"
