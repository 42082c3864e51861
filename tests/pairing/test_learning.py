"""Training, measured by the solver."""

import json
from pathlib import Path

import pytest

import wargym
from wargym.agents.pairing import exploitability
from wargym.cli.main import main
from wargym.envs.pairing.files import read_sheet

SIX = Path(__file__).parents[2] / "examples" / "sheets" / "six.csv"


@pytest.mark.slow
def test_an_exploiter_recovers_most_of_what_the_script_gives_away(capsys):
    keys = {"procedure": "wtc", "sheet": SIX.as_posix(), "steps": 1_000_000, "threads": 1}
    settings = [f"--set={key}={value}" for key, value in keys.items()]
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["exploit", "pairing", "--agent", "scripted", "--games", "400", "--json", *settings])
    total, sheet = json.loads(capsys.readouterr().out)["statistics"]["total"], read_sheet(SIX)
    script = wargym.load_agent("pairing", "scripted")
    given = [exploitability(script, side, procedure="wtc") for side in (sheet, sheet.flipped())]
    assert total - 60 >= 0.7 * sum(given) / 2 > 1  # over both seats, the draft's values average 60
