"""From the cells of a whole sheet to scores out of 20."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from wargym.envs.core.language import say
from wargym.envs.pairing.codes import BATTLE_POINTS
from wargym.envs.pairing.files.cells import Cell, quoted
from wargym.envs.pairing.files.marks import NO_ESTIMATE, Mark, Term, accident_in, read_mark, word_of
from wargym.envs.pairing.files.problems import Problem, SheetError
from wargym.envs.pairing.files.scales import ANYTHING, POINTS, NumberScale, Prediction, Scale
from wargym.envs.pairing.files.sheet import MAX_SPREAD

Pairs = Literal["result", "range", "tables", "fraction"]

_PAIRS: dict[Pairs, str] = {
    "result": "our score and theirs",
    "range": "a range, of which the middle counts",
    "tables": "our score on the best table and on the worst",
    "fraction": "a score and what it is out of",
}
_DENOMINATORS = {5, 10, 20, 100}
_SPREAD_BESIDE_AN_UPSET = 4.0


class Scores(NamedTuple):
    best: float
    worst: float
    spread: float


class Scorer:
    """Reads the cells of one sheet. `battles` says, for messages, which battle each cell is about."""

    def __init__(
        self, battles: Mapping[Cell, str], scale: Scale, blank: Prediction | None, pairs: Pairs | None
    ) -> None:
        self._battles, self._blank = battles, blank
        words = scale.known_words()
        self._marks = {cell: mark for cell in battles if (mark := read_mark(cell.text, words))}
        self._check_the_rest()
        self._pairs = {joint: pairs or self._meaning_of(joint) for joint in "-/" if self._joined(joint)}
        terms = [
            (cell, term) for cell, mark in self._marks.items() for term in self._terms_on_the_scale(mark)
        ]
        if "result" in self._pairs.values() and not scale.numbers:
            scale = replace(scale, numbers=NumberScale.named(POINTS))
        self._scale = scale.settled(terms)
        self._words = self._scale.words
        meanings = [
            say("{cell} is {meaning}", cell=self._joined(joint)[0][0].text, meaning=say(_PAIRS[pairs]))
            for joint, pairs in self._pairs.items()
        ]
        self.description = "; ".join(
            filter(None, [self._scale.describe(term for _, term in terms), *meanings])
        )

    def scores(self, cell: Cell) -> Scores:
        mark = self._marks.get(cell)
        if mark is None:
            assert self._blank is not None
            return Scores(self._blank.score, self._blank.score, self._blank.spread)
        best, worst, spread = self._plain_scores(cell, mark)
        if mark.spread is not None:
            on_scale = mark.terms[0].word not in self._words and self._scale.numbers
            stretch = BATTLE_POINTS / 100 if mark.terms[0].percent else on_scale.stretch if on_scale else 1
            spread = mark.spread * stretch
        if spread > MAX_SPREAD:
            raise self._bad(cell, say("has a spread above {most:g}", most=MAX_SPREAD))
        if mark.swing and (mark.swing[0] > 1 or mark.swing[1] > BATTLE_POINTS):
            raise self._bad(cell, say("needs a chance of 0 to 100 and then a score of 0 to 20"))
        scores = Scores(best, worst, spread)
        return _with_upset(scores, *mark.swing) if mark.swing else scores

    def _plain_scores(self, cell: Cell, mark: Mark) -> Scores:
        pairs = self._pairs.get(mark.joint)
        ours, other = mark.terms[0].number, mark.terms[-1].number
        if pairs == "fraction":
            if ours is None or not other or not 0 <= ours <= other:
                raise self._bad(cell, say("is not {meaning}", meaning=say(_PAIRS[pairs])))
            score = BATTLE_POINTS * ours / other
            return Scores(score, score, math.nan)
        first, *rest = (self._estimate(cell, term) for term in self._terms_on_the_scale(mark))
        if not rest or pairs == "tables":
            return Scores(first.score, rest[0].score if rest else first.score, first.spread)
        middle = (first.score + rest[0].score) / 2
        anything = abs(first.score - rest[0].score) == BATTLE_POINTS
        return Scores(middle, middle, ANYTHING if anything else math.nan)

    def _estimate(self, cell: Cell, term: Term) -> Prediction:
        if term.word in self._words and not term.percent:
            return self._words[term.word]
        if term.number is None:
            raise self._bad(
                cell, say("is not in the notation of the others, {notation}", notation=self._scale.notation)
            )
        numbers = NumberScale.named("percent") if term.percent else self._scale.numbers
        assert numbers is not None
        if not numbers.holds(term.number):
            fault = say("is outside {low:g} to {high:g}", low=numbers.low, high=numbers.high)
            raise self._bad(cell, fault, say(", or give the --scale"))
        return Prediction(numbers.score(term.number))

    def _terms_on_the_scale(self, mark: Mark) -> tuple[Term, ...]:
        pairs = self._pairs.get(mark.joint)
        return () if pairs == "fraction" else mark.terms[:1] if pairs == "result" else mark.terms

    def _check_the_rest(self) -> None:
        """Every cell without a mark must be blank, and blanks must have been given a score."""
        rest = [cell for cell in self._battles if cell not in self._marks]
        for cell in rest:
            if fault := accident_in(cell.text):
                raise self._bad(cell, say(fault))
            if not is_blank(cell):
                definition = say(
                    ", or give its worth everywhere with --scale={word}", word=quoted(f"{cell.text}=10")
                )
                raise self._bad(cell, say("is not a score"), "" if "," in cell.text else definition)
        if rest and self._blank is None:
            cell, others = rest[0], say(", and so are {n} more", n=len(rest) - 1) if len(rest) > 1 else ""
            shown = f" ({cell.text})" if cell.text else ""
            one = say(", or this one with {option}", option=cell.retype("10")) if cell.address else ""
            cause = say(
                "{battle} is blank{shown}{others}. Score every blank with --blank 10{one}",
                battle=self._battles[cell],
                shown=shown,
                others=others,
                one=one,
            )
            raise cell.error(Problem.BLANK_CELL, cause, "blank")

    def _joined(self, joint: str) -> list[tuple[Cell, Mark]]:
        return [(cell, mark) for cell, mark in self._marks.items() if mark.joint == joint]

    def _meaning_of(self, joint: str) -> Pairs:
        """What the sheet's pairs of numbers are: `13-7` is a result, but `9-11` beside `0-4` is a range."""
        cells, marks = zip(*self._joined(joint), strict=True)
        numbers = [(mark.terms[0].number, mark.terms[1].number) for mark in marks]
        pairs = [(a, b) for a, b in numbers if a is not None and b is not None]
        if len(pairs) < len(numbers):
            return "tables"
        seconds = {b for _, b in pairs}
        rising, falling = all(a <= b for a, b in pairs), all(a >= b for a, b in pairs)
        fits: dict[Pairs, bool] = {
            "result": all(math.isclose(a + b, BATTLE_POINTS) for a, b in pairs),
            "range": rising and joint == "-",
            "tables": falling and joint == "/",
            "fraction": rising and joint == "/" and len(seconds) == 1 and seconds <= _DENOMINATORS,
        }
        choices = [name for name, fit in fits.items() if fit]
        if len(choices) == 1 or (choices and rising and falling):
            return choices[0]
        odd = next(
            (cell for cell, (a, b) in zip(cells, pairs, strict=True) if a + b != BATTLE_POINTS), cells[0]
        )
        choices = choices or ["result", "range", "tables"]
        readings = say(", or ").join(
            say("{meaning} (--pairs {name})", meaning=say(_PAIRS[name]), name=name) for name in choices
        )
        cause = say("{text!r} may be {readings}; say which", text=odd.text, readings=readings)
        raise odd.error(Problem.AMBIGUOUS_PAIRS, cause, "pairs", choices)

    def _bad(self, cell: Cell, fault: str, remedy: str = "") -> SheetError:
        cause = say(
            "{text!r}, for {battle}, {fault}. Replace it with {option}{remedy}",
            text=cell.text,
            battle=self._battles[cell],
            fault=fault,
            option=cell.retype("10"),
            remedy=remedy,
        )
        return cell.error(Problem.BAD_CELL, cause, "cells")


def is_blank(cell: Cell) -> bool:
    return word_of(cell.text) in NO_ESTIMATE


def _with_upset(usual: Scores, chance: float, upset: float) -> Scores:
    """The mean and spread of a battle that ends on `upset` with this chance, and otherwise as usual."""
    spread = _SPREAD_BESIDE_AN_UPSET if math.isnan(usual.spread) else usual.spread
    variance = (1 - chance) * (spread**2 + chance * (upset - (usual.best + usual.worst) / 2) ** 2)
    best, worst = (score + chance * (upset - score) for score in usual[:2])
    return Scores(best, worst, math.sqrt(variance))
