"""The files shown in the manual load, with no warning but that a faction is not shipped."""

import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[3] / "docs" / "cqb-files.md"
EXAMPLES = re.findall(r"```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_in_the_manual_loads(cli, tmp_path, example):
    (tmp_path / "example.toml").write_text(example, encoding="utf-8")
    kind = "map" if "grid" in example else "horde" if "[standard]" in example else "band"
    code, shown, _ = cli("cqb", kind, tmp_path / "example.toml")
    assert code == 0
    assert re.findall("warning: (?!limits and sellers).*", shown) == []
