import codecs
import tomllib

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from wargym import InputError
from wargym.envs.core.config import Document, Section, Source, load_document
from wargym.envs.core.files import decode_text, read_toml, write_atomically
from wargym.envs.registry import get_game

TEXT = 'name = "Légion d\'été"\nrounds = 5\n'


class Entry(Section):
    speed: int


class Army(Document):
    track: Source = "oval"
    entries: list[Entry] | None = None


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("= ", "=\u00a0").encode(),
        "name = “Légion d'été”\nrounds = 5".encode(),
    ],
)
def test_toml_reads_the_same_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "a.toml").write_bytes(data)
    assert read_toml(path) == {"name": "Légion d'été", "rounds": 5}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dictionaries(st.text("abc_", min_size=1), st.integers() | st.text('aé “’"\\#=\n'), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_table_survives_any_encoding_and_line_end(table, encoding, line_end):
    data = tomli_w.dumps(table).replace("\n", line_end).encode(encoding)
    assert tomllib.loads(decode_text(data, "a.toml")) == table


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"ronds = 5", "unknown key 'ronds'; did you mean 'rounds'?"),
        (b"rounds = 3", "rounds: input should be greater than or equal to 4, not 3"),
        (b'rounds = "many"', "rounds: input should be a valid integer"),
        (b"\nrounds = ", "not valid TOML"),
        (b"version = 2", "format 2 is newer"),
        (b"[shaping]\npints = 1", "shaping: unknown term 'pints'; did you mean 'points'?"),
        (b"[shaping]\npoints = nan", "shaping.points: input should be a finite number"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a text file"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"#" * (1 << 20) + b"\n", "larger than the limit of 1,024 KiB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_config_names_the_file_the_key_and_the_cause(tmp_path, data, words):
    (path := tmp_path / "mine.toml").write_bytes(data)
    with pytest.raises(InputError) as error:
        get_game("hill").load_config(path)
    assert str(error.value).startswith(f"{path}: ") and words in str(error.value)


def test_a_typo_inside_a_list_names_the_entry(tmp_path):
    (path := tmp_path / "a.toml").write_text("[[entries]]\nspeed = 1\n[[entries]]\nsped = 2")
    with pytest.raises(InputError, match=r"entries\[2\]: unknown key 'sped'; did you mean 'speed'"):
        load_document(Army, path, "", "army")


def test_a_path_in_a_file_is_read_from_that_files_folder(tmp_path):
    (path := tmp_path / "a.toml").write_text('track = "club.toml"')
    assert load_document(Army, path, "", "army").track == str(tmp_path / "club.toml")


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(path := tmp_path / "a.txt", "old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(path, "new")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]
