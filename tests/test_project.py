"""What holds of the project as a whole."""

import re

import pytest

from docs.generate import pages
from tests.process import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = "import sys, wargym, wargym.cli.main; print({'numba', 'torch', 'scipy'} & {*sys.modules})"
    assert run_python(code)[0] == "set()\n"


def test_only_the_game_asked_for_is_loaded_and_playing_needs_no_torch():
    code = (
        "import sys, wargym; wargym.evaluate('chariot', 'policy', games=2)\n"
        "print({'torch', 'wargym.envs.cqb', 'wargym.envs.pairing', 'wargym.envs.ground'} & {*sys.modules})"
    )
    assert run_python(code)[0] == "set()\n"


def test_the_reference_is_current():
    for path, text in pages().items():
        assert path.read_text("utf-8") == text, "run: python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_manuals_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text):
        assert (page.parent / target).exists(), target
