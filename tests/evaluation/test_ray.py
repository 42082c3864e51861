"""On a real cluster of two nodes."""

import json
import os
import shutil
import signal
import socket
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import wargym
from tests.evaluation.conftest import write_untrained_bot
from tests.evaluation.ray_cluster import NODE, two_nodes
from tests.process import needs_ray
from tests.training.test_sweep import SWEEP, outcome
from wargym.envs.core.config import SHIPPED
from wargym.envs.registry import get_game
from wargym.evaluation.match import Fixture, play_all
from wargym.evaluation.workers import Workers
from wargym.training.sweep import Sweep

pytestmark = [pytest.mark.slow, needs_ray]

OWN_AGENT = """
class Last:
    def act(self, batch, where=None):
        return batch.action_mask.shape[1] - 1 - batch.action_mask[:, ::-1].argmax(axis=1)
"""


@pytest.fixture(scope="module")
def grave(tmp_path_factory):
    return tmp_path_factory.mktemp("retried") / "grave"


@pytest.fixture(scope="module")
def cluster(grave):
    with patch.dict(os.environ, WARGYM_TEST_GRAVE=str(grave)), two_nodes() as cluster:
        yield cluster


@pytest.fixture
def workers(cluster):
    from wargym.evaluation.cluster import ray_workers

    with ray_workers(cluster.address, ["examples.hill:GAME", "tests.evaluation:agents"]) as workers:
        yield workers


@pytest.mark.parametrize(
    "command",
    [
        ["eval", "hill", "--agent", "search", "--compare", "easy", "--games", 130],
        ["league", "hill", "random", "easy", "only_on_the_driver:Last", "--games", 100],
        ["study", "hill", "--vary", "rounds=4,20", "--against", "random", "--games", 1100],
    ],
    ids=lambda command: command[0],
)
def test_a_cluster_gives_the_numbers_of_a_local_run(cli, cluster, command, tmp_path, monkeypatch):
    from wargym.evaluation.cluster import RayWorkers

    def lose_the_module(self, tasks):
        module.unlink()
        return run(self, tasks)

    (module := tmp_path / "only_on_the_driver.py").write_text(OWN_AGENT)
    monkeypatch.syspath_prepend(tmp_path)
    local, run = cli(*command, "--json"), RayWorkers.run
    monkeypatch.setattr(RayWorkers, "run", lose_the_module)
    code, output, errors = cli(*command, "--json", "--ray", cluster.address)
    assert code == 0, errors
    assert json.loads(output) == json.loads(local[1])


def test_workers_read_neither_the_track_nor_the_bot_from_disk(workers, tmp_path):
    class WithoutTheFiles(Workers):
        def run(self, tasks):
            tasks = list(tasks)
            shutil.rmtree(tmp_path)
            return workers.run(tasks)

    track = shutil.copy(SHIPPED / "chariot/tracks/oval.toml", tmp_path)
    bot = write_untrained_bot(tmp_path / "bot.safetensors", "chariot")
    play = partial(wargym.evaluate, "chariot", bot, "random", 8, config={"tracks": [track]})
    assert list(play().rows()) == list(play(workers=WithoutTheFiles()).rows())


class Doomed:
    """Plays like `random`, but the first process to reach the middle of a game with it is killed."""

    def __init__(self, grave):
        self.grave, self.agent = grave, wargym.load_agent("hill", "random")

    def act(self, batch, where=None):
        if batch.state.rounds_played[0] == 6 and not self.grave.exists():
            self.grave.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return self.agent.act(batch, where)


def test_killing_a_worker_and_then_its_node_loses_no_game_and_counts_none_twice(cluster, workers, tmp_path):
    import ray

    # An older Ray attaches this process to either node, and that one cannot be taken away.
    ours = ray.get_runtime_context().get_node_id()
    (victim,) = [node for node in cluster.worker_nodes if node.node_id != ours] or [cluster.add_node(**NODE)]

    def kill_the_second_node(done):
        if done > 0.1 and not killed:
            killed.append(done)
            cluster.remove_node(victim, allow_graceful=False)

    killed, games = [], 64 * 60
    fixture = Fixture(get_game("hill"), Doomed(tmp_path / "grave"), wargym.load_agent("hill", "easy"), games)
    (match,) = play_all([fixture], workers, kill_the_second_node)
    if not cluster.worker_nodes:
        cluster.add_node(**NODE)
    assert (tmp_path / "grave").exists() and killed[0] < 0.2
    assert list(match.rows()) == list(wargym.evaluate("hill", "random", "easy", games).rows())


def test_bad_input_on_a_worker_is_told_plainly(workers):
    class Cheats:
        def act(self, batch, where=None):
            return batch.to_move + 99

    with pytest.raises(wargym.InputError, match=r"^Cheats: action 99"):
        wargym.evaluate("hill", Cheats(), games=1, workers=workers)


def test_an_address_where_nothing_listens_is_refused_at_once(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        code, _, errors = cli("eval", "hill", "--ray", f"127.0.0.1:{closed.getsockname()[1]}")
    assert code == 2 and "no cluster answers" in errors


def test_tune_stops_a_poor_trial_that_it_resumes_and_sends_its_files_home(
    cli, cluster, tmp_path, monkeypatch
):
    """The nodes may take the trials in any order: the untrained setting trails on every seed."""

    def stop_in_the_second_trial(sweep, trial):
        if trial.setting == 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Sweep, "stop_if_poor", stop_in_the_second_trial)
        assert cli(*SWEEP, "--seeds", 2, "--out", tmp_path)[0] == 130
    _, resumed, unsaved, _ = Sweep.open(tmp_path).trials()
    before = resumed.curve()
    unsaved.folder.create()  # as a kill before the first checkpoint leaves it
    code, output, errors = cli("sweep", "--resume", tmp_path, "--ray", cluster.address, "--json")
    assert code == 0, errors
    assert outcome(output) == [("1: learning_rate=0.01", 2, 0), ("2: learning_rate=1e-09", 0, 2)]
    assert resumed.curve()[:1] == before and resumed.curve()[-1].steps <= 8192
    assert wargym.evaluate("hill", unsaved.folder.path, "random", 200, config={"rounds": 6}).score > 0.7


def dies_once(before, after, seat):
    """A reward that kills its worker once, when the trial has been through its second validation."""
    grave = Path(os.environ["WARGYM_TEST_GRAVE"])
    if not grave.exists() and len(list(grave.parent.glob("sweep/trials/*/checkpoints/*"))) >= 2:
        grave.write_text(str(max(grave.parent.glob("sweep/trials/*/checkpoints/*")).stem))
        os.kill(os.getpid(), signal.SIGKILL)
    with grave.with_name("steps").open("a") as tally:  # it is asked once for each seat
        tally.write("." * len(seat) * bool(seat[0]) * grave.exists())
    return after.result[np.arange(len(seat)), seat]


def test_a_trial_whose_worker_dies_goes_on_from_its_checkpoint_against_a_bot_that_it_carries(
    cli, cluster, grave, monkeypatch
):
    monkeypatch.chdir(grave.parent)
    write_untrained_bot(Path("rival.safetensors"), "hill")
    keys = ["envs=64", "checkpoints=4", "validation_games=2", "test_games=2", "opponent=rival.safetensors"]
    keys += [f"reward={__name__}:dies_once"]
    flags = ["--steps=32768", "--seeds=1", "--out=sweep", "--ray", cluster.address]
    code, _, errors = cli("sweep", "hill", *flags, *(f"--set={key}" for key in keys))
    assert code == 0, errors
    saved, played_afterwards = int(grave.read_text()), grave.with_name("steps").stat().st_size
    assert saved >= 8192 and played_afterwards < 32768 - saved + 4096


def test_a_sweep_that_fits_no_node_and_another_wargym_on_a_node_are_refused(
    cli, cluster, tmp_path, monkeypatch
):
    code, _, errors = cli(*SWEEP, "--set=threads=64", "--out", tmp_path, "--ray", cluster.address)
    assert code == 2 and "no node has the 64 cores" in errors
    monkeypatch.setattr("wargym.evaluation.cluster.WARGYM_VERSION", "0.0.1")
    code, _, errors = cli("eval", "hill", "--ray", cluster.address)
    assert code == 2 and f"0.0.1 here, but {wargym.__version__} on the node" in errors
