"""Teams of any size, clubs, and tables that a keyword would misread."""

import json

import pytest

from tests.pairing.tournament.test_event import HEADER, upload
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.tournament.event import read_event
from wargym.evaluation.tournament import Simulation

FIVE = HEADER + "1,Alba,Brea,53\n1,Cork,Doon,50\n"


def merits(event):
    return {team: tally.merit for team, tally in event.tallies().items()}


@pytest.mark.parametrize(
    ("players", "win"), [(3, 32), (4, 43), (5, 53), (7, 75), (8, 86), (9, 96), (10, 107)]
)
def test_a_win_gives_two_points_a_draw_one_and_a_bye_the_lowest_win(players, win):
    total, lines = 20 * players, f"1,A,B,{win}\n1,C,D,{win - 1}\n1,E,bye,\n"
    assert merits(read_event(upload(HEADER + lines), players=players)) == {
        "A": (2, win),
        "B": (0, total - win),
        "C": (1, win - 1),
        "D": (1, total - win + 1),
        "E": (2, win),
    }


@pytest.mark.parametrize(
    "results",
    [HEADER + "1,A,B,80-80\n1,C,D,100-60\n", "round,team,score,team,score\n1,A,80,B,80\n1,C,100,D,60\n"],
)
def test_scores_that_give_both_sides_show_the_size(results):
    event = read_event(upload(results))
    assert merits(event) == {"A": (1, 80), "B": (1, 80), "C": (2, 100), "D": (0, 60)}
    assert event.notes == ["Teams of 8, as the scores add up to 160."]


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        ("1,A,B,80-80\n1,C,D,80-80\n1,E,F,70-50", {}, "D4: 70 and 50 do not add up to 160"),
        ("1,A,B,70-50", {"players": 5}, "70 and 50 do not add up to 100"),
        ("1,A,B,60/120", {}, "do not add up to 120"),
        ("1,A,B,130", {}, "--players"),
        ("1,A,B,60", {"players": 11}, "3 to 10 players"),
        ("1,A,B,60", {"bands": [61, 55]}, "must rise"),
    ],
)
def test_a_score_that_does_not_fit_the_size_is_refused(lines, options, cause):
    with pytest.raises(InputError, match=cause):
        read_event(upload(HEADER + lines), **options)


def test_the_command_takes_the_size_and_the_bands_or_says_what_it_assumed(cli, tmp_path):
    (path := tmp_path / "results.csv").write_text(FIVE)

    def points(*options):
        ranked = json.loads(cli("tournament", "rank", path, "--json", *options)[1])["standings"]
        return [(line["team"], line["tournament_points"], line["round_points"]) for line in ranked]

    assert "Assumed teams of six" in cli("tournament", "rank", path)[1]
    assert points("--players", 5) == [("Alba", 2, 53), ("Cork", 1, 50), ("Doon", 1, 50), ("Brea", 0, 47)]
    assert [line[1] for line in points("--players", 5, "--bands", "45,50,53")] == [3, 2, 2, 1]
    cli("tournament", "pair", path, "--players", 5, "--out", written := tmp_path / "next.csv")
    assert "1,Alba,Brea,53,47" in written.read_text("utf-8")


@pytest.mark.parametrize("titles", ["Match points,Round points", "Points,Game points", "Result,Score"])
def test_the_score_is_the_column_of_round_points(titles):
    event = read_event(upload(f"Round,Team,Opponent,{titles}\n1,Alsace,Lorraine,3,71\n1,A,B,1,60\n"))
    assert (merits(event)["Alsace"], merits(event)["Lorraine"]) == ((3, 71), (0, 49))
    assert f"Left out: column D ({titles.split(',')[0]})." in event.notes


def test_two_columns_that_may_be_the_score_are_asked_about():
    with pytest.raises(InputError, match=r"columns D \(Points\) and E \(Score\) may both be the score"):
        read_event(upload("Round,Team,Opponent,Points,Score\n1,Alsace,Lorraine,85,71\n"))


ODD_NAMES = ["#1 Fans", "Alsace", "Home Team", "Legend", "Mean Team", "Team 1", "Team A", "The Count"]


@pytest.mark.parametrize(
    "teams",
    [
        "\n".join(ODD_NAMES),
        "Inter 2013\n\n" + "\n".join(ODD_NAMES),
        "Inter 2013\nÉquipes\n" + "\n".join(ODD_NAMES),
        "team,painting\n" + "".join(f"{name},50\n" for name in ODD_NAMES) + "Total,300\n# more to come\n",
        "Teams\nCaptain name,Team\n" + "".join(f"Captain {at},{name}\n" for at, name in enumerate(ODD_NAMES)),
        "Team captain,Team name\n" + "".join(f"C{at},{name}\n" for at, name in enumerate(ODD_NAMES)),
    ],
)
def test_every_team_is_kept_and_all_else_is_named(teams):
    event = read_event(teams=upload(teams))
    assert event.teams == ODD_NAMES
    said = " ".join(event.notes)
    assert all(word in said for word in ("Inter", "Total", "# more", "aptain") if word in teams)


def test_only_a_yes_withdraws_a_team():
    teams = "team,withdrawn\nA,none\nB,\nC,—\nD,yes\nE,after round 2\n"
    assert read_event(teams=upload(teams)).withdrawn == {"D", "E"}
    with pytest.raises(InputError, match="B7: does 'maybe' mean"):
        read_event(teams=upload(teams + "F,maybe\n"))


@pytest.mark.parametrize("clubs", ["LL--", "LLLPPN", "LLLPP", "LLLLP-"])
def test_clubmates_meet_in_the_first_round_only_if_they_must(clubs):
    lines = "".join(f"{club.strip('-')}{at},{club}\n" for at, club in enumerate(clubs))
    event = read_event(teams=upload("team,club\n" + lines))
    forced = max(clubs.count("L") - (len(clubs) + 1) // 2, 0)
    rounds = [event.next_round(seed) for seed in range(30)]
    assert {sum(a[0] == b[0] for a, b in round.tables) for round in rounds} == {forced}
    assert len({str(sorted(map(sorted, round.tables))) for round in rounds}) > 1


def test_a_list_of_thousands_is_refused_at_its_twenty_ninth_team():
    with pytest.raises(InputError, match=r"A30: .* limit of 28"):
        read_event(teams=upload("team,painting\n" + "".join(f"T{at},\n" for at in range(4900))))


def test_teams_of_three_are_simulated_on_their_own_total():
    (field,) = Simulation(events=20, drafts=20, teams=4, players=3).run([])
    assert field.round_points.mean == pytest.approx(30)
