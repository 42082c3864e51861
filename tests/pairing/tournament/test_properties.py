"""Seeded properties of the readers of an event's results and teams."""

from hypothesis import given
from hypothesis import strategies as st

from tests.pairing.sheets.saving import as_csv, as_xlsx
from tests.pairing.sheets.test_properties import JUNK, NAMES, seeded
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.tournament.event import RESULTS_HEADER, read_event
from wargym.envs.pairing.tournament.standings import Result

TEAMS_HEADER = ("team", "painting", "penalty", "withdrawn")


@st.composite
def saved(draw, headers, lines):
    """The table with its columns in any order, dressed and saved in any way."""
    rows = [draw(st.sampled_from(headers)), *lines]
    order, margin = draw(st.permutations(range(len(rows[0])))), [""] * draw(st.integers(0, 2))
    above = draw(st.sampled_from([[], [[]], [["Inter 2013"], []]]))
    rows = [*above, *(margin + [row[column] for column in order] for row in rows)]
    separator = draw(st.sampled_from([",", ";", "\t", "|", "xlsx"]))
    if separator == "xlsx":
        return as_xlsx({"A": rows})
    return as_csv(rows, separator, draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


@seeded
@given(st.data())
def test_results_read_the_same_however_they_were_saved(data):
    teams, matches = NAMES[: data.draw(st.integers(2, len(NAMES)))], []
    for round in range(1, data.draw(st.integers(1, 3)) + 1):
        drawn = data.draw(st.permutations(teams))
        for pair in zip(drawn[::2], drawn[1::2], strict=False):
            matches.append(Result(round, *pair, data.draw(st.integers(0, 120))))
        matches += [Result(round, drawn[-1], None, 66)] * (len(teams) % 2)
    bye, both = data.draw(st.sampled_from(["bye", "BYE", ""])), data.draw(st.booleans())
    lines = [
        (round, team, opponent or bye, f"{score}-{120 - score}" if both and opponent else score)
        for round, team, opponent, score in matches
    ]
    file = data.draw(saved([RESULTS_HEADER[:4], ("Ronde", "Équipe", "Adversaire", "Résultat")], lines))
    assert read_event(file).matches == matches


@seeded
@given(st.data())
def test_teams_read_the_same_however_they_were_saved(data):
    teams = data.draw(st.lists(st.sampled_from(NAMES), min_size=2, unique=True))
    marks = {team: data.draw(st.integers(0, 240)) / 2 for team in teams}
    gone, point = data.draw(st.sets(st.sampled_from(teams))), data.draw(st.sampled_from(".,"))
    yes, no = data.draw(st.sampled_from([("x", ""), ("Y", "N"), ("oui", "non"), (1, 0), ("round 3", "-")]))
    lines = [(team, str(marks[team]).replace(".", point), "", yes if team in gone else no) for team in teams]
    event = read_event(
        teams=data.draw(saved([TEAMS_HEADER, ("Équipe", "Peinture", "Pénalité", "Abandon")], lines))
    )
    assert (sorted(event.teams), event.painting, event.withdrawn) == (sorted(teams), marks, gone)


@seeded
@given(st.booleans(), st.lists(st.lists(st.sampled_from([*JUNK, "bye", "70-50"]), max_size=5), max_size=4))
def test_any_lines_are_read_or_refused_by_the_files_name(of_teams, lines):
    file = as_csv([TEAMS_HEADER if of_teams else RESULTS_HEADER, *lines])
    try:
        event = read_event(teams=file) if of_teams else read_event(file)
    except InputError as error:
        assert file.name in str(error)
    else:
        assert set(event.tallies()) == set(event.teams)
