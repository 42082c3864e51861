"""The exact solver of team pairing. docs/pairing.md explains it."""

from wargym.agents.pairing.draft import Battle, Draft, Option, Reply
from wargym.agents.pairing.exact import ExactAgent
from wargym.agents.pairing.exploit import exploitability
from wargym.agents.pairing.sensitivity import Robustness, Sensitivity, robustness
from wargym.envs.pairing.files.sheet import Sheet

__all__ = [
    "Battle",
    "Draft",
    "ExactAgent",
    "Option",
    "Reply",
    "Robustness",
    "Sensitivity",
    "Sheet",
    "exploitability",
    "robustness",
]
