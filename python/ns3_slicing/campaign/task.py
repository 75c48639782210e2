# SPDX-License-Identifier: GPL-2.0-only
"""One run, as a worker carries it out."""

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from ..errors import SlicingError
from ..results import CURVES, DELAYS, FRAMES, LABELS, UES, read_record, read_summary, write_curves
from .fingerprint import checksum
from .plan import Job

AGENT = "agent.bin"
AGENTS = "agent*.bin"  # slicing-sim adds the cell to the name if each has its own agent
SCRATCH = ".running"
# ns-3 reads attribute values from these, so they are settings like any other.
NS3_VARIABLES = ("NS_ATTRIBUTE_DEFAULT", "NS_GLOBAL_VALUE")

OUTPUT = "output.txt"  # what a run in Python printed
_SOURCES = "sources.json"
_READ = (CURVES, DELAYS, UES)  # by the report
_PR_SET_PDEATHSIG = 1
# A child calls this so that it does not outlive a killed worker.
_end_with_parent = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGKILL))


@dataclass(frozen=True)
class Task:
    job: Job
    simulator: Path
    build: Mapping[Path, str]  # the checksum of each file of code
    home: Path  # the campaign file's folder, where the run starts
    out: Path
    environment: Mapping[str, str]
    keep_frames: bool

    @property
    def folder(self) -> Path:
        return self.out / self.job.folder

    def _fingerprint(self) -> object:
        """Return all that decides the result, but for the files that the run itself lists."""
        scenario = self.home / self.job.scenario
        text = checksum(scenario) if scenario.is_file() else ""
        build = list(self.build.values())
        return [build, text, str(self.home), dict(self.environment), self._inputs()]

    def is_finished(self) -> bool:
        try:
            record = read_record(self.folder)
            summary = read_summary(self.folder)
            if record["fingerprint"] != self._fingerprint() or record["summary"] != summary:
                return False
            read = {file["path"]: file["crc32"] for file in summary["data_files"]}
            if any(
                checksum(Path(p)) != crc for p, crc in (read | record.get("sources", {})).items()
            ):
                return False
            sizes = record.get("sizes", {}).items()
            if any((self.folder / name).stat().st_size != size for name, size in sizes):
                return False
        except (OSError, KeyError, SlicingError):
            return False
        needed = [CURVES] + [AGENTS] * self.job.saves + [FRAMES] * self.keep_frames
        return all(any(self.folder.glob(pattern)) for pattern in needed)

    @property
    def _trained(self) -> Path | None:
        """The file of the agent that this run evaluates."""
        training = self.job.trained_by
        return self.out / training.folder / AGENT if training and training.saves else None

    def _python_job(self) -> str:
        job = self.job
        options = {
            "scenario": job.scenario,
            "model": job.model or None,
            "frames": job.frames or None,
            "data": job.data,
            "settings": dict(job.settings),
        }
        agent = {"agent": job.agent, "policy": job.policy, "train": job.train}
        run = {"seed": job.seed, "load": self._trained, "options": options | dict(job.options)}
        return json.dumps(agent | run, default=str)

    def _inputs(self) -> list[str]:
        job = self.job
        if job.python_files:
            return [self._python_job()]
        flags = {
            "scenario": job.scenario,
            "agent": job.agent,
            "RngRun": str(job.seed),
            "model": job.model,
            "frames": job.frames,
            "data": job.data,
            "load": self._trained,
            "learn": job.trained_by and "false",
        }
        return [
            *(f"--{flag}={value}" for flag, value in flags.items() if value),
            *(f"--set={path}={value}" for path, value in job.settings.items()),
        ]

    def _simulate(self, folder: Path) -> dict[str, str]:
        """Return the checksums of the files that decide the result, besides the summary's."""
        save = folder / AGENT if self.job.saves else ""
        if not self.job.python_files:
            outputs = [f"--out={folder}"] + [f"--save={save}"] * self.job.saves
            self._call([self.simulator, *self._inputs(), *outputs], {})
            return {}
        module = [sys.executable, "-P", "-m", f"{__package__}.python_run"]
        path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        variables = {"PYTHONPATH": path, "PYTHONHASHSEED": "0"}
        output = self._call([*module, *self._inputs(), folder, save, folder / _SOURCES], variables)
        if output:
            (folder / OUTPUT).write_text(output, encoding="utf-8")
        sources: dict[str, str] = json.loads((folder / _SOURCES).read_bytes())
        (folder / _SOURCES).unlink()
        return sources

    def _call(self, command: list[str | Path], variables: Mapping[str, str]) -> str:
        """Return what the command printed."""
        # Dask's malloc threshold suits its workers, and would slow the simulator down.
        dropped = (*NS3_VARIABLES, "MALLOC_TRIM_THRESHOLD_")
        environment = {key: value for key, value in os.environ.items() if key not in dropped}
        environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **self.environment}
        process = subprocess.run(
            command,
            cwd=self.home,
            env=environment | dict(variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            preexec_fn=_end_with_parent,
            check=False,
        )
        if code := process.returncode:
            ending = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            message = (process.stderr or process.stdout).strip()[-1500:]
            raise SlicingError(f"{message} ({ending})".strip())
        return process.stdout + process.stderr

    def run(self) -> None:
        """Work in a folder of its own, which takes the run's name only once it is complete."""
        if not (self.out / SCRATCH).is_dir():
            raise SlicingError(f"the worker cannot see {self.out}: it must be on a shared disk")
        if self.is_finished():  # by a worker that died, or its training came out the same
            return
        scratch = self.out / SCRATCH / uuid.uuid4().hex
        replaced = scratch.with_suffix(".old")
        scratch.mkdir()
        try:
            fingerprint = self._fingerprint()
            sources = self._simulate(scratch)
            summary = read_summary(scratch)
            if summary["interrupted"]:
                raise SlicingError("the run was interrupted")
            for path, before in self.build.items():
                if checksum(path) != before:
                    raise SlicingError(f"{path} changed during the campaign: start it again")
            write_curves(scratch)
            if not self.keep_frames:
                (scratch / FRAMES).unlink()
            record = {
                "labels": asdict(self.job.labels),
                "fingerprint": fingerprint,
                "summary": summary,
                "sources": sources,
                "sizes": {p.name: p.stat().st_size for p in scratch.iterdir() if p.name in _READ},
            }
            (scratch / LABELS).write_text(json.dumps(record))
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            if self.folder.exists():  # It goes in one step, so that a kill leaves no half of it.
                self.folder.rename(replaced)
            scratch.rename(self.folder)
        finally:
            for folder in (scratch, replaced):
                shutil.rmtree(folder, ignore_errors=True)


def attempt(task: Task) -> str:
    """Run the task, and return why it failed or nothing. Dask would log an exception at length."""
    try:
        task.run()
    except (SlicingError, OSError) as error:
        return str(error)
    return ""
