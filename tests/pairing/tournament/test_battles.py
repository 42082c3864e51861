import json

import pytest


@pytest.mark.parametrize(
    ("command", "score"),
    [
        ("every-life-counts 1247 55+3x2+224+250x4/5", "14-6"),  # the rules' own example
        ("every-life-counts 485 1247", "6-14"),
        ("every-life-counts 0 174", "10-10"),
        ("every-life-counts 175x1/3+175x2/3 0", "11-9"),
        ("every-life-counts 2600 0", "20-0"),
        ("rout-them 4 2", "12-8"),
        ("rout-them 4 2 --routed us", "7-13"),
        ("rout-them 7 0 --routed them", "20-0"),
        ("protect-the-weak 5 2+1", "15-5"),
        ("protect-the-weak 3 3", "10-10"),
        ("protect-the-weak 0+1 5", "1-19"),
        ("powers-of-chaos 1,3,6 4,5", "11-9"),
        ("powers-of-chaos none 1,2,3,4,5,6", "0-20"),
        ("collapse 7 4", "13-7"),
        ("collapse 12345/ 1/", "14-6"),
        ("collapse //11/ none", "11-9"),  # a pillar that never fell still has 1 wound
        ("collapse //1/ //11/", "9-11"),  # 1, then it returns with 2
        ("collapse //1/1/ //1/", "12-8"),  # their wound leaves it on 1, which is all that it then gives
        ("collapse /////1111 /////1 --first them", "13-7"),
        ("treasure-hunt 12 4", "18-2"),
        ("treasure-hunt 456/349/167/279/183/258 123/", "20-0"),
        ("treasure-hunt 145/19/ 6/2/7", "11-9"),
        ("annihilation us", "0-20"),
    ],
)
def test_score(cli, command, score):
    assert cli("tournament", "score", *command.split()) == (0, f"{score}\n", "")


@pytest.mark.parametrize(
    ("ours", "theirs", "side"),
    [
        ("unit", "none", "us"),
        ("standard", "general", "them"),
        ("standard,battle-standard", "general", None),
        ("unit,unit", "standard", "them"),
        ("none", "none", None),
    ],
)
def test_bravery_settles_a_contested_objective(cli, ours, theirs, side):
    assert json.loads(cli("tournament", "score", "objective", ours, theirs, "--json")[1]) == {
        "controller": side
    }


@pytest.mark.parametrize(
    "command",
    [
        "every-life-counts 1,247 0",
        "every-life-counts 5/0 0",
        "protect-the-weak 5+1 0",
        "powers-of-chaos 1,2 2",
        "powers-of-chaos 7 none",
        "collapse 6/ 1/",
        "collapse 12 1/",
        "treasure-hunt 12 7",
        "treasure-hunt 4/ 4/",
        "treasure-hunt 1/1/1/1/1/1/1 none",
        "objective hero none",
    ],
)
def test_an_impossible_battle_is_refused(cli, command):
    code, printed, error = cli("tournament", "score", *command.split())
    assert (code, printed, error[:6]) == (2, "", "error:")
