"""Names and flags that programs are written against may be added to, but never taken away."""

import inspect
from pathlib import Path

import gymnasium
from typer.main import get_command

import wargym
from wargym.agents.loading import agent_names
from wargym.cli.main import app
from wargym.envs.core.config import shipped_names
from wargym.envs.registry import REGISTRY, get_game

RECORD = Path(__file__).parent / "interface.txt"
BATCH = {
    *("to_move", "observation", "action_mask", "action_features", "layout", "state", "team", "outcome"),
    *("step", "reset", "observe", "take", "copy", "sample", "copy_states", "restore", "illegal_action"),
}


def commands(command, path="wargym"):
    flags = (flag for option in command.params for flag in (*option.opts, *option.secondary_opts))
    yield f"{path}: {' '.join(flag for flag in flags if flag.startswith('-'))}".strip()
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def interface():
    """Lines of the form "owner: name name ...". A function's parameters are given in order."""
    yield from commands(get_command(app))
    yield f"module wargym: {' '.join(wargym.__all__)}"
    for name in wargym.__all__:
        if inspect.isfunction(function := getattr(wargym, name)):
            yield f"function {name}: {' '.join(inspect.signature(function).parameters)}"
    yield f"batch: {' '.join(name for name in dir(wargym.make_batch('hill')) if name in BATCH)}"
    for game in map(get_game, sorted({*REGISTRY} - {"hill"})):
        shapes = f"observation={game.observation_size} actions={game.actions} seats={game.seats}"
        for env_id in REGISTRY[game.name].env_ids:
            yield f"environment {gymnasium.spec(env_id).id}: {shapes}"
        yield f"{game.name} agents: {' '.join(agent_names(game))}"
        yield f"{game.name} config: {' '.join(game.config.model_fields)}"
        yield f"{game.name} presets: {' '.join(shipped_names(game.name))}".strip()


def parsed(lines):
    return {owner: names.split() for owner, _, names in (line.partition(":") for line in lines)}


def test_nothing_public_has_gone():
    now = parsed(interface())
    for owner, names in parsed(RECORD.read_text().splitlines()).items():
        assert owner in now and {*names} <= {*now[owner]}, f"{owner} has lost something"
        if owner.startswith("function"):
            assert [name for name in now[owner] if name in names] == names, f"{owner} has another order"
