"""The TOML of an ability: a part, or a list of them."""

import re
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from wargym.envs.core.config import ONE_OR_MANY, Section
from wargym.envs.core.errors import fault, unknown
from wargym.envs.core.language import say
from wargym.envs.core.records import Codes
from wargym.envs.cqb.codes import Injury
from wargym.envs.cqb.files.forces.names import Name, key_of
from wargym.envs.cqb.rules.clauses import Count, Effect, Fact, Roll, Trigger, Whom
from wargym.envs.cqb.rules.profile import MAX_DICE, Keyword

MOST_PARTS = 16  # of an ability, and entries in any list of a part
LONGEST = 100  # inches, which is anywhere

_OF_ROLLS = (Trigger.ROLLS, Trigger.IS_TARGETED)
_OF_INJURIES = (Trigger.INJURES, Trigger.IS_INJURED)
_IN_INCHES = (
    Effect.MOVEMENT,
    Effect.FORWARD,
    Effect.LOOKOUT,
    Effect.PUSH,
    Effect.MOVE,
    Effect.JUMP,
    Effect.JUMP_TO_TERRAIN,
)
_GRANTED = (
    "ARMOUR_PIERCING",
    "CRITICAL",
    "DEADLY",
    "FIRE",
    "GAS",
    "SHRAPNEL",
    "IGNORE_ARMOUR",
    "INFECTION_MARKERS",
)
_FORMS = {
    "has": r"(self|other|attack) has (.+)",
    "marked": r"(self) is marked (.+)",
    "base": r"(self|other) base up to (\d{1,3})",
    "armour": r"(self|other) armour at least (\d)",
    "within": r"(other) within (\d{1,3}(?:\.\d+)?)",
}


def written(code: Codes) -> str:
    return code.name.lower().replace("_", " ")


def _member(codes: type[Codes], text: object) -> Any:
    members = {written(code): code for code in codes}  # not by `key_of`: "other" is not "others"
    words = " ".join(re.split(r"[\s_-]+", str(text).strip().lower())).replace("armor", "armour")
    if words not in members:
        raise ValueError(unknown(codes.__name__.lower(), str(text)[:60], [written(code) for code in codes]))
    return members[words]


def _spelt(codes: type[Codes]) -> PlainValidator:
    return PlainValidator(lambda text: _member(codes, text))


class Condition(NamedTuple):
    """A `Fact`, or one of the forms that take names or a number."""

    form: str
    party: str = ""
    values: tuple[Any, ...] = ()


def _read_condition(text: object) -> Condition:
    words = " ".join(str(text)[:200].split())
    for form, pattern in _FORMS.items():
        if match := re.fullmatch(pattern, words, re.IGNORECASE):
            party, names = match[1].lower(), re.split(" or ", match[2], flags=re.IGNORECASE)
            if party == "attack":
                return Condition("keywords", party, tuple(_member(Keyword, name) for name in names))
            return Condition(form, party, tuple(map(key_of if form in ("has", "marked") else float, names)))
    return Condition("fact", values=(_member(Fact, text),))


def _read_amount(text: object) -> tuple[int, int]:
    """A number and the sides of a die to multiply it by, or 0."""
    match = re.fullmatch(r"([+-]?)(\d{1,3}|D3|D6)", str(text).strip().upper())
    if not match:
        raise fault('expected a whole number, "D3" or "D6", not {text!r:.40}', text=text)
    return (int(f"{match[1]}1"), int(match[2][1])) if "D" in match[2] else (int(match[0]), 0)


_List = (ONE_OR_MANY, Field(max_length=MOST_PARTS))
Words = Annotated[tuple[Name, ...], *_List]
Conditions = Annotated[tuple[Annotated[Condition, PlainValidator(_read_condition)], ...], *_List]
Inches = Annotated[float, Field(ge=0, le=LONGEST)]
Span = Literal["activation", "turn", "game"]


class Part(Section):
    """A clause, if it has `when`. Otherwise it gives the model an attack, or changes its keywords."""

    when: Annotated[Trigger | None, _spelt(Trigger)] = Field(default=None, validate_default=False)
    if_: Conditions = Field(default=(), alias="if")
    unless: Conditions = ()
    effect: Annotated[Effect, _spelt(Effect)] = Field(default=Effect.NOTHING, validate_default=False)
    amount: Annotated[tuple[int, int], PlainValidator(_read_amount)] = Field(
        default=(1, 0), validate_default=False
    )
    per: Annotated[Count, _spelt(Count)] = Field(default=Count.ONE, validate_default=False)
    result: Annotated[Injury | None, _spelt(Injury)] = Field(default=None, validate_default=False)
    keywords: Annotated[tuple[Annotated[Keyword, _spelt(Keyword)], ...], *_List] = ()
    kept: int = Field(default=0, ge=0, le=2)
    mark: Words = ()
    until: Span = "game"
    on: Annotated[Whom, _spelt(Whom)] = Field(default=Whom.SELF, validate_default=False)
    range: Inches = LONGEST
    aura: Annotated[Whom, _spelt(Whom)] = Field(default=Whom.SELF, validate_default=False)
    within: Inches = LONGEST
    cost: int = Field(default=0, ge=0, le=MAX_DICE)
    once: Literal["turn", "game"] | None = None

    target: Annotated[Whom, _spelt(Whom)] = Field(default=Whom.SELF, validate_default=False)
    sight: bool = False
    roll: Annotated[Roll, _spelt(Roll)] = Field(default=Roll.NONE, validate_default=False)
    dice: int = Field(default=0, ge=-MAX_DICE, le=MAX_DICE)

    name: Name | None = None
    weapon: Words = ()
    attack: Words | None = None
    gains: Words = ()
    loses: Words = ()

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.when is None:
            if not (self.attack is not None or self.gains or self.loses):
                raise fault("give `when` and an `effect`; or an `attack`, `gains` or `loses`")
            used = {"name", "attack", "range"} if self.attack is not None else {"weapon", "gains", "loses"}
        else:
            self._check_effect(self.when)
            self._check_parties(self.when)
            used = self._keys_of_clause(self.when)
        if idle := self.model_fields_set - used:
            raise fault("`{key}` does nothing in this part", key=min(idle).rstrip("_"))
        return self

    def _keys_of_clause(self, when: Trigger) -> set[str]:
        used = {"when", "if_", "unless", "effect", "amount", "per", "cost", "once", "name", "weapon", "aura"}
        used |= {"within"} if self.aura != Whom.SELF else set()
        used |= {"on", "range"} if when >= Trigger.STARTS else set()
        used |= {"target", "sight", "roll", "dice"} if when == Trigger.ACTION else set()
        own = {
            Effect.RESULT: {"result"},
            Effect.KEYWORDS: {"keywords"},
            Effect.INJURY: {"keywords", "kept"},
            Effect.MARK: {"mark", "until"},
            Effect.UNMARK: {"mark"},
        }
        return used | own.get(self.effect, set())

    def _check_effect(self, when: Trigger) -> None:
        effect, (amount, die) = self.effect, self.amount
        if effect == Effect.NOTHING and when != Trigger.ACTION:
            raise fault("{key!r} is missing", key="effect")
        if when not in (fitting := triggers_for(effect)):
            raise fault(
                "the effect {effect!r} goes with when = {triggers}",
                effect=written(effect),
                triggers=say(" or ").join(map(written, fitting)),
            )
        needed = {
            Effect.RESULT: "result",
            Effect.KEYWORDS: "keywords",
            Effect.MARK: "mark",
            Effect.UNMARK: "mark",
        }
        if effect in needed and getattr(self, needed[effect]) in (None, ()):
            raise fault("{key!r} is missing", key=needed[effect])
        allowed = ("RISKY",) if when in _OF_ROLLS else _GRANTED
        if any(keyword.name not in allowed for keyword in self.keywords):
            raise fault(
                "keywords: only {allowed} can be given here", allowed=", ".join(allowed).replace("_", " ")
            )
        most = LONGEST if effect in _IN_INCHES else MAX_DICE
        signed = effect in (Effect.PUSH, Effect.INJURY) or (
            effect < Effect.NO_MORALE and effect != Effect.MARKER_LIMIT
        )
        if not -most * signed <= amount <= most:
            raise fault(
                "amount: expected {least} to {most}, not {amount}",
                least=-most * signed,
                most=most,
                amount=amount,
            )
        if die and (effect < Effect.BLOOD or effect in (Effect.JUMP, Effect.JUMP_TO_TERRAIN)):
            raise fault("amount: no die can be rolled for {effect!r}", effect=written(effect))
        if self.per != Count.ONE and effect in _IN_INCHES:
            raise fault("per: inches cannot be multiplied")

    def _check_parties(self, when: Trigger) -> None:
        if {self.aura, self.target} & {Whom.OTHER, Whom.SOURCE}:
            raise fault("`aura` and `target` are friends, enemies or others")
        if when == Trigger.ACTION and (self.aura != Whom.SELF or self.weapon):
            raise fault("an action is the model's own, so it has no `aura` or `weapon`")
        if when == Trigger.STARTS and (self.on != Whom.SELF or self.aura != Whom.SELF):
            raise fault("no model is on the table when the game starts, so the effect can only be on itself")
        if sum(condition.form == "keywords" for condition in self.if_) > 1:
            raise fault("if: 'attack has' can be asked once")
        if any(condition.form == "marked" and len(condition.values) > 1 for condition in self.if_):
            raise fault("if: 'self is marked' takes one mark")


def triggers_for(effect: Effect) -> tuple[Trigger, ...]:
    if effect == Effect.MARKER_LIMIT:
        return (Trigger.ROLLS,)
    if effect <= Effect.RESULT:
        return _OF_ROLLS * (effect <= Effect.KEYWORDS) + _OF_INJURIES * (effect >= Effect.KEYWORDS)
    if effect < Effect.BLOOD:
        return (Trigger.ALWAYS,)
    if effect in (Effect.JUMP, Effect.JUMP_TO_TERRAIN):  # the command gives the point
        return Trigger.ACTION, Trigger.THEN
    if effect == Effect.CHARGE:
        return (Trigger.ACTIVATES,)
    # A move that led to another move could go on for ever.
    barred = (Trigger.STARTS, Trigger.MOVES) if effect > Effect.ZEAL else ()
    return tuple(trigger for trigger in Trigger if trigger >= Trigger.STARTS and trigger not in barred)


def _in_order(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    triggers = [part.when for part in parts]
    if Trigger.THEN in triggers and Trigger.ACTION not in triggers[: triggers.index(Trigger.THEN)]:
        raise fault('a part with when = "then" must come after one with when = "action"')
    return parts


Parts = Annotated[tuple[Part, ...], *_List, AfterValidator(_in_order)]
