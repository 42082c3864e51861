"""What a person may do now, given what they have touched on the board. Nothing here changes the game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from wargym.envs.core.language import say, sentence
from wargym.envs.core.table import Table
from wargym.envs.render.scene import Point, Scene, Shape
from wargym.web.history import Inches, Index, Order
from wargym.web.section import Form
from wargym.web.solo.host import Card, Host, Preview, Question
from wargym.web.solo.legality import Area, area_of, legal, refusals

MOST_PATH_POINTS = 200


class Touch(Form):
    """With `actor` in hand: a piece that was tapped, a spot or a path, or an order that is spelt out."""

    actor: Index | None = None
    piece: Index | None = None
    path: Annotated[list[tuple[Inches, Inches]], Field(max_length=MOST_PATH_POINTS)] = []
    order: Order | None = None


@dataclass(frozen=True)
class Option:
    label: str
    order: Order
    preview: Preview
    declines: bool


@dataclass
class Prompt:
    question: Question
    actors: list[int]
    actor: int | None = None
    targets: list[int] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    guides: Sequence[Shape] = ()
    aimed: bool = False  # the options answer the touch
    options: list[Option] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # the label, and why
    piece: int | None = None  # the one that the card is of
    card: Card | None = None
    names: dict[int, str] = field(default_factory=dict)


def why(table: Table, code: int) -> str:
    return sentence(say(table.game.refusals.of(code).text))


def prompt(host: Host, table: Table, scene: Scene, touch: Touch) -> Prompt:
    actors, pieces = host.actors(table), [piece.actor for piece in scene.pieces]
    answer = Prompt(host.question(table), actors, guides=host.guides(table))
    wanted = host.actor_of(table, touch.order) if touch.order else touch.actor
    answer.actor = wanted if wanted in actors else host.in_hand(table, actors)
    piece = host.piece_at(table, touch.path[-1]) if touch.path else touch.piece
    piece = piece if piece in pieces else None
    aimed = [touch.order] if touch.order else _aimed(host, table, answer.actor, piece, touch.path)
    if piece in actors and not legal(table, aimed):
        answer.actor, aimed = piece, []
    elif piece is not None and not legal(table, aimed) and not _refused(host, table, aimed):
        aimed = _why_not_picked_up(host, table, piece)

    allowed = legal(table, aimed)
    answer.aimed = bool(allowed)
    if touch.order:  # it may be anything, so it cannot be given a label
        answer.refused = [("", why(table, code)) for code in refusals(table, aimed) if code]
    else:
        answer.refused = _refused(host, table, aimed)
    for order in allowed or legal(table, host.orders(table, answer.actor)):
        option = Option(
            host.label(table, order), order, host.preview(table, order), order.kind in host.declining
        )
        answer.options.append(option)
    if answer.actor is not None:
        answer.targets = _targets(host, table, answer.actor, pieces)
        answer.areas = _areas(host, table, answer.actor, scene)
    answer.piece = answer.actor if piece is None else piece
    if answer.piece is not None:
        answer.card = host.card(table, answer.piece)
    named = {*actors, *answer.targets, answer.piece}
    answer.names = {each: host.piece_name(table, each) for each in named if each is not None}
    return answer


def _aimed(host: Host, table: Table, actor: int | None, piece: int | None, path: list[Point]) -> list[Order]:
    if actor is None:
        return []
    if piece is not None:
        return host.at_piece(table, actor, piece)
    return host.along(table, actor, path) if path else []


def _why_not_picked_up(host: Host, table: Table, piece: int) -> list[Order]:
    """One refused order of the player's own piece."""
    if host.seat_of(table, piece) != table.to_move[0]:
        return []
    own = [order for order in host.orders(table, piece) if host.actor_of(table, order) == piece]
    tried = [order for order in (*own, *host.reach(table, piece)) if order.kind not in host.declining]
    return [order for order in tried if _refused(host, table, [order])][:1]


def _refused(host: Host, table: Table, orders: Sequence[Order]) -> list[tuple[str, str]]:
    """Orders that are refused for one reason share a line."""
    labels: dict[int, dict[str, None]] = {}
    for order, code in zip(orders, refusals(table, orders), strict=True):
        if code and code not in host.beside_the_point:
            labels.setdefault(code, {})[host.label(table, order)] = None
    return [(", ".join(named), why(table, code)) for code, named in labels.items()]


def _targets(host: Host, table: Table, actor: int, pieces: Sequence[int]) -> list[int]:
    aims = [(piece, order) for piece in pieces for order in host.at_piece(table, actor, piece)]
    codes = refusals(table, [order for _, order in aims])
    allowed = (aim for aim, code in zip(aims, codes, strict=True) if not code)
    return sorted({piece for piece, order in allowed if not host.is_hopeless(table, order)})


def _areas(host: Host, table: Table, actor: int, scene: Scene) -> list[Area]:
    orders = host.reach(table, actor)
    return [area for order in orders if (area := area_of(table, order, scene.width, scene.height))]


def is_forced(host: Host, table: Table) -> bool:
    """Whether a person, who is not held to the bots' menu, has only one thing to do."""
    if table.action_mask.sum() > 1 or len(host.actors(table)) > 1:
        return False
    asked = prompt(host, table, host.scene(table), Touch())
    return len(asked.options) == 1 and not asked.targets and not asked.areas
