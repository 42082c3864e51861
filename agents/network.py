"""The networks that a bot file can hold, and their weights laid out for the kernels, which need no torch."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from wargym.envs.core.batch import View
from wargym.envs.core.config import Section
from wargym.envs.core.errors import fault, unknown
from wargym.envs.core.game import Game
from wargym.envs.core.network import LANES, MAX_EMBEDDED, MAX_LAYERS, MAX_WIDTH, Network, rate_all
from wargym.envs.core.own_code import is_address
from wargym.envs.core.threads import in_threads

_KINDS = ("scorer", "mlp")
_CACHE_LINE = 64

Weights = Mapping[str, NDArray[np.float32]]


class Architecture(Section):
    kind: str = Field(
        "scorer",
        description="`scorer` rates each legal action with one network; `mlp` is SB3's stock `MlpPolicy`; "
        "`module:Class` is your own.",
    )
    trunk: tuple[Annotated[int, Field(ge=1, le=MAX_WIDTH)], ...] = Field(
        (128, 128),
        min_length=1,
        max_length=MAX_LAYERS,
        description="The widths of the layers over the observation.",
    )
    head: int = Field(32, ge=1, le=1024, description="The width of the scorer's two layers.")
    activation: Literal["relu", "tanh"] = Field("relu", description="Of the trunk.")
    view: View = Field("flat", description="What the scorer or your own network sees: `flat` or `entities`.")
    embedding: int = Field(32, ge=1, le=128, description="The width of the scorer's layer over each entity.")
    options: dict[str, Any] = Field({}, description="Arguments of your own network's class.")

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if not self.is_own and self.kind not in _KINDS:
            raise fault("{cause} Or give module:Class.", cause=unknown("kind", self.kind, _KINDS))
        if not self.is_own and self.options:
            raise fault("`options` are for a network of your own")
        if self.kind == "mlp" and self.view != "flat":
            raise fault("the `mlp` reads only the flat `view`")
        return self

    @property
    def is_own(self) -> bool:
        return is_address(self.kind)

    def shapes(self, game: Game, observed: int) -> dict[str, tuple[int, ...]]:
        """The arrays that playing needs, for an observation of that size."""
        widths = (game.view_size if self.kind == "scorer" else observed, *self.trunk)
        layers = {f"trunk.{depth}": (widths[depth + 1], widths[depth]) for depth in range(len(self.trunk))}
        if self.kind == "scorer":
            head = self.head
            layers |= {"context": (head, widths[-1]), "features": (head, game.feature_size)}
            layers |= {"hidden": (head, head), "score": (1, head), "prospect": (1, head)}
            layers["value"] = (1, widths[-1])
            if game.checked_view(self.view) == "entities":
                width = self.embedding
                layers |= {
                    "entity": (width, game.parts(self.view)["entities"][1]),
                    "pooled": (widths[1], width),
                }
                layers |= {"actor": (head, width), "target": (head, width)}
        else:
            layers["score"] = (game.actions, widths[-1])
        shapes: dict[str, tuple[int, ...]] = {f"{name}.weight": shape for name, shape in layers.items()}
        shapes |= {f"{name}.bias": shape[:1] for name, shape in layers.items()}
        return shapes | ({"slots": (game.actions, self.head)} if self.kind == "scorer" else {})

    def logits(self, weights: Weights, observation: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
        """A score for each action, and minus infinity for the illegal ones."""
        return CompiledNetwork(self, weights).rate(observation, mask)[0]

    def value(self, weights: Weights, observation: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
        """The reward that a scorer expects from here on, for the mover's team."""
        return CompiledNetwork(self, weights).rate(observation, mask)[1]


class CompiledNetwork:
    """`record` holds addresses in this object's memory, so a copy or a pickle is laid out afresh."""

    def __init__(self, architecture: Architecture, weights: Weights, entities: int = 0) -> None:
        self._made_from, self.record = (architecture, weights, entities), np.zeros(1, Network.dtype)
        self._memory: list[NDArray[np.float32]] = []
        network = self.record[0]
        network.depth, network.tanh = len(architecture.trunk), architecture.activation == "tanh"
        network.scorer = architecture.kind == "scorer"
        network.actions = len(weights["slots" if network.scorer else "score.bias"])
        if network.actions > MAX_WIDTH:
            raise fault("a network plays games of at most {most:,} actions", most=MAX_WIDTH)
        for depth in range(network.depth):
            network.trunk[depth] = self._layer(weights, f"trunk.{depth}")
        network.score = self._layer(weights, "score", *["prospect"] * int(network.scorer))
        if network.scorer:
            for name in ("context", "features", "hidden", "value"):
                network[name] = self._layer(weights, name)
            network.slots = self._kept(_padded(weights["slots"]))
        self._size = network.trunk[0].inputs + network.features.inputs * network.actions
        if architecture.view == "entities":
            network.entities = entities
            for name in ("entity", "pooled", "actor", "target"):
                network[name] = self._layer(weights, name)
            if entities * network.entity.outputs > MAX_EMBEDDED:
                raise fault(
                    "entities × network.embedding, rounded up to {lanes}, is at most {most:,}",
                    lanes=LANES,
                    most=MAX_EMBEDDED,
                )
            self._size += entities * (network.entity.inputs + 1) + 2 * network.actions

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._made_from

    def rate(
        self, observation: NDArray[Any], mask: NDArray[np.bool_], rows: Any = None, threads: int = 1
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Logits and values, of the games in the mask `rows` alone if it is given."""
        network = self.record[0]
        observation, mask = _in_rows(observation, np.float32), _in_rows(mask, np.bool_)
        if (observation.shape[1:], mask.shape) != ((self._size,), (len(observation), network.actions)):
            raise fault(
                "this network reads {size} numbers and rates {actions} actions",
                size=self._size,
                actions=network.actions,
            )
        games = np.arange(len(mask))[slice(None) if rows is None else rows]
        logits, values = np.empty((len(games), network.actions), np.float32), np.empty(len(games), np.float32)
        seen, legal = ((array.ctypes.data, array.strides[0]) for array in (observation, mask))
        in_threads(
            lambda part: rate_all(network, seen, legal, games[part], logits[part], values[part]),
            len(games),
            threads,
        )
        return logits, values

    def _layer(self, weights: Weights, *names: str) -> tuple[int, int, int]:
        """Several layers of the same inputs become one."""
        columns = [np.column_stack([weights[f"{name}.bias"], weights[f"{name}.weight"]]) for name in names]
        table = _padded(np.concatenate(columns).T)
        return self._kept(table.reshape(len(table), -1, LANES).swapaxes(0, 1)), len(table) - 1, table.shape[1]

    def _kept(self, array: NDArray[Any]) -> int:
        """The address of a copy that starts on a cache line."""
        memory = np.empty(array.size + _CACHE_LINE, np.float32)
        self._memory.append(copy := memory[-memory.ctypes.data % _CACHE_LINE // 4 :][: array.size])
        copy[:] = array.ravel()
        return copy.ctypes.data


def _padded(table: NDArray[Any]) -> NDArray[Any]:
    padded = np.zeros((len(table), -(-table.shape[1] // LANES) * LANES), np.float32)
    padded[:, : table.shape[1]] = table
    return padded


def _in_rows(array: NDArray[Any], kind: type[np.generic]) -> NDArray[Any]:
    """The array, copied only if the numbers of a row do not lie side by side."""
    array = np.asarray(array, kind)
    return array if array.strides[-1] == array.itemsize else np.ascontiguousarray(array)
