import itertools

import pytest

from tests.squad.positions import set_up


@pytest.fixture
def battle(tmp_path):
    """`set_up`, in a new folder each time."""
    numbers = itertools.count()

    def make(*armies, **options):
        (folder := tmp_path / str(next(numbers))).mkdir()
        return set_up(folder, *armies, **options)

    return make
