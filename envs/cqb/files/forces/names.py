"""Names as people spell them: "Sword / Axe", "sword/axe" and "swordaxe" are one name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, Field

from wargym.envs.core.language import catalogue, language
from wargym.envs.core.names import checked_name

Value = TypeVar("Value")

_SPELLINGS = {"armor": "armour", "tumor": "tumour", "ı": "i"}


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """What is left of a name without its case, accents, punctuation and plural."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
    for spelling, ours in _SPELLINGS.items():
        letters = letters.replace(spelling, ours)
    return letters.removesuffix("s") or name


def among(name: str, names: Iterable[str]) -> bool:
    return key_of(name) in map(key_of, names)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The first spelling of each name."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(key_of(name), name)
    return tuple(spellings.values())


def translations() -> Mapping[str, str]:
    """The shipped names in the reader's language."""
    return catalogue(language(), __name__.rpartition(".")[0])


def translated(name: str) -> str:
    """A shipped name, with any number after it, in the reader's language."""
    stem = re.sub(r" \d+$", "", name)
    return translations().get(stem, stem) + name[len(stem) :]


class Index(Generic[Value]):
    """Things found by any spelling of any of their names. Of two with one name, the later wins."""

    def __init__(self, things: Iterable[tuple[Iterable[str], Value]]) -> None:
        self._things = {key_of(name): thing for names, thing in things for name in names}

    def get(self, name: str) -> Value | None:
        return self._things.get(key_of(name))


Name = Annotated[str, Field(max_length=200), AfterValidator(checked_name)]
"""A name that is safe to print: it holds no line break and no terminal code."""
