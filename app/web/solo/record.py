"""How each saved game stands, and how people have done against each level."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache

from wargym.envs.core.language import say
from wargym.web.history import Outline
from wargym.web.levels import LEVELS, is_own_bot, level_name
from wargym.web.section import Form, Kind
from wargym.web.solo.games import host_of
from wargym.web.solo.plan import Key, Plan, Player, Rules
from wargym.web.speech import translated_title
from wargym.web.store import Document, Json, Store

_SCORES = ("won", "drawn", "lost")


class Result(Form):
    """Kept apart from its game, so that tidying the front page leaves the record whole."""

    game: Key
    rules: Rules
    level: Player
    outcome: float  # the people's share of the win

    @property
    def score(self) -> str:
        return _SCORES[0 if self.outcome > 0.5 else 1 if self.outcome == 0.5 else 2]


@lru_cache(maxsize=1024)
def _outline(store: Store, id: str, _updated: float) -> Outline:
    return Outline.of(store.read(id)[1])


def describe(store: Store, game: Document) -> Json:
    """A game's entry on the front page. A finished one goes on the record, if it is from before records."""
    plan, outline = Plan.as_stored(game.body), _outline(store, game.id, game.updated)
    state = [outline.progress()]
    if outline.over and (result := note_result(store, plan, outline.outcomes)):
        state.append({"won": say("Victory"), "drawn": say("A draw"), "lost": say("Defeat")}[result.score])
    state += [say("against {level}", level=level_name(store, level)) for level in plan.levels]
    state += [say("{version} rules", version=plan.rules)] * (plan.rules == "v0")
    title = translated_title(host_of(plan.game).game, game.title)
    return {"title": title, "state": " · ".join(state), "over": outline.over}


def note_result(store: Store, plan: Plan, outcomes: Mapping[int, float]) -> Result | None:
    """A game counts once, as it first ended, if its people shared one fate against bots of one level."""
    fates = {outcomes.get(seat, 0.0) for seat in plan.people}
    if len(fates) != 1 or len(plan.levels) != 1:
        return None
    result = Result(game=plan.game, rules=plan.rules, level=plan.levels[0], outcome=fates.pop())
    deal = [plan.game, plan.deal, sorted(plan.settings.items()), [(s.player, s.force) for s in plan.seats]]
    if not store.revision(id := hashlib.sha256(repr(deal).encode()).hexdigest()[:16]):
        store.create(KIND.name, "", result.model_dump(), id=id)
    return result


def record(store: Store) -> list[Json]:
    """For each game that was played to an end: the tally against each level, and the level to try next."""
    games = defaultdict[str, dict[str, Counter[str]]](lambda: defaultdict(Counter))
    for result in (Result(**document.body) for document in store.all(KIND.name)):
        if not is_own_bot(result.level) or store.revision(result.level):
            games[result.game][result.level][result.score] += 1
    order = {level: rank for rank, level in enumerate(LEVELS)}
    return [
        {
            "game": game,
            "levels": [
                {"name": level_name(store, level), **{score: tallies[level][score] for score in _SCORES}}
                for level in sorted(tallies, key=lambda level: order.get(level, len(order)))
            ],
            "next": next_level(tallies),
        }
        for game, tallies in games.items()
    ]


def next_level(tallies: Mapping[str, Counter[str]]) -> str:
    """The one above the highest that lost as often as it won. Failing that, two defeats lead one down."""
    played = [rank for rank, level in enumerate(LEVELS) if level in tallies]
    if beaten := [r for r in played if tallies[LEVELS[r]]["won"] >= max(tallies[LEVELS[r]]["lost"], 1)]:
        return LEVELS[min(beaten[-1] + 1, len(LEVELS) - 1)]
    lowest = min(played, default=LEVELS.index("normal"))
    is_too_hard = bool(played) and tallies[LEVELS[lowest]]["lost"] >= 2
    return LEVELS[max(lowest - is_too_hard, 0)]


KIND = Kind("solo-result", lambda body, _steps: (Result(**body).model_dump(), []))
