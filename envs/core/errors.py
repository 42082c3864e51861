"""The error that a user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause; the command prints it alone."""


def nearest(word: str, valid: Iterable[str]) -> str | None:
    """The valid word that `word` most resembles."""
    by_folded = {name.casefold(): name for name in valid}
    matches = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.5)
    return by_folded[matches[0]] if matches else None


def unknown(kind: str, word: str, valid: Iterable[str]) -> str:
    """The message for a name that is not among the valid ones."""
    names = list(valid)
    guess = nearest(word, names)
    hint = f"; did you mean {guess!r}?" if guess else "."
    choices = f" Choices: {', '.join(names)}." if 0 < len(names) <= 40 else ""
    return f"unknown {kind} {word!r}{hint}{choices}"
