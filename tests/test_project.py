"""What holds of the project as a whole."""

import ast
import re

import pytest

from docs.generate import filled
from tests.process import ROOT, run_python

LAYERS = ["configs", "envs", "agents", "evaluation", "training", "app"]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, layer, *_ in (f"{prefix}{alias.name}.app".split(".") for alias in node.names):
                if package == "wargym":
                    yield layer if layer in LAYERS else "app"


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_imports_point_one_way(layer):
    allowed = set(LAYERS[: LAYERS.index(layer) + 1])
    for path in (ROOT / layer).rglob("*.py"):
        assert set(imported_layers(path)) <= allowed, path


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = "import sys, wargym, wargym.cli.main; print({'numba', 'torch', 'scipy'} & {*sys.modules})"
    assert run_python(code)[0] == "set()\n"


def test_only_the_game_asked_for_is_loaded_and_playing_needs_no_torch():
    code = (
        "import sys, wargym; wargym.evaluate('chariot', 'policy', games=2)\n"
        "print({'torch', 'wargym.envs.cqb', 'wargym.envs.pairing', 'wargym.envs.ground'} & {*sys.modules})"
    )
    assert run_python(code)[0] == "set()\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_tables_are_current_and_its_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert filled(page) == text, "run: python docs/generate.py"
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text):
        assert (page.parent / target).exists(), target
