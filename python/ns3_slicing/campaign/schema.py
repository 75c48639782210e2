# SPDX-License-Identifier: GPL-2.0-only
"""The tables of a campaign file, checked as they are read."""

import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from ..errors import SlicingError, suggest
from ..labels import NAMED_KEYS
from ..names import value_text

T = TypeVar("T", str, int, bool)

_RUN = ("Model", "Frames", "Data", "Set", "Environment")
KEYS = {
    "": (
        *("Title", "Scenarios", "Agents", "Seeds", "Baselines", "KeepFrames", "Evaluation"),
        *("Grid", *_RUN),
    ),
    "Scenarios": ("Name", "Label", "Agents", "Grid", *_RUN),
    "Agents": ("Name", "Label", "Set", "Grid", "Policy", "Train", "Environment"),
    "Evaluation": ("Name", "Scenario", "SeedOffset", "Agents", *_RUN),
}
FUNCTION_OPTIONS = ("reward", "observation")  # of the environment
# The environment's other arguments that a campaign fills in itself, by the key that sets each.
_OWN_OPTIONS = {
    "scenario": "Scenarios",
    "model": "Model",
    "frames": "Frames",
    "settings": "Set",
    "data": "Data",
    "agent": "Agents",
    "load": "Evaluation",
}
_KIND_NAMES = {str: "text in quotes", int: "a whole number", bool: "true or false"}


def function_file(reference: str) -> Path:
    return Path(reference.rpartition(":")[0])


class Entry:
    """A table of the file, which knows its place for the sake of error messages."""

    def __init__(self, values: Mapping[str, Any], place: str, kind: str) -> None:
        self.values = values
        self.place = place
        for key in values:
            if key not in KEYS[kind]:
                self.fail(f"unknown key '{key}'. {suggest(key, KEYS[kind])}")

    @classmethod
    def read(cls, path: Path) -> "Entry":
        try:
            return cls(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path), "")
        except UnicodeDecodeError as error:
            raise SlicingError(f"{path}: save the file as UTF-8") from error
        except tomllib.TOMLDecodeError as error:
            raise SlicingError(f"{path}: {error}") from error

    def fail(self, cause: str) -> NoReturn:
        raise SlicingError(f"{self.place}: {cause}")

    def _checked(self, key: str, value: object, kind: type[T]) -> T:
        if type(value) is not kind:
            self.fail(f"{key} needs {_KIND_NAMES[kind]}, not {value!r}")
        if value == "" or (type(value) is int and value < 0):
            self.fail(f"{key} cannot be {value!r}")
        return value

    def get(self, key: str, default: T) -> T:
        return self._checked(key, self.values.get(key), type(default)) if key in self else default

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @property
    def name(self) -> str:
        return self.get("Name", "") or self.fail("Name is missing")

    def _list(self, key: str, value: object) -> list[Any]:
        if not isinstance(value, list) or not value:
            self.fail(f"{key} needs a list in [ ] with at least one item")
        for index, item in enumerate(value):
            if item in value[:index]:
                self.fail(f"{key} has {item!r} twice")
        return value

    def items(self, key: str, kind: type[T]) -> list[T]:
        """Return the list `key`, which is empty if the key is absent."""
        values = self._list(key, self.values[key]) if key in self else []
        return [self._checked(key, value, kind) for value in values]

    def entries(self, key: str) -> list["Entry"]:
        """Return the tables of the list `key`, in which "x" stands for { Name = "x" }."""
        values = self._list(key, self.values[key]) if key in self else []
        return [
            Entry(v if isinstance(v, dict) else {"Name": v}, f"{self.place}: {key}, item {i}", key)
            for i, v in enumerate(values, 1)
        ]

    def _leaves(self, key: str) -> Iterator[tuple[str, Any]]:
        """Yield paths and values, so that Agent.Gamma and "Agent.Gamma" are one key."""

        def walk(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
            for name, value in table.items():
                if isinstance(value, dict):
                    yield from walk(f"{prefix}{name}.", value)
                else:
                    yield prefix + name, value

        table = self.values.get(key, {})
        if not isinstance(table, dict):
            self.fail(f"{key} needs a table, such as {{ Cell.ResourceBlocks = ... }}")
        # A TOML table has no order, so one slice's key wins over that of all slices.
        for path, value in sorted(walk("", table), key=lambda leaf: -leaf[0].count("*")):
            if "." not in path or path in NAMED_KEYS:
                self.fail(
                    f"{key} has '{path}', but takes paths such as Cell.ResourceBlocks. "
                    f"The campaign's own keys, such as Agents and Frames, go above [{key}]."
                )
            yield path, value

    def _text(self, path: str, value: object) -> str:
        if not isinstance(value, str | int | float):
            self.fail(f"{path} needs a number, true, false or text; lists of values go in Grid")
        return value_text(value)

    def settings(self) -> dict[str, str]:
        return {path: self._text(path, value) for path, value in self._leaves("Set")}

    def _function(self, key: str, value: object, home: Path) -> str:
        file, _, name = self._checked(key, value, str).rpartition(":")
        if not file.endswith(".py") or not name.isidentifier():
            self.fail(
                f"{key} needs a file and a function in it, as in 'agents.py:act', not {value!r}"
            )
        if not (home / file).is_file():
            self.fail(f"{key}: there is no file {home / file}")
        return f"{(home / file).resolve()}:{name}"

    def function(self, key: str, home: Path) -> str:
        """Return FILE:NAME with the file's whole path, or nothing if the key is absent."""
        return self._function(key, self.values[key], home) if key in self else ""

    def environment(self, home: Path) -> dict[str, Any]:
        """Return arguments for the Gymnasium environment."""
        options = self.values.get("Environment", {})
        if not isinstance(options, dict):
            self.fail('Environment needs a table, such as { actions = "discrete" }')
        for name in options.keys() & _OWN_OPTIONS:
            self.fail(f"Environment has '{name}', for which a campaign has {_OWN_OPTIONS[name]}")
        return {
            name: self._function(name, value, home) if name in FUNCTION_OPTIONS else value
            for name, value in options.items()
        }

    def grid(self) -> list[dict[str, str]]:
        """Return every point of the grid: one empty point if there is none."""
        axes = {
            path: [self._text(path, value) for value in self._list(f"Grid's {path}", values)]
            for path, values in self._leaves("Grid")
        }
        return [dict(zip(axes, point, strict=True)) for point in product(*axes.values())]
