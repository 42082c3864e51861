"""Moves in a captain's words: names of armies and scenarios."""

from collections.abc import Sequence
from typing import Any

from wargym.envs.core.errors import InputError, unknown
from wargym.envs.pairing.codes import KEPT, LAST_HAND, PLACES, SCENARIOS, Step
from wargym.envs.pairing.files.sheet import Sheet
from wargym.envs.pairing.rules.armies import members
from wargym.envs.pairing.rules.procedure import NO_MOVE, ban, banned

Move = str | Sequence[str] | Sequence[tuple[str, str]]

SIDES = ("us", "them")


def side_of(word: str) -> int:
    if word not in SIDES:
        raise InputError(unknown("side", str(word), SIDES))
    return SIDES.index(word)


class Notation:
    """Reads and writes the moves of one position."""

    def __init__(self, sheet: Sheet, position: Any, scenarios: Sequence[str] = SCENARIOS) -> None:
        self._armies, self._scenarios = (sheet.us, sheet.them), sheet.scenarios or scenarios
        self._position, self._step = position, int(position["step"])
        self.places = PLACES if len(members(position["hands"][0])) <= LAST_HAND else KEPT

    def armies(self, side: int, armies: int) -> tuple[str, ...]:
        return tuple(self._armies[side][army] for army in members(armies))

    def scenario(self, number: int) -> str:
        return self._scenarios[number]

    def write(self, side: int, move: int) -> tuple[str, Move]:
        """A throw, click or choice: its name, and what `read` takes."""
        names = self.armies(1 - side if self._step == Step.CHOOSE else side, move)
        return " + ".join(names), names if len(names) > 1 else names[0]

    def write_bans(self, side: int, moves: Sequence[int]) -> tuple[str, Move]:
        scenarios = self._position["scenarios"]
        bans = tuple(
            (self._armies[1 - side][army], self.scenario(scenarios[place]))
            for army, place in map(banned, sorted(set(moves) - {NO_MOVE}))
        )
        return "; ".join(f"{army} from {scenario}" for army, scenario in bans) or "no bans", bans

    def read(self, side: int, move: Any) -> int:
        """A throw, click or choice, which may yet be illegal."""
        names = self._armies[1 - side if self._step == Step.CHOOSE else side]
        count = 2 if self._step == Step.CLICK else 1
        return sum({1 << army for army in self._numbers("army", move, count, names, side)})

    def read_ban(self, side: int, move: Any) -> int:
        if isinstance(move, str) or not isinstance(move, Sequence) or len(move) != 2:
            raise InputError(
                f"{SIDES[side]}: a blacklist is a list of (army, scenario), and {move!r} is not one"
            )
        (army,) = self._numbers("army", move[0], 1, self._armies[1 - side], side)
        (scenario,) = self._numbers("scenario", move[1], 1, self._scenarios, side)
        drawn = self._position["scenarios"][: self.places].tolist()
        if scenario not in drawn:
            raise InputError(f"{SIDES[side]}: {move[1]} is not drawn for this round")
        return ban(army, drawn.index(scenario))

    def read_draw(self, ours: Any, theirs: Any) -> list[int]:
        """The scenario of each place in play."""
        draws = [
            self._numbers("scenario", move, self.places // 2, self._scenarios, side)
            for side, move in enumerate((ours, theirs))
        ]
        return [scenario for pair in zip(*draws, strict=True) for scenario in pair]

    def _numbers(self, kind: str, move: Any, count: int, names: Sequence[str], side: int) -> list[int]:
        given = [move] if isinstance(move, str) else move
        if not isinstance(given, Sequence | set | frozenset) or len(given) != count:
            step, wanted = Step.of(self._step).text, f"one {kind} name" if count == 1 else f"two {kind} names"
            raise InputError(f"{SIDES[side]}: the step {step!r} takes {wanted}, not {move!r}")
        for name in given:
            if name not in names:
                raise InputError(f"{SIDES[side]}: {unknown(kind, str(name), names)}")
        return [names.index(name) for name in given]
