"""What solo play needs to know of one game. Each game has a subclass in `games`.

A host only proposes orders and words them. The game's kernels say which are legal, and what the odds are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from wargym.envs.core.config import find_file, shipped_names
from wargym.envs.core.events import Event
from wargym.envs.core.files import read_toml
from wargym.envs.core.game import Game
from wargym.envs.core.language import say
from wargym.envs.core.table import Table
from wargym.envs.registry import get_game
from wargym.envs.render.scene import SEAT_COLOURS, Point, Scene, Shape
from wargym.web.history import Order
from wargym.web.solo.plan import Plan

GENERATED = "generated"
PENCIL, WARNING = "#14202e", "#c1121f"  # for sketches

Choices = Mapping[str, str]
"""Each key's label. The first is the default."""


@dataclass(frozen=True)
class Setting:
    key: str
    label: str
    choices: Choices


@dataclass(frozen=True)
class Question:
    title: str
    tip: str = ""  # how to answer it on the board


@dataclass(frozen=True)
class Preview:
    """An order, as it is shown before it is given."""

    odds: Sequence[str] = ()
    warning: str = ""
    sketch: Sequence[Shape] = ()
    estimate: bool = False  # the player may name its `amount`, a distance, instead of leaving it to the model


@dataclass(frozen=True)
class Card:
    """A piece's profile."""

    figures: Sequence[tuple[str, object]] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Host:
    exact: bool = False  # the practice setting in which people measure, and make no error of the eye

    name: ClassVar[str]  # the game's
    judged_by_eye = False  # whether the lobby offers `exact`
    seats = range(2, 3)  # how many a game may have
    usual_seats = 2
    own_seat = 0  # the person's, in a one-tap start
    declining: ClassVar[tuple[int, ...]] = (0,)  # the kinds of order that do nothing
    preliminary: ClassVar[tuple[int, ...]] = ()  # kinds that only bots need, on their way to an order
    beside_the_point: ClassVar[tuple[int, ...]] = ()  # refusals that are not worth listing

    @property
    def game(self) -> Game:
        return get_game(self.name)

    # Setting up

    def title(self) -> str:
        raise NotImplementedError

    def settings(self) -> list[Setting]:
        raise NotImplementedError

    def house_rules(self) -> Choices:
        """Labels for the numbers and flags of the config that a club may change, within its limits."""
        return {}

    def forces(self, seat: int) -> Choices:
        return {}

    def seat_name(self, seat: int) -> str:
        return say("Blue") if seat else say("Red")

    def seat_colour(self, seat: int) -> str:
        return SEAT_COLOURS[seat]

    def config(self, plan: Plan) -> dict[str, Any]:
        """The game's config for a checked plan, less the version of the rules and the house rules."""
        raise NotImplementedError

    # Showing

    def scene(self, table: Table, events: Sequence[Event] = ()) -> Scene:
        return table.scene(events)

    def piece_name(self, table: Table, piece: int) -> str:
        raise NotImplementedError

    def seat_of(self, table: Table, piece: int) -> int:
        raise NotImplementedError

    def card(self, table: Table, piece: int) -> Card:
        return Card()

    def status(self, table: Table, seat: int) -> list[str]:
        """What stays in view beside the scene's title: the score and the goal, in a few words each."""
        return []

    def verdict(self, table: Table, seat: int) -> str:
        """How the game ended for a seat."""
        share = table.position.outcome[seat]
        return say("Victory") if share == 1 else say("A draw") if share > 0 else say("Defeat")

    # Asking

    def question(self, table: Table) -> Question:
        raise NotImplementedError

    def actors(self, table: Table) -> list[int]:
        """The pieces that the player may pick up."""
        raise NotImplementedError

    def in_hand(self, table: Table, actors: Sequence[int]) -> int | None:
        """The one that is picked up to begin with."""
        return actors[0] if len(actors) == 1 else None

    def actor_of(self, table: Table, order: Order) -> int:
        return order.actor

    def piece_at(self, table: Table, spot: Point) -> int | None:
        """The piece that a spot beside it stands for."""
        return None

    def orders(self, table: Table, actor: int | None) -> list[Order]:
        """Those that need no aiming. Like the next two, it may list illegal ones."""
        raise NotImplementedError

    def at_piece(self, table: Table, actor: int, piece: int) -> list[Order]:
        return []

    def is_hopeless(self, table: Table, order: Order) -> bool:
        """Whether a legal order at a piece cannot work, so that the piece is not ringed for it."""
        return False

    def along(self, table: Table, actor: int, path: Sequence[Point]) -> list[Order]:
        """For a path that was drawn, or a spot that was tapped."""
        return []

    def reach(self, table: Table, actor: int) -> list[Order]:
        """Orders with one point. The board shades all the spots where it may lie."""
        return []

    def guides(self, table: Table) -> list[Shape]:
        """Drawn under the pieces while the player decides."""
        return []

    def label(self, table: Table, order: Order) -> str:
        """A few words, even for an illegal order."""
        raise NotImplementedError

    def preview(self, table: Table, order: Order) -> Preview:
        """Of a legal order."""
        raise NotImplementedError

    def adopt(self, order: Order) -> Order:
        """A bot's order, as a person would give it."""
        return order

    def as_played(self, table: Table, order: Order) -> Order:
        """A person's order as the rules are given it, whatever the page sent: by eye, unless `exact`."""
        return order

    # Standing orders

    def topics(self) -> Choices:
        """Recurring questions that a seat can answer once: always, never, or as a bot would."""
        return {}

    def chores(self) -> Choices:
        """Topics with no yes or no, such as deploying, which a seat can only leave to a bot."""
        return {}

    def topic(self, table: Table) -> str | None:
        """The topic or chore of the decision at hand."""
        return None

    def utmost(self, table: Table, advised: int) -> int:
        """The action for "always", given the one that a bot advises."""
        return advised or min(action for action in table.offers() if action)


def shipped(folder: str, first: str = "") -> dict[str, str]:
    """The shipped files of a folder, by the names that they give themselves."""
    stems = sorted(shipped_names(folder), key=lambda stem: stem != first)
    return {stem: say(_own_name(folder, stem)) for stem in stems}


@cache
def _own_name(folder: str, stem: str) -> str:
    return str(read_toml(find_file(stem, folder, "file")).get("name", stem))


def offered(table: Table) -> list[Order]:
    return [Order.of(command) for command in table.offers().values()]
