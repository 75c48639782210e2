#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Print the coefficients of the block error curves and of the decoding time.

They are those of slicing-block-error-curves.cc and slicing-decoding-time.cc. The tests of both
report the errors at the points that are left out here.
"""

import argparse
import ast
import itertools
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from runs import REFERENCE
from scipy.optimize import least_squares

LEAST_SPREAD_DB = 0.07
FEWEST_SIZES = 8  # an MCS with no more than this is fitted on all of them


def read_curves(nr: Path, table: int) -> Any:
    """Return 5G-LENA's samples, by base graph and MCS, as pairs of bits and (SINRs, rates)."""
    text = (nr / f"model/nr-eesm-t{table}.cc").read_text()
    text = text.split(f"BlerForSinr{table} = ")[1].split(";")[0]
    text = re.sub(r"//.*|NrEesmErrorModel::DoubleTuple|U", "", text)
    return ast.literal_eval(text.replace("{", "[").replace("}", "]"))


def crossing(sinrs: list[float], rates: list[float], target: float) -> float:
    for (low, above), (high, below) in itertools.pairwise(zip(sinrs, rates, strict=True)):
        if above >= target > below > 0:
            return low + (high - low) * math.log(above / target) / math.log(above / below)
    return math.nan


def spread(points: pd.DataFrame) -> pd.Series:
    return (points.sinr1_db - points.sinr10_db - LEAST_SPREAD_DB) * points.block_bits**0.5


def fit_lena(nr: Path, reference: pd.DataFrame) -> None:
    """Fit each MCS on the block sizes that the reference does not have."""
    curves = {table: read_curves(nr, table) for table in (1, 2)}
    for (order, rate), held in reference.groupby(["qm", "rate_x1024"]):
        first = held.iloc[0]
        points = pd.DataFrame(
            [
                (bits, crossing(sinrs, rates, 0.1), crossing(sinrs, rates, 0.01))
                for graph in curves[first.table]
                for bits, (sinrs, rates) in graph[first.mcs]
                if bits
            ],
            columns=["block_bits", "sinr10_db", "sinr1_db"],
        )
        sizes = points.block_bits.min(), points.block_bits.max()
        points = points.dropna(subset="sinr10_db")
        rest = points[~points.block_bits.isin(held.block_bits)]
        points = rest if len(rest) > FEWEST_SIZES else points
        slope, floor = np.polyfit(points.block_bits**-0.75, points.sinr10_db, 1)
        numbers = f"{floor:.2f}, {slope:.1f}, {spread(points).median():.1f}, {sizes[0]}, {sizes[1]}"
        print(f"{{{{{order}, {rate:g}}}, {{{numbers}}}}},")


def fit_sionna(reference: pd.DataFrame) -> None:
    """Fit one surface on the even MCSs."""
    points = reference[reference.mcs % 2 == 0]
    rate, size = points.rate_x1024 / 1024, points.block_bits**-0.75
    gap = points.sinr10_db - 10 * np.log10(2 ** (points.qm * rate) - 1)
    terms = np.array([rate**0, np.log2(points.qm), rate, rate**4, size, size * rate**4])
    print("Sionna's gap:", np.linalg.lstsq(terms.T, gap, rcond=None)[0].round(2))
    points = points.dropna()
    line = np.polyfit(points.qm * points.rate_x1024 / 1024, spread(points), 1)
    print("Sionna's spread:", line[::-1].round(2))


def fit_decoding(points: pd.DataFrame) -> None:
    """Fit on every other MCS that was measured. The grants have 45 RBs of 144 elements."""
    points = points[points.mcs % 4 == 0]
    efficiency = points.groupby("mcs").throughput_mbps.transform("median") * 1000 / (45 * 144)
    order = np.where(points.mcs <= 10, 2, 4)
    margin = 10 ** ((points.snr_db - 5.5) / 10) / (2**efficiency - 1)
    iterations = 1 + 3 * np.minimum(1, margin**-2)
    terms = np.array([order**0, order, efficiency * iterations]).T
    fit = least_squares(lambda x: terms @ x / points.decode_us - 1, np.ones(3))
    print("Decoding time:", fit.x.round(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nr", type=Path, help="the folder of 5G-LENA's sources")
    reference = pd.read_csv(REFERENCE / "block-errors.csv")
    fit_lena(parser.parse_args().nr, reference[reference.source == "5g-lena"])
    fit_sionna(reference[reference.source == "sionna"])
    fit_decoding(pd.read_csv(REFERENCE / "vrain.csv"))


if __name__ == "__main__":
    main()
