"""The rules' kernels, each followed by the reading of the sheet that the next menus share."""

from typing import Any

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into
from wargym.envs.core.menu import Command
from wargym.envs.pairing.codes import Step
from wargym.envs.pairing.menu.forecast import forecast_last_throws
from wargym.envs.pairing.menu.outlook import take_survey
from wargym.envs.pairing.rules import turns
from wargym.envs.pairing.state import Setup, State


@kernel
def start(state: State, setup: Setup) -> None:
    turns.start(state, setup)
    read_sheet_again(state)


@kernel
def apply(state: State, setup: Setup, command: Command) -> None:
    made = state.battles.count
    turns.apply(state, setup, command)
    if state.battles.count > made and state.draft.step != Step.OVER:
        take_survey(state)
    if state.to_move == 0:
        forecast_last_throws(state)


@kernel
def read_sheet_again(state: State) -> None:
    take_survey(state)
    forecast_last_throws(state)


@kernel
def begin_all(states: Any, matches: Any, which: Any, advantages: Any) -> None:
    for row in range(len(states)):
        state = states[row]
        copy_into(state.match, matches[which[row]])
        state.match.advantage, state.decisions = advantages[row], 0
        state.outcome[:] = 0.0
        state.result[:] = 0.0
        turns.begin(state)
        read_sheet_again(state)
