"""The rule by which a sweep stops a trial, on made-up curves."""

import pytest

from wargym.envs.registry import get_game
from wargym.training.folder import CurvePoint
from wargym.training.recipe import Recipe
from wargym.training.sweep import Setting, Sweep, Trial


@pytest.mark.parametrize(
    ("own", "others", "poor"),
    [
        pytest.param([0.5], [[0.6]], True, id="clearly behind"),
        pytest.param([0.5], [[0.57]], False, id="the intervals overlap"),
        pytest.param([0.5], [[]], False, id="the first to get there"),
        pytest.param([0.5], [[0.9], [0.5], [0.4]], False, id="behind only the best"),
        pytest.param([0.5], [[0.9], [0.7], [0.4]], True, id="behind the median"),
        pytest.param([0.8, 0.4], [[0.8]], False, id="a slow seed that the other has yet to meet"),
        pytest.param([0.8, 0.6], [[0.7, 0.8]], False, id="one unlucky seed"),
        pytest.param([0.5, 0.7], [[0.8, 0.7]], True, id="behind on the mean of its seeds"),
    ],
)
def test_a_setting_is_poor_only_if_it_clearly_trails_on_the_same_seeds(
    tmp_path, monkeypatch, own, others, poor
):
    """The scores are by seed, at a quarter of the budget, and each is known to within 0.04."""

    def curve(trial):
        seed, point = trial.folder.recipe.seed, {"steps": 25, "minutes": 0, "against": "random", "games": 1}
        return [
            CurvePoint(**point, score=score, low=score - 0.04, high=score + 0.04)
            for score in scores[trial.setting][seed : seed + 1]
        ]

    monkeypatch.setattr(Trial, "curve", curve)
    scores, setting = [own, *others], Setting(labels={}, recipe=Recipe(steps=100))
    sweep = Sweep.plan(tmp_path, get_game("hill"), [setting] * len(scores), len(own), stop_early=True)
    trial = sweep.trials()[-len(scores)]
    assert (sweep.stop_if_poor(trial), trial.stopped) == (poor, poor)
