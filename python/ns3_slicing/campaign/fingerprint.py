# SPDX-License-Identifier: GPL-2.0-only
"""A digest of all that decides a run's result, by which a finished run is recognised."""

import hashlib
import json
import re
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from .plan import Job


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _libraries(program: Path) -> list[Path]:
    """Return the ns-3 and slicing libraries that the program loads: its code is in them."""
    if not shutil.which("ldd"):
        return []
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    return sorted(map(Path, re.findall(r"(?:slicing|libns3)\S* => (/.*) \(0x", listing)))


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Fingerprinter:
    """Reads each file once. Only contents count, so a campaign and its data may be moved."""

    def __init__(self, simulator: Path, environment: dict[str, str], home: Path, out: Path) -> None:
        self._home = home
        self._out = out.resolve()
        self._content = cache(self._read)
        self._build = [_file_digest(path) for path in (simulator, *_libraries(simulator))]
        self._environment = environment

    def _read(self, path: Path) -> object:
        if path.is_dir():
            inside = [p for p in sorted(path.iterdir()) if not p.name.startswith(".")]
            return {p.name: self._content(p) for p in inside if p.resolve() != self._out}
        return _file_digest(path) if path.is_file() else None

    def _named_files(self, job: Job) -> list[object]:
        """Return the contents of whatever the scenario's or the settings' texts may name."""
        texts = list(job.settings.values())
        folders = [self._home]
        scenario = self._home / job.scenario
        if scenario.is_file():
            folders.append(scenario.parent)
            try:
                texts += _strings(tomllib.loads(scenario.read_text(encoding="utf-8-sig")))
            except ValueError:
                return []  # slicing-sim will refuse the file, and say why
        names = [text for text in texts if text.strip("./") and len(text) < 256]
        return [self._content(folder / name) for folder in folders for name in names]

    def __call__(self, job: Job) -> str:
        parts = [
            self._build,
            self._environment,
            self._content(Path(job.scenario)) if job.scenario.endswith(".toml") else job.scenario,
            [job.agent, job.seed, job.model, job.frames, job.settings],
            self._named_files(job),
            self._content(job.data) if job.data else None,
            self(job.trained_by) if job.trained_by else None,
        ]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
