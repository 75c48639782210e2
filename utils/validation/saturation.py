#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Compare the throughput of saturated cells with 5G-LENA's, with link adaptation.

The fast cell runs at its defaults, and with the [Cell] table of nr-match. A third comparison has
no block errors on either side, which tells the choice of MCS from the cost of HARQ. 5G-LENA's
figures are those of reference/5g-lena.csv, unless --nr measures them anew.
"""

import argparse
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from runs import REFERENCE, matched_cell, run, table

START_FRAME = 10  # when 5G-LENA's UEs have connected
FIRST_FRAME = 30  # when links have adapted and queues have filled
FRAME_S = 0.01
RATE_MBPS = 80
# The errors that are aimed at, with the defaults and with nr-match.
TARGETS = dict.fromkeys(("2 UEs", "1 UE", "1 UE on 8 RBs"), (0.1, 0.05))
TARGETS |= dict.fromkeys(("fading", "1 UE, fading", "7 cells"), (0.15, 0.15))
NO_ERRORS = {"Bler": 0}
KEY = ["kind", "direction", "distance_m"]


@dataclass(frozen=True)
class Point:
    """One slice with the whole band, whose UEs together offer more than it carries."""

    kind: str
    direction: str
    distance_m: int

    def scenario(self, cell: dict[str, Any]) -> str:
        loss = "ns3::LogDistancePropagationLossModel[Exponent=3.5|ReferenceLoss=43.3]"
        radio: dict[str, Any] = {"LossModel": loss}
        cells, frames = 1, 180
        ues: dict[str, Any] = {"Count": 2, "Distance": self.distance_m}
        if self.kind == "1 UE, fading":
            radio["Fading"] = True
            ues |= {"Count": 1, "Speed": 3}
        elif self.kind.startswith("1 UE"):
            ues["Count"] = 1
            cell = cell | {"ResourceBlocks": 8 if self.kind.endswith("RBs") else 51}
        elif self.kind == "fading":
            radio["Fading"] = True
            ues = {"Count": 4, "Radius": self.distance_m, "MinDistance": self.distance_m // 2}
            ues["Speed"] = 3
        elif self.kind == "7 cells":
            cells, frames = 7, 80
            ues = {"Count": 3, "Radius": self.distance_m}
        return "".join(
            [
                table("Run", {"Frames": frames}),
                table("Agent", {"Type": "static"}),
                table("Cell", cell),
                table("Radio", radio),
                table("Layout", {"Cells": cells, "InterSiteDistance": 2 * self.distance_m}),
                table("[Slice]", {"Name": "a", "QueueLimit": 50000}),
                table("Slice.Ues", ues | {"Start": f"{START_FRAME * 10}ms"}),
                table(
                    "Slice.Traffic",
                    {
                        "Direction": self.direction,
                        "DataRate": f"{RATE_MBPS / ues['Count']:.1f}Mbps",
                    },
                ),
            ]
        )

    def measure(self, sim: Path, model: str, folder: Path, cell: Any, settings: list[str]) -> Any:
        """Return the Mbit/s of the mean cell, the mean MCS, and the share of grants that repeat."""
        folder /= f"{self.kind}-{self.direction}-{self.distance_m}".replace(",", "").replace(
            " ", "-"
        )
        run(sim, folder, model, self.scenario(cell), settings)
        prefix = "uplink_" if self.direction == "Uplink" else ""
        frames = pd.read_csv(folder / "frames.csv").query(f"frame >= {FIRST_FRAME}")
        ues = pd.read_csv(folder / "ues.csv")
        grants = ues[f"{prefix}grants"]
        return {
            "mbps": frames[f"{prefix}delivered_bytes"].mean() * 8e-6 / FRAME_S,
            "mcs": (ues[f"{prefix}mcs"] * grants).sum() / grants.sum(),
            "retransmissions": ues[f"{prefix}retransmissions"].sum() / grants.sum(),
        }


def points() -> list[Point]:
    distances = {
        ("2 UEs", "Downlink"): (60, 90, 120, 145, 170, 195, 220, 250, 290, 330, 370, 420, 470),
        ("2 UEs", "Uplink"): (30, 45, 60, 80, 100, 120, 140, 170, 200, 230),
        ("1 UE", "Uplink"): (30, 45, 60, 80, 100, 120),
        ("1 UE on 8 RBs", "Uplink"): (60, 100, 140, 170, 200, 230),
        ("fading", "Downlink"): (150, 250, 400),
        ("fading", "Uplink"): (80, 150),
        ("1 UE, fading", "Downlink"): (170, 300),
        ("1 UE, fading", "Uplink"): (60, 90),
        ("7 cells", "Downlink"): (100, 250),
        ("7 cells", "Uplink"): (100,),
    }
    return [Point(*key, distance) for key, row in distances.items() for distance in row]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sim", type=Path, help="slicing-sim")
    parser.add_argument("--nr", type=Path, help="a slicing-sim that was built with 5G-LENA")
    parser.add_argument("--out", type=Path, default=Path("validation/saturation"))
    parser.add_argument("--kind", choices=TARGETS, help="run only these points")
    parser.add_argument("--set", action="append", default=[], help="as slicing-sim's, for slot")
    args = parser.parse_args()

    grid = [point for point in points() if args.kind in (None, point.kind)]
    rows = pd.DataFrame(map(asdict, grid))

    def measure(sim: Path, model: str, name: str, cell: Any) -> pd.DataFrame:
        settings = args.set if model == "slot" else []
        folder = args.out / f"{model}-{name}"
        return pd.DataFrame(point.measure(sim, model, folder, cell, settings) for point in grid)

    if args.nr:
        rows = rows.join(measure(args.nr, "nr", "default", {}).add_prefix("nr_"))
        rows["nr_no_errors_mbps"] = measure(args.nr, "nr", "no-errors", NO_ERRORS).mbps
        rows.round(3).to_csv(args.out / "5g-lena.csv", index=False)
    else:
        rows = rows.merge(pd.read_csv(REFERENCE / "5g-lena.csv"), on=KEY, how="left")
    own = measure(args.sim, "slot", "default", {})
    rows = rows.assign(
        mcs=own.mcs,
        retransmissions=own.retransmissions,
        default=own.mbps / rows.nr_mbps - 1,
        matched=measure(args.sim, "slot", "matched", matched_cell()).mbps / rows.nr_mbps - 1,
        no_errors=measure(args.sim, "slot", "no-errors", NO_ERRORS).mbps / rows.nr_no_errors_mbps
        - 1,
    )
    rows.to_csv(args.out / "points.csv", index=False)

    percent = dict.fromkeys(("default", "matched", "no_errors"), "{:+.1%}".format)
    print(rows.to_string(index=False, formatters=percent, float_format="{:.2f}".format))
    for (kind, direction), group in rows.groupby(["kind", "direction"], sort=False):
        for name, target in zip(("default", "matched"), TARGETS[str(kind)], strict=True):
            met = (group[name].abs() <= target).sum()
            print(f"{kind}, {direction}, {name}: {met} of {len(group)} within {target:.0%}")


if __name__ == "__main__":
    main()
