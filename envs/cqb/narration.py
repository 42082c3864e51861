"""Commands as plain orders with their odds, and events as sentences."""

from collections.abc import Callable

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.menu import Command
from wargym.envs.cqb.activation import acting_model, may_act
from wargym.envs.cqb.codes import Goal, Happening, Injury, Nerve, Order
from wargym.envs.cqb.forecast import Forecast, forecast
from wargym.envs.cqb.markers import subject_of
from wargym.envs.cqb.names import force_name, model_name, weapon_name
from wargym.envs.cqb.profile import Ability
from wargym.envs.cqb.rolls import CRITICAL, SUCCESS
from wargym.envs.cqb.state import RELIC, Crawl, Phase, Setup, Step, Stride
from wargym.envs.cqb.turn import STEALS_FROM

_SPECIALS = {
    Ability.AIM: "takes aim",
    Ability.BLESS: "blesses {target}",
    Ability.FORTIFY: "digs in",
    Ability.HOLD_YOUR_FIRE: "calls Hold Your Fire: {target} must activate next",
    Ability.LAY_ON_HANDS: "lays hands on {target}",
    Ability.LOUDSPEAKERS: "calls its friends forward",
    Ability.MEDI_KIT: "treats {target}",
    Ability.ORTHODOXY: "drives the fallen to their feet",
    Ability.PUPPET_MASTER: "pulls {target} D6 inches toward {point}",
}
_GOALS = {
    Goal.SPOT: "",
    Goal.ENEMY: " toward {model}",
    Goal.FRIEND: " toward {model}",
    Goal.CACHE: " toward {cache}",
    Goal.EXIT: " toward entrance {number}",
    Goal.CUT_OFF: " to cut off {model}",
    Goal.COVER: " into cover from {model}",
    Goal.HIDING: " out of sight of {model}",
    Goal.AWAY: " away from {model}",
}


def describe(state: Crawl, setup: Setup, command: Command) -> str:
    """A legal command as an order that a player could carry out on a real table."""
    foreseen = Forecast.blank()
    forecast(foreseen, state, setup, command)
    order = _Order(state, setup, command, foreseen)
    tell: Callable[[], str] = getattr(order, f"tell_{Order.of(command.kind).name.lower()}")
    text = tell()
    return text[0].upper() + text[1:]


def _the(setup: Setup, model: int) -> str:
    """ "the Lieutenant", but "Thrall 3"."""
    name = model_name(setup, model) if 0 <= model < max(setup.end) else "nobody"
    return name if name[-1].isdigit() else f"the {name}"


def _inches(length: float) -> str:
    rounded = round(2 * float(length)) / 2
    return f"{rounded:g} inch" + ("" if rounded == 1 else "es")


def _point(x: float, y: float) -> str:
    return f"({x:.1f}, {y:.1f})"


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}" + ("" if number == 1 else "s")


def _percent(chance: float) -> str:
    return "under 1%" if 0 < chance < 0.005 else "over 99%" if 0.995 < chance < 1 else f"{chance:.0%}"


class _Order:
    """The words for one command: a method for each `Order`."""

    def __init__(self, state: Crawl, setup: Setup, command: Command, foreseen: Forecast) -> None:
        self.state, self.setup, self.command, self.foreseen = state, setup, command, foreseen
        self.actor, self.target = _the(setup, command.actor), _the(setup, command.target)

    def tell_pass(self) -> str:
        state, setup = self.state, self.setup
        if state.phase == Phase.CREEP:
            return f"token {state.creeping + 1} stays where it is"
        if state.phase == Phase.ACT:
            model = self.command.actor if may_act(state, self.command.actor) else acting_model(state)
            return f"{_the(setup, model)} ends its activation"
        task = state.tasks[state.task_count - 1]
        if state.phase == Phase.EVADE:
            return f"{_the(setup, task.target)} stands its ground"
        if state.phase == Phase.GUARD:
            return f"{_the(setup, task.target)} takes the hit itself: {self._roll_in_hand()}"
        return f"spend none of the markers on {_the(setup, subject_of(task))}: {self._roll_in_hand()}"

    def tell_deploy(self) -> str:
        if self.command.target == NOBODY:
            return f"{self.actor} infiltrates to {self._aim()}"
        return f"{self.actor} comes in by entrance {self.command.target + 1}"

    def tell_activate(self) -> str:
        spot = _point(self.state.bodies.x[self.command.actor], self.state.bodies.y[self.command.actor])
        partner = "" if self.command.target == NOBODY else f", together with {self.target}"
        return f"activate {self.actor}, at {spot}{partner}"

    def tell_move(self) -> str:
        stride = self.state.models[self.command.actor].deeds.stride
        verb = {Stride.DASH: "dashes", Stride.RETREAT: "falls back"}.get(Stride.of(stride), "moves")
        return f"{self.actor} {'evades' if self.state.phase == Phase.EVADE else verb} {self._way()}"

    def tell_creep(self) -> str:
        return f"token {self.command.actor + 1} creeps {self._way()}"

    def tell_leave(self) -> str:
        load = " with its relic" if self.state.models[self.command.actor].relic else ""
        return f"{self.actor} leaves by entrance {self.command.target + 1}{load}: {_inches(self.foreseen.inches)}"

    def tell_dash(self) -> str:
        return f"{self.actor} tries to dash: {self._success_roll()}"

    def tell_charge(self) -> str:
        needed, chance = self.foreseen.roll_needed, self.foreseen.chance
        if chance == 0:
            return f"{self.actor} charges {self.target}, and cannot get there"
        odds = "any roll" if needed == 1 else f"{needed}+ ({_percent(chance)})"
        return f"{self.actor} charges {self.target}: {_inches(self.foreseen.inches)}, needs {odds}"

    def tell_retreat(self) -> str:
        return f"{self.actor} retreats: about {_percent(self.foreseen.kill)} to fall to the parting blows"

    def tell_shoot(self) -> str:
        target = self._aim() if self.command.target == NOBODY else self.target
        deed = f"throws its relic at {target}"
        if self.command.option != RELIC:
            deed = f"shoots at {target} with its {self._weapon()}"
        melee = (
            "; into melee, so it first needs a 4+ not to go at a friend" if self.foreseen.into_melee else ""
        )
        return f"{self.actor} {deed}: {_inches(self.foreseen.inches)}, {self._attack()}{melee}"

    def tell_fight(self) -> str:
        return f"{self.actor} strikes {self.target} with its {self._weapon()}: {self._attack()}"

    def tell_take(self) -> str:
        return f"{self.actor} tries to take a relic from {self._cache()}: {self._success_roll()}"

    def tell_use(self) -> str:
        deed = _SPECIALS[Ability.of(self.command.option)].format(target=self.target, point=self._aim())
        return f"{self.actor} {deed}: {self._success_roll()}"

    def tell_spend(self) -> str:
        kind = "blessing" if self.state.phase == Phase.HELP else "marker"
        return f"spend {_count(self.command.option, kind)} on {self._subject()}: {self._roll_in_hand()}"

    def tell_bloodbath(self) -> str:
        more = f", and {_count(self.command.option, 'more marker')}" if self.command.option else ""
        return f"a Bloodbath on {self._subject()}{more}: {self._roll_in_hand()}"

    def tell_guard(self) -> str:
        return f"{self.actor} takes the hit for {self._subject()}: {self._roll_in_hand()}"

    def _aim(self) -> str:
        return _point(self.command.points[0, 0], self.command.points[0, 1])

    def _weapon(self) -> str:
        return weapon_name(self.setup, self.command.actor, self.command.option)

    def _subject(self) -> str:
        return _the(self.setup, subject_of(self.state.tasks[self.state.task_count - 1]))

    def _cache(self) -> str:
        cache = self.command.target
        return f"crate {cache + 1}" if cache < self.setup.crate_count else "the dropped relic"

    def _way(self) -> str:
        goal = _GOALS.get(self.command.option, "")  # type: ignore[call-overload]
        purpose = goal.format(model=self.target, cache=self._cache(), number=self.command.target + 1)
        return f"{_inches(self.foreseen.inches)}{purpose}, to {_point(self.foreseen.x, self.foreseen.y)}"

    def _success_roll(self) -> str:
        if not self.foreseen.rolled:
            return "no roll"
        risky = "risky, " if self.foreseen.risky else ""
        return f"{risky}{self.foreseen.dice:+d} DICE, {_percent(self.foreseen.chance)}"

    def _attack(self) -> str:
        hit = f"{self._success_roll()} to hit" if self.foreseen.rolled else "hits with no roll"
        return (
            hit if self.command.target == NOBODY else f"{hit}, {_percent(self.foreseen.kill)} to take it out"
        )

    def _roll_in_hand(self) -> str:
        if self.state.tasks[self.state.task_count - 1].step == Step.SUCCESS_ROLL:
            return f"it rolls {self._success_roll()}"
        return f"{self.foreseen.dice:+d} INJURY DICE, {_percent(self.foreseen.kill)} Out of Action"


def narrate(state: Crawl, setup: Setup, event: Event) -> str:
    text = _happened(setup, event)
    return text[:1].upper() + text[1:]


def _happened(setup: Setup, event: Event) -> str:
    actor, target, value = _the(setup, event.actor), _the(setup, event.target), int(event.value)
    match Happening.of(event.kind):
        case Happening.TURN:
            return f"turn {value} begins"
        case Happening.REVEALED:
            return f"token {event.target + 1} is {actor}, at {_point(event.x, event.y)}"
        case Happening.ECHO:
            return f"token {event.target + 1} was only an echo"
        case Happening.TOKEN_PLACED:
            return f"token {event.actor + 1} appears at crate {event.target + 1}"
        case Happening.STEAL:
            return "the Horde steals an activation" if value >= STEALS_FROM else ""
        case Happening.STOOD_UP:
            return f"{actor} stands up"
        case Happening.STRAYED:
            return "the shot is lost in the melee" if event.target == NOBODY else f"the shot goes at {target}"
        case Happening.ROLL:
            attack = event.target in (Order.SHOOT, Order.FIGHT)
            words = (
                ("a miss", "a hit", "a critical hit") if attack else ("a failure", "a success", "a critical")
            )
            return f"{actor} rolls {value}: {words[(value >= SUCCESS) + (value >= CRITICAL)]}"
        case Happening.INJURY:
            return f"{target} {Injury.of(value).text}"
        case Happening.CHARGED:
            return f"{actor} reaches {target}" if value else f"{actor} falls short"
        case Happening.TOOK_RELIC:
            return f"{actor} has a relic"
        case Happening.DROPPED_RELIC:
            return f"{actor} drops its relic"
        case Happening.LEFT:
            return f"{actor} escapes with a relic" if value else f"{actor} leaves the table"
        case Happening.MORALE:
            return f"{force_name(setup, event.actor)} {Nerve.of(value).text}"
        case _:  # the order has said it
            return ""
