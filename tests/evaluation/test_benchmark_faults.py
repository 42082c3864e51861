import json
from dataclasses import replace

from tests.training.test_benchmark import HILL, SUITE
from wargym.agents.bot_file import read_bot
from wargym.training.folder import RunFolder


def test_a_bot_that_a_killed_run_left_is_no_part_of_the_curve(cli, tmp_path, monkeypatch):
    suite = SUITE.model_copy(update={"tasks": {"hill": HILL.model_copy(update={"steps": 1})}})
    monkeypatch.setattr("wargym.evaluation.suite.load_suite", lambda _: suite)
    command = ["benchmark", "--seeds", 1, "--out", tmp_path, "--json"]
    before, folder = json.loads(cli(*command)[1]), RunFolder.open(tmp_path / "hill/seed-0")
    bot = read_bot(folder.path / "bot.safetensors", folder.game)
    folder.keep(replace(bot, card=bot.card.model_copy(update={"steps": bot.card.steps + 1})))
    assert json.loads(cli(*command)[1]) == before


def test_a_config_that_is_no_table_is_refused(cli, tmp_path):
    code, _, errors = cli("benchmark", "pairing", "--set", "config=5", "--out", tmp_path)
    assert code == 2 and "--set: config: input should be a valid dictionary" in errors
