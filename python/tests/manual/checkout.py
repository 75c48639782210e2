# SPDX-License-Identifier: GPL-2.0-only
"""A scratch folder that looks like a built checkout, in which every run is short."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from pages import ROOT

FRAMES = 20
# The only other programs on the path, so that an unmarked listing cannot install or build anything.
TOOLS = ["cat", "cp", "cut", "diff", "grep", "head", "ls", "mkdir", "seq", "sort", "tail"]


class Checkout:
    def __init__(self, folder: Path, simulator: Path, preload: Path | None) -> None:
        self.folder = folder
        self.programs = folder / "build/bin"
        self.programs.mkdir(parents=True)
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "python").symlink_to(ROOT / "python")
        self.data = None
        if data := os.environ.get("SLICING_DATA"):
            self.data = folder / "DIR"  # as in --data DIR
            self.data.symlink_to(Path(data).absolute())

        self.simulator = self.programs / "slicing-sim"
        library = f"LD_PRELOAD={shlex.quote(str(preload))} " if preload else ""
        self._script(
            "slicing-sim", f'{library}exec {shlex.quote(str(simulator))} "$@" --frames={FRAMES}'
        )
        python = shlex.quote(sys.executable)
        package = f"exec {python} {shlex.quote(str(Path(__file__).with_name('short_campaign.py')))}"
        self._script("ns3-slicing", f'{package} "$@"')
        for name in ("python", "python3"):
            self._script(
                name,
                f'[ "$1 $2" = "-m ns3_slicing" ] && shift 2 && {package} "$@"\nexec {python} "$@"',
            )
        for program in [*simulator.parent.glob("slicing-*"), *map(shutil.which, TOOLS)]:
            if program and not (link := self.programs / Path(program).name).exists():
                link.symlink_to(program)

    def _script(self, name: str, text: str) -> None:
        (self.programs / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.programs / name).chmod(0o755)

    def run(self, *command: str | Path) -> None:
        process = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ
            | {
                "PATH": str(self.programs),
                "PYTHONPATH": os.pathsep.join(sys.path),
                "SLICING_SIM": str(self.simulator),
                "OPENBLAS_NUM_THREADS": "1",
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert process.returncode == 0, process.stderr + process.stdout
