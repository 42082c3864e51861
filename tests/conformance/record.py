"""Store a game's playthrough again, after a change of rules: python -m tests.conformance.record GAME-v1"""

import json
import sys
from pathlib import Path

import pytest

import tests.conftest  # noqa: F401 (registers the example game)
import wargym
from wargym.envs.registry import get_game

FOLDER = Path(__file__).parent / "playthroughs"
SEED = 11


def replay(game, actions, config=None):
    """What the stored actions lead to."""
    batch = wargym.make_batch(game, 1, SEED, config, autoreset=False, illegal="raise")
    movers, seen = [], []
    for action in actions:
        movers.append(int(batch.to_move[0]))
        seen.append(round(float(abs(batch.observation).sum(dtype=float)), 2))
        batch.step([action])
    return {"movers": movers, "observation_sums": seen, "result": batch.state.result[0].tolist()}


def assert_replays(name):
    stored = json.loads((FOLDER / f"{name}.json").read_text())
    game, config = _played_under(name)
    played = replay(game, stored["actions"], config)
    assert played["movers"] == stored["movers"]
    assert played["result"] == pytest.approx(stored["result"], abs=1e-4)
    assert played["observation_sums"] == pytest.approx(stored["observation_sums"], abs=0.05)


def _played_under(name):
    """`GAME-v1` has today's rules. `GAME` is the released playthrough, which is never stored again."""
    game = name.removesuffix("-v1")
    return game, (None if game != name else get_game(game).config.as_stored({}))


def record(name):
    game, config = _played_under(name)
    batch, actions = wargym.make_batch(game, 1, SEED, config, autoreset=False), []
    bots = [wargym.load_agent(game, name) for name in ("scripted", "scripted", "scripted", "random")]
    while batch.to_move[0] >= 0:
        actions.append(int(bots[len(actions) % len(bots)].act(batch)[0]))
        batch.step(actions[-1:])
    stored = {"game_version": batch.game.version, "actions": actions, **replay(game, actions, config)}
    (FOLDER / f"{name}.json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    record(sys.argv[1])
