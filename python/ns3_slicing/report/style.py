# SPDX-License-Identifier: GPL-2.0-only
"""What all figures share: the widths of a two-column paper, and pens that read in greyscale."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from ..results import Floats

COLUMN_INCHES = 3.3
PAGE_INCHES = 7.0
GREY = "#555555"

Pen = Mapping[str, Any]
Legend = Sequence[tuple[str, Pen]]

# Okabe and Ito's colours, which colour-blind readers can tell apart, and two of Paul Tol's.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#999933"]
_DASHES = ["-", (0, (5, 1.5)), (0, (4, 1, 1, 1)), (0, (2, 1)), (0, (4, 1, 1, 1, 1, 1))]
PENS: list[Pen] = [
    {
        "color": _COLOURS[index % len(_COLOURS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "marker": marker,
        # By distance along the line, and staggered so that lines that coincide show all markers.
        "markevery": (0.02 + 0.15 * (0.382 * index % 1), 0.15),
    }
    for index, marker in enumerate("os^DvP<X>ph*")
]
YARDSTICKS: dict[str, Pen] = {
    "optimal": {"color": "black", "linestyle": "--", "marker": "+", "markevery": (0.05, 0.15)},
    "random": {"color": "#888888", "linestyle": ":", "marker": "x", "markevery": (0.11, 0.15)},
}
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # finding a place for a title measures every tick, at each drawing
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.xmargin": 0,
    "axes.formatter.useoffset": False,
    "grid.color": "#e9e9e9",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.4,
    "lines.markeredgewidth": 0.7,
    "legend.handlelength": 3.2,
    "legend.columnspacing": 1.4,
    "legend.frameon": False,
    "text.parse_math": False,  # a slice may be called $x$
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "slicing",
}


@contextmanager
def paper_style() -> Iterator[None]:
    """Figures must be both drawn and saved within this."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def save(figure: Figure, pdf: Path) -> bytes:
    """Write the figure as a PDF and return it as SVG."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    figure.set_layout_engine(None)
    figure.savefig(pdf, metadata={"CreationDate": None})
    return svg.getvalue()


def printable(text: str, most: int) -> str:
    """Return text that fits `most` characters, with its end, where names tend to differ."""
    text = "".join(filter(str.isprintable, text))
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\N{HORIZONTAL ELLIPSIS}{text[-((most - 1) // 2) :]}"


def blank_figure(legend: Legend, width: float, height: float) -> Figure:
    """Return a figure with room of that height above a legend."""
    line = int(14.5 * width)  # characters
    labels = [printable(label, line - 10) for label, _ in legend]
    widths = [len(label) + 8 for label in labels]
    columns = max(
        count
        for count in range(1, len(labels) + 1)
        if sum(column.max() for column in np.array_split(widths, count)) <= line
    )
    legend_height = 0.1 + 0.17 * math.ceil(len(labels) / columns)
    share = legend_height / (height + legend_height)
    figure = Figure(figsize=(width, height + legend_height))
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    handles = [Line2D([], [], **pen) for _, pen in legend]
    # A bare marker on a long handle would stand midway between its label and the one before.
    bare = all(handle.get_linestyle() == "None" for handle in handles)
    spacing: dict[str, Any] = {"handlelength": 0.6, "columnspacing": 3} if bare else {}
    # Texts are set afterwards because Matplotlib drops labels that start with an underscore.
    box = figure.legend(handles, ["-"] * len(handles), loc="lower center", ncols=columns, **spacing)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)
    return figure


def add_panels(figure: Figure, titles: Sequence[str], columns: int, sharex: bool) -> list[Axes]:
    """Add a panel for each title, row by row, with a letter if there are several."""
    grid = figure.add_gridspec(math.ceil(len(titles) / columns), columns)
    room = int(13 * figure.get_figwidth() / columns)
    panels: list[Axes] = []
    for index, title in enumerate(titles):
        panel = figure.add_subplot(grid[index], sharex=panels[0] if sharex and panels else None)
        letter = f"({chr(ord('a') + index)}) " if len(titles) > 1 else ""
        panel.set_title(letter + printable(title, room))
        panel.tick_params(labelbottom=not sharex or index + columns >= len(titles))
        panels.append(panel)
    return panels


def draw_line(panel: Axes, x: Floats, y: Floats, pen: Pen, **more: Any) -> None:
    """A line of so few points might fall between two markers, so it has one on each."""
    few = {"markevery": None} if np.isfinite(y).sum() < 8 else {}
    panel.plot(x, y, **{**pen, **few, **more})


def frame_axis(panel: Axes, frames: int) -> None:
    panel.set_xlim(0, frames)
    panel.set_xlabel("Frame")
    panel.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))
