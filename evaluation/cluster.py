"""Running tasks on a Ray cluster."""

import logging
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.metadata import distributions, packages_distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from wargym.envs.core.errors import InputError, errors_at
from wargym.evaluation.versions import WARGYM_VERSION
from wargym.evaluation.workers import DistantWorkers, Parcel, do_part

RETRIES = 5  # of a task whose worker died
_ANSWER_SECONDS = 10


class RayWorkers(DistantWorkers):
    """A task's result is the answer to one reference, so a task that Ray runs again still counts once."""

    def __init__(self) -> None:
        self.cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
        self._do_part = ray.remote(max_retries=RETRIES)(do_part)

    def _share(self, parcel: Parcel) -> Any:
        return ray.put(parcel)

    def _submit(self, parcel: Any, part: bytes) -> Callable[[], Any]:
        return partial(_result, self._do_part.remote(parcel, part))


def _result(reference: Any) -> Any:
    try:
        return ray.get(reference)
    except ray.exceptions.RayTaskError as error:
        raise (error.cause if isinstance(error.cause, InputError) else error) from None


@contextmanager
def ray_workers(address: str, own_code: Iterable[str] = ()) -> Iterator[RayWorkers]:
    """Join a running cluster. `own_code` lists the "module:name" of any game, agent or reward of your own."""
    _check_answers(address)
    modules = _uninstalled_modules(own_code)
    with errors_at(f"--ray {address}", ConnectionError, RuntimeError, ValueError):
        ray.init(
            address,
            runtime_env={"py_modules": modules} if modules else None,
            log_to_driver=False,
            logging_level=logging.ERROR,
        )
    try:
        _check_versions()
        yield RayWorkers()
    finally:
        ray.shutdown()


def on_node(node: str, work: Callable[..., Any], *arguments: Any) -> Any:
    """The result of a small job that must run on one node, whatever else is running there."""
    place = NodeAffinitySchedulingStrategy(node, soft=False)
    return _result(ray.remote(num_cpus=0, scheduling_strategy=place)(work).remote(*arguments))


def live_nodes() -> list[dict[str, Any]]:
    return [node for node in ray.nodes() if node["Alive"]]


def _check_versions() -> None:
    def installed() -> str:  # sent whole, and with nothing of wargym in it, so that any node can run it
        return next((each.version for each in distributions(name="wargym")), "not installed")

    for node in live_nodes():
        try:
            theirs = on_node(node["NodeID"], installed)
        except ray.exceptions.TaskUnschedulableError:  # it has died, and Ray had not yet noticed
            continue
        if theirs != WARGYM_VERSION:
            place = node["NodeManagerAddress"]
            raise InputError(f"--ray: wargym is {WARGYM_VERSION} here, but {theirs} on the node at {place}")


def _check_answers(address: str) -> None:
    """Ray itself would try a wrong address for many minutes."""
    if address == "auto":
        return
    try:
        place = urlsplit(f"//{address}")
        if not place.hostname or not place.port:
            raise ValueError
        socket.create_connection((place.hostname, place.port), _ANSWER_SECONDS).close()
    except ValueError:
        raise InputError(
            f"--ray {address}: expected HOST:PORT or auto. For local cores, use --jobs"
        ) from None
    except OSError as error:
        raise InputError(f"--ray {address}: no cluster answers there: {error}") from None


def _uninstalled_modules(addresses: Iterable[str]) -> list[str]:
    """The files and folders of the top-level modules that no worker can be expected to have."""
    tops = {address.partition(":")[0].partition(".")[0] for address in addresses} - {"wargym"}
    modules = map(import_module, sorted(tops - set(packages_distributions()) if tops else ()))
    return [str(Path(next(iter(getattr(module, "__path__", [module.__file__]))))) for module in modules]
