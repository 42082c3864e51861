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
    """A small trial of each trainer and optimiser, stopped half way, with its record, checkpoint and bot."""
    shutil.rmtree(path := STORED / "sweep", ignore_errors=True)
    keys = {"steps": 2048, "envs": 32, "checkpoints": 2, "learning_rate": 0.1}
    keys |= {"network": {"trunk": [4], "head": 4}, "validation_games": 10, "test_games": 10}
    game, chances = get_game("hill"), []
    settings = [
        Setting(labels={}, recipe=build_recipe(game, [("the record", keys | own)]))
        for own in ({"algo": "maskable-ppo"}, {}, {"selfplay": {"optimiser": "soap"}})
    ]
    (sweep := Sweep.plan(path, game, settings, 1, False)).save()
    for trial in sweep.trials():
        train_trial(trial.folder, lambda _, trial=trial: len(trial.curve()) < 2)
        for name in "tensorboard", "checkpoints":
            shutil.rmtree(trial.folder.path / name)
        bot = wargym.load_agent(game, trial.folder.path)
        chances.append(bot.probabilities(wargym.make_batch("hill"))[0].round(6).tolist())
    (STORED / "bot-chances.json").write_text(json.dumps(chances) + "\n")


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
