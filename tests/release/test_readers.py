"""Seeded properties of every reader of TOML. Sheets, results and exported rosters have their own."""

import re
import tomllib

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.cqb.forces.test_exports import ODD_VALUES, places
from tests.release.formats import FORMATS, STORED
from wargym import InputError

pytestmark = [pytest.mark.parametrize("name", FORMATS), pytest.mark.filterwarnings("ignore::UserWarning")]

ODD_TOML = [
    *(value for value in ODD_VALUES if value not in (None, "\ud800")),
    *(float("nan"), float("inf"), 2**63, 1e-300, [[]], [0] * 2000, "../x", "a\0/b", "~nobody-at-all/x"),
]


def seeded(examples):
    return settings(
        derandomize=True, max_examples=examples, deadline=None, suppress_health_check=list(HealthCheck)
    )


@st.composite
def as_people_save(draw, text):
    """The same content from another editor, another system or another hand."""
    if draw(st.booleans()):
        table = tomllib.loads(text)
        text = tomli_w.dumps({key: table[key] for key in draw(st.permutations(list(table)))})
    elif draw(st.booleans()):
        text = re.sub(r'"([^"\n]*)"', r"“\1”", text)
    text = text.replace(" = ", draw(st.sampled_from([" = ", "=", "\t=  ", "\u00a0=\u00a0"])))
    text = draw(st.sampled_from(["", "\n\n", "# Déjà vu\n"])) + text
    text = text.replace("\n", draw(st.sampled_from(["\n", " \t\n", "\n\n", "\n    "])))
    text = text.rstrip() + draw(st.sampled_from(["", "\n", "\n\n\x1a"]))
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"])))
    windows = ["cp1252"] if len(text.encode("cp1252", "ignore")) == len(text) else []
    return text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", *windows])))


@seeded(20)
@given(st.data())
def test_a_file_reads_the_same_however_it_was_saved(name, tmp_path, data):
    text, path = (STORED / name).read_text("utf-8"), tmp_path / name
    path.write_text(text, "utf-8")
    clean = FORMATS[name].read(path)
    path.write_bytes(data.draw(as_people_save(text)))
    assert FORMATS[name].read(path) == clean


@pytest.mark.slow
@seeded(80)
@given(st.data())
def test_any_odd_value_is_read_or_refused_by_the_files_name(name, tmp_path, data):
    table, path = tomllib.loads((STORED / name).read_text("utf-8")), tmp_path / name
    owner, key = data.draw(st.sampled_from(list(places(table))))
    owner[key] = data.draw(st.sampled_from(ODD_TOML))
    path.write_text(tomli_w.dumps(table), "utf-8")
    try:
        FORMATS[name].read(path)
    except InputError as error:
        assert name in str(error)


def test_a_file_past_the_limit_or_from_a_later_release_is_refused(name, tmp_path):
    text, path = (STORED / name).read_text("utf-8"), tmp_path / name
    for changed, words in (
        (text + "#" * 2**20, "limit of 1,024 KiB"),
        (text.replace("n = 1", "n = 2", 1), "newer"),
    ):
        path.write_text(changed, "utf-8")
        with pytest.raises(InputError, match=words):
            FORMATS[name].read(path)
