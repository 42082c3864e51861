"""The manual's files load, with no warning but that a faction is not shipped, and its distances hold."""

import json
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "corners", "centre"),
    [("castle", {14}, [18] * 4), ("cavern", {14}, [18] * 4), ("buried-trench", {15, 16}, [18, 18, 25, 25])],
)
def test_the_walks_on_the_shipped_maps_are_as_the_manual_says(cli, name, corners, centre):
    middle, *others = (
        crate["on_foot"] for crate in json.loads(cli("cqb", "map", name, "--json")[1])["crates"]
    )
    assert middle == pytest.approx(centre, abs=1)
    assert {round(inches) for walks in zip(*others, strict=True) for inches in sorted(walks)[:2]} == corners
