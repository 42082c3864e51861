"""The notations that captains write in, and working out which one a sheet uses."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from wargym.envs.core.errors import fault, unknown
from wargym.envs.core.language import say
from wargym.envs.pairing.codes import BATTLE_POINTS
from wargym.envs.pairing.files.cells import Cell, quoted
from wargym.envs.pairing.files.marks import Term, read_mark, word_of
from wargym.envs.pairing.files.problems import Problem
from wargym.envs.pairing.files.sheet import MAX_SPREAD

EVEN = BATTLE_POINTS / 2
ANYTHING = BATTLE_POINTS / math.sqrt(12)  # the spread of a battle in which every score is as likely
_WILDEST_HOPE = 16.0  # no team expects to average more: a reading that says so is not a candidate


class Prediction(NamedTuple):
    score: float
    spread: float = math.nan


def _notation(words: str, scores: Iterable[float], spread: float = math.nan) -> dict[str, Prediction]:
    return {
        word_of(word): Prediction(score, spread) for word, score in zip(words.split(), scores, strict=True)
    }


NOTATIONS = {
    "symbols": _notation("-- - 0 = + ++", (2, 6, 10, 10, 14, 18)),
    "brackets": _notation("0 - 10 20", (2, 10, 10, 18)) | {"g": Prediction(EVEN, ANYTHING)},
    "grades": _notation("GL L D- D D+ W GW", (2, 6, 9, 10, 11, 14, 18)),
    "colours": _notation("RR R A- A A+ G GG", (1.5, 5, 8, 10, 12, 15, 18.5)),
    "lights": _notation(
        "red 🔴 🟥 amber orange 🟠 yellow 🟡 🟨 green 🟢 🟩", (*[5] * 3, *[10] * 6, *[15] * 3)
    ),
    "facile": _notation("ALED LOSE LOSS p_LOSE p_WIN WIN FACILE", (3, 6, 6, 8, 12, 14, 17), spread=3)
    | {"draw": Prediction(EVEN, 2.5)},
    "easy": _notation("HELP LOOSE S_LOOSE UNKNOWN S_WIN WIN EASY", (3, 6.5, 9, 10, 11, 13.5, 16)),
}
IN_EVERY_NOTATION = {"gamble": Prediction(EVEN, 5), "mirror": Prediction(EVEN), "miroir": Prediction(EVEN)}

# The lowest and highest numbers of a scale, and what evenly spaced numbers between them are worth.
# Scales of five steps are worth what the five symbols are.
NUMBER_SCALES: dict[str, tuple[float, float, tuple[float, ...]]] = {
    "0-20": (0, 20, (0, 20)),
    "0-10": (0, 10, (0, 20)),
    "0-7": (0, 7, (0, 3, 5, 7, 10, 13, 17, 20)),
    "0-5": (0, 5, (0, 20)),
    "1-5": (1, 5, (2, 18)),
    "-2..2": (-2, 2, (2, 18)),
    "0-1": (0, 1, (0, 20)),
    "percent": (0, 100, (0, 20)),
}
POINTS = "0-20"

_ENDS = re.compile(r"([-+]?\d{1,4}) ?(?:\.\.|-|to) ?([-+]?\d{1,4})", re.ASCII)


@dataclass(frozen=True)
class NumberScale:
    name: str
    low: float
    high: float
    steps: tuple[float, ...]

    @classmethod
    def named(cls, name: str) -> Self | None:
        """A listed scale, or any other two ends, which are worth 0 and 20."""
        name = {"points": POINTS, "%": "percent"}.get(name, name)
        if name in NUMBER_SCALES:
            return cls(name, *NUMBER_SCALES[name])
        match = _ENDS.fullmatch(name)
        if not match or int(match[1]) >= int(match[2]):
            return None
        ends = int(match[1]), int(match[2])
        listed = (steps for low, high, steps in NUMBER_SCALES.values() if (low, high) == ends)
        return cls(name, *ends, next(listed, (0, BATTLE_POINTS)))

    def holds(self, number: float) -> bool:
        return self.low <= number <= self.high

    def score(self, number: float) -> float:
        return float(np.interp(number, np.linspace(self.low, self.high, len(self.steps)), self.steps))

    @property
    def stretch(self) -> float:
        return (self.steps[-1] - self.steps[0]) / (self.high - self.low)

    def __str__(self) -> str:
        if self.name == POINTS:
            return say("scores out of 20")
        marks = np.linspace(self.low, self.high, max(len(self.steps), 3))
        return f"{say(self.name)} ({', '.join(f'{mark:g} = {self.score(mark):g}' for mark in marks)})"


@dataclass(frozen=True)
class Scale:
    """How a sheet's words and numbers become scores. What is None is still to be worked out."""

    notation: str | None = None
    numbers: NumberScale | None = None
    own_words: Mapping[str, Prediction] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """From the option: a notation, a range of numbers and words of one's own, with commas between."""
        scale = cls()
        for item in filter(None, map(str.strip, (text or "").casefold().split(","))):
            if item in NOTATIONS:
                scale = replace(scale, notation=item)
            elif numbers := NumberScale.named(item):
                scale = replace(scale, numbers=numbers)
            elif "=" in item:
                word, _, worth = item.rpartition("=")
                scale = replace(
                    scale, own_words={**scale.own_words, word_of(word): parse_estimate(worth, "--scale")}
                )
            else:
                choices = [*NUMBER_SCALES, *NOTATIONS]
                raise fault(
                    "--scale: {cause} Or define words: good=14,bad=6", cause=unknown("scale", item, choices)
                )
        return scale

    @property
    def words(self) -> dict[str, Prediction]:
        return {**IN_EVERY_NOTATION, **NOTATIONS.get(self.notation or "", {}), **self.own_words}

    def known_words(self) -> frozenset[str]:
        """Every word that could turn out to be a score."""
        return frozenset(self.words).union(*NOTATIONS.values())

    def settled(self, terms: Sequence[tuple[Cell, Term]]) -> Self:
        """The scale of a sheet with these terms; a `SheetError` if more than one would do."""
        scale = self if self.notation else replace(self, notation=self._notation_of(terms))
        words = scale.words
        numbers = [
            (cell, t.number)
            for cell, t in terms
            if t.number is not None and not t.percent and t.word not in words
        ]
        if scale.numbers or not numbers:
            return scale
        among_words = len(numbers) * 2 <= len(terms)
        return replace(scale, numbers=NumberScale.named(POINTS if among_words else _number_scale_of(numbers)))

    def describe(self, terms: Iterable[Term]) -> str:
        used = {term.word: term for term in terms}
        words = sorted((worth.score, word) for word, worth in self.words.items() if word in used)
        legend = ", ".join(
            say("{word} is {score:g}", word=word.upper(), score=score) for score, word in words
        )
        parts = [str(self.numbers)] if self.numbers else []
        parts += [say("percentages (50% = 10)")] if any(term.percent for term in used.values()) else []
        parts += [f"{say(self.notation)} ({legend})" if self.notation else legend] if legend else []
        return "; ".join(parts)

    def _notation_of(self, terms: Sequence[tuple[Cell, Term]]) -> str | None:
        given = self.words
        words = [(cell, term.word) for cell, term in terms if term.number is None and term.word not in given]
        if not words:
            return None
        numbers = [(cell, term) for cell, term in terms if term.number is not None]
        known = {name: sum(word in NOTATIONS[name] for _, word in words) for name in NOTATIONS}
        likeliest = [name for name, count in known.items() if count == max(known.values())]
        names = [name for name in likeliest if _takes_all(name, numbers)] or likeliest
        for cell, word in words:
            worths = {name: NOTATIONS[name][word].score for name in names if word in NOTATIONS[name]}
            if len(set(worths.values())) > 1:
                readings = say(" and ").join(
                    say("{worth:g} in {scale}", worth=worth, scale=say(name))
                    for name, worth in worths.items()
                )
                own = f"{word.upper()}=10"
                cause = say(
                    "{text!r} is worth {readings}; say which with --scale {example}, or give its worth: "
                    "--scale={own}",
                    text=cell.text,
                    readings=readings,
                    example=names[0],
                    own=own,
                )
                raise cell.error(Problem.AMBIGUOUS_SCALE, cause, "scale", [*worths, own])
        _check_zeros(names[0], numbers, len(words))
        return names[0]


def parse_estimate(text: str, option: str) -> Prediction:
    """A score out of 20 typed as an option, with a spread or without."""
    mark = read_mark(text.strip(), ())
    if mark and not (mark.joint or mark.swing or mark.terms[0].percent):
        score, spread = mark.terms[0].number or 0.0, mark.spread
        if 0 <= score <= BATTLE_POINTS and (spread or 0) <= MAX_SPREAD:
            return Prediction(score, math.nan if spread is None else spread)
    raise fault(
        "{option}: {text!r} is not a score from 0 to 20, such as 12 or 12±4", option=option, text=text
    )


def _takes_all(name: str, numbers: Sequence[tuple[Cell, Term]]) -> bool:
    """Whether a notation has a place for every number, as brackets have for 0, 10 and 20."""
    return all(f"{term.number:g}" in NOTATIONS[name] for _, term in numbers)


def _check_zeros(name: str, numbers: Sequence[tuple[Cell, Term]], words: int) -> None:
    """Among symbols `0` is an even game and `0.0` a true zero, which is only plain where symbols prevail."""
    zeros = [(cell, term.word) for cell, term in numbers if term.number == 0]
    if name != "symbols" or not zeros:
        return
    cell, spelling = zeros[0]
    mostly_scores = len(numbers) - len(zeros) > words
    even_zeros = any(word == "0" for _, word in zeros)
    if even_zeros == mostly_scores:
        even, nothing = f"symbols,{spelling}=10", f"symbols,{spelling}=0"
        cause = say(
            "{text!r} is an even game (--scale {even}) or a score of 0 (--scale {nothing}); say which",
            text=cell.text,
            even=even,
            nothing=nothing,
        )
        raise cell.error(Problem.AMBIGUOUS_SCALE, cause, "scale", [even, nothing])


def _number_scale_of(numbers: Sequence[tuple[Cell, float]]) -> str:
    """The scale that most numbers point to. One that falls outside it is then reported as a slip."""
    values = [number for _, number in numbers]
    low, high = min(values), max(values)
    if sum(BATTLE_POINTS < value <= 100 for value in values) * 2 > len(values):
        return "percent"
    if low < 0 and low >= -2 and high <= 2:
        return "-2..2"
    if low >= 0 and high <= 1 and any(value % 1 for value in values):
        return "0-1"
    reach = math.ceil(max(-low, high))
    if low < 0:
        names = [f"-{reach}..{reach}", "-10..10"] if reach <= EVEN else []
    else:
        names = ["1-5", "0-5", "0-7", "0-10"]
    scales = [scale for scale in map(NumberScale.named, dict.fromkeys(names)) if scale]
    likely = [s for s in scales if s.holds(low) and s.holds(high) and s.score(fmean(values)) <= _WILDEST_HOPE]
    if not likely:
        return POINTS
    cell = max(numbers, key=lambda pair: pair[1])[0]
    choices = [scale.name for scale in likely] + ([POINTS] if low >= 0 else [])
    options = say(" or ").join(f"--scale={quoted(choice)}" for choice in choices)
    cause = say(
        "the scale is ambiguous: the numbers only run from {low:g} to this {high:g}. Say which: {options}",
        low=low,
        high=high,
        options=options,
    )
    raise cell.error(Problem.AMBIGUOUS_SCALE, cause, "scale", choices)
