"""What holds of the project as a whole."""

import re

import pytest
from markdown import markdown

from docs.generate import pages
from tests.process import ROOT, run_python


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = "import sys, wargym, wargym.cli.main; print({'numba', 'torch', 'scipy'} & {*sys.modules})"
    assert run_python(code)[0] == "set()\n"


@pytest.mark.slow
def test_only_the_game_asked_for_is_loaded_and_playing_needs_no_torch():
    code = (
        "import sys, wargym; wargym.evaluate('chariot', 'policy', games=2)\n"
        "print({'torch', 'wargym.envs.cqb', 'wargym.envs.pairing', 'wargym.envs.ground'} & {*sys.modules})"
    )
    assert run_python(code)[0] == "set()\n"


def test_the_reference_is_current():
    for path, text in pages().items():
        assert path.read_text("utf-8") == text, "run: python docs/generate.py"


def test_the_readmes_links_lead_somewhere():
    """MkDocs checks the links of every other page."""
    links = re.findall(r'(?:href|src)="(?!https?:)([^"#]+)#?([^"]*)', html_of("README.md"))
    assert links
    for target, anchor in links:
        assert (ROOT / target).exists(), target
        assert not anchor or f'id="{anchor}"' in html_of(target), f"{target}#{anchor}"


def html_of(page):
    return markdown((ROOT / page).read_text("utf-8"), extensions=["fenced_code", "toc"])
