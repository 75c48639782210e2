# SPDX-License-Identifier: GPL-2.0-only
"""Runs what a campaign still lacks, then reports on all of it."""

import os
import sys
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, Future, as_completed
from tqdm import tqdm

from ..errors import SlicingError
from ..output import workspace
from ..report import write_report
from ..results import load_run, notes_of
from ..simulator import find_simulator
from .cluster import local_cluster, remote_cluster
from .fingerprint import build_checksums, checksum, extension_checksums
from .plan import Job, read_campaign
from .task import NS3_VARIABLES, SCRATCH, Task, attempt

_SIMULATOR = ".simulator"


@dataclass(frozen=True)
class Outcome:
    ran: int
    skipped: int
    failed: dict[str, str]  # the cause, by the run's name
    page: Path | None  # None if every run failed


@contextmanager
def _claim(out: Path) -> Iterator[None]:
    """Keep other campaigns out of the folder, and leave no unfinished run in it."""
    with ExitStack() as stack:
        try:
            stack.enter_context(workspace(out / SCRATCH, out / ".lock", wait=False))
        except BlockingIOError as error:
            raise SlicingError(f"{out}: another campaign is running in this folder") from error
        yield


def _choose_simulator(given: str | None, out: Path) -> Path:
    """Stay with the program that was last named for this folder, unless another is given."""
    record, variable = out / _SIMULATOR, os.environ.get("SLICING_SIM")
    if given or not record.exists():
        program = find_simulator(given)
        if given or variable:
            (out / SCRATCH / _SIMULATOR).write_bytes(bytes(program))
            (out / SCRATCH / _SIMULATOR).replace(record)
        return program
    program = Path(os.fsdecode(record.read_bytes()))
    if not program.is_file():
        cause = "which is gone"
    elif variable and not find_simulator().samefile(program):
        cause = f"but SLICING_SIM is {variable}"
    else:
        print(f"Running {program}, as before in this folder", file=sys.stderr)
        return program
    raise SlicingError(f"{out} was run with {program}, {cause}. Choose one with --simulator.")


def _builds(jobs: list[Job], program: Path) -> list[dict[Path, str]]:
    """Return for each job the checksums of the code that will run it."""
    of_program = build_checksums(program)
    of_extension = extension_checksums() if any(job.python_files for job in jobs) else {}
    return [
        of_extension | {file: checksum(file) for file in job.python_files}
        if job.python_files
        else of_program
        for job in jobs
    ]


def _execute(client: Client, tasks: list[Task], skipped: int) -> dict[str, str]:
    """Run the tasks, each evaluation once its training has ended; return the failures."""
    running: dict[Future[str], Task] = {}
    completed = as_completed(loop=client.loop)
    failed: dict[str, str] = {}
    ended = skipped
    progress = tqdm(total=len(tasks) + skipped, initial=skipped, unit="run", disable=None)

    def submit(ready: list[Task]) -> None:
        keys = [f"run-{uuid.uuid4().hex}" for _ in ready]
        futures = client.map(attempt, ready, key=keys) if ready else []
        running.update(zip(futures, ready, strict=True))
        completed.update(futures)

    def record(job: Job, cause: str) -> None:
        nonlocal ended
        ended += 1
        progress.update()
        if cause:
            failed[job.name] = cause
            progress.write(f"FAILED {job.name}: {cause}", file=sys.stderr)
        elif progress.disable:  # no terminal, as in a batch job's log
            print(f"[{ended}/{len(tasks) + skipped}] {job.name}", file=sys.stderr)

    jobs = {task.job for task in tasks}
    waiting: dict[Job | None, list[Task]] = defaultdict(list)
    for task in tasks:
        waiting[task.job.trained_by if task.job.trained_by in jobs else None].append(task)
    with progress:
        submit(waiting[None])
        for future in completed:
            job = running.pop(future).job
            try:
                cause = future.result()
            except Exception as error:  # whatever Dask or a worker's Python raised
                cause = f"{type(error).__name__}: {error}"
            future.release()
            record(job, cause)
            if cause:
                for task in waiting[job]:
                    record(task.job, "its training failed")
            else:
                submit(waiting[job])
    return failed


def run_campaign(
    path: Path,
    out: Path,
    *,
    data: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    simulator: str | None = None,
) -> Outcome:
    """Run the campaign file `path` into `out`, on `workers` local cores or on a `scheduler`."""
    if data and not data.is_dir():
        raise SlicingError(f"--data: there is no folder {data}")
    if workers == 0:
        raise SlicingError("--workers needs to be at least 1")
    campaign = read_campaign(path, data)
    home, keep = path.absolute().parent, campaign.keep_frames
    environment = {key: os.environ[key] for key in NS3_VARIABLES if key in os.environ}
    with _claim(out):
        program = _choose_simulator(simulator, out)
        builds = _builds(campaign.jobs, program)
        tasks = [
            Task(job, program, build, home, out.absolute(), environment, keep)
            for job, build in zip(campaign.jobs, builds, strict=True)
        ]
        stale = {task.job for task in tasks if not task.is_finished()}
        pending = [task for task in tasks if {task.job, task.job.trained_by} & stale]
        skipped = len(tasks) - len(pending)
        failed: dict[str, str] = {}
        if pending:
            size = min(workers or CPU_COUNT, len(pending))
            with remote_cluster(scheduler) if scheduler else local_cluster(size) as client:
                failed = _execute(client, pending, skipped)
        runs = [
            replace(load_run(out / job.folder), labels=job.labels)
            for job in campaign.jobs
            if job.name not in failed
        ]
        for note in notes_of(runs):
            print(f"note: {note}", file=sys.stderr)
        page = None
        if runs:
            agents = {run.labels.agent for run in runs}
            baselines = [name for name in campaign.baselines if name in agents]
            page = write_report(
                runs, out, title=campaign.title, baselines=baselines, failures=failed
            )
    return Outcome(len(pending) - len(failed), skipped, failed, page)
