# SPDX-License-Identifier: GPL-2.0-only
"""The frames at the start of an episode that its results leave out."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .extension import core

_KEY = "WarmUpFrames"
_ATTRIBUTE = f"ns3::slicing::RunOptions::{_KEY}"


def _value(text: str) -> Any:
    return tomllib.loads(f"value = {text}")["value"] if text.startswith(("{", '"')) else text


def _pairs(assignments: Iterable[str]) -> list[tuple[str, str]]:
    parts = (assignment.partition("=") for assignment in assignments)
    return [(path.strip(), text.strip()) for path, _, text in parts]


def warm_up_frames(scenario: str, overrides: Iterable[str]) -> int:
    """Return WarmUpFrames of a scenario and overrides that the extension has accepted."""
    run = {}  # no built-in scenario has a warm-up
    if scenario not in core.SCENARIOS:
        run = tomllib.loads(Path(scenario).read_text(encoding="utf-8-sig")).get("Run", {})
    pairs = _pairs(overrides)
    if _KEY in run and (text := dict(pairs).get(_ATTRIBUTE)):
        run[_KEY] = _value(text)
    for path, text in pairs:
        if path == "Run":
            run = _value(text)
        elif path == f"Run.{_KEY}":
            run[_KEY] = _value(text)
    defaults = dict(_pairs(os.environ.get("NS_ATTRIBUTE_DEFAULT", "").split(";")))
    return int(run.get(_KEY, defaults.get(_ATTRIBUTE, 0)))
