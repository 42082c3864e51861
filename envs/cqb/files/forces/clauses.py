"""The abilities of all the models in a game, as the table of clauses that the rules read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wargym.envs.core.errors import fault
from wargym.envs.core.language import say
from wargym.envs.core.names import write_name
from wargym.envs.cqb.files.forces.keywords import Held, Simulated
from wargym.envs.cqb.files.forces.names import key_of
from wargym.envs.cqb.files.forces.parts import Condition, Part
from wargym.envs.cqb.rules.clauses import FIRST_ACTION, MAX_CLAUSES, MAX_MARKS, Count, Effect, Fact, Trigger
from wargym.envs.cqb.rules.measure import BEYOND


@dataclass
class _Row:
    ability: Held
    part: Part
    slots: Any  # of each model
    action: "_Row | None" = None  # the one that a THEN follows


class _Marks:
    """A bit for each mark, in the order in which they are met."""

    def __init__(self, table: Any) -> None:
        self._table, self._bits = table, dict[str, int]()

    def bits(self, names: Sequence[str], until: str | None = None) -> int:
        bits = sum({self._bits.setdefault(key_of(name), 1 << len(self._bits)) for name in names})
        _check_room(len(self._bits), MAX_MARKS, say("marks and limited uses"))
        if until in ("turn", "activation"):
            self._table[f"{until}_marks"] |= bits
        return bits


def write_clauses(setup: Any, models: Sequence[Simulated]) -> None:
    table = setup.clauses
    rows = sorted(_rows(models), key=lambda row: row.part.when != Trigger.ACTION)
    actions = [id(row) for row in rows if row.part.when == Trigger.ACTION]
    _check_room(len(rows), MAX_CLAUSES, "clauses")
    _check_room(len(actions), FIRST_ACTION - 1, "actions")
    table.used, table.actions, marks = len(rows), len(actions), _Marks(table)
    for clause, label, row in zip(table.rows, setup.names.clauses, rows, strict=False):
        write_name(label, row.part.name or row.ability.name)
        clause.slots[: len(models)] = row.slots
        clause.action = actions.index(id(row.action)) if row.action else 0
        _write_effect(clause, row, marks)
        _write_conditions(clause, row.part, models, marks)
        table.effects |= 1 << row.part.effect
        table.triggers |= 1 << int(clause.trigger) | (row.part.effect == Effect.MINE) << Trigger.MOVES


def _check_room(count: int, most: int, what: str) -> None:
    if count > most:
        raise fault(
            "the forces' abilities have more {what} than the limit of {most} in one game",
            what=what,
            most=most,
        )


def _rows(models: Sequence[Simulated]) -> Iterator[_Row]:
    holders: dict[Held, Any] = {}
    for number, model in enumerate(models):
        for ability, slots in model.abilities.items():
            holders.setdefault(ability, np.zeros((len(ability.parts), len(models)), np.uint8))[:, number] = (
                slots
            )
    for ability, slots in holders.items():
        action = None
        for part, its_slots in zip(ability.parts, slots, strict=True):
            if part.when == Trigger.ACTION:
                yield (action := _Row(ability, part.model_copy(update={"effect": Effect.NOTHING}), its_slots))
                if part.effect != Effect.NOTHING:  # the short way to write its first THEN
                    plain = {"when": Trigger.THEN, "if_": (), "unless": (), "cost": 0, "once": None}
                    yield _Row(ability, part.model_copy(update=plain), its_slots, action)
            elif part.when is not None:
                yield _Row(ability, part, its_slots, action if part.when == Trigger.THEN else None)


def _write_effect(clause: Any, row: _Row, marks: _Marks) -> None:
    part, acts = row.part, row.part.when == Trigger.ACTION
    clause.trigger, clause.effect, clause.aura, clause.within = part.when, part.effect, part.aura, part.within
    clause.on, clause.inches = part.target if acts else part.on, part.range
    clause.per, clause.kept, clause.cost, clause.roll, clause.sight = (
        part.per,
        part.kept,
        part.cost,
        part.roll,
        part.sight,
    )
    clause.keywords = _bits(part.keywords)
    clause.amount, clause.die = part.amount[0] * row.ability.number, part.amount[1]
    if once := part.once or ("turn" if acts else None):
        clause.once = marks.bits([f"{row.ability.name}, used this {once}"], once)
    if acts:
        clause.amount, clause.die = part.dice, 0
    elif part.mark:
        clause.amount, clause.per, clause.die = marks.bits(part.mark, part.until), Count.ONE, 0
    elif part.effect == Effect.KEYWORDS:
        clause.amount, clause.per = clause.keywords, Count.ONE
    elif part.result is not None:  # from 1, since 0 says that no clause applied
        clause.amount, clause.per = part.result + 1, Count.ONE
    elif part.effect == Effect.MARKER_LIMIT:
        clause.amount, clause.per = clause.amount + 1, Count.ONE
    elif part.effect == Effect.INJURY and "amount" not in part.model_fields_set:
        clause.amount = 0


def _write_conditions(clause: Any, part: Part, models: Sequence[Simulated], marks: _Marks) -> None:
    clause.selves[:] = clause.others[:] = True
    clause.nearer, clause.further, clause.about_other = BEYOND, -BEYOND, part.per == Count.OTHER_BLOOD
    for wanted, conditions in ((True, part.if_), (False, part.unless)):
        for condition in conditions:
            form, party, values = condition
            clause.about_other |= party == "other" or (form == "fact" and values[0] >= Fact.OTHER_DOWN)
            if form == "fact":
                clause["facts" if wanted else "banned_facts"] |= _bits(values)
            elif form == "keywords":
                clause["any_keywords" if wanted else "banned_keywords"] |= _bits(values)
            elif form == "marked":
                clause["marks" if wanted else "banned_marks"] |= marks.bits(values)
            elif form == "within":
                clause["nearer" if wanted else "further"] = values[0]
            else:
                fitting = [_fits(model, condition) == wanted for model in models]
                clause["selves" if party == "self" else "others"][: len(models)] &= fitting


def _fits(model: Simulated, condition: Condition) -> bool:
    if condition.form == "has":
        return not model.traits.isdisjoint(condition.values)
    if condition.form == "base":
        return bool(model.base <= condition.values[0])
    return bool(-model.profile.armour >= condition.values[0])


def _bits(codes: Sequence[int]) -> int:
    return sum({1 << code for code in codes})
