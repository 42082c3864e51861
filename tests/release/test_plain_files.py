"""What every reader and writer of text shares."""

import random
from pathlib import Path

import pytest

from wargym import InputError
from wargym.envs.core.files import decode_text, read_toml, write_atomically

WORDS = [
    "Anaïs",
    "Équipe",
    "Œuvre",
    "€",
    "±",
    "½",
    "12",
    "7,5",
    "++",
    "“x”",
    "À",
    "É",
    "Ç",
    "—",
    "…",
    "«",
    "#",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_short_tables_of_accents_and_symbols_are_never_garbled(encoding):
    luck = random.Random(0)
    for _ in range(150):
        words = luck.sample(WORDS, luck.randint(1, 5))
        text = "".join(",".join(luck.choices(words, k=3)) + "\n" for _ in range(luck.choice([1, 4, 30])))
        assert decode_text(text.encode(encoding), "a.csv") == text


@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "[[ {} ]]", "a = {{b = 1, {} = 1}}"])
@pytest.mark.parametrize("part", ["a", ' "a\\"" ', "'a'", "“a”"])
def test_a_dotted_key_of_thousands_of_parts_is_refused(tmp_path, line, part):
    (path := tmp_path / "a.toml").write_text("\n" + line.format(".".join([part] * 2000)), "utf-8")
    with pytest.raises(InputError, match="line 2: a dotted key is past the limit of 32 parts"):
        read_toml(path)
    path.write_text(line.format(".".join([part] * 32)), "utf-8")
    assert read_toml(path)


@pytest.mark.parametrize(("refusals", "kept"), [(2, "new"), (99, "old")])
def test_a_file_that_is_held_open_is_tried_again_for_a_moment(tmp_path, monkeypatch, refusals, kept):
    (path := tmp_path / "a.txt").write_text("old")
    replace, pauses, errors = Path.replace, [], []

    def held(draft, target):
        if len(pauses) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr("time.sleep", pauses.append)
    try:
        write_atomically(path, "new")
    except InputError as error:
        errors.append(error)
    assert (path.read_text(), bool(errors), list(tmp_path.iterdir())) == (kept, kept == "old", [path])
    assert 0 < sum(pauses) < 2
