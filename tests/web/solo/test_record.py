"""The front page: how each game stands, and the record against each level."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.web.solo.player import PERSON, Player
from tests.web.solo.test_saving import OLD_FILE, imported
from wargym.web.solo.record import next_level


@pytest.mark.parametrize(
    ("played", "suggested"),
    [
        ({}, "normal"),
        ({"normal": (0, 1)}, "normal"),
        ({"normal": (0, 2)}, "easy"),
        ({"normal": (1, 1)}, "hard"),
        ({"easy": (3, 0), "normal": (1, 4)}, "normal"),
        ({"easy": (0, 5)}, "easy"),
        ({"champion": (1, 0)}, "champion"),
    ],
)
def test_the_next_level_is_the_one_above_the_highest_that_was_matched(played, suggested):
    assert (
        next_level({level: Counter(won=won, lost=lost) for level, (won, lost) in played.items()}) == suggested
    )


def entry_of(api, id, language="en"):
    return next(
        row for row in api.get("/documents", headers={"accept-language": language}).json() if row["id"] == id
    )


@pytest.mark.slow
def test_a_finished_game_says_so_and_counts_once_even_after_it_is_deleted(api, page, look):
    def tally():
        games = [each for each in api.get("/solo/record").json() if each["game"] == "pairing"]
        rows = [row for game in games for row in game["levels"] if row["name"] == "Easy"]
        return Counter({score: row[score] for row in rows for score in ("won", "drawn", "lost")})

    before, plan = tally(), {"settings": {"procedure": "wtc-4"}, "deal": len(page.size)}
    player = Player.of(api, "pairing", seats=[PERSON, {"player": "easy"}], **plan)
    assert entry_of(api, player.id)["state"] == "Begun · against Easy"
    while player.prompt:
        asked = player.touch(actor=player.prompt["actors"][0])
        player.play(
            (asked["options"] or player.touch(actor=asked["actor"], piece=asked["targets"][0])["options"])[0][
                "order"
            ]
        )
    has_won = int(player.view["verdicts"][0][1].partition("%")[0].strip("<>")) > 50
    assert (
        entry_of(api, player.id)["state"] == f"Finished · {'Victory' if has_won else 'Defeat'} · against Easy"
    )
    assert entry_of(api, player.id, "fr")["title"].startswith("Appariement")
    imported(api, player.export()).raise_for_status()
    api.delete(f"/documents/{player.id}")
    page.reload()
    card = page.get_by_role("article", name="Team pairing")
    expect(card).to_contain_text("Easy")
    assert tally() - before == {"won" if has_won else "lost": 1}
    look(page, "home-record")
    level = card.get_by_role("link").inner_text().removeprefix("Next: ")
    card.get_by_role("link").click()
    expect(page.get_by_role("button", name=level)).to_have_attribute("aria-pressed", "true")


def test_a_released_game_keeps_its_rules_and_its_measures_and_a_new_one_has_the_newest(api):
    new = Player.of(api, "chariot")
    old = Player(api, imported(api, OLD_FILE.read_bytes()).json()["id"])
    again = Player(api, imported(api, new.export()).json()["id"])
    terms = [(each.view["plan"]["rules"], each.view["plan"]["exact"]) for each in (old, new, again)]
    assert terms == [("v0", True), ("v1", False), ("v1", False)]
    assert entry_of(api, old.id)["state"].endswith("v0 rules")
