# SPDX-License-Identifier: GPL-2.0-only
"""What the comparisons share: running slicing-sim, and where things are."""

import json
import subprocess
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

REFERENCE = Path(__file__).parent / "reference"
SCENARIOS = Path(__file__).parents[2] / "examples/scenarios"


def matched_cell() -> dict[str, Any]:
    """Return the [Cell] table of the scenario nr-match."""
    return dict(tomllib.loads((SCENARIOS / "nr-match.toml").read_text())["Cell"])


def table(name: str, keys: dict[str, Any]) -> str:
    """Return a TOML table of plain values."""
    return f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def run(sim: Path, folder: Path, model: str, scenario: str, settings: Iterable[str] = ()) -> Any:
    """Return the slices of summary.json. A run of nr is kept while its scenario stays the same."""
    summary = folder / "summary.json"
    kept = model == "nr" and summary.exists()
    if not kept or json.loads(summary.read_text())["scenario_text"] != scenario:
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / "scenario.toml"
        file.write_text(scenario)
        command = [str(sim.absolute()), f"--scenario={file}", f"--model={model}", f"--out={folder}"]
        command += ["--overwrite", *(f"--set={setting}" for setting in settings)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"{file} failed on {model}: {done.stderr}")
    return json.loads(summary.read_text())["slices"]
