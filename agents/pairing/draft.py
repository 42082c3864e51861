"""A draft at any position, for captains: names in, names out."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wargym.agents.matrix_game import Floats
from wargym.agents.pairing.agent_policy import AgentPolicy
from wargym.agents.pairing.book import Book, make_book
from wargym.agents.pairing.fork import Fork
from wargym.agents.pairing.nodes import Nodes, opening, select
from wargym.agents.pairing.notation import SIDES, Move, Notation, side_of
from wargym.agents.pairing.progress import Progress
from wargym.agents.pairing.response import TIE, BestResponse, Policy
from wargym.agents.pairing.solver import Solver
from wargym.envs.core.agent import Agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.records import named
from wargym.envs.pairing.codes import BATTLE_POINTS, Step
from wargym.envs.pairing.config import build_match, load_rules
from wargym.envs.pairing.files.sheet import Sheet
from wargym.envs.pairing.odds import battle_score
from wargym.envs.pairing.rules.armies import members
from wargym.envs.pairing.rules.cells import read_cells
from wargym.envs.pairing.rules.objectives import payoff, win_chance
from wargym.envs.pairing.rules.procedure import NO_MOVE, has_a_say
from wargym.envs.pairing.state import Match


@dataclass(frozen=True)
class Option:
    """A move. Both values are ours, whichever side makes it."""

    name: str
    move: Move  # as `Draft.play` takes it
    probability: float
    value: float  # against the enemy's optimal mix, or in a `Reply` against the known opponent
    worst: float  # if the enemy foresees the move, and both play their best afterwards


@dataclass(frozen=True)
class Battle:
    us: str
    them: str
    scenario: str | None
    score: float


@dataclass(frozen=True)
class Reply:
    """Our best way to finish the draft against a known opponent."""

    value: float  # if they draft as we think
    risk: float  # how far below the draft's value it falls if they know our plan and punish it
    options: list[Option]  # for our next move


class Draft:
    """A position that never changes. It is solved when first asked, and shares the work with those after it.

    `rules` are the fields of `Rules`. During a long solve `progress` is called with the share done.
    """

    def __init__(self, sheet: Sheet, *, progress: Progress | None = None, **rules: Any) -> None:
        if not isinstance(sheet, Sheet):
            raise TypeError(f"a draft takes a Sheet, from read_sheet or Sheet.of, not {type(sheet).__name__}")
        self.sheet, self.rules = sheet, load_rules(rules)
        self.scenarios = sheet.scenarios or self.rules.plan.scenario_names(sheet.players)  # or the maps
        self.battles: tuple[Battle, ...] = ()
        self._matches = build_match(sheet, self.rules)
        self._solver = Solver(self._matches, progress)
        self._nodes = opening(self._matches)
        self._history: tuple[tuple[int, int], ...] = ()

    @property
    def value(self) -> float:
        """Our objective if both sides play their best from here, the battles already made included."""
        return float(self._solver.values(self._nodes)[0])

    @property
    def win_chance(self) -> float:
        """Our chance of a win, a draw counting half.

        It is exact under `win` and `majority`, and once the draft is over. Otherwise it is an estimate: the
        chance with the one total that would be worth as much as the draft.
        """
        match, position = self._matches[0], self._nodes[0, 0]
        if self.rules.is_chance:
            return self.value
        low = high = float(position["expected"])
        usual = read_cells(match)[..., -1].mean()
        variance = float(position["variance"] + usual * len(self.hand()))
        if self.hand():
            value, low, high = self.value, 0.0, self.sheet.players * BATTLE_POINTS
            while high - low > TIE:
                middle = (low + high) / 2
                low, high = (middle, high) if payoff(match, middle, variance) < value else (low, middle)
        return win_chance(match, high, variance)

    @property
    def step(self) -> str:
        return Step.of(self._nodes[0, 0]["step"]).text

    @property
    def strategy(self) -> dict[str, float] | None:
        """The probability of each of our options, or None if the next move is not ours."""
        return {option.name: option.probability for option in self.options()} or None

    @property
    def movers(self) -> tuple[str, ...]:
        """The sides that `play` needs a move from."""
        return tuple(word for side, word in enumerate(SIDES) if self.step == "draw" or self._has_a_say(side))

    @property
    def drawn(self) -> tuple[str, ...]:
        """This round's scenarios or maps: of our thrown army and theirs, then of our kept army and theirs."""
        if not self.scenarios or self.step in ("draw", "over"):
            return ()
        return tuple(map(self._notation.scenario, self._nodes[0, 0]["scenarios"][: self._notation.places]))

    @property
    def deck(self) -> tuple[str, ...]:
        """The scenarios or maps that are still to be played on."""
        left = members(self._nodes[0, 0]["unplayed"]) if self.scenarios and self.step != "over" else []
        return tuple(self.scenarios[number] for number in left)

    @property
    def draws(self) -> int:
        """How many scenarios each side draws in this round."""
        return self._notation.places // 2 if self.rules.plan.draws_scenarios else 0

    @property
    def advantage(self) -> int:
        """The advantage points left; negative if they hold them."""
        return int(self._nodes[0, 0]["advantage"]) * (1 - 2 * int(self._nodes[0, 0]["holder"]))

    @property
    def nbytes(self) -> int:
        """The memory that the solved positions take."""
        return self._solver.nbytes

    def thrown(self, side: str = "us") -> str | None:
        """The army that waits for its opponent."""
        return next(
            iter(self._notation.armies(side_of(side), self._nodes[0, 0]["thrown"][side_of(side)])), None
        )

    def moves(self, side: str = "us", bans: Move = ()) -> list[Move]:
        """A side's legal moves, with no solving. In a blacklist, each ban that may be added to `bans`."""
        mover = side_of(side)
        if not self._has_a_say(mover):
            return []
        if self.step != Step.BLACKLIST.text:
            return [self._notation.write(mover, move)[1] for move in self._legal_moves(mover)]
        draft = self._after_bans(mover, bans)
        more = draft._legal_moves(mover)[1:] if draft.step == Step.BLACKLIST.text else []
        return [self._notation.write_bans(mover, [ban])[1] for ban in more]

    def book(self) -> Book:
        """The whole draft from its start, solved, as plain data."""
        return make_book(self._solver)

    def hand(self, side: str = "us") -> tuple[str, ...]:
        """The armies that have no battle yet."""
        return self._notation.armies(side_of(side), self._nodes[0, 0]["hands"][side_of(side)])

    def options(self, side: str = "us") -> list[Option]:
        """A side's moves, or none if it has no say. A blacklist lists the best one that holds each ban."""
        mover = side_of(side)
        if not self._has_a_say(mover):
            return []
        if self.step == Step.BLACKLIST.text:
            return self._blacklists(self._nodes, self._matches, mover, self._solver.values)
        fork = Fork(self._nodes, self._matches)
        payoffs = self._payoffs(fork)
        mixes = fork.equilibria(payoffs.ravel())[0]
        values = fork.values_against(payoffs.ravel(), mover, mixes[None, 1 - mover])[0]
        return self._options(mover, mixes[mover], values)

    def matchups(self) -> Floats:
        """The chance that our army i ends up against their army j, if both sides play their best."""
        chances = self._solver.matchups(self._nodes)
        for battle in self.battles:
            chances[self.sheet.us.index(battle.us), self.sheet.them.index(battle.them)] = 1.0
        return chances

    def play(self, us: Move | None = None, them: Move | None = None) -> Self:
        """The position after this step. A side with no say gives nothing; a blacklist is given whole."""
        if self.step == Step.OVER.text:
            raise InputError("the draft is over")
        if self.step == Step.DRAW.text:
            return self._after(self._draw_number(us, them), NO_MOVE)
        for side, move in enumerate((us, them)):
            if move is not None and not self._has_a_say(side):
                raise InputError(f"{SIDES[side]}: that side has no move to make at the step {self.step!r}")
        if self.step == Step.BLACKLIST.text:
            draft = self._after_bans(0, us) if self._has_a_say(0) else self._after_bans(1, them)
            return draft._after(NO_MOVE, NO_MOVE) if draft.step == Step.BLACKLIST.text else draft
        return self._after(self._read(0, us), self._read(1, them))

    def best_reply(self, opponent: Agent | Sheet) -> Reply:
        """Against an agent, or a captain who drafts optimally from another sheet under the same rules."""
        matches, policy = self._opponent(opponent)
        nodes = opening(matches)
        for moves in self._history:
            nodes = Fork(nodes, matches).narrow(*moves).children()
        reply = BestResponse(matches, 0, policy, self._solver.chunker.progress)
        value, reply.chunker.progress = float(reply.values(nodes)[0]), None
        punish = BestResponse(
            matches, 1, lambda fork, side: reply.strategy(fork.nodes, side), self._solver.chunker.progress
        )
        risk = max(self.value - float(punish.values(nodes)[0]), 0.0)
        if not self._has_a_say(0):
            return Reply(value, risk, [])
        if self.step == Step.BLACKLIST.text:
            return Reply(value, risk, self._blacklists(nodes, matches, 0, reply.values))
        return Reply(value, risk, self._options(0, reply.strategy(nodes, 0)[0], reply.move_values(nodes)[0]))

    def move_of(self, agent: Agent, side: str = "them", seed: int | None = None) -> Move | None:
        """The move that an agent makes here for a side, or None if it has no say. A blacklist is whole."""
        mover, draft, bans = side_of(side), self, []
        if not self._has_a_say(mover):
            return None
        policy, random = AgentPolicy(agent, self.sheet, self.rules), np.random.default_rng(seed)
        while True:
            move = draft._legal_moves(mover)[policy.act(draft._nodes, mover, random)]
            if self.step != Step.BLACKLIST.text:
                return self._notation.write(mover, move)[1]
            bans.append(move)
            if (draft := draft._after(*_by_side(mover, move))).step != self.step:
                return self._notation.write_bans(mover, bans)[1]

    def on(self, sheet: Sheet, progress: Progress | None = None) -> Self:
        """The same position, on other estimates for the same armies."""
        if sheet.players != self.sheet.players:
            raise InputError(
                f"one sheet has {self.sheet.players} players a side, and the other {sheet.players}"
            )
        draft = type(self)(sheet, progress=progress, **dict(self.rules))
        for moves in self._history:
            draft = draft._after(*moves)
        return draft

    def judge(self, options: Sequence[Option]) -> tuple[float, float]:
        """What a mix of our moves is sure of if they know it, and its first one against their best mix."""
        if self.step == Step.BLACKLIST.text:
            played = [option for option in options if option.probability or option is options[0]]
            values = [self.play(option.move).value for option in played]
            return float(np.dot([option.probability for option in played], values)), values[0]
        fork = Fork(self._nodes, self._matches)
        payoffs = self._payoffs(fork)
        rows = payoffs[[fork.moves_of(0).index(self._read(0, option.move)) for option in options]]
        theirs = fork.equilibria(payoffs.ravel())[0, 1, : rows.shape[1]]
        return float(np.dot([option.probability for option in options], rows).min()), float(rows[0] @ theirs)

    def _opponent(self, opponent: Agent | Sheet) -> tuple[Any, Policy]:
        if not isinstance(opponent, Sheet):
            return self._matches, AgentPolicy(opponent, self.sheet, self.rules)
        theirs = Solver(build_match(opponent.aligned_with(self.sheet), self.rules))
        both = np.frombuffer(bytearray(self._matches.tobytes() + theirs.matches.tobytes()), Match.dtype)
        return both, lambda fork, side: theirs.strategy(fork.nodes[1:], side)

    @property
    def _notation(self) -> Notation:
        return Notation(self.sheet, self._nodes[0, 0], self.scenarios)

    def _has_a_say(self, side: int) -> bool:
        return bool(has_a_say(self._nodes[0, 0], self._matches[0], side))

    def _legal_moves(self, side: int) -> list[int]:
        return Fork(self._nodes, self._matches).moves_of(side)

    def _payoffs(self, fork: Fork) -> Floats:
        return self._solver.values(fork.children()).reshape(fork.counts[0])

    def _options(self, side: int, weights: Floats, values: Floats) -> list[Option]:
        payoffs = self._payoffs(Fork(self._nodes, self._matches))
        worst = payoffs.min(axis=1) if side == 0 else payoffs.max(axis=0)
        return [
            Option(*self._notation.write(side, move), float(weights[at]), float(values[at]), float(worst[at]))
            for at, move in enumerate(self._legal_moves(side))
        ]

    def _blacklists(
        self, nodes: Nodes, matches: Any, side: int, value: Callable[[Nodes], Floats]
    ) -> list[Option]:
        """After each first ban, follow the best of the others. Where it is a tie, stop."""
        sign, found = 1 - 2 * side, {}
        for first in self._legal_moves(side):
            bans, here = [first], Fork(nodes, matches).narrow(*_by_side(side, first)).children()
            while here[0, 0]["step"] == Step.BLACKLIST:
                fork = Fork(here, matches)
                gains = sign * value(children := fork.children())
                best = int(np.argmax(gains >= gains.max() - TIE))
                bans, here = [*bans, fork.moves_of(side)[best]], select(children, [best])
            safe = self._solver.values(here[:1])
            found[self._notation.write_bans(side, bans)] = float(value(here)[0]), float(safe[0])
        gains = sign * np.array([values[0] for values in found.values()])
        best_ones = gains >= gains.max() - TIE
        return [
            Option(*words, float(is_best / best_ones.sum()), *values)
            for (words, values), is_best in zip(found.items(), best_ones, strict=True)
        ]

    def _read(self, side: int, move: Move | None) -> int:
        if not self._has_a_say(side):
            return NO_MOVE
        number, legal = self._notation.read(side, move), self._legal_moves(side)
        if number not in legal:
            choices = ", ".join(self._notation.write(side, each)[0] for each in legal)
            raise InputError(
                f"{SIDES[side]}: {move!r} is not a legal move at the step {self.step!r}. Choices: {choices}."
            )
        return number

    def _draw_number(self, us: Move | None, them: Move | None) -> int:
        wanted = self._notation.read_draw(us, them)
        draws = Fork(self._nodes, self._matches).children()[0]["scenarios"][:, : len(wanted)].tolist()
        if wanted not in draws:
            raise InputError("a scenario is drawn only once in a draft")
        return draws.index(wanted)

    def _after_bans(self, side: int, bans: Move | None) -> Self:
        draft = self
        if isinstance(bans, str) or not isinstance(bans, Sequence | None):
            raise InputError(f"{SIDES[side]}: a blacklist is a list of (army, scenario), not {bans!r}")
        for ban in bans or ():
            if draft.step != Step.BLACKLIST.text:
                raise InputError(f"{SIDES[side]}: no advantage point is left for the ban {ban!r}")
            if (move := self._notation.read_ban(side, ban)) not in draft._legal_moves(side):
                causes = "the army is already paired or barred, or the enemy could not finish the round"
                raise InputError(f"{SIDES[side]}: the ban {ban!r} is not legal: {causes}")
            draft = draft._after(*_by_side(side, move))
        return draft

    def _after(self, ours: int, theirs: int) -> Self:
        fork, later = Fork(self._nodes, self._matches).narrow(ours, theirs), copy(self)
        made = named(fork.battles())[0]
        later._nodes, later._history = fork.children(), (*self._history, (ours, theirs))
        later.battles += tuple(map(self._battle, made.made[: made.count]))
        return later

    def _battle(self, battle: Any) -> Battle:
        scenario = self.scenarios[battle.scenario] if self.scenarios else None
        score = battle_score(self._matches[0], battle)
        return Battle(self.sheet.us[battle.ours], self.sheet.them[battle.theirs], scenario, score)


def _by_side(side: int, move: int) -> tuple[int, int]:
    return (move, NO_MOVE) if side == 0 else (NO_MOVE, move)
