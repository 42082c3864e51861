"""What one cell says, before the sheet as a whole has told its scale."""

import re
from collections.abc import Container
from typing import NamedTuple

from wargym.envs.pairing.files.cells import folded

NO_ESTIMATE = frozenset({"", "?", "??", "???", "n/a", "na", "#n/a", "nan", "tbd", "sais_po", "saispo"})

_LONGEST_MARK = 40
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_PLAIN = re.compile(rf"([-+]?{_NUMBER}(?:e[-+]?\d\d?)?) ?(%|pts?\.?|points?|bp|pr)?", re.ASCII)
_DASHED = re.compile(rf"({_NUMBER}) ?(?:-|—|:|\.\.|to|a) ?({_NUMBER})", re.ASCII)
_SPREAD = re.compile(rf"(.+?) ?(?:(?:±|\+/?-) ?({_NUMBER})%?|\( ?±? ?({_NUMBER}) ?\))", re.ASCII)
_SWING = re.compile(rf"(.+?) ?! ?({_NUMBER})%?_({_NUMBER})", re.ASCII)
_MONTH = "(?:jan|f[eé][bv]|m[aä]r|a[pv]r|ma[iy]|jui?[nl]|aug|ao[uû]|sep|o[ck]t|nov|d[eé][cz])[vrslt]?\\.?"
_DATE = r"\d{4}-\d\d-\d\d.*|(\d\d?[-/.]){2}\d{2,4}"
_DATE += rf"|\d\d?[-.] ?{_MONTH}|{_MONTH}-\d\d|\d+(:\d\d){{2}}"
_ACCIDENTS = {
    _DATE: "is a date or a time: spreadsheets make one of 9-11 unless the cell is text",
    r"#[A-Z/0]+[!?]|Err:\d{3}": "is a spreadsheet's error: its formula is broken",
}
_DASHES = str.maketrans(dict.fromkeys("−–‐‑‒", "-"))


class Term(NamedTuple):
    """A number, a word of some notation, or a spelling that is both, such as `0`."""

    word: str
    number: float | None = None
    percent: bool = False


class Mark(NamedTuple):
    terms: tuple[Term, ...]  # one, or two with a joint
    joint: str = ""  # "-" as in 13-7, or "/" as in 14/10
    spread: float | None = None  # as in 12±4
    swing: tuple[float, float] | None = None  # as in WIN!40_20: the chance of an upset, and its score


def word_of(text: str) -> str:
    """The one spelling of a word: `p WIN`, `P-Win` and `p_WIN` are the same."""
    word = folded(text).translate(_DASHES)
    return re.sub(r"(?<=[^\W\d])[ -](?=[^\W\d])", "_", word).replace(" ", "")


def read_mark(text: str, words: Container[str]) -> Mark | None:
    """The mark that `text` spells with numbers and `words`, if any."""
    if not text or len(text) > _LONGEST_MARK:
        return None
    text = folded(text).translate(_DASHES).strip("*")
    if term := _term(text, words):
        return Mark((term,))
    if (match := _SWING.fullmatch(text)) and (mark := read_mark(match[1], words)) and not mark.swing:
        return mark._replace(swing=(_number(match[2]) / 100, _number(match[3])))
    if (match := _SPREAD.fullmatch(text)) and (mark := read_mark(match[1], words)) and mark.spread is None:
        return mark._replace(spread=_number(match[2] or match[3]))
    if match := _DASHED.fullmatch(text):
        return Mark(tuple(Term(end, _number(end)) for end in match.groups()), "-")
    first, _, second = text.partition("/")
    left, right = _term(first.strip(), words), _term(second.strip(), words)
    return Mark((left, right), "/") if left and right else None


def accident_in(text: str) -> str | None:
    """What a spreadsheet has made of a cell that was meant for a score, if anything."""
    return next((fault for shape, fault in _ACCIDENTS.items() if re.fullmatch(shape, text, re.I)), None)


def plain_number(text: str) -> float | None:
    term = _term(folded(text).translate(_DASHES), ())
    return term.number if term else None


def _term(text: str, words: Container[str]) -> Term | None:
    if match := _PLAIN.fullmatch(text):
        return Term(match[1].replace(",", "."), _number(match[1]), match[2] == "%")
    word = word_of(text)
    return Term(word) if word in words else None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
