import pytest

from tests.chariot.positions import PASS, asked, chariot, command, new_table
from wargym.envs.chariot.codes import Order, Phase, Refusal
from wargym.envs.chariot.rules.builds import Upgrade
from wargym.envs.core.errors import InputError

STOCK = {
    "speed": 8,
    "initiative": 4,
    "melee": 4,
    "shoot": 5,
    "attacks": 3,
    "reach": 18,
    "piercing": 0,
    "cannon": False,
    "chariot_crushing": 0,
    "guard_crushing": 0,
    "scythes": 0,
    "defence": [4, 4, 4, 3, 3, 3],
    "wounds": [5, 3, 4, 2, 2, 0],
}
PRICE_LIST = {
    Upgrade.SPEED: (1, {"speed": 9}),
    Upgrade.INITIATIVE: (1, {"initiative": 5}),
    Upgrade.ATTACKS: (1, {"attacks": 4}),
    Upgrade.MELEE: (1, {"melee": 3}),
    Upgrade.SHOOT: (1, {"shoot": 4}),
    Upgrade.CHARIOT_WOUNDS: (1, {"wounds": [6, 3, 4, 2, 2, 0]}),
    Upgrade.DRIVER_WOUNDS: (1, {"wounds": [5, 4, 4, 2, 2, 0]}),
    Upgrade.GUARD_WOUNDS: (1, {"wounds": [5, 3, 5, 2, 2, 0]}),
    Upgrade.MOUNT_WOUNDS: (1, {"wounds": [5, 3, 4, 3, 2, 0]}),
    Upgrade.CHARIOT_DEFENCE: (1, {"defence": [5, 4, 4, 3, 3, 3]}),
    Upgrade.DRIVER_DEFENCE: (1, {"defence": [4, 5, 4, 3, 3, 3]}),
    Upgrade.GUARD_DEFENCE: (1, {"defence": [4, 4, 5, 3, 3, 3]}),
    Upgrade.MOUNT_DEFENCE: (2, {"defence": [4, 4, 4, 4, 4, 4]}),
    Upgrade.CHARIOT_CRUSHING: (2, {"chariot_crushing": 1}),
    Upgrade.GUARD_CRUSHING: (2, {"guard_crushing": 1}),
    Upgrade.SCYTHES: (2, {"scythes": 1}),
    Upgrade.THIRD_MOUNT: (2, {"wounds": [5, 3, 4, 2, 2, 2]}),
    Upgrade.LONGBOW: (1, {"reach": 24}),
    Upgrade.ARQUEBUS: (2, {"reach": 30, "piercing": 1}),
    Upgrade.CANNON: (3, {"reach": 48, "piercing": 3, "cannon": True}),
}


def profile_of(table, seat=0):
    return {name: chariot(table, seat).profile[name].tolist() for name in STOCK}


def buy(upgrade):
    return command(Order.BUY, upgrade)


@pytest.mark.parametrize("upgrade", Upgrade)
def test_each_upgrade_has_its_price_and_changes_only_its_own_figures(upgrade):
    cost, changes = PRICE_LIST[upgrade]
    table = new_table(1, builds="choose")
    table.play(buy(upgrade), [])
    if cost < 3:
        assert table.observation[0, table.layout["points"]] == pytest.approx((3 - cost) / 3)
        table.play(PASS, [])
    assert profile_of(table) == STOCK | changes


def test_a_build_has_three_points_each_figure_once_and_one_weapon():
    table = new_table(2, builds="choose")
    table.play(buy(Upgrade.LONGBOW))
    for upgrade in (Upgrade.LONGBOW, Upgrade.ARQUEBUS):
        assert table.refusal(buy(upgrade)) == Refusal.CANNOT_BUY
    table.play(buy(Upgrade.SPEED))
    assert table.refusal(buy(Upgrade.SCYTHES)) == Refusal.CANNOT_BUY
    table.play(buy(Upgrade.MELEE))
    assert asked(table) == (1, Phase.BUILD)


def test_builds_are_secret_until_all_are_chosen():
    views = []
    for first in (buy(Upgrade.CANNON), PASS):
        table = new_table(2, builds="choose")
        assert table.play(first) == []
        before = table.observation.copy()
        table.play(PASS)
        views.append((before, table.observe(1)))
    assert (views[0][0] == views[1][0]).all()
    assert (views[0][1] != views[1][1]).any()


def test_a_config_can_fix_some_builds():
    table = new_table(3, builds=["Speed + third mount", "choose", "stock"])
    assert asked(table) == (1, Phase.BUILD)
    table.play(PASS)
    assert profile_of(table, 0) == STOCK | {"speed": 9, "wounds": [5, 3, 4, 2, 2, 2]}
    assert profile_of(table, 2) == STOCK


@pytest.mark.parametrize(
    ("builds", "cause"),
    [
        ("cannon + speed", "costs 4 points"),
        ("speed + speed", "only once"),
        ("longbow + arquebus", "one missile weapon"),
        ("sythes", "did you mean 'scythes'"),
        (["stock", "stock"], "1 for all seats or 3"),
    ],
)
def test_an_illegal_fixed_build_is_refused_with_the_reason(builds, cause):
    with pytest.raises(InputError, match=cause):
        new_table(3, builds=builds)


def test_a_club_can_change_the_build_points():
    table = new_table(2, builds=["choose", "cannon + scythes"], build_points=5)
    table.play(buy(Upgrade.CANNON))
    table.play(buy(Upgrade.SPEED))
    assert table.refusal(buy(Upgrade.SCYTHES)) == Refusal.CANNOT_BUY
    table.play(buy(Upgrade.MELEE))
    assert asked(table) == (0, Phase.INITIATIVE)
    assert (profile_of(table, 0)["speed"], profile_of(table, 1)["scythes"]) == (9, 1)


def test_with_no_points_nobody_is_asked_for_a_build():
    assert asked(new_table(2, builds="choose", build_points=0)) == (0, Phase.INITIATIVE)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [({"build_points": 13}, "less than or equal to 12"), ({"build_points": 2, "builds": "cannon"}, "has 2")],
)
def test_build_points_are_held_to_their_limits(keys, cause):
    with pytest.raises(InputError, match=cause):
        new_table(2, **keys)
