"""Complex arithmetic that gives the same bits on every processor.

NumPy's own depends on the processor's vector instructions, and a track's last bits decide ties in a race.
These round as NumPy does with AVX2, on which the stored races were run.
"""

import math
from typing import Any

import numpy as np


def _fused(first: float, second: float, added: float) -> float:
    """`first × second + added`, rounded once."""
    (a, b), (c, d), (e, f) = first.as_integer_ratio(), second.as_integer_ratio(), added.as_integer_ratio()
    return (a * c * f + e * b * d) / (b * d * f)


def _product(first: complex, second: complex) -> complex:
    real = _fused(first.real, second.real, -first.imag * second.imag)
    return complex(real, _fused(first.real, second.imag, first.imag * second.real))


def _length(side: complex) -> float:
    short, long = sorted((abs(side.real), abs(side.imag)))
    return long and long * math.sqrt(_fused(short / long, short / long, 1.0))


def _sinc(half_turns: float) -> float:
    angle = math.pi * half_turns
    return math.sin(angle) / angle if angle else 1.0


def _each(function: Any, kind: type = float) -> Any:
    return np.vectorize(function, [kind])


product, length, sinc, tan = _each(_product, complex), _each(_length), _each(_sinc), _each(math.tan)
angle = _each(lambda heading: math.atan2(heading.imag, heading.real))
heading = _each(lambda radians: complex(math.cos(radians), math.sin(radians)), complex)
