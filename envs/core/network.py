"""A network's forward pass as kernels, so that the driver can run it like any scripted bot.

Products and sums are never fused or reordered, so every processor gives the same bits.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from wargym.envs.core.dice import mix
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import record_at
from wargym.envs.core.records import Array, Bool, Float32, Float64, Int32, Int64, Record, UInt64, sized

LANES = 32  # outputs that are summed together, in registers
MAX_LAYERS, MAX_WIDTH = 8, 4096
MAX_EMBEDDED = 8192  # outputs of the layer over the entities, for all of them together
_INPUTS_AT_ONCE = 512
_UNBOUNDED = 1 << 26

as_int: Any = np.int64  # of an address
_unsigned: Any = np.uint64  # such an index needs no test for wrapping round


class Layer(Record):
    weights: Int64  # their address: for each LANES outputs, a row of biases and then a row for each input
    inputs: Int32
    outputs: Int32  # a multiple of LANES


class Network(Record):
    seed: UInt64
    temperature: Float64
    secret_temperature: Float64
    secret: Array[Bool] = sized(128)  # for each kind of command
    actions: Int32
    depth: Int32
    tanh: Bool
    scorer: Bool  # otherwise `score` reads the trunk and gives every action's logit
    trunk: Array[Layer] = sized(MAX_LAYERS)
    context: Layer
    features: Layer
    hidden: Layer
    score: Layer  # of a scorer: the logit, then the action's prospect
    value: Layer
    slots: Int64  # the address of a row for each action, as wide as `context`
    entities: Int32  # how many rows of the entity view it reads, if any
    entity: Layer  # over each of those rows
    pooled: Layer  # from the largest of each of its outputs, added to the trunk's first layer
    actor: Layer  # from its outputs for an action's actor, added to the action's own
    target: Layer


class _Floats(Record):
    at: Array[Float32] = sized(_UNBOUNDED)


class _Flags(Record):
    at: Array[Bool] = sized(_UNBOUNDED)


class Scratch(Record):
    rows: Array[Int32] = sized(_INPUTS_AT_ONCE)  # the inputs that count, and their values
    values: Array[Float32] = sized(_INPUTS_AT_ONCE)
    layers: Array[Float32] = sized(3, MAX_WIDTH)
    logits: Array[Float32] = sized(MAX_WIDTH)
    prospects: Array[Float32] = sized(MAX_WIDTH)
    embedded: Array[Float32] = sized(MAX_EMBEDDED)
    added: Array[Float32] = sized(2, MAX_WIDTH)


def new_scratch(kind: type[Scratch]) -> Scratch:
    """Like `local`, but not blanked, which would take longer than the network."""
    return kind.blank()


def _add_rows(sums: int, weights: int, rows: int, values: int, count: int) -> None:
    """Add `count` of the weights' rows, each times its value, to LANES sums. The rest are addresses."""
    table = _array_at(weights)[: _UNBOUNDED // LANES * LANES].reshape(-1, LANES)
    for row, value in zip(_array_at(rows).view(np.int32)[:count], _array_at(values)[:count], strict=True):
        _array_at(sums)[:LANES] += table[row] * value


def _array_at(address: int) -> Any:
    return record_at(_Floats, address).at


@intrinsic
def _compiled_scratch(_typing: Any, kind: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
        with builder.goto_entry_block():
            words = builder.alloca(ir.ArrayType(ir.IntType(64), -(-kind.dtype.size // 8)))
        return builder.bitcast(words, context.get_value_type(signature.return_type))

    return kind.dtype(kind), lower


@intrinsic
def _compiled_add_rows(_typing: Any, sums: Any, weights: Any, rows: Any, values: Any, count: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        word, number = ir.IntType(32), ir.FloatType()
        lanes, places = ir.VectorType(number, LANES), ir.Constant(ir.VectorType(word, LANES), None)
        kinds = zip(args, (lanes, lanes, word, number), strict=False)
        sums, weights, rows, values = (
            builder.inttoptr(address, kind.as_pointer()) for address, kind in kinds
        )
        total = cgutils.alloca_once_value(builder, builder.load(sums, align=4))
        with cgutils.for_range(builder, args[4]) as loop:
            row, value = (builder.load(builder.gep(array, [loop.index])) for array in (rows, values))
            first = builder.insert_element(ir.Constant(lanes, None), value, word(0))
            spread = builder.shuffle_vector(first, first, places)
            product = builder.fmul(builder.load(builder.gep(weights, [row]), align=4), spread)
            builder.store(builder.fadd(builder.load(total), product), total)
        builder.store(builder.load(total), sums, align=4)
        return context.get_dummy_value()

    return types.none(*[types.int64] * 5), lower


if not config.DISABLE_JIT:
    new_scratch, _add_rows = _compiled_scratch, _compiled_add_rows


@kernel
def _dense(layer: Layer, source: int, relu: bool, target: int, scratch: Any) -> None:
    """Inputs of 0 are skipped, and they are about half. With `relu`, so are the negative ones."""
    inputs, outputs = record_at(_Floats, source).at, record_at(_Floats, target).at
    weights, block = record_at(_Floats, layer.weights).at, (int(layer.inputs) + 1) * LANES
    rows, values = as_int(scratch.rows.ctypes.data), as_int(scratch.values.ctypes.data)
    for part in range(layer.outputs // LANES):
        for lane in range(LANES):
            outputs[_unsigned(part * LANES + lane)] = weights[_unsigned(part * block + lane)]
    for first in range(0, layer.inputs, _INPUTS_AT_ONCE):
        count = _unsigned(0)
        for index in range(first, min(layer.inputs, first + _INPUTS_AT_ONCE)):
            value = inputs[_unsigned(index)]
            scratch.rows[count], scratch.values[count] = index + 1, value
            count += _unsigned(value > 0 if relu else value != 0)
        for part in range(layer.outputs // LANES):
            _add_rows(
                target + 4 * part * LANES, layer.weights + 4 * part * block, rows, values, as_int(count)
            )


@kernel
def _add_dense(layer: Layer, source: int, target: int, scratch: Any) -> None:
    _dense(layer, source, True, as_int(scratch.added.ctypes.data), scratch)
    for index in range(layer.outputs):
        record_at(_Floats, target).at[_unsigned(index)] += scratch.added[0, _unsigned(index)]


@kernel
def _pool(network: Network, entities: int, target: int, scratch: Any) -> None:
    size, width = int(network.entity.inputs), int(network.entity.outputs)
    embedded = as_int(scratch.embedded.ctypes.data)
    scratch.added[1, :width] = 0.0
    for row in range(network.entities):
        scratch.embedded[row * width : (row + 1) * width] = 0.0
        if record_at(_Floats, entities).at[row * size] > 0:  # `present`
            _dense(network.entity, entities + 4 * row * size, False, embedded + 4 * row * width, scratch)
            for index in range(width):
                value = scratch.embedded[_unsigned(row * width + index)]
                scratch.added[1, _unsigned(index)] = max(scratch.added[1, _unsigned(index)], value)
    _add_dense(network.pooled, as_int(scratch.added.ctypes.data) + 4 * MAX_WIDTH, target, scratch)


@kernel
def _link(network: Network, layer: Layer, entities: int, link: int, target: int, scratch: Any) -> None:
    links = network.entities * (network.entity.inputs + 1)  # past the rows and their mask
    row = record_at(_Floats, entities).at[links + link]
    if 0 <= row < network.entities:
        source = as_int(scratch.embedded.ctypes.data) + 4 * as_int(row) * network.entity.outputs
        _add_dense(layer, source, target, scratch)


@kernel
def rate(
    network: Network, observation: int, entities: int, mask: int, with_value: bool, scratch: Any
) -> float:
    """Leave each legal action's logit in the scratch, and return the position's value if it is asked for.

    `entities` is the address of the entity view's last three parts, if the network reads them.
    """
    legal, layers = record_at(_Flags, mask).at, as_int(scratch.layers.ctypes.data)
    hidden, relu = observation, False
    for depth in range(network.depth):
        target = layers + 4 * MAX_WIDTH * (depth % 2)
        _dense(network.trunk[depth], hidden, relu, target, scratch)
        if depth == 0 and network.entities:
            _pool(network, entities, target, scratch)
        hidden, relu = target, not network.tanh
        for index in range(network.trunk[depth].outputs * network.tanh):
            scratch.layers[depth % 2, index] = math.tanh(scratch.layers[depth % 2, index])
    if not network.scorer:
        _dense(network.score, hidden, relu, as_int(scratch.logits.ctypes.data), scratch)
        return 0.0
    context, value, width = layers + 8 * MAX_WIDTH, 0.0, int(network.context.outputs)
    if with_value:
        _dense(network.value, hidden, relu, context, scratch)
        value = float(scratch.layers[2, 0])
    _dense(network.context, hidden, relu, context, scratch)
    features, slots = observation + 4 * int(network.trunk[0].inputs), record_at(_Floats, network.slots).at
    for action in range(network.actions):
        if legal[action]:
            _dense(network.features, features + 4 * action * network.features.inputs, False, layers, scratch)
            for index in range(width):
                at = _unsigned(index)
                scratch.layers[0, at] += scratch.layers[2, at] + slots[_unsigned(action * width + index)]
            if network.entities:
                _link(network, network.actor, entities, 2 * action, layers, scratch)
                _link(network, network.target, entities, 2 * action + 1, layers, scratch)
            _dense(network.hidden, layers, True, layers + 4 * MAX_WIDTH, scratch)
            _dense(network.score, layers + 4 * MAX_WIDTH, True, layers, scratch)
            scratch.logits[action], scratch.prospects[action] = scratch.layers[0, 0], scratch.layers[0, 1]
    if with_value:  # a position is also worth what its actions promise, as often as each is taken
        best, total, promised = best_logit(network, legal, scratch), 0.0, 0.0
        for action in range(network.actions):
            if legal[action]:
                weight = math.exp(scratch.logits[action] - best)
                total, promised = total + weight, promised + weight * scratch.prospects[action]
        value += promised / max(total, 1.0)
    return value


@kernel
def best_logit(network: Network, legal: Any, scratch: Any) -> float:
    best = -math.inf
    for action in range(network.actions):
        if legal[action]:
            best = max(best, float(scratch.logits[action]))
    return best


@kernel
def rate_all(network: Network, observations: Any, masks: Any, rows: Any, logits: Any, values: Any) -> None:
    """`observations` and `masks` are each an address and the bytes from one row to the next."""
    scratch = new_scratch(Scratch)
    flat = 4 * (network.trunk[0].inputs + network.actions * network.features.inputs)
    for index in range(len(rows)):
        observation, mask = observations[0] + rows[index] * observations[1], masks[0] + rows[index] * masks[1]
        values[index] = rate(network, observation, observation + flat, mask, True, scratch)
        for action in range(network.actions):
            logits[index, action] = scratch.logits[action] if record_at(_Flags, mask).at[action] else -np.inf


@kernel
def network_action(address: Any, state: Any, menu: Any, entities: int) -> int:
    """What the network at an address does. The mover's view must lie just before the menu."""
    network, secret = record_at(Network, address), False
    for action in range(len(menu.legal)):
        secret |= menu.legal[action] and network.secret[menu.commands[action].kind]
    observation = as_int(menu.features.ctypes.data) - _view_bytes(network, menu.features.nbytes)
    draw = mix(mix(network.seed, state.game_id), state.decisions) >> _unsigned(11)
    return _sample(network, observation, entities, as_int(menu.legal.ctypes.data), secret, draw * 2.0**-53)


@kernel
def _view_bytes(network: Network, feature_bytes: int) -> int:
    return 4 * int(network.trunk[0].inputs) - (0 if network.scorer else feature_bytes)


@kernel
def _sample(network: Network, observation: int, entities: int, mask: int, secret: bool, draw: float) -> int:
    scratch, legal = new_scratch(Scratch), record_at(_Flags, mask).at
    rate(network, observation, entities, mask, False, scratch)
    temperature = max(network.temperature, network.secret_temperature * secret, 1e-12)
    best, total, choice = best_logit(network, legal, scratch), 0.0, 0
    for action in range(network.actions):
        if legal[action]:
            scratch.prospects[action] = math.exp((scratch.logits[action] - best) / temperature)
            total += scratch.prospects[action]
    left = draw * total
    for action in range(network.actions):
        if legal[action] and scratch.prospects[action] != 0 and left >= 0:
            choice, left = action, left - scratch.prospects[action]
    return choice
