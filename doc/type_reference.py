# SPDX-License-Identifier: GPL-2.0-only
"""A Sphinx extension that completes attributes.md and traces.md from `slicing-sim --types`."""

import json
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from ns3_slicing import SlicingError
from ns3_slicing.simulator import find_simulator

Record = dict[str, Any]

NAMESPACE = "ns3::slicing::"
# A type is listed with the first of these that it descends from.
FAMILIES = {
    "Slices and control": ["Slice", "Controller", "AdmissionControl"],
    "Rewards": ["RewardFunction"],
    "Agents": ["Agent"],
    "Cells and UEs": ["Cell", "RadioEnvironment", "Ue"],
    "Sharing policies": ["SharingPolicy"],
    "Laws": ["Law"],
    "Sources and applications": ["Source", "TrafficApplication"],
    "Scenarios": ["RunOptions", "Layout", "CoreLink", "UeGroup", "Churn", "Model"],
    "Devices and other types": [],
}
NS3_CALLBACKS = {
    "ns3::Packet::TracedCallback": "Ptr<const Packet> packet",
    "ns3::TracedValueCallback::Double": "double oldValue, double newValue",
}
KINDS = {"bool": "`true` or `false`", "std::string": "text", "DataRate": "a rate"}
TIME_UNITS = {"s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1}
RATE_UNITS = {"Gbps": 1e9, "Mbps": 1e6, "kbps": 1e3, "bps": 1}


@cache
def _types() -> dict[str, Record]:
    try:
        listing = subprocess.check_output([find_simulator(), "--types"])
    except SlicingError as error:
        raise ConfigError(str(error)) from None
    return {entry["name"]: entry for entry in json.loads(listing)}


def _short(name: str) -> str:
    return name.removeprefix(NAMESPACE)


def _lineage(name: str) -> list[str]:
    """Return the type and its ancestors within the module, the oldest first."""
    return [*_lineage(_types()[name]["parent"]), _short(name)] if name in _types() else []


def _link(name: str) -> str:
    return f"{{ref}}`{_short(name)} <type-{_short(name)}>`" if name in _types() else f"`{name}`"


def _text(text: str) -> str:
    return re.sub(r"[\\`*_|<\[\]]", r"\\\g<0>", text)


def _scaled(number: float, units: dict[str, float]) -> str:
    unit = next((unit for unit in units if abs(number) >= units[unit]), "")
    return f"{number / units[unit]:.10g}{unit}" if unit else "0"


def _value(text: str) -> str:
    """Write times and rates as a scenario would."""
    if match := re.fullmatch(r"([-+.e\d]+)(ns|bps)", text):
        return _scaled(float(match[1]), TIME_UNITS if match[2] == "ns" else RATE_UNITS)
    return _short(text)


def _values(attribute: Record) -> str:
    values: str = attribute["values"]
    if "PointerValue" in attribute["kind"]:
        return _link(values)
    if "EnumValue" in attribute["kind"]:
        return ", ".join(f"`{choice}`" for choice in values.split("|"))
    match = re.fullmatch(r"(\w+) (\S+):(\S+)", values)
    if not match:
        return KINDS.get(values, f"`{values}`")
    kind, low, high = match.groups()
    noun = {"double": "a number", "Time": "a time"}.get(kind, "an integer")
    if low == high:  # how ns-3 prints the range of a time that has no bounds
        return noun
    unbounded = float(high.removesuffix("ns")) > 9e18 or high == str(2**32 - 1)
    return f"{noun} from {_value(low)}" + ("" if unbounded else f" to {_value(high)}")


@cache
def _callbacks() -> dict[str, str]:
    """Return the parameters of the module's callback types, of which a TypeId has only the name."""
    found = dict(NS3_CALLBACKS)
    for header in (Path(__file__).parents[1] / "model").rglob("*.h"):
        owner = ""
        pattern = r"^class (\w+)|using (\w+Callback) = void \(\*\)\(([^)]*)\)"
        for name, alias, parameters in re.findall(pattern, header.read_text(), re.MULTILINE):
            owner = name or owner
            if alias:
                found[f"{NAMESPACE}{owner}::{alias}"] = " ".join(parameters.split())
    return found


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) if rows else ""


def _family(name: str) -> str:
    root = _lineage(name)[0]
    return next(title for title, roots in FAMILIES.items() if root in roots or not roots)


def _attribute_section(name: str) -> Iterator[str]:
    entry = _types()[name]
    yield f"(type-{_short(name)})=\n### {_short(name)}"
    facts = [f"Derives from {_link(entry['parent'])}."]
    if children := [
        _link(child) for child in sorted(_types()) if _types()[child]["parent"] == name
    ]:
        facts.append(f"Base of {', '.join(children)}.")
    if not entry["abstract"] and entry["short_name"] != _short(name):
        facts.append(f"Its short name is `{entry['short_name']}`.")
    if entry["traces"]:
        facts.append(f"It has {{ref}}`trace sources <traces-{_short(name)}>`.")
    yield " ".join(facts)
    rows = [
        [
            f"`{attribute['name']}`",
            attribute["default"] and f"`{_value(attribute['default'])}`",
            _values(attribute),
            _text(attribute["help"]),
        ]
        for attribute in entry["attributes"]
    ]
    yield _table(["Attribute", "Default", "Values", "Meaning"], rows)


def _attributes() -> Iterator[str]:
    for title in FAMILIES:
        yield f"## {title}"
        for name in sorted(_types(), key=_lineage):
            if _family(name) == title:
                yield from _attribute_section(name)


def _traces() -> Iterator[str]:
    for name in sorted(_types(), key=_lineage):
        rows = [
            [f"`{trace['name']}`", f"`{_callbacks()[trace['callback']]}`", _text(trace["help"])]
            for trace in _types()[name]["traces"]
        ]
        if rows:
            yield f"(traces-{_short(name)})=\n## {_short(name)}"
            yield f"Of {_link(name)} and its subclasses."
            yield _table(["Trace source", "Parameters of a sink", "Meaning"], rows)


PAGES = {"attributes": _attributes, "traces": _traces}


def _complete(_app: Sphinx, page: str, source: list[str]) -> None:
    if page in PAGES:
        source[0] = "\n\n".join([source[0], *PAGES[page]()]) + "\n"


def setup(app: Sphinx) -> None:
    app.connect("source-read", _complete)
    # They change with the program, which Sphinx does not watch.
    app.connect("env-get-outdated", lambda *_: list(PAGES))
