"""`wargym cqb band` and `wargym cqb horde`."""

import json

from tests.cqb.forces.files import band, model


def test_a_band_is_shown_with_each_items_cost_and_its_warnings(cli, tmp_path):
    band(tmp_path, model("Death Commando", "Silenced Pistol", name="[bold]Odo[/]", keywords=["Whistle"]))
    code, shown, _ = cli("cqb", "band", tmp_path / "band.toml")
    assert code == 0
    for line in ("[bold]Odo[/]: 105 ducats", "90  Death Commando", "15  Silenced Pistol", "Odo[/]: Whistle"):
        assert line in shown


def test_a_hordes_json_has_every_model(cli):
    report = json.loads(cli("cqb", "horde", "grail", "--json")[1])
    assert (len(report["models"]), report["cost"], report["warnings"]) == (30, 1891, [])


def test_a_copy_loads_as_its_original_and_is_never_overwritten(cli, tmp_path):
    copy = tmp_path / "mine.toml"
    shown = cli("cqb", "horde", "heretics", "--out", copy)[1]
    assert cli("cqb", "horde", copy) == (0, shown, "")
    code, _, error = cli("cqb", "band", "antioch", "--out", copy)
    assert (code, "it exists" in error) == (2, True)


def test_an_unknown_name_is_answered_with_the_nearest(cli):
    code, _, error = cli("cqb", "band", "antiok")
    assert (code, "did you mean 'antioch'?" in error) == (2, True)
