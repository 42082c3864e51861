"""Names, which a setup holds as UTF-8 in arrays of bytes."""

from typing import Any

import numpy as np


def write_name(field: Any, name: str) -> None:
    encoded = name.encode()[: len(field)]
    field[: len(encoded)] = np.frombuffer(encoded, np.uint8)


def read_name(field: Any) -> str:
    return bytes(field).rstrip(b"\0").decode(errors="ignore")
