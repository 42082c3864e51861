import warnings

import pytest
import tomli_w

from tests.cqb.rules.sandbox import MAP, Sandbox, model


@pytest.fixture
def play(tmp_path_factory):
    """Set a position: `play(band, horde, **config)`, each force a dict of names and `model`s.

    The band also has a Spare, in a corner, so that the turn goes on. Two Troopers wait off the table.
    """

    def set_up(band, horde=None, *, second=None, **config):
        folder = tmp_path_factory.mktemp("table")
        band, horde = {**band, "Spare": model("Yeoman", at=(1, 34))}, horde or {}
        bands = {"first": band, **({"second": second} if second else {})}
        files = {name: {"models": _entries(models)} for name, models in bands.items()}
        files["horde"] = {
            "standard": {"unit": "Heretic Trooper", "name": "Trooper", "count": 2},
            "elites": _entries(horde or {"Lord": model("Lord of Tumours")}),
        }
        for name, document in {**files, "map": MAP}.items():
            (folder / f"{name}.toml").write_text(tomli_w.dumps(document))
        paths = {"bands": [folder / f"{name}.toml" for name in bands]}
        paths |= {name: folder / f"{name}.toml" for name in ("horde", "map")}
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # none of it is a legal list
            return Sandbox(paths | config, band | horde | (second or {}))

    return set_up


@pytest.fixture
def duel(play):
    """A, of the band, is activated at (10, 10). T, of the Horde, stands `gap` inches east of its base."""

    def set_up(attacker, target, gap, band=None, horde=None, **config):
        game = play(
            {"A": attacker.standing((10, 10)), **(band or {})}, {"T": target, **(horde or {})}, **config
        )
        game.put("T", (10 + game.radius("A") + gap + game.radius("T"), 10), **target.condition)
        game.activate("A")
        return game

    return set_up


def _entries(models):
    return [{"name": name, **spec.entry} for name, spec in models.items()]
