"""Each conformance check fails for a game that is broken in its way."""

import json
import re

import pytest

from tests.conformance.broken_games import BROKEN
from tests.process import run_python
from wargym.evaluation.conformance import CHECKS


@pytest.mark.slow
def test_each_check_names_the_fault_of_its_broken_game():
    assert {name for name, _, _ in BROKEN} == {check.__name__ for check in CHECKS}
    code = (
        "import json; from tests.conformance.broken_games import BROKEN, verdict\n"
        "print(json.dumps([verdict(check, changes) for check, changes, _ in BROKEN]))"
    )
    verdicts = json.loads(run_python(code, NUMBA_DISABLE_JIT=1)[0])
    pairs = zip(BROKEN, verdicts, strict=True)
    assert [(name, said) for (name, _, fault), said in pairs if not re.search(fault, said)] == []
