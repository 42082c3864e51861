import os

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run on every core
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this keeps Ray to 127.0.0.1

import wargym
from wargym.cli.main import main

# The smallest game: it tests the engine quickly, and shows that one from outside the package plugs in.
wargym.register_game("hill", "examples.hill:GAME")


@pytest.fixture
def cli(capsys):
    """Run `wargym` with arguments, and return its exit code, standard output and standard error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run
