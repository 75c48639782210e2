# SPDX-License-Identifier: GPL-2.0-only
"""The Dask cluster that a campaign runs on."""

import logging
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import dask
from distributed import Client, LocalCluster

from ..errors import SlicingError

_LOOPBACK = "127.0.0.1"
_LOCAL_CONFIG = {
    # Dask always opens HTTP ports. These leave nothing behind them.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # A run waits for a free worker, not behind a long run.
    "distributed.scheduler.worker-saturation": 1.0,
}


def _ignore_interrupts() -> None:
    """Ctrl-C is for the runner, which stops its workers without a traceback from each."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def local_cluster(workers: int) -> Iterator[Client]:
    """Start workers that run one simulation at a time and listen on loopback only."""
    with (
        tempfile.TemporaryDirectory() as folder,
        dask.config.set({**_LOCAL_CONFIG, "temporary-directory": folder}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            worker_dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.run(_ignore_interrupts)
        yield client


@contextmanager
def remote_cluster(address: str) -> Iterator[Client]:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SlicingError(f"no Dask scheduler answers at '{address}': {error}") from error
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}", file=sys.stderr)
        yield client
