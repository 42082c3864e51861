"""The table's web layer holds no rule: it calls no kernel of the rules, and writes no state."""

import ast
import re
from pathlib import Path

import wargym.web.horde

NODES = [
    node
    for path in Path(wargym.web.horde.__file__).parent.glob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]


def test_it_takes_only_constants_from_the_rules_and_the_menu():
    imports = (node for node in NODES if isinstance(node, ast.ImportFrom))
    inner = [node for node in imports if re.match(r"wargym\.envs\.cqb\.(rules|menu)", node.module)]
    assert inner and [alias.name for node in inner for alias in node.names if not alias.name.isupper()] == []


def test_it_assigns_to_no_field_of_a_position():
    fields = (node for node in NODES if isinstance(node, ast.Attribute | ast.Subscript))
    written = [ast.unparse(node) for node in fields if isinstance(node.ctx, ast.Store)]
    assert (
        written and [text for text in written if re.search(r"\b(state|position|bodies|setup)\b", text)] == []
    )
