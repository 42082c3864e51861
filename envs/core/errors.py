"""The error that a user can mend."""

import errno
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from wargym.envs.core.language import ENGLISH, language, say


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause; the command prints it alone."""


def fault(english: str, /, **values: object) -> InputError:
    """The error that says this in the reader's language."""
    return InputError(say(english, **values))


def cause_of(error: Exception) -> str:
    """What the system or SQLite says went wrong. Their words are English, so a catalogue has their codes."""
    if language() == ENGLISH:
        return getattr(error, "strerror", None) or str(error)
    code = errno.errorcode.get(getattr(error, "errno", 0)) or getattr(error, "sqlite_errorname", "")
    return say("_".join(code.split("_")[:2]) or "damaged data")  # SQLITE_IOERR_WRITE is a SQLITE_IOERR


@contextmanager
def errors_at(place: object, *kinds: type[Exception]) -> Iterator[None]:
    """An error of those kinds, or by default an InputError, becomes an InputError that names the place."""
    caught = kinds or (InputError,)
    try:
        yield
    except caught as error:
        raise InputError(f"{place}: {error}") from None


def nearest(word: str, valid: Iterable[str]) -> str | None:
    """The valid word that `word` most resembles."""
    by_folded = {name.casefold(): name for name in valid}
    matches = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.5)
    return by_folded[matches[0]] if matches else None


def unknown(kind: str, word: str, valid: Iterable[str]) -> str:
    """The message for a name that is not among the valid ones."""
    names = list(valid)
    guess = nearest(word, names)
    hint = say("; did you mean {guess!r}?", guess=guess) if guess else "."
    choices = say(" Choices: {names}.", names=", ".join(names)) if 0 < len(names) <= 40 else ""
    return say("unknown {kind} {word!r}", kind=kind, word=word) + hint + choices


def check_known(kind: str, word: str, valid: Collection[str]) -> None:
    if word not in valid:
        raise InputError(unknown(kind, word, valid))
