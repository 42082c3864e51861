"""How far a draft's advice holds if the sheet is wrong, and which estimates it leans on most."""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np

from wargym.agents.matrix_game import Floats
from wargym.agents.pairing.draft import Draft
from wargym.agents.pairing.progress import Progress
from wargym.envs.core.errors import InputError
from wargym.envs.core.seeds import checked_seed
from wargym.envs.pairing.codes import MAX_NOISE

MAX_SAMPLES = 1000

_LEAST_ERROR = 0.01
_TIE = 1e-7
_TRIED_FOR_ONE_KEPT = 2


@dataclass(frozen=True)
class Sensitivity:
    """A matchup, and the draft's value if it alone is truly one error worse or better than we think."""

    us: str
    them: str
    chance: float  # that it is played, over the sampled sheets
    low: float
    high: float


@dataclass(frozen=True)
class Robustness:
    """Over true sheets that differ from ours by a normal error on each matchup.

    `loss`, `worst_loss` and `holds` are about our next move, and are None if that is not ours.
    """

    error: float
    samples: int
    low: float  # the 10th percentile of the draft's true value
    high: float  # the 90th
    loss: float | None  # the mean that the advised mix gives away to an enemy who knows it and the truth
    worst_loss: float | None  # its 90th percentile
    holds: float | None  # the share of the sheets on which the likeliest option is still a best one
    cells: list[Sensitivity]  # those that move the value most, first


def robustness(
    draft: Draft,
    error: float,
    samples: int = 32,
    cells: int = 5,
    seed: int = 0,
    progress: Progress | None = None,
) -> Robustness:
    """How the advice fares if each matchup is misjudged with the standard deviation `error`, in points.

    It solves `samples` other sheets, and four more for each of the `cells` that matter most.
    """
    if not _LEAST_ERROR <= error <= MAX_NOISE:
        raise InputError(
            f"the error must be between {_LEAST_ERROR:g} and {MAX_NOISE:g} points, not {error:g}"
        )
    if not 2 <= samples <= MAX_SAMPLES:
        raise InputError(f"the number of samples must be between 2 and {MAX_SAMPLES:,}, not {samples}")
    if cells < 0:
        raise InputError(f"the number of cells cannot be negative, as {cells} is")
    sheet, advice = draft.sheet, sorted(draft.options(), key=lambda option: -option.probability)
    matchups = [
        (sheet.us.index(us), sheet.them.index(them)) for us in draft.hand() for them in draft.hand("them")
    ]
    tried, solved = min(_TRIED_FOR_ONE_KEPT * cells, len(matchups)), count()

    def shifted(errors: Floats) -> Draft:
        done, total = next(solved), samples + 2 * tried
        return draft.on(sheet.shifted(errors), progress and (lambda share: progress((done + share) / total)))

    # Each set of errors is also tried negated, which steadies the figures.
    drawn = np.random.default_rng(checked_seed(seed)).normal(0, error, (samples, *sheet.score.shape[1:]))
    step = min(1.0, 2.0 ** math.floor(math.log2(error / 2)))  # round scores let far more totals coincide
    drawn = np.rint(drawn / step) * step
    drawn[1::2] = -drawn[: samples - 1 : 2]
    values, losses, held, chances = [], [], [], np.zeros(drawn.shape[1:])
    for errors in drawn:
        true = shifted(errors)
        values.append(true.value)
        chances += true.matchups() / samples if tried else 0.0
        if advice:
            secured, likeliest = true.judge(advice)
            losses.append(max(true.value - secured, 0.0))
            held.append(likeliest >= true.value - _TIE)

    # To first order a cell moves the value by its chance of being played, so only the likely ones are tried.
    found = []
    for us, them in sorted(matchups, key=lambda at: -chances[at])[:tried]:
        one = np.zeros(chances.shape)
        one[us, them] = error
        low, high = shifted(-one).value, shifted(one).value
        found.append(Sensitivity(sheet.us[us], sheet.them[them], float(chances[us, them]), low, high))
    return Robustness(
        error,
        samples,
        low=float(np.quantile(values, 0.1)),
        high=float(np.quantile(values, 0.9)),
        loss=float(np.mean(losses)) if advice else None,
        worst_loss=float(np.quantile(losses, 0.9)) if advice else None,
        holds=float(np.mean(held)) if advice else None,
        cells=sorted(found, key=lambda cell: cell.low - cell.high)[:cells],
    )
