import json
import re
import subprocess

import httpx
import pytest

from tests.process import ROOT
from tests.release.installed import ORDINARY, PACKAGED, User, install, link_dependencies


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install(tmp_path_factory.mktemp("wheel"))


@pytest.fixture
def user_with(site, tmp_path):
    return lambda extra: User(site, link_dependencies(site, extra, tmp_path / "libraries"), tmp_path / "desk")


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_cannot_be_written_to(site):
    for name in set(PACKAGED) - {"examples"}:
        home = site / "wargym" / ("" if name == "app" else name)
        files = [path for path in (ROOT / name).rglob("*.*") if "__pycache__" not in path.parts]
        assert [path for path in files if not (home / path.relative_to(ROOT / name)).exists()] == []
    assert subprocess.run([*ORDINARY, "mkdir", site / "no-home"], capture_output=True).returncode != 0


@pytest.mark.slow
def test_the_base_install_evaluates_pairs_and_reports(user_with):
    user = user_with("")
    assert not (user.libraries / "torch").exists()
    assert (
        json.loads(user.run("eval", "chariot", "--agent", "champion", "--games", 1, "--json"))["games"] == 1
    )
    sheet = user.desk / "sheet.csv"
    sheet.write_text(",X,Y,Z\nA,12,12,12\nB,9,9,9\nC,14,14,14\n")
    assert json.loads(user.run("pair", sheet, "--json"))["value"] == pytest.approx(12 + 9 + 14)
    user.run("league", "hill", "random", "scripted", "search", "--games", 10)
    assert (user.desk / "reports/hill-league/report.html").exists()
    assert "needs the `train` extra" in user.run("train", "hill", "--out", "run", code=2)
    assert "needs the `ray` extra" in user.run("eval", "hill", "--ray", "auto", code=2)


@pytest.mark.slow
def test_the_base_install_serves(user_with):
    with user_with("").start("serve", "--port", 0) as server:
        try:
            line = server.stdout.readline()
            assert "http://127.0.0.1:" in line, server.stderr.read()
            with httpx.Client(
                base_url=re.search(r"http://\S+", line)[0], timeout=300, trust_env=False
            ) as client:
                page = client.get("/").raise_for_status().text
                parts = re.findall(r'(?:src|href)="(/[^"]+)"', page)
                assert parts
                for part in parts:
                    client.get(part).raise_for_status()
        finally:
            server.kill()


@pytest.mark.slow
def test_a_game_from_an_entry_point_trains(user_with):
    user = user_with("train")
    settings = ("envs=32", "learning_rate=0.01", "sb3.batch_size=256", "opponent=random", "checkpoints=1")
    user.run(
        "train",
        "hill",
        "--algo=maskable-ppo",
        "--steps=16384",
        "--out=run",
        *(f"--set={s}" for s in settings),
    )
    result = json.loads(user.run("eval", "hill", "--agent", "run", "--against", "random", "--json"))
    assert result["low"] > 0.6 and (user.desk / "run/game.gif").exists()


@pytest.mark.slow
def test_check_passes_the_example_and_names_the_fault_of_a_game_that_peeks(user_with):
    user = user_with("")
    assert re.search(r"hill passes (\d+) of \1 checks", user.run("check", "hill"))

    # A second plug-in, whose view shows the order that the enemy has given in secret.
    source = (ROOT / "examples/hill.py").read_text().replace('name="hill"', 'name="leaky"')
    leak = "view.time = state.sides[0].order + "
    (user.libraries / "leaky.py").write_text(source.replace("view.time = ", leak))
    (record := user.libraries / "leaky-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: leaky\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[wargym.games]\nleaky = leaky:GAME\n")
    failures = json.loads(user.run("check", "leaky", "--json", code=1))["failures"]
    assert failures == {
        "no seat sees secrets or future dice": "seat 1 sees a secret",
        "a secret choice is hidden and redrawn": "seat 1 sees the secret choice of another",
    }
