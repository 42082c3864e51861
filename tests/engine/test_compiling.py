"""The kernel cache, seen from new processes."""

import dis
import threading
from dataclasses import replace

import pytest

from examples import hill
from tests.process import run_python
from wargym.envs.core.driver import driver_of
from wargym.envs.core.fingerprint import _globals_loaded, fingerprint

HELPER = """
from wargym.envs.core.kernel import kernel
BONUS = {bonus}

@kernel
def helper(value: int) -> int:
    return value * {factor} + BONUS
"""
RULE = """
from wargym.envs.core.kernel import kernel
from helper import helper

@kernel
def rule(value: int) -> int:
    return helper(value)
"""
CALL = (
    "from rule import rule; from wargym.envs.core.kernel import is_ready; print(is_ready(rule, 10), rule(10))"
)


def call(folder, factor=2, bonus=0, **environment):
    (folder / "helper.py").write_text(HELPER.format(factor=factor, bonus=bonus))
    (folder / "rule.py").write_text(RULE)
    environment = {"WARGYM_CACHE": folder / "cache", "PYTHONDONTWRITEBYTECODE": 1, **environment}
    return run_python(CALL, folder, **environment)[0].strip()


@pytest.mark.slow
def test_the_cache_is_used_until_a_helper_a_constant_or_the_bounds_flag_changes(tmp_path):
    assert call(tmp_path) == "False 20"
    assert call(tmp_path) == "True 20"
    assert call(tmp_path, factor=3) == "False 30"
    assert call(tmp_path, bonus=1) == "False 21"
    assert call(tmp_path, NUMBA_BOUNDSCHECK=1) == "False 20"
    for file in (tmp_path / "cache").iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert call(tmp_path) == "False 20"


@pytest.mark.slow
def test_it_runs_as_a_user_with_no_home_and_nothing_of_their_own(tmp_path):
    (tmp_path / "helper.py").write_text(HELPER.format(factor=2, bonus=0))
    # Python itself may be installed where only root can read, so Numba loads all its parts first.
    code = (
        "import os, numba; numba.njit(lambda x: x * 2 + 1)(1)\n"
        "from helper import helper\n"
        "os.getuid() or os.setuid(65534); print(helper(4))"
    )
    assert run_python(code, tmp_path, HOME="/nonexistent", XDG_CACHE_HOME="", WARGYM_CACHE="")[0] == "8\n"


@pytest.mark.slow
def test_a_shared_kernel_cached_by_two_processes_for_two_records_keeps_them_apart(tmp_path):
    (tmp_path / "shared.py").write_text(
        "from wargym.envs.core.kernel import kernel\n"
        "from wargym.envs.core.records import Int64, Record\n"
        "class Left(Record):\n    wanted: Int64\n    other: Int64\n"
        "class Right(Record):\n    other: Int64\n    wanted: Int64\n"
        "@kernel\ndef read(record):\n    return record.wanted\n"
        "@kernel\ndef outer(record):\n    return read(record)\n"
        "@kernel\ndef both(left, right):\n    return read(left), read(right)\n"
        "left, right = Left.blank(), Right.blank()\n"
        "left.wanted, right.wanted = 1, 2\n"
    )
    for name in ("left", "right"):
        run_python(f"from shared import *; outer({name})", tmp_path, WARGYM_CACHE=tmp_path / "cache")
    code = "from shared import *; print(outer(right), outer(left), both(left, right))"
    assert run_python(code, tmp_path, WARGYM_CACHE=tmp_path / "cache")[0] == "2 1 (1, 2)\n"


def test_the_rules_also_run_as_plain_python():
    code = "from tests.conformance.record import assert_replays; assert_replays('hill'); print('same')"
    assert run_python(code, NUMBA_DISABLE_JIT=1)[0] == "same\n"


@pytest.mark.slow
def test_a_first_start_says_that_it_compiles_and_leaves_torchs_threads_alone(tmp_path):
    code = (
        "import torch, tests.conftest, wargym; torch.set_num_threads(3)\n"
        "wargym.make_batch('hill', 128, threads=2).step([0] * 128); print(torch.get_num_threads())"
    )
    output, errors = run_python(code, WARGYM_CACHE=tmp_path)
    assert output == "3\n" and "compiling hill" in errors


def test_a_fingerprint_finds_the_globals_that_the_disassembler_does():
    code = compile(
        f"def many(x): return {' + '.join(f'name{n}(x.field{n})' for n in range(200))}", "many", "exec"
    ).co_consts[0]
    expected = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    assert list(_globals_loaded(code)) == expected and len(expected) == 200


def test_a_fingerprint_is_whole_while_another_thread_is_still_making_it():
    halfway, go_on = threading.Event(), threading.Event()

    class Constant:
        def __repr__(self):
            if threading.current_thread() is not threading.main_thread():
                halfway.set()
                go_on.wait(60)
            return "constant"

    def make(constant):
        return lambda: constant

    shared, alone = make(Constant()), make(Constant())
    other = threading.Thread(target=fingerprint, args=[shared])
    other.start()
    assert halfway.wait(60)
    seen = fingerprint(shared)
    go_on.set()
    other.join()
    assert seen == fingerprint(alone)


def test_a_drivers_fingerprint_follows_each_of_the_games_kernels():
    games = [
        hill.GAME,
        replace(hill.GAME, apply=hill.end_round),
        replace(hill.GAME, bots={"greedy": hill.scripted}),
    ]
    assert len({fingerprint(driver_of(game).advance.py_func) for game in games}) == 3
