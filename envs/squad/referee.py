"""What a person may do now. `Table.refusal` judges a whole command."""

from wargym.envs.core.kernel import kernel
from wargym.envs.squad.codes import Act, Phase
from wargym.envs.squad.rules.reactions import may_react
from wargym.envs.squad.rules.refusals import has_a_choice, may_act
from wargym.envs.squad.state import MAX_MODELS, Battle, Setup, army_of, reacting


def awaits_reaction(state: Battle) -> bool:
    return bool(state.to_move == 1 - state.active)


def able_models(state: Battle, setup: Setup) -> list[int]:
    """The mover's models that have something to do."""
    able = _able(state, setup)
    return [model for model in range(MAX_MODELS) if able >> model & 1]


@kernel
def _able(state: Battle, setup: Setup) -> int:
    models = 0
    for model in army_of(setup, state.to_move):
        if reacting(state):
            is_able = may_react(state, setup, model)
        elif state.phase == Phase.REGROUP:
            is_able = may_act(state, setup, Act.DISPERSE, model)
        else:
            is_able = has_a_choice(state, setup, model)
        models |= int(is_able) << model
    return models
