"""The shape of the source: its layers, each game's files, and the direction of imports."""

import ast
import re
from functools import cache

import networkx as nx
import pytest

from tests.process import ROOT

LAYERS = ["configs", "envs", "agents", "evaluation", "training", "app"]
GAMES = ["chariot", "cqb", "pairing", "passe_a_dix", "squad"]
FILES = "__init__ game codes state config observation entities bots measures narration scene"
OPTIONAL_FILES = {"referee", "odds"}


@cache
def sources():
    """Each module's path from the root, without its suffix, and its text."""
    paths = (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py"))
    names = {path: path.relative_to(ROOT).with_suffix("").as_posix() for path in paths}
    return {name.removesuffix("/__init__"): path.read_text("utf-8") for path, name in names.items()}


def imported_by(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, *parts in (f"{prefix}{alias.name}".split(".") for alias in node.names):
                if package == "wargym":
                    parts = parts if parts and parts[0] in LAYERS else ["app", *parts]
                    name = "/".join(parts)
                    yield name if name in sources() else "/".join(parts[:-1])


@cache
def imports():
    """Imports inside functions and for type checkers count too."""
    return nx.DiGraph({name: {*imported_by(text)} - {name} for name, text in sources().items()})


@pytest.mark.slow
def test_imports_point_down_the_layers_and_use_todays_paths():
    for importer, imported in imports().edges:
        assert imported in sources(), f"{importer} imports {imported}"
        assert LAYERS.index(imported.split("/")[0]) <= LAYERS.index(importer.split("/")[0]), importer


def test_no_import_goes_round_in_a_cycle():
    assert [group for group in nx.strongly_connected_components(imports()) if len(group) > 1] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_game_has_the_common_files(game):
    folder = ROOT / "envs" / game
    assert {path.stem for path in folder.glob("*.py")} - OPTIONAL_FILES == {*FILES.split()}
    assert all((folder / name).exists() for name in ("rules", "menu", "files", "fr.toml"))


@pytest.mark.parametrize("game", GAMES)
def test_rules_know_no_menu_or_bot_and_kernels_know_no_file(game):
    own = f"envs/{game}/"
    for importer, imported in imports().edges:
        if importer.startswith(f"{own}rules"):
            assert not imported.startswith((f"{own}menu", f"{own}bots", f"{own}odds")), importer
        if "@kernel" in sources()[importer] and not importer.startswith(f"{own}files"):
            assert not imported.startswith(f"{own}files"), importer


def test_the_web_layer_reads_no_bots_menu_and_writes_no_state():
    for name, text in sources().items():
        if name.startswith("app/web"):
            private = r"envs/(?!core)\w+/(menu|observation|entities|bots)"
            assert [module for module in imports()[name] if re.match(private, module)] == [], name
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
                    assert not re.search(r"\bposition\b|^state\b|table\.state", ast.unparse(node.value)), name
