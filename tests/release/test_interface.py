"""Names, arguments, flags, codes and routes that programs are written against are only ever added to.

`interface.txt` is what `interface()` gave for the release. `modules.txt` lists the release's modules,
each with its public names, but for those inside the compiled rules and the web app.
"""

import inspect
import re
import tempfile
from enum import EnumType
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import gymnasium
from fastapi.openapi.utils import get_openapi
from typer.main import get_command

import wargym
from tests.process import HAS_RAY
from wargym.agents.loading import agent_names
from wargym.cli.main import app
from wargym.envs.core.config import shipped_names
from wargym.envs.registry import REGISTRY, get_game
from wargym.web.server import create_app
from wargym.web.store import Store

HERE = Path(__file__).parent
UNAVAILABLE = () if HAS_RAY else ("evaluation.cluster", "training.tune")
BATCH = {
    *("to_move", "observation", "action_mask", "action_features", "layout", "state", "team", "outcome"),
    *("step", "reset", "observe", "take", "copy", "sample", "copy_states", "restore", "illegal_action"),
}
# What the manual shows below the top level, by the paths that it was released under.
DOCUMENTED = {
    "agents.pairing": "Battle Draft ExactAgent Option Reply Sheet exploitability",
    "envs.chariot.championship": "standings",
    "envs.chariot.commands": "route",
    "envs.chariot.state": "Order Pace",
    "envs.core.batch": "Batch",
    "envs.core.config": "GameConfig",
    "envs.core.dice": "Dice d3 d6 pick roll",
    "envs.core.events": "Event emit",
    "envs.core.game": "Game",
    "envs.core.kernel": "kernel",
    "envs.core.menu": "ActionFeatures Command Menu make_command offer",
    "envs.core.records": "Array Codes Record sized",
    "envs.core.state": "GameState finish",
    "envs.core.table": "MoreDiceError RefusedError Table",
    "envs.cqb.codes": "Order",
    "envs.cqb.position": "Editor",
    "envs.pairing.deal": "deal",
    "envs.pairing.sheets": "SheetError Upload interpret",
    "envs.passe_a_dix.codes": "Order Phase",
    "envs.render.scene": "Disc Label Piece Row Scene",
    "envs.squad.codes": "Act Gait",
    "evaluation.cluster": "ray_workers",
    "evaluation.match": "Match",
    "evaluation.suite": "Suite Task load_suite",
    "evaluation.workers": "local_workers",
    "training.sb3.policies": "MaskableScorerPolicy MaskedDQN ScorerPolicy ScorerQPolicy",
    "web.bench": "measure",
}


def commands(command, path="wargym"):
    flags = (flag for option in command.params for flag in (*option.opts, *option.secondary_opts))
    yield f"{path}: {' '.join(flag for flag in flags if flag.startswith('-'))}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def numbered(codes):
    return " ".join(f"{name}={int(member)}" for name, member in codes.__members__.items())


def described(name, thing):
    thing = getattr(thing, "py_func", thing)
    if isinstance(thing, EnumType):
        yield f"codes {name}: {numbered(thing)}"
    elif inspect.isfunction(thing):
        yield f"function {name}: {' '.join(inspect.signature(thing).parameters)}"
    elif inspect.isclass(thing):
        ours = [base for base in thing.__mro__ if base.__module__.startswith("wargym")]
        members = {member for base in ours for member in (*vars(base), *inspect.get_annotations(base))}
        public = sorted(member for member in members if not member.startswith(("_", "model_config")))
        yield f"class {name}: {' '.join(public)}"
        for member in sorted(members & {*public, "__init__"}):
            if inspect.isroutine(method := getattr(thing, member, None)):
                yield from described(f"{name}.{member}", getattr(method, "__func__", method))


def routes():
    with tempfile.TemporaryDirectory() as folder:
        paths = get_openapi(title="wargym", version="1", routes=create_app(Store(Path(folder))).routes)[
            "paths"
        ]
    for path, methods in paths.items():
        yield f"route {re.sub(r'{[^}]*}', '{}', path)}: {' '.join(methods)}"


def interface():
    """Lines of the form "owner: name name ...". A function's parameters are given in order."""
    yield from commands(get_command(app))
    yield f"module wargym: {' '.join(wargym.__all__)}"
    for name in wargym.__all__:
        if inspect.isfunction(function := getattr(wargym, name)):
            yield from described(name, function)
    yield f"batch: {' '.join(name for name in dir(wargym.make_batch('hill')) if name in BATCH)}"
    for game in map(get_game, sorted({*REGISTRY} - {"hill"})):
        shapes = f"observation={game.observation_size} actions={game.actions} seats={game.seats}"
        for env_id in REGISTRY[game.name].env_ids:
            yield f"environment {gymnasium.spec(env_id).id}: {shapes}"
        yield f"{game.name} agents: {' '.join(agent_names(game))}"
        yield f"{game.name} config: {' '.join(game.config.model_fields)}"
        yield f"{game.name} presets: {' '.join(shipped_names(game.name))}"
        yield f"{game.name} state: {' '.join(game.state.fields)}"
        for kind in ("commands", "events", "refusals"):
            yield f"{game.name} {kind}: {numbered(getattr(game, kind))}"
    for module, names in DOCUMENTED.items():
        for name in names.split() if module not in UNAVAILABLE else ():
            yield from described(f"{module}.{name}", resolve_name(f"wargym.{module}:{name}"))
    yield from routes()


def parsed(lines):
    return {owner: names.split() for owner, _, names in (line.partition(":") for line in lines)}


def released(name):
    lines = (HERE / name).read_text().splitlines()
    return [line for line in lines if not any(module in line for module in UNAVAILABLE)]


def test_nothing_public_has_gone():
    now, faults = parsed(interface()), []
    for owner, names in parsed(released("interface.txt")).items():
        if owner not in now or not {*names} <= {*now[owner]}:
            faults.append(f"{owner} has lost {({*names} - {*now.get(owner, ())}) or 'its place'}")
        elif owner.startswith("function") and [name for name in now[owner] if name in names] != names:
            faults.append(f"{owner} has another order")
    assert faults == []


def test_every_released_module_imports_and_has_its_names():
    lost = []
    for path, *names in map(str.split, released("modules.txt")):
        module = import_module(path)
        lost += [f"{path}:{name}" for name in names if not hasattr(module, name)]
    assert lost == [], "say in app/aliases.toml where these have gone"
