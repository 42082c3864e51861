"""All that `wargym bench` measures of the games, as plain data."""

import os
import platform
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wargym.agents.loading import agent_names
from wargym.envs.core.game import Game
from wargym.evaluation.bench import games, memory, startup
from wargym.evaluation.bench.timing import Clock

HEADLINE_BATCH = 4096
BATCHES = (1, 64, HEADLINE_BATCH, 40_960)
POOL_SAMPLE = "pool"  # the sample config in which a game draws its map from a pool of random ones

_SYNC_GAMES, _VECTOR_GAMES = 16, 1024


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def machine() -> dict[str, Any]:
    lines = info.read_text().splitlines() if (info := Path("/proc/cpuinfo")).exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    versions = {name: version(name) for name in ("wargym", "numba", "numpy", "gymnasium")}
    return {
        "processor": next(names, platform.processor()),
        "cores": cores(),
        "python": platform.python_version(),
        **versions,
    }


def measure_game(game: Game, clock: Clock, batches: Sequence[int], *, full: bool) -> dict[str, Any]:
    result: dict[str, Any] = {"version": game.version, "bytes_per_game": memory.bytes_per_game(game)}
    result["batches"] = {str(size): _measure_batch(game, clock, size) for size in batches}
    if POOL_SAMPLE in game.samples:
        pool = games.mixed_batch(game, HEADLINE_BATCH, game.samples[POOL_SAMPLE])
        result["full_step_on_random_maps"] = asdict(games.full_step(pool, clock))
    for opponent in ("scripted", *{"policy"}.intersection(agent_names(game))):
        result[f"gym_step_against_{opponent}"] = asdict(clock.rate(games.stepping_one(game, opponent)))
        vector = games.vector_step(game, clock, _VECTOR_GAMES, opponent=opponent)[0]
        result[f"vector_of_{_VECTOR_GAMES}_against_{opponent}"] = asdict(vector)
    result["sync_vector_env"] = asdict(games.vector_step(game, clock, _SYNC_GAMES, "sync")[0])
    result["async_vector_env"] = asdict(games.vector_step(game, clock, cores(), "async")[0])
    result["warm_start_seconds"] = startup.first_step_seconds(game.name, cold=False)
    if full:
        result["cold_start_seconds"] = startup.first_step_seconds(game.name, cold=True)
        result["bytes_leaked_in_a_million_steps"] = memory.bytes_leaked(game)
    if find_spec(own := f"{__package__}.{game.name.replace('-', '_')}"):
        result["own"] = import_module(own).measure(full)
    return result


def _measure_batch(game: Game, clock: Clock, size: int) -> dict[str, Any]:
    batch, all_cores = games.mixed_batch(game, size), cores()
    vector, overhead = games.vector_step(game, clock, size)
    rates = {
        "rules": games.rules_alone(batch, clock),
        "vector_step": vector,
        "scripted_games": games.scripted_games(game, clock, size),
        "full_step": games.full_step(batch, clock),  # next to its twin below, since a machine's speed drifts
        "full_step_over_writing": clock.ratio(games.writing(batch), games.stepping(batch)),
    }
    if size > 1:
        rates |= {
            "full_step_all_cores": games.full_step(batch, clock, all_cores),
            "vector_step_all_cores": games.vector_step(game, clock, size, threads=all_cores)[0],
            "scripted_games_all_cores": games.scripted_games(game, clock, size, all_cores),
        }
    others = {"vector_step_over_compiled": overhead, "megabytes": memory.peak_bytes(game, size) / 1e6}
    return {name: asdict(rate) for name, rate in rates.items()} | others
