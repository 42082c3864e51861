"""Store a game's playthrough again, after a deliberate change: python -m tests.conformance.record GAME"""

import json
import sys
from pathlib import Path

import pytest

import tests.conftest  # noqa: F401 (registers the example game)
import wargym

FOLDER = Path(__file__).parent / "playthroughs"
SEED = 11


def replay(game, actions):
    """What the stored actions lead to."""
    batch = wargym.make_batch(game, 1, SEED, autoreset=False, illegal="raise")
    movers, seen = [], []
    for action in actions:
        movers.append(int(batch.to_move[0]))
        seen.append(round(float(abs(batch.observation).sum(dtype=float)), 2))
        batch.step([action])
    return {"movers": movers, "observation_sums": seen, "result": batch.state.result[0].tolist()}


def assert_replays(game):
    stored = json.loads((FOLDER / f"{game}.json").read_text())
    played = replay(game, stored["actions"])
    assert played["movers"] == stored["movers"]
    assert played["result"] == pytest.approx(stored["result"], abs=1e-4)
    assert played["observation_sums"] == pytest.approx(stored["observation_sums"], abs=0.05)


def record(game):
    batch, actions = wargym.make_batch(game, 1, SEED, autoreset=False), []
    bots = [wargym.load_agent(game, name) for name in ("scripted", "scripted", "scripted", "random")]
    while batch.to_move[0] >= 0:
        actions.append(int(bots[len(actions) % len(bots)].act(batch)[0]))
        batch.step(actions[-1:])
    stored = {"game_version": batch.game.version, "actions": actions, **replay(game, actions)}
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{game}.json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    record(sys.argv[1])
