"""The example scripts, and every block of Python in the manual and in the released one, run as they stand."""

import re
import runpy
import sys
import textwrap

import pytest

from tests.process import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RELEASED = ROOT / "tests/release/manual"  # never edited

# Each script, its arguments, and what it must print.
SCRIPTS = {
    "custom_agent": ([], r"Against three greedy drivers: [\d.]+% of 200 games"),
    "custom_reward": ([], r"A random driver earns -?\d"),
    "pettingzoo_loop": ([], r"player_\d ends with 1\n"),
    "plain_sb3": (["2048"], r"Against three random drivers: [\d.]+% of 100 games"),
    "torch_loop": (["2"], r"update 1: mean reward"),
}


def blocks():
    """Each distinct block, with a name."""
    names = {path.read_text("utf-8"): f"released-{path.stem}" for path in sorted(RELEASED.glob("*-*.txt"))}
    for page in PAGES:
        found = re.findall(r"^ *```python\n(.*?)^ *```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
        for number, code in enumerate(found, 1):
            names.setdefault(textwrap.dedent(code), f"{page.name}-{number}")
    return [pytest.param(code, id=name) for code, name in names.items()]


def test_every_script_is_tested_and_the_game_is_short():
    assert {path.stem for path in (ROOT / "examples").glob("*.py")} == {*SCRIPTS, "attention", "hill"}
    assert len((ROOT / "examples/hill.py").read_text().splitlines()) < 250


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_example_runs(name, monkeypatch, capsys):
    arguments, printed = SCRIPTS[name]
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(ROOT / f"examples/{name}.py"), run_name="__main__")
    assert re.search(printed, capsys.readouterr().out)


@pytest.mark.parametrize("code", blocks())
def test_the_manuals_code_runs(code, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, "the manual", "exec"), {"__name__": "__main__"})


@pytest.mark.slow
def test_the_released_plug_in_game_passes_the_checks(tmp_path):
    (tmp_path / "old_hill.py").write_text((RELEASED / "hill.txt").read_text("utf-8"), "utf-8")
    code = (
        "import wargym, old_hill; wargym.register_game('hill', 'old_hill:GAME')\n"
        "from wargym.evaluation.conformance import CHECKS\n"
        "print(len([check(old_hill.GAME) for check in CHECKS]) >= 13)"
    )
    assert run_python(code, tmp_path)[0] == "True\n"


def test_the_tutorial_quotes_the_game_as_it_is():
    source = "".join((ROOT / "examples" / name).read_text() for name in ("hill.py", "pyproject.toml"))
    quotes = re.findall(r"^```(?:py|toml)\n(.*?)^```", (ROOT / "docs/own-game.md").read_text(), re.S | re.M)
    assert quotes and [quote for quote in quotes if quote not in source] == []
