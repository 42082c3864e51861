"""A network's forward pass as kernels, so that the driver can run it like any scripted bot.

Products and sums are never fused or reordered, so every processor gives the same bits.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from wargym.envs.core.dice import mix
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import record_at, unset
from wargym.envs.core.records import Array, Bool, Float32, Float64, Int32, Int64, Record, UInt64, sized

LANES = 32  # outputs whose weights lie together
MAX_LAYERS, MAX_WIDTH = 8, 4096
MAX_EMBEDDED = 8192  # outputs of the layer over the entities, for all of them together
_INPUTS_AT_ONCE = 64  # a bit for each says whether it counts
_FEW = 8
_UNBOUNDED = 1 << 26
_NUMBER = ir.FloatType()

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
    layers: Array[Float32] = sized(3, MAX_WIDTH)
    logits: Array[Float32] = sized(MAX_WIDTH)
    prospects: Array[Float32] = sized(MAX_WIDTH)
    embedded: Array[Float32] = sized(MAX_EMBEDDED)
    added: Array[Float32] = sized(2, MAX_WIDTH)


def _summing(outputs: int) -> Callable[[int, int, int, int, bool], None]:
    """What computes that many of a layer's outputs together, in registers: each a sum of rows of weights.

    With `relu`, negative inputs count as 0. About half of all inputs are 0, and a wide layer skips them.
    """
    width = min(outputs, LANES)

    def plainly(target: int, weights: int, source: int, inputs: int, relu: bool) -> None:
        table, given = (np.asarray(record_at(_Floats, address).at) for address in (weights, source))
        parts = table[: outputs // width * (inputs + 1) * LANES]
        biases, *rows = parts.reshape(-1, inputs + 1, LANES)[..., :width].swapaxes(0, 1)
        sums = biases.copy()
        for row, value in zip(rows, given[:inputs], strict=True):
            if value > 0 if relu else value != 0:
                sums += row * value
        record_at(_Floats, target).at[:outputs] = sums.ravel()

    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        (inputs, relu), index = args[3:], cgutils.intp_t
        target, weights, source = (builder.inttoptr(address, _NUMBER.as_pointer()) for address in args[:3])

        def lanes_at(start: Any, offset: Any) -> Any:
            return builder.bitcast(builder.gep(start, [offset]), ir.VectorType(_NUMBER, width).as_pointer())

        block = builder.mul(builder.add(inputs, index(1)), index(LANES))
        parts = [builder.gep(weights, [builder.mul(block, index(part))]) for part in range(outputs // width)]
        biases = [builder.load(lanes_at(part, index(0)), align=4) for part in parts]
        sums = [cgutils.alloca_once_value(builder, bias) for bias in biases]

        def add_row(number: Any, value: Any) -> None:
            row = builder.mul(builder.add(number, index(1)), index(LANES))
            value = _spread(builder, value, width)
            for part, total in zip(parts, sums, strict=True):
                product = builder.fmul(builder.load(lanes_at(part, row), align=4), value)
                builder.store(builder.fadd(builder.load(total), product), total)

        with builder.if_else(builder.icmp_signed("<=", inputs, index(LANES))) as (few, many):
            with few, cgutils.for_range(builder, inputs) as loop:
                value = builder.load(builder.gep(source, [loop.index]))
                least = builder.select(relu, _NUMBER(0), _NUMBER(-math.inf))
                add_row(loop.index, builder.select(builder.fcmp_ordered("<", value, least), least, value))
            with many, _counted_inputs(builder, source, inputs, relu) as number:
                add_row(number, builder.load(builder.gep(source, [number])))
        for part, total in enumerate(sums):
            builder.store(builder.load(total), lanes_at(target, index(part * width)), align=4)
        return context.get_dummy_value()

    def typed(_typing: Any, target: Any, weights: Any, source: Any, inputs: Any, relu: Any) -> Any:
        return types.none(*[types.int64] * 4, types.boolean), lower

    return plainly if config.DISABLE_JIT else intrinsic(typed)


@contextmanager
def _counted_inputs(builder: Any, source: Any, inputs: Any, relu: Any) -> Iterator[Any]:
    """A loop over the numbers of the inputs that count. It reads nothing past the last input."""
    index, word, size = cgutils.intp_t, ir.IntType(32), _INPUTS_AT_ONCE
    numbers, flags = ir.VectorType(_NUMBER, size), ir.VectorType(ir.IntType(1), size)
    shape = ir.FunctionType(numbers, [numbers.as_pointer(), word, flags, numbers])
    load = cgutils.get_or_insert_function(builder.module, shape, f"llvm.masked.load.v{size}f32.p0")
    with cgutils.for_range_slice(builder, index(0), inputs, index(size)) as (first, _):
        left = _spread(builder, builder.trunc(builder.sub(inputs, first), word), size)
        present = builder.icmp_signed("<", left.type([*range(size)]), left)
        start, zeros = builder.bitcast(builder.gep(source, [first]), numbers.as_pointer()), numbers(None)
        values = builder.call(load, [start, word(4), present, zeros])
        tests = builder.fcmp_ordered(">", values, zeros), builder.fcmp_unordered("!=", values, zeros)
        bits = builder.select(relu, *(builder.bitcast(test, index) for test in tests))
        remaining = cgutils.alloca_once_value(builder, bits)
        with cgutils.for_range(builder, builder.ctpop(bits)):
            bits = builder.load(remaining)
            yield builder.add(first, builder.cttz(bits, cgutils.true_bit))
            builder.store(builder.and_(bits, builder.sub(bits, index(1))), remaining)


def _spread(builder: Any, value: Any, size: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, size)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), size)(None))


_sum_few, _sum_lanes, _sum_twice = _summing(_FEW), _summing(LANES), _summing(2 * LANES)


@kernel
def _dense(layer: Layer, source: int, relu: bool, target: int) -> None:
    for first in range(0, layer.outputs, 2 * LANES):
        weights = layer.weights + 4 * first * (int(layer.inputs) + 1)
        if layer.outputs - first > LANES:
            _sum_twice(target + 4 * first, weights, source, layer.inputs, relu)
        else:
            _sum_lanes(target + 4 * first, weights, source, layer.inputs, relu)


@kernel
def _head(layer: Layer, source: int, relu: bool, target: int) -> None:
    """A layer of which only the first _FEW outputs are read."""
    _sum_few(target, layer.weights, source, layer.inputs, relu)


@kernel
def _add_dense(layer: Layer, source: int, target: int, scratch: Any) -> None:
    _dense(layer, source, True, as_int(scratch.added.ctypes.data))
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
            _dense(network.entity, entities + 4 * row * size, False, embedded + 4 * row * width)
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
        _dense(network.trunk[depth], hidden, relu, target)
        if depth == 0 and network.entities:
            _pool(network, entities, target, scratch)
        hidden, relu = target, not network.tanh
        for index in range(network.trunk[depth].outputs * network.tanh):
            scratch.layers[depth % 2, index] = math.tanh(scratch.layers[depth % 2, index])
    if not network.scorer:
        _dense(network.score, hidden, relu, as_int(scratch.logits.ctypes.data))
        return 0.0
    context, value, width = layers + 8 * MAX_WIDTH, 0.0, int(network.context.outputs)
    if with_value:
        _head(network.value, hidden, relu, context)
        value = float(scratch.layers[2, 0])
    _dense(network.context, hidden, relu, context)
    features, slots = observation + 4 * int(network.trunk[0].inputs), record_at(_Floats, network.slots).at
    for action in range(network.actions):
        if legal[action]:
            _dense(network.features, features + 4 * action * network.features.inputs, False, layers)
            for index in range(width):
                at = _unsigned(index)
                scratch.layers[0, at] += scratch.layers[2, at] + slots[_unsigned(action * width + index)]
            if network.entities:
                _link(network, network.actor, entities, 2 * action, layers, scratch)
                _link(network, network.target, entities, 2 * action + 1, layers, scratch)
            _dense(network.hidden, layers, True, layers + 4 * MAX_WIDTH)
            _head(network.score, layers + 4 * MAX_WIDTH, True, layers)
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
    scratch = unset(Scratch)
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
    scratch, legal = unset(Scratch), record_at(_Flags, mask).at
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
