# SPDX-License-Identifier: GPL-2.0-only
"""slicing-sim as the reference for the bindings, and Python in a process of its own."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from ns3_slicing.simulator import find_simulator

EXAMPLES = Path(__file__).parents[3] / "examples/python"


def native_frames(*flags: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([find_simulator(), *flags, f"--out={out}"], check=True, capture_output=True)
        return pd.read_csv(Path(out, "frames.csv"), float_precision="round_trip")


def python(*arguments: str | Path) -> str:
    """Return the output of an interpreter that must end cleanly and silently."""
    process = subprocess.run(
        [sys.executable, *arguments],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (process.returncode, process.stderr) == (0, ""), process.stderr
    return process.stdout
