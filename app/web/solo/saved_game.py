"""A stored game of solo play: its plan, its steps, and the position after each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from numpy.typing import NDArray

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import ENGLISH, say, sentence
from wargym.envs.core.seeds import mixed
from wargym.envs.core.table import RefusedError, Table
from wargym.web.history import Order, Step, check_imported, edit_step, play_step, positions, seal
from wargym.web.section import Contents, Kind
from wargym.web.solo.games import host_of
from wargym.web.solo.host import Host
from wargym.web.solo.lobby import completed, deal, from_library, table_name
from wargym.web.solo.plan import MOST_SEEDS, Plan
from wargym.web.solo.record import describe, note_result
from wargym.web.speech import speaking_of
from wargym.web.store import Document, Json, Store

# Who made a step, in its note "by". Only a person's own decisions are undone and reviewed.
PERSON, BOT, RULES = "person", "bot", "rules"

_MOST_STEPS = 20_000  # in an imported file, since the position after each is kept in memory


@lru_cache(maxsize=8)
def _opened(_id: str) -> list["SavedGame"]:
    """Holds a game as it was last opened or saved, so that a touch need not read all its steps."""
    return []


def take_step(table: Table, order: Order, by: str) -> Step:
    secret, alone = bool(table.choosing_in_secret()[0]), table.action_mask.sum() == 1
    try:
        step = play_step(table, order.command())
    except RefusedError as error:
        raise InputError(sentence(say(str(error)))) from None
    step.notes["by"] = by
    if secret:
        step.notes["secret"] = True
    is_idle = (
        order.kind in host_of(table.game.name).declining and by != PERSON and (alone or order.actor >= 0)
    )
    if secret or is_idle:  # the rules tell a secret themselves, once it is out
        step.lines[0].text = {}
    return step


def is_concealed(step: Step) -> bool:
    """A secret choice that has led to nothing yet. The page does not even learn how many there were."""
    return "secret" in step.notes and not step.events


@dataclass(frozen=True)
class SavedGame:
    document: Document
    plan: Plan
    steps: Sequence[Step]
    positions: Sequence[NDArray[Any]]
    dealt: Table  # never played on
    store: Store

    @classmethod
    def create(cls, store: Store, plan: Plan) -> Document:
        plan = from_library(store, plan)
        if not plan.people:
            raise InputError(say("Give at least one seat to a person."))
        host, first = host_of(plan.game), edit_step(None, deal(plan))
        with speaking_of(host.game, ENGLISH):  # the front page translates it
            title = f"{host.title()} · {table_name(plan)}"[:80]
        return store.create(KIND.name, title, plan.model_dump(), [first.stored()])

    @classmethod
    def open(cls, store: Store, id: str) -> "SavedGame":
        known = next(iter(_opened(id)), None)
        if known is None or known.store is not store or known.document.revision != store.revision(id):
            document, stored = store.read(id, KIND.name)
            plan, steps = completed(Plan.as_stored(document.body)), [Step(**step) for step in stored]
            if not steps:
                raise InputError(say("This cannot be opened."))
            dealt = deal(plan)
            known = cls(document, plan, steps, list(positions(dealt, steps)), dealt, store)
        return known._remembered()

    def save(self, store: Store, *append: Step, keep: int | None = None, plan: Plan | None = None) -> Self:
        """Refused if anything else has changed the game since it was opened."""
        body, stored = plan.model_dump() if plan else None, [step.stored() for step in append]
        document = store.save(self.document.id, self.document.revision, body=body, keep=keep, append=stored)
        kept = self.positions[:keep]
        later = replace(
            self,
            document=document,
            plan=plan or self.plan,
            steps=[*self.steps[:keep], *append],
            positions=[*kept, *positions(self.dealt, append, kept[-1])],
        )
        if (table := later.table()).over:
            note_result(store, later.plan, dict(enumerate(table.position.outcome.tolist())))
        return later._remembered()

    def _remembered(self) -> Self:
        _opened(self.document.id)[:] = [self]
        return self

    @property
    def host(self) -> Host:
        return host_of(self.plan.game, exact=self.plan.exact)

    def table(self, step: int = -1) -> Table:
        """A table of the caller's own, as it stood after a step."""
        table = self.dealt.copy()
        table.restore(self.positions[step], hold=True)
        return table

    @cached_property
    def moments(self) -> list[int]:
        """The steps that the page may know of."""
        return [number for number, step in enumerate(self.steps) if not is_concealed(step)]

    @cached_property
    def decisions(self) -> list[int]:
        """The steps that people chose."""
        return [number for number, step in enumerate(self.steps) if step.notes.get("by") == PERSON]

    def undo(self, store: Store) -> Self:
        """Take back the last decision. Bots that had chosen in secret just before it choose afresh."""
        if not self.decisions:
            raise InputError(say("There is nothing to undo."))
        keep = self.decisions[-1]
        while is_concealed(self.steps[keep - 1]) and self.steps[keep - 1].notes["by"] != PERSON:
            keep -= 1
        seed = int(mixed(self.plan.bot_seed, self.document.revision)) % MOST_SEEDS
        return self.save(store, keep=keep, plan=self.plan.model_copy(update={"bot_seed": seed}))


def _publish(body: Json, stored: list[Json]) -> Contents:
    """Without the bots' seed, nor any secret choice that is yet to be shown."""
    steps = [Step(**step) for step in stored]
    end = 1 + max(number for number, step in enumerate(steps) if not is_concealed(step))
    public = {key: value for key, value in body.items() if key != "bot_seed"}
    return {**public, "seal": seal(steps[:end])}, stored[:end]


def _admit(body: Json, stored: list[Json]) -> Contents:
    plan = completed(Plan.as_stored({key: value for key, value in body.items() if key != "seal"}))
    table = deal(plan)
    if len(stored) > min(_MOST_STEPS, table.game.max_decisions + 1):
        raise InputError(say("This game is too long to open."))
    steps = [Step.model_validate(step) for step in stored]
    with speaking_of(table.game):
        check_imported(table, steps, body.get("seal"))
    for number, step in enumerate(steps):
        is_whole = step.order and step.lines and "by" in step.notes and 0 <= step.seat < len(plan.seats)
        if not (is_whole if number else step == Step(cells=step.cells)):
            raise InputError(say("This file is damaged at {place}.", place=f"steps.{number}"))
    return plan.model_dump(), [step.stored() for step in steps]


KIND = Kind("solo", _admit, _publish, "#/solo/game/{id}", describe)
