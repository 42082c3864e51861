"""A real Ray cluster on 127.0.0.1 that speaks to nothing else. tests/conftest.py sets its variables.

To measure the overhead of a task: python -m tests.evaluation.ray_cluster
"""

import os
import time
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

import tests.conftest  # noqa: F401

NODE = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "object_store_memory": 80 << 20}


@contextmanager
def two_nodes():
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and usage reports off, Ray's API server asks the clouds' metadata addresses
    # which cloud it is on, and reports that reports are off. Tasks do not need it, so it is never started.
    with (
        patch.object(Node, "start_api_server"),
        TemporaryDirectory() as folder,
        # Workers would otherwise run at a low priority, and starve beside the other tests.
        patch.dict(os.environ, RAY_TMPDIR=folder, RAY_worker_niceness="0"),
    ):
        cluster = Cluster()
        try:
            cluster.add_node(**NODE, include_dashboard=False, no_monitor=True)
            cluster.add_node(**NODE)
            assert cluster.address.startswith("127.0.0.1:")
            yield cluster
        finally:
            cluster.shutdown()


def measure(tasks=2000):
    """In processor time, which a busy machine does not inflate."""
    from wargym.evaluation.cluster import ray_workers  # noqa: I001 (Ray brings psutil)
    import psutil

    def spent():
        return time.process_time(), sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(True))

    with two_nodes() as cluster, ray_workers(cluster.address) as workers:
        list(workers.run((time.sleep, 1) for _ in range(20)))  # so that both nodes have started a worker
        before = spent()
        list(workers.run((abs, number) for number in range(tasks)))
        driver, others = (
            1000 * (after - first) / tasks for first, after in zip(before, spent(), strict=True)
        )
    print(f"An empty task costs {driver:.2f} ms in the driver and {others:.2f} ms in the cluster.")


if __name__ == "__main__":
    measure()
