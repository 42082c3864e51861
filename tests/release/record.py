"""Store a record again, after a deliberate change: python -m tests.release.record WHAT

WHAT is `sweep`, `saves` or `interface`. Once a release is out, the first two are never stored again.
"""

import json
import shutil
import sys

import tests.conftest  # noqa: F401 (registers the example game)
import wargym
from tests.release.formats import STORED
from tests.release.test_interface import RECORD, interface
from tests.release.test_stored_files import api_over
from tests.web.captain.desk import Desk, scores, text_of
from tests.web.horde.group import Group
from wargym.envs.registry import get_game
from wargym.training.recipe import build_recipe
from wargym.training.sweep import Setting, Sweep
from wargym.training.trial import train_trial
from wargym.web.store import Store


def record_sweep():
    """One small trial, stopped half way: a sweep's record, a run's, a checkpoint and a bot."""
    shutil.rmtree(path := STORED / "sweep", ignore_errors=True)
    keys = {"algo": "maskable-ppo", "steps": 2048, "envs": 32, "checkpoints": 2, "learning_rate": 0.1}
    keys |= {"network": {"trunk": [4], "head": 4}, "validation_games": 10, "test_games": 10}
    recipe = build_recipe(game := get_game("hill"), [("the record", keys)])
    (sweep := Sweep.plan(path, game, [Setting(labels={}, recipe=recipe)], 1, True)).save()
    (trial,) = sweep.trials()
    train_trial(trial.folder, lambda _: len(trial.curve()) < 2)
    for name in "tensorboard", "checkpoints":
        shutil.rmtree(trial.folder.path / name)
    chances = wargym.load_agent(game, trial.folder.path).probabilities(wargym.make_batch("hill"))
    (STORED / "bot-chances.json").write_text(json.dumps(chances[0].round(6).tolist()) + "\n")


def record_saves():
    """The web app's data folder with a draft and an evening in it, and the export of each."""
    shutil.rmtree(path := STORED / "saves", ignore_errors=True)
    with api_over(path) as api:
        desk, group = Desk(api, text_of(scores(4))), Group(api).begin()
        desk.play(us=[0], them=[1])
        for name, id in ("draft", desk.id), ("evening", group.game["id"]):
            (path / f"{name}.wargym.json").write_bytes(api.get(f"/documents/{id}/export").content)
    Store(path).close()  # which folds SQLite's log into the one file


def record_interface():
    RECORD.write_text("".join(f"{line}\n" for line in sorted(interface())))


if __name__ == "__main__":
    {"sweep": record_sweep, "saves": record_saves, "interface": record_interface}[sys.argv[1]]()
