"""A file that one release wrote or read, every later one reads."""

import csv
import gzip
import json
import pickle
import shutil
from contextlib import closing, contextmanager

import httpx
import numpy as np
import pytest
from fastapi.testclient import TestClient

import wargym
from tests.release.formats import FORMATS, STORED
from tests.web.hands import finish
from tests.web.solo.player import GAMES, Player, prepare
from wargym.envs.core.files import csv_text
from wargym.envs.pairing.files import read_sheet
from wargym.envs.pairing.tournament.event import read_event
from wargym.envs.registry import REGISTRY
from wargym.training.sweep import Sweep
from wargym.web.process import serving
from wargym.web.server import create_app
from wargym.web.store import Store

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("name", FORMATS)
def test_a_stored_file_says_what_it_said(name):
    read, says, expected = FORMATS[name]
    assert says(read(STORED / name)) == expected


@pytest.mark.parametrize("game", sorted({*REGISTRY} - {"hill"}))
def test_a_stored_config_plays_with_the_files_that_it_names(game):
    assert wargym.evaluate(game, "scripted", games=2, config=STORED / f"{game}.toml").games == 2


def test_a_stored_sheet_stored_results_and_stored_teams():
    sheet = read_sheet(STORED / "sheet.csv")
    assert (sheet.us[0], sheet.score.reshape(3, 3)[1].tolist()) == ("Anaïs", [9, 14, 6])
    assert read_event(STORED / "results.csv").matches == [(1, "Béarn", "Alsace", 70), (1, "Corse", None, 66)]
    event = read_event(teams=STORED / "teams.csv")
    assert (event.painting["Béarn"], event.penalties["Béarn"], event.withdrawn) == (65.5, 1, {"Corse"})


@pytest.mark.slow
def test_a_stored_bot_plays_as_it_did_and_its_run_and_sweep_resume(cli, tmp_path):
    trials = Sweep.open(shutil.copytree(STORED / "sweep", tmp_path / "sweep")).trials()
    for trial, expected in zip(trials, json.loads((STORED / "bot-chances.json").read_text()), strict=True):
        chances = wargym.load_agent("hill", trial.folder.path).probabilities(wargym.make_batch("hill"))
        assert np.allclose(chances[0], expected, atol=1e-5)
    curves = [trial.curve() for trial in trials]
    assert cli("sweep", "--resume", tmp_path / "sweep")[0] == 0
    for trial, before in zip(trials, curves, strict=True):
        assert trial.finished and trial.curve()[:-1] == before and len(before) == 2


def test_a_stored_bot_that_reads_entities_plays_as_it_did():
    agent = wargym.load_agent("hill", STORED / "entity-bot.safetensors")
    stored = [0.100594, 0.149569, 0.024469, 0.06751, 0.191839, 0.146977, 0.319042]
    assert np.allclose(agent.probabilities(wargym.make_batch("hill"))[0], stored, atol=1e-5)


@contextmanager
def api_over(folder):
    with (
        serving(folder) as server,
        httpx.Client(base_url=f"{server.url}/api", timeout=600, trust_env=False) as api,
    ):
        yield api


@pytest.mark.slow
def test_a_stored_data_folder_and_its_exports_open(tmp_path):
    with api_over(folder := shutil.copytree(STORED / "saves", tmp_path / "saves")) as api:
        for export in folder.glob("*.wargym.json"):
            api.post("/documents", content=export.read_bytes()).raise_for_status()
        pages = [document["page"] for document in api.get("/documents").json()]
        drafts = [
            api.get(f"/captain/events/{page.split('/')[-1]}").json() for page in pages if "captain" in page
        ]
        evenings = [
            api.get(f"/horde/evenings/{page.split('/')[-1]}").json() for page in pages if "horde" in page
        ]
    assert [(draft["title"], draft["matches"][0]["has_begun"]) for draft in drafts] == [
        ("Scotland", True)
    ] * 2
    assert ["Ann" in [model["name"] for model in evening["models"]] for evening in evenings] == [True] * 2


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_game_exported_in_mid_play_shows_what_it_showed_and_goes_on_under_v0(tmp_path, game):
    seen = json.loads((STORED / "games/seen.json").read_bytes())[game]
    with closing(Store(tmp_path)) as store:
        prepare(api := TestClient(create_app(store), "http://127.0.0.1/api"), game)
        imported = api.post("/documents", content=(STORED / f"games/{game}.wargym.json").read_bytes())
        player = Player(api, imported.raise_for_status().json()["id"])
        assert (player.view["moment"], player.view["mover"]) == (seen["moment"], seen["mover"])
        assert [line["text"] for line in player.view["log"]] == seen["log"]
        for actor, spot in seen["pieces"].items() if game != "pairing" else ():  # a draft has no table
            assert player.spot_of(int(actor)) == pytest.approx(spot, abs=0.001)
        options = player.prompt["options"]
        player.play(options[0]["order"] if options else finish(api, player.send("hint")))
        assert player.view["moment"] > seen["moment"] and player.export()["body"]["rules"] == "v0"


def test_a_pickled_batch_has_the_future_that_it_had():
    batch = pickle.loads(gzip.decompress((STORED / "pairing-batch.pickle.gz").read_bytes()))
    assert batch.config.rules == "v0"
    for observation in np.load(STORED / "pairing-batch-future.npz")["observations"]:
        assert np.allclose(batch.observation, observation, atol=1e-5)
        batch.step(batch.game.actions - 1 - batch.action_mask[:, ::-1].argmax(axis=1))


def test_pickled_gymnasium_environments_have_the_future_that_they_had():
    one, many = pickle.loads(gzip.decompress((STORED / "pairing-environments.pickle.gz").read_bytes()))
    future = np.load(STORED / "pairing-environments-future.npz")
    for single, several in zip(future["one"], future["many"], strict=True):
        observation, _, done, _, _ = one.step(np.flatnonzero(one.action_masks())[-1])
        assert np.allclose(observation, single, atol=1e-5)
        if done:
            one.reset()
        actions = [np.flatnonzero(mask)[-1] for mask in many.arena.masks()]
        assert np.allclose(many.step(np.array(actions))[0], several, atol=1e-5)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@a", "\t=1", " =1", "\r=1", "a\r=1", 'a",=1', "a\n=1"])
def test_no_text_in_a_csv_can_become_a_formula(text):
    (row,) = csv.reader(csv_text([[text, -1]]).splitlines(keepends=True))
    assert not row[0].lstrip().startswith(tuple("=+-@")) and row[1:] == ["-1"]
