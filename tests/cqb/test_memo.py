import numpy as np

import wargym
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.state import Phase


def test_a_charge_is_traced_again_only_once_a_base_has_moved():
    """Every kept route is made too long. That can cost a charge only while all stand as they stood."""
    batch, bot, spared = wargym.make_batch("cqb", 64, 3), wargym.load_agent("cqb", "scripted"), 0
    for _ in range(200):
        spoilt, actions, before = batch.copy(), bot.act(batch), batch.state.copy()
        spoilt._outputs["menu"]["memo"]["runs"]["inches"] = 99.0
        spoilt.step(actions)
        batch.step(actions)
        charges = [(each.menu.commands.kind == Order.CHARGE).sum(axis=1) for each in (batch, spoilt)]
        lost = (charges[1] < charges[0]) & (before.phase == Phase.ACT)
        assert np.array_equal(before.bodies.x[lost], batch.state.bodies.x[lost])
        spared += lost.sum()
    assert spared > 0
