"""Players' files, named in a config and played."""

import json

import pytest

import wargym
from tests.cqb.forces.files import model, record, recruit
from tests.cqb.forces.test_exports import WARDENS
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.files.forces.catalogue import Catalogue


def play_out(config):
    batch = wargym.make_batch("cqb", num_envs=8, seed=0, config=config, autoreset=False)
    agent = wargym.load_agent("cqb", "random", seed=0)
    while (batch.to_move >= 0).any():
        batch.step(agent.act(batch))
    return batch.outcome


def test_exports_of_factions_that_are_not_shipped_play_with_their_warnings(tmp_path):
    (tmp_path / "roster.json").write_text(json.dumps(WARDENS))
    (tmp_path / "record.json").write_text(json.dumps(record(recruit("md_diver", 40), faction="fc_divers")))
    (tmp_path / "game.toml").write_text('bands = ["roster.json", "record.json"]\nmap = "generated-1"')
    with pytest.warns(UserWarning) as caught:
        outcome = play_out(tmp_path / "game.toml")
    told = "\n".join(str(warning.message) for warning in caught)
    assert "Tide Call" in told
    assert "stand-in values: diver" in told
    assert (outcome.max(axis=1) > 0).all()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_shipped_unit_plays():
    units = [model(unit, "Pistol") for unit in Catalogue().units]
    bands = [{"models": units[number::4]} for number in range(3)]
    horde = {"standard": model("Yoke Fiend", "Club", count=5), "elites": units[3::4]}
    assert (play_out({"bands": bands, "horde": horde, "map": "buried-trench"}).max(axis=1) > 0).all()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_bands_play_as_long_as_they_fit_together():
    def thralls(*counts):
        return {"bands": [{"models": [model("Grail Thrall", count=count)]} for count in counts]}

    assert (play_out(thralls(41, 15)).max(axis=1) > 0).all()
    with pytest.raises(InputError, match="57 models are more than the limit of 56"):
        play_out(thralls(42, 15))
