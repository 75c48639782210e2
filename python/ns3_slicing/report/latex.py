# SPDX-License-Identifier: GPL-2.0-only
"""Tables for a paper. They need the booktabs and graphicx packages."""

from collections.abc import Iterable

from .tabulate import DAGGER, MINUS, NOT_APPLICABLE, Cell, Table

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be read as arguments of the \\ before it.
        "[": "{[}",
        "*": "{*}",
        MINUS: "$-$",
        NOT_APPLICABLE: "--",
        DAGGER: r"$^\dagger$",
    }
    | dict.fromkeys(map(chr, range(32)), " ")
)


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    if cell.strong:
        text = rf"\textbf{{\boldmath {text}}}"
    if cell.interval:
        text += rf" $\pm$ {cell.interval}"
    if cell.doubtful:
        text += escape(DAGGER)
    return text + (f" ({escape(cell.note)})" if cell.note else "")


def _table(title: str, table: Table) -> str:
    rows = [
        [rf"\multicolumn{{{span}}}{{c}}{{{escape(name)}}}" for name, span in table.groups],
        [escape(heading) for _, heading in table.columns],
        *([_cell(cell) for cell in row] for row in table.rows),
    ]
    lines = [" & ".join(row) + r" \\" for row in rows]
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering\small\setlength{\tabcolsep}{3.5pt}",
            rf"\caption{{{escape(f'{title}. {table.caption}.')}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{('l' * table.names).ljust(len(table.columns), 'r')}}}",
            r"\toprule",
            *lines[:2],
            r"\midrule",
            *lines[2:],
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table*}",
        ]
    )


def latex_tables(tables: Iterable[tuple[str, Table]]) -> str:
    """Return a float for each title and table."""
    floats = [_table(title, table) for title, table in tables]
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}", *floats]) + "\n"
