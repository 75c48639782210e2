# SPDX-License-Identifier: GPL-2.0-only
"""What summary.json says of an episode beyond its scenario: the reward, and changes by a call."""

import dis
import inspect
import json
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from numbers import Number
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

from .options import Function


def _globals(code: CodeType) -> Iterator[str]:
    yield from (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _globals(inner)


def _definition(item: object, seen: set[object]) -> object:
    """Return code and constants. What is mutable may be the function's state, so it is left out."""
    if isinstance(item, Number | str):
        return item
    if isinstance(item, tuple):
        return [_definition(part, seen) for part in item]
    if isinstance(item, CodeType):
        return item.co_code, item.co_names, _definition(item.co_consts, seen)
    if isinstance(item, CellType):
        with suppress(ValueError):  # a variable that has no value yet
            return _definition(item.cell_contents, seen)
    if isinstance(item, partial):
        return _definition((item.func, item.args, *item.keywords.items()), seen)
    if inspect.ismethod(item):
        return _definition(item.__func__, seen)
    if isinstance(item, FunctionType) and item not in seen:
        seen.add(item)
        defaults = item.__defaults__, *(item.__kwdefaults__ or {}).items()
        read = tuple(map(item.__globals__.get, _globals(item.__code__)))
        return _definition((item.__code__, defaults, item.__closure__, read), seen)
    return None


def _identify(function: Function) -> str:
    named = function.func if isinstance(function, partial) else function
    name = getattr(named, "__name__", type(named).__name__)
    parts = function, type(named).__call__
    return f"{name} {zlib.crc32(repr(_definition(parts, set())).encode()):08x}"


class Addendum:
    """Keeps reports from averaging episodes whose rewards or changes differ."""

    def __init__(self, folders: Sequence[bytes], reward: Function | None) -> None:
        self._files = [Path(os.fsdecode(folder), "summary.json") for folder in folders if folder]
        self._entries: dict[str, Any] = {"python_reward": _identify(reward)} if reward else {}

    def add_change(self, frame: int, overrides: list[str], cells: list[int]) -> None:
        change = {"frame": frame, "cells": cells, "overrides": overrides}
        self._entries.setdefault("changes", []).append(change)

    def write(self) -> None:
        """Call this once the extension has written the results."""
        for file in self._files if self._entries else ():
            summary = json.loads(file.read_bytes()) | self._entries
            draft = file.with_name(f"{file.name}.python-part")
            with draft.open("w") as stream:
                print(json.dumps(summary, indent=2), file=stream, flush=True)
                os.fsync(stream)
            draft.replace(file)
