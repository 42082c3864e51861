"""The store, named cells and jobs."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from wargym.envs.core.errors import InputError
from wargym.envs.core.records import Array, Float32, Int8, Int16, Record, sized
from wargym.web.cells import changed_cells, write_cells
from wargym.web.jobs import MOST_RUNNING, Jobs
from wargym.web.store import FILE_NAME, MissingError, StaleError, Store


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as opened:
        yield opened


def test_of_many_changes_to_one_revision_exactly_one_is_made(store):
    id = store.create("note", "", {}).id

    def save(number):
        try:
            return store.save(id, 1, append=[{"n": number}]).revision
        except StaleError:
            return None

    with ThreadPoolExecutor(8) as pool:
        revisions = list(pool.map(save, range(8)))
    assert revisions.count(None) == 7
    assert store.read(id)[1] == [{"n": revisions.index(2)}]


def test_a_change_that_fails_leaves_nothing_behind(store):
    id = store.create("note", "old", {}, [{"n": 0}, {"n": 1}]).id
    with pytest.raises(ValueError, match="JSON"):
        store.save(id, 1, title="new", keep=1, append=[{"n": float("nan")}])
    document, steps = store.read(id)
    assert (document.title, document.revision, len(steps)) == ("old", 1, 2)
    store.save(id, 1, keep=1, append=[{"n": 2}])
    assert store.read(id)[1] == [{"n": 0}, {"n": 2}]


def test_a_document_is_missing_once_deleted_and_under_another_kind(store):
    id = store.create("note", "", {}).id
    with pytest.raises(MissingError):
        store.get(id, "solo")
    store.delete(id)
    assert (store.revision(id), store.index("note")) == (0, [])


def test_a_newer_or_damaged_store_is_refused_and_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer wargym"):
        Store(tmp_path)
    (tmp_path / FILE_NAME).write_text(text := "not a database " * 100)
    with pytest.raises(InputError, match=FILE_NAME):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == text


class Older(Record):
    dropped: Int8
    wounds: Array[Int8] = sized(2)
    x: Float32


class Newer(Record):
    x: Float32
    added: Int8
    wounds: Array[Int16] = sized(3)


def test_cells_carry_a_position_into_a_changed_record():
    older, newer = Older.zeros(1), Newer.zeros(1)
    older.dropped, older.wounds, older.x = 7, [0, 4], 1.5
    cells = changed_cells(None, np.asarray(older))
    assert cells == {"dropped": 7, "wounds[1]": 4, "x": 1.5}
    write_cells(newer, cells)
    assert (newer.x[0], newer.added[0], newer.wounds[0].tolist()) == (1.5, 0, [0, 4, 0])
    with pytest.raises(InputError, match="added"):
        write_cells(newer, {"added": 1000})


def test_a_job_is_stopped_at_its_time_limit_and_may_then_be_tried_again():
    jobs = Jobs()
    late = jobs.start("key", lambda progress: progress(0.5), seconds=-1)
    assert late.finished.wait(60)
    assert "too long" in late.error
    again = jobs.start("key", lambda _: 42)
    assert again.finished.wait(60)
    assert (again.result, jobs.start("key", lambda _: 0)) == (42, again)


def test_only_so_many_jobs_run_at_once():
    jobs, release = Jobs(), threading.Event()
    for key in range(MOST_RUNNING):
        jobs.start(key, lambda _: release.wait())
    with pytest.raises(InputError, match="busy"):
        jobs.start("one more", lambda _: None)
    release.set()
