"""The steps of a draft as a captain types them: "Anna vs Orcs", or "Bo + Cy vs Elves + Dwarfs"."""

import re
from collections.abc import Sequence

from wargym.agents.pairing import Draft
from wargym.agents.pairing.notation import SIDES, Move
from wargym.envs.core.errors import InputError, unknown
from wargym.envs.pairing.codes import SCENARIOS
from wargym.envs.pairing.files.cells import folded, words_of

_NO_BANS = ("none", "no bans")


def after(draft: Draft, step: str) -> Draft:
    """The position after a typed step: both sides' moves, or one if only one side has a say."""
    try:
        if draft.step == "over":
            raise InputError("the draft is over")
        sides, texts = draft.movers, re.split(r"\s+vs\.?\s+", step.strip(), flags=re.IGNORECASE)
        if len(texts) != len(sides):
            raise InputError(f'the step is "{draft.step}", which is typed like "{example(draft)}"')
        return draft.play(**{side: _move(draft, side, text) for side, text in zip(sides, texts, strict=True)})
    except InputError as error:
        raise InputError(f"--play {step!r}: {error}") from None


def example(draft: Draft) -> str:
    """A legal way to type the next step."""
    if draft.step != "draw":
        likeliest = (max(draft.options(side), key=lambda o: o.probability) for side in draft.movers)
        return " vs ".join(option.name for option in likeliest)
    left = [name for name in _scenarios(draft) if name not in {battle.scenario for battle in draft.battles}]
    return f"{left[0]} + {left[1]} vs {left[2]} + {left[3]}" if draft.battles else f"{left[0]} vs {left[1]}"


def _scenarios(draft: Draft) -> Sequence[str]:
    return draft.sheet.scenarios or SCENARIOS


def _move(draft: Draft, side: str, text: str) -> Move:
    own, enemy = draft.hand(side), draft.hand(SIDES[side == "us"])
    if draft.step == "blacklist":
        bans = [] if folded(text) in _NO_BANS else [ban.rpartition(" from ") for ban in text.split(";")]
        if not all(army for army, _, _ in bans):
            raise InputError('a blacklist is typed "ARMY from SCENARIO; ARMY from SCENARIO", or "none"')
        return [
            (_name(army, enemy, "army"), _name(where, _scenarios(draft), "scenario"))
            for army, _, where in bans
        ]
    if draft.step == "draw":
        return [_name(part, _scenarios(draft), "scenario") for part in text.split("+")]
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
