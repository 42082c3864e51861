from random import Random

import pytest

from wargym.envs.pairing.tournament.standings import Result, Tally, record, standings, tournament_points
from wargym.envs.pairing.tournament.swiss import pair_round


@pytest.mark.parametrize(
    ("total", "points"), [(0, 0), (54, 0), (55, 1), (60, 1), (61, 2), (65, 2), (66, 3), (120, 3)]
)
def test_tournament_points(total, points):
    assert tournament_points(total) == points


def every_pairing(teams):
    """In order of preference: the first team's nearest opponent first, and so on."""
    if not teams:
        yield []
    for other in teams[1:]:
        yield from (
            [(teams[0], other), *rest] for rest in every_pairing([t for t in teams[1:] if t != other])
        )


def best_round(order, tallies):
    fewest = min(tally.byes for tally in tallies.values())
    byes = [team for team in order[::-1] if tallies[team].byes == fewest] if len(order) % 2 else [None]
    rounds = [
        (tables, bye) for bye in byes for tables in every_pairing([team for team in order if team != bye])
    ]
    return min(rounds, key=lambda round: sum(b in tallies[a].opponents for a, b in round[0]))


@pytest.mark.parametrize("size", range(2, 10))
def test_a_round_is_the_one_that_trying_every_pairing_finds(size):
    luck, order = Random(size), list("ABCDEFGHI"[:size])
    for _ in range(25):
        tallies = {team: Tally(-place, byes=luck.randrange(2)) for place, team in enumerate(order)}
        density = luck.random()
        for a, b in ((a, b) for a in order for b in order if a < b and luck.random() < density):
            tallies[a].opponents.append(b)
            tallies[b].opponents.append(a)
        assert pair_round(tallies, luck)[:2] == best_round(order, tallies)


@pytest.mark.parametrize("size", [11, 27, 28])
def test_a_whole_event_has_no_rematch_and_no_second_bye(size):
    luck = Random(size)
    for _ in range(20):
        tallies = {str(team): Tally() for team in range(size)}
        for number in range(1, 6):
            tables, bye, _ = pair_round(tallies, luck)
            record(tallies, [Result(number, a, b, luck.randint(40, 80)) for a, b in tables])
            record(tallies, [Result(number, bye, None, 66)] if bye else [])
        assert all(
            len(set(tally.opponents)) + tally.byes == 5 and tally.byes < 2 for tally in tallies.values()
        )


def test_overall_adds_the_ranks_and_penalties_and_play_breaks_ties():
    tallies = {"A": Tally(9, 200), "B": Tally(9, 190), "C": Tally(5, 210), "D": Tally(5, 210)}
    table = standings(tallies, {"A": 50, "B": 70, "C": 60, "D": 80}, {"D": 1})
    # A: 1 + 4. B: 2 + 2. C: 3 + 3. D: 3 + 1 + 1.
    assert [(line.team, line.play_rank, line.overall_rank) for line in table] == [
        ("B", 2, 1),
        ("A", 1, 2),
        ("D", 3, 3),
        ("C", 3, 4),
    ]
