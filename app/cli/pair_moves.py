"""The steps of a draft as a captain types them: "Anna vs Orcs", or "Bo + Cy vs Elves + Dwarfs"."""

import re
from collections.abc import Sequence

from wargym.agents.pairing import Draft
from wargym.agents.pairing.notation import SIDES, Move
from wargym.envs.core.errors import InputError, errors_at, unknown
from wargym.envs.pairing.files.cells import folded, words_of

_NO_BANS = ("none", "no bans")


def after(draft: Draft, step: str) -> Draft:
    """The position after a typed step: both sides' moves, or one if only one side has a say."""
    with errors_at(f"--play {step!r}"):
        if draft.step == "over":
            raise InputError("the draft is over")
        sides, texts = draft.movers, re.split(r"\s+vs\.?\s+", step.strip(), flags=re.IGNORECASE)
        if len(texts) != len(sides):
            raise InputError(f'the step is "{draft.step}", which is typed like "{example(draft)}"')
        return draft.play(**{side: _move(draft, side, text) for side, text in zip(sides, texts, strict=True)})


def example(draft: Draft) -> str:
    """A legal way to type the next step."""
    if draft.step != "draw":
        likeliest = (max(draft.options(side), key=lambda o: o.probability) for side in draft.movers)
        return " vs ".join(option.name for option in likeliest)
    return " vs ".join(" + ".join(draft.deck[first : first + draft.draws]) for first in (0, draft.draws))


def _move(draft: Draft, side: str, text: str) -> Move:
    own, enemy = draft.hand(side), draft.hand(SIDES[side == "us"])
    if draft.step == "blacklist":
        bans = [] if folded(text) in _NO_BANS else [ban.rpartition(" from ") for ban in text.split(";")]
        if not all(army for army, _, _ in bans):
            raise InputError('a blacklist is typed "ARMY from SCENARIO; ARMY from SCENARIO", or "none"')
        return [
            (_name(army, enemy, "army"), _name(where, draft.scenarios, "scenario")) for army, _, where in bans
        ]
    if draft.step == "draw":
        return [_name(part, draft.scenarios, "scenario") for part in text.split("+")]
    for move in draft.moves(side):  # a name may itself hold a plus
        if folded(move if isinstance(move, str) else " + ".join(map(str, move))) == folded(text):
            return move
    return [_name(part, enemy if draft.step == "choose" else own, "army") for part in text.split("+")]


def _name(text: str, names: Sequence[str], kind: str) -> str:
    """The name that is typed in full, or the only one that has these words, or words that start so."""
    typed = words_of(text)
    whole = [name for name in names if folded(name) == folded(text)]
    by_word = [name for name in names if typed and set(typed) <= set(words_of(name))]
    by_start = [n for n in names if typed and all(any(w.startswith(t) for w in words_of(n)) for t in typed)]
    matches = whole or by_word or by_start
    if len(matches) > 1:
        raise InputError(f"{text.strip()!r} may be {' or '.join(matches)}")
    if not matches:
        raise InputError(unknown(kind, text.strip(), names))
    return matches[0]
