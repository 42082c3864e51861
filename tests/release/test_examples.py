"""The example scripts, and every block of Python in the manual, run as they stand."""

import re
import runpy
import sys
import textwrap

import pytest

from tests.process import ROOT
from tests.test_project import PAGES

# Each script, its arguments, and what it must print.
SCRIPTS = {
    "custom_agent": ([], r"Against three greedy drivers: [\d.]+% of 200 games"),
    "custom_reward": ([], r"A random driver earns -?\d"),
    "pettingzoo_loop": ([], r"player_\d ends with 1\n"),
    "plain_sb3": (["2048"], r"Against three random drivers: [\d.]+% of 100 games"),
    "torch_loop": (["2"], r"update 1: mean reward"),
}


def blocks(page):
    found = re.findall(r"^ *```python\n(.*?)^ *```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [pytest.param(textwrap.dedent(code), id=f"{page.name}-{n}") for n, code in enumerate(found, 1)]


def test_every_script_is_tested_and_the_game_is_short():
    assert {path.stem for path in (ROOT / "examples").glob("*.py")} == {*SCRIPTS, "hill"}
    assert len((ROOT / "examples/hill.py").read_text().splitlines()) < 200


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_example_runs(name, monkeypatch, capsys):
    arguments, printed = SCRIPTS[name]
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(ROOT / f"examples/{name}.py"), run_name="__main__")
    assert re.search(printed, capsys.readouterr().out)


@pytest.mark.parametrize("code", [block for page in PAGES for block in blocks(page)])
def test_the_manuals_code_runs(code, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, "the manual", "exec"), {"__name__": "__main__"})


def test_the_tutorial_quotes_the_game_as_it_is():
    source = "".join((ROOT / "examples" / name).read_text() for name in ("hill.py", "pyproject.toml"))
    quotes = re.findall(r"^```(?:py|toml)\n(.*?)^```", (ROOT / "docs/own-game.md").read_text(), re.S | re.M)
    assert quotes and [quote for quote in quotes if quote not in source] == []
