import json

import pytest

from tests.pairing.sheets.saving import as_xlsx
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files import Upload
from wargym.envs.pairing.tournament.event import read_event
from wargym.envs.pairing.tournament.standings import Result

HEADER = "round,team,opponent,score\n"
RESULTS = HEADER + "1,Alsace,Corse,70\n1,Centre,Suisse,58\n1,Picardie,bye,\n"
MATCHES = [
    Result(1, "Alsace", "Corse", 70),
    Result(1, "Centre", "Suisse", 58),
    Result(1, "Picardie", None, 66),
]


def upload(text):
    return Upload("file.csv", text.encode()) if isinstance(text, str) else text


@pytest.mark.parametrize(
    "results",
    [
        RESULTS,
        "Inter 2013\n\nRonde;Équipe;Adversaire;Résultat\n"
        "R1;Alsace;Corse;70-50\n;Centre;Suisse;58 – 62\n;Picardie;;66\n",
        "Round,Table,Team A,Score A,Team B,Score B\n"
        "1,1,Alsace,70,Corse,50\n1,2,Centre,58,Suisse,62\n1,,Picardie,,BYE,\n",
        RESULTS + "1,corse.,Alsace,50\nTotal,,,244\n",
        as_xlsx({"Results": [line.split(",") for line in RESULTS.splitlines()]}),
    ],
)
def test_results_as_organisers_write_them(results):
    assert read_event(upload(results)).matches == MATCHES


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("1,A,B,121", "D2: expected a whole score"),
        ("1,A,B,60.5", "D2: expected a whole score"),
        ("1,A,B,70-40", "D2: 70 and 40 do not add up to 120"),
        ("1,A,B,", "D2: the score of A against B is missing"),
        ("1,A,,70", "D2: with no opponent this is a bye"),
        ("1,A,a,70", "C2: A cannot play itself"),
        ("1,,B,70", "B2: a team's name is missing"),
        ("one,A,B,70", "A2: expected a round"),
        (",A,B,70", "A2: expected a round's number, not a blank"),
        ("1,A,B,70\n1,C,A,70", "C3: A has another result in round 1, in B2"),
        ("1,A,B,70\n1,B,A,70", "B3: B has another result in round 1, in C2"),
        ("\n".join(f"1,A{n},B{n},60" for n in range(15)), "limit of 28"),
    ],
)
def test_a_bad_result_names_its_cell(lines, cause):
    with pytest.raises(InputError, match=cause):
        read_event(upload(HEADER + lines))


def test_a_teams_file_catches_a_misspelt_team():
    with pytest.raises(InputError, match="did you mean 'Corse'"):
        read_event(upload(HEADER + "1,Alsace,Corze,70"), upload("Alsace\nCorse\n"))


def test_a_bare_list_keeps_every_team():
    names = ["Team Alsace", "Ile de France", "Provence Alpes Côte d'Azur", "🐺", "Corse"]
    assert read_event(teams=upload("\n".join(names))).teams == sorted(names)


@pytest.mark.parametrize(
    "teams",
    [
        "team,painting\nA,21\nB,60\n",
        "team,paint 1,paint 2,paint 3,paint 4,paint 5,paint 6,paint total\n"
        "A,1,2,3,4,5,6,21\nB,10,10,10,10,10,10,60\n",
        "team,player,painting\n" + "".join(f"A,P{mark},{mark}\nB,Q{mark},10\n" for mark in range(1, 7)),
    ],
)
def test_painting_marks_are_added(teams):
    assert read_event(teams=upload(teams)).painting == {"A": 21, "B": 60}


def test_from_the_draw_to_the_ranking(cli, tmp_path):
    teams, first = tmp_path / "teams.csv", tmp_path / "1.csv"
    teams.write_text("team,painting,withdrawn\n=A,10,\n[red]B,20,\nC,30,\nD,40,yes\n")
    drawn = json.loads(cli("tournament", "pair", "--teams", teams, "--out", first, "--json")[1])
    ((winner, loser),), bye = drawn["tables"], drawn["bye"]
    assert {winner, loser, bye} == {"=A", "[red]B", "C"}
    assert ",=A" not in first.read_text("utf-8")
    assert cli("tournament", "pair", "--teams", teams, "--out", first)[0] == 2

    first.write_text(first.read_text("utf-8").replace(",,\n", ",62,58\n"), "utf-8")
    second = json.loads(cli("tournament", "pair", first, "--teams", teams, "--json")[1])
    assert second == {"round": 2, "tables": [[bye, winner]], "bye": loser, "rematches": []}
    ranked = json.loads(cli("tournament", "rank", first, "--teams", teams, "--json")[1])["standings"]
    assert {line["team"]: line["tournament_points"] for line in ranked} == {
        bye: 3,
        winner: 2,
        loser: 1,
        "D": 0,
    }
    assert all(
        "[red]B" in cli("tournament", command, first, "--teams", teams)[1] for command in ("pair", "rank")
    )


def test_a_team_without_a_result_is_warned_of(cli, tmp_path):
    (path := tmp_path / "results.csv").write_text(RESULTS + "2,Alsace,Picardie,60\n")
    assert "no result in round 2 for Corse, Centre, Suisse" in cli("tournament", "rank", path)[2]


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#DIV/0!"])
def test_a_spreadsheets_error_is_not_taken_for_a_comment(error):
    assert read_event(upload(RESULTS + "# to be continued\n")).matches == MATCHES
    with pytest.raises(InputError, match="A5: expected a round's number"):
        read_event(upload(RESULTS + f"{error},Alsace,Centre,70\n"))
