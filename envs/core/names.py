"""The names that users give to their forces, maps and games."""

import unicodedata
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator

from wargym.envs.core.language import say

_EMOJI_JOINER = "\u200d"
_BREAKS_A_LINE = ("Cc", "Cs", "Zl", "Zp")


def on_one_line(text: str) -> str:
    """Text that is safe to print: line breaks and terminal codes become spaces."""
    letters = unicodedata.normalize("NFC", text)
    return " ".join("".join(c if c.isprintable() or c == _EMOJI_JOINER else " " for c in letters).split())


def checked_name(name: str, *, mend: bool = True) -> str:
    if not mend and any(unicodedata.category(letter) in _BREAKS_A_LINE for letter in name):
        raise ValueError(say("a name must be one line of ordinary text"))
    if not (name := on_one_line(name)):
        raise ValueError(say("the name is empty"))
    return name


Name = Annotated[str, AfterValidator(checked_name)]
StrictName = Annotated[str, AfterValidator(partial(checked_name, mend=False))]


def write_name(field: Any, name: str) -> None:
    """A setup holds its names as UTF-8, in arrays of bytes."""
    encoded = name.encode()[: len(field)]
    field[: len(encoded)] = np.frombuffer(encoded, np.uint8)


def read_name(field: Any) -> str:
    return bytes(field).rstrip(b"\0").decode(errors="ignore")
