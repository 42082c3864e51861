"""Positions for tests of the rules. A spot is (inches past the line, inches right of centre, degrees)."""

import math
from pathlib import Path

import pytest

from wargym.envs.chariot.codes import Order, Pace, Phase
from wargym.envs.chariot.game import GAME
from wargym.envs.chariot.referee import route
from wargym.envs.core.menu import make_command
from wargym.envs.core.table import Table

RUNWAY = str(Path(__file__).with_name("runway.toml"))
LINE_X, CENTRE_Y, HALF_TRACK = 50, 60, 6
LENGTH, WIDTH = 10 / 2.54, 5 / 2.54
FAR_AWAY = (70, 0)
PASS = make_command(Order.PASS)


def new_table(players, **config):
    return Table(GAME, {"players": players, "tracks": RUNWAY, "builds": "stock", **config})


def command(kind, option=0, target=-1, amount=0.0):
    return make_command(kind, target=target, option=option, amount=amount)


def initiative(table, dice, signs=None):
    """Every seat picks its sign, plus unless given, and the last pick rolls the dice."""
    signs = signs or [1] * (len(dice) // 2)
    for sign in signs[:-1]:
        table.play(command(Order.INITIATIVE, sign), [])
    return table.play(command(Order.INITIATIVE, signs[-1]), dice)


def in_seat_order(players):
    """Initiative dice that total 12, 11, 10 and so on."""
    return [face for total in range(12, 12 - players, -1) for face in (total // 2, total - total // 2)]


def race(*spots, **config):
    """The first turn, with a chariot on each spot, to be moved in seat order."""
    table = new_table(len(spots), **config)
    if table.position.phase == Phase.INITIATIVE:  # a lone chariot has no choice to make
        initiative(table, in_seat_order(len(spots)))
    for seat, spot in enumerate(spots):
        put(table, seat, *spot)
    return table


def put(table, seat, along, right, degrees=0, lap=0):
    own, track = chariot(table, seat), table.setup.track
    own.progress = along + lap * track.length
    own.pose.x, own.pose.y, own.pose.station = (
        LINE_X + along,
        CENTRE_Y + right,
        round(own.progress / track.spacing),
    )
    own.pose.dx, own.pose.dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    if seat == table.position.move.seat:
        table.position.move.began_at = own.progress
    table.refresh()


def chariot(table, seat=0):
    return table.position.chariots[seat]


def places(table):
    return table.position.chariots["place"][: table.position.players].tolist()


def wounds(table, seat=0):
    """Wounds left on the chariot, driver, guard and three mounts."""
    return chariot(table, seat).wounds.tolist()


def spot_of(table, seat=0):
    pose = chariot(table, seat).pose
    return pose.x - LINE_X, pose.y - CENTRE_Y, math.degrees(math.atan2(pose.dy, pose.dx))


def near(*spot, within=0.02):
    return pytest.approx(spot, abs=within)


def set_distance(table, inches=8):
    """Set the pace that gives a chariot of Speed 8 that distance."""
    pace = Pace.STEADY if inches == 8 else Pace.WHIP if inches > 8 else Pace.REINS
    table.play(command(Order.PACE, pace), [abs(inches - 8)] if inches != 8 else [])


def drive(table, pivots=(), dice=(), inches=8):
    set_distance(table, inches)
    return table.play(route(pivots), list(dice))


def idle_turn(table):
    """Whoever has yet to move this turn drives straight on and attacks nobody."""
    while not table.over and table.position.phase != Phase.INITIATIVE:
        if table.position.phase == Phase.PACE:
            drive(table)
        else:
            table.play(PASS, [])


def asked(table):
    """Who decides what."""
    return int(table.to_move[0]), Phase.of(table.position.phase)
