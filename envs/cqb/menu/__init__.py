"""The short list of commands that bots choose from, a file for each kind of choice."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu
from wargym.envs.cqb.menu.actions import list_model_actions
from wargym.envs.cqb.menu.answers import list_bodyguards, list_evasions, list_spending
from wargym.envs.cqb.menu.choices import list_creeps, list_deployments, list_ready_models
from wargym.envs.cqb.menu.features import Features
from wargym.envs.cqb.state import Crawl, Phase, Setup


@kernel
def list_actions(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    if state.phase == Phase.ACT:
        list_model_actions(state, setup, menu)
    elif state.phase == Phase.CHOOSE:
        list_ready_models(state, setup, menu)
    elif state.phase == Phase.CREEP:
        list_creeps(state, setup, menu)
    elif state.phase == Phase.DEPLOY:
        list_deployments(state, setup, menu)
    elif state.phase == Phase.EVADE:
        list_evasions(state, setup, menu)
    elif state.phase == Phase.GUARD:
        list_bodyguards(state, setup, menu)
    else:
        list_spending(state, setup, menu)
