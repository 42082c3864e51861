"""Sentences in the reader's language.

Code is written in English and passes what people will read through `say`. A package keeps its translations
beside it, in `fr.toml`, one `"English" = "French"` to a line. Outside `speaking`, everything stays English.
"""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

ENGLISH, FRENCH = "en", "fr"
LANGUAGES = (ENGLISH, FRENCH)

_spoken: ContextVar[tuple[str, Mapping[str, str]]] = ContextVar("language", default=(ENGLISH, {}))


def say(english: str, /, **values: object) -> str:
    """A sentence or a word with its `{names}` filled in, translated if a catalogue has it."""
    text = _spoken.get()[1].get(english, english)
    return text.format(**values) if values else text


def plural(n: int, one: str, many: str, /, **values: object) -> str:
    """`one` or `many`, as `say` would give it, with `{n}` filled in. French counts zero as singular."""
    return say(one if n == 1 or (n == 0 and language() == FRENCH) else many, n=n, **values)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def figure(value: float, digits: int = 1) -> str:
    text = f"{round(float(value), digits) + 0:g}".replace("-", "−")
    return text.replace(".", ",") if language() == FRENCH else text


def percent(chance: float) -> str:
    """Never rounded to a certainty."""
    is_slight, is_near = 1e-6 < chance <= 0.005, 0.995 <= chance < 1 - 1e-6
    points = "<1" if is_slight else ">99" if is_near else f"{100 * chance:.0f}"
    return f"{points}\u00a0%" if language() == FRENCH else f"{points}%"


def language() -> str:
    return _spoken.get()[0]


@contextmanager
def speaking(code: str, *packages: str) -> Iterator[None]:
    """Speak a language in this thread or task, from the catalogues of those packages. The last one wins."""
    token = _spoken.set((code, catalogue(code, *packages)))
    try:
        yield
    finally:
        _spoken.reset(token)


@cache
def catalogue(code: str, *packages: str) -> Mapping[str, str]:
    sources = (files(package) / f"{code}.toml" for package in packages)
    tables = (tomllib.loads(source.read_text("utf-8")) for source in sources if source.is_file())
    return {english: text for table in tables for english, text in table.items()}
