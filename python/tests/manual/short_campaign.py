# SPDX-License-Identifier: GPL-2.0-only
"""The package's command line, with campaigns cut down to a few runs in this process.

test_campaign.py covers Dask and the report of a campaign.
"""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

from ns3_slicing.campaign.plan import Job, read_campaign
from ns3_slicing.campaign.task import SCRATCH, Task
from ns3_slicing.cli import main


def sample(jobs: list[Job]) -> list[Job]:
    """Return jobs that have each setting and each agent once, each after its training."""
    unseen = {label for job in jobs for label in (job.labels.setting, job.labels.agent)}
    chosen: list[Job] = []
    # From the end, since campaigns list their quickest agents last.
    for job in reversed(jobs):
        if unseen & (labels := {job.labels.setting, job.labels.agent}):
            unseen -= labels
            chosen += [job.trained_by, job] if job.trained_by else [job]
    return list(dict.fromkeys(chosen))


def run_sample(path: Path, out: Path, simulator: Path, data: Path | None = None) -> SimpleNamespace:
    jobs = sample(read_campaign(path, data).jobs)
    (out / SCRATCH).mkdir(parents=True, exist_ok=True)
    for job in jobs:
        Task(job, simulator, {}, path.absolute().parent, out.absolute(), {}, True).run()
    return SimpleNamespace(ran=len(jobs), skipped=0, failed={}, page=None)


if __name__ == "__main__":
    stand_in = Path(os.environ["SLICING_SIM"])
    runner = SimpleNamespace(
        run_campaign=lambda path, out, data, **_: run_sample(path, out, stand_in, data)
    )
    sys.modules["ns3_slicing.campaign.runner"] = runner  # type: ignore[assignment]
    sys.exit(main())
