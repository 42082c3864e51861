"""A report as one HTML file that loads nothing else, and the files beside it."""

import json
from html import escape
from pathlib import Path

from wargym.envs.core.files import write_atomically
from wargym.evaluation.intervals import Estimate
from wargym.evaluation.reports import plots
from wargym.evaluation.reports.report import Bars, Cell, Curves, Grid, Report, Table, rows_to_csv, spell

_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #1d1f24; background: #fff; max-width: 60rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { margin: 2.5rem 0 .25rem }
svg { max-width: 100%; height: auto; display: block; margin: 1rem 0 }
.scrolls { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #d9dce1; text-align: right; vertical-align: top }
.text { text-align: left }
small { display: block; color: #3f454f; font-size: .75rem; white-space: nowrap }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .2rem 1rem }
dd { margin: 0 }
"""


def write_report(report: Report, path: Path) -> Path:
    """Write the page alone if `path` ends in .html, or else a folder with the CSV and JSON too."""
    if path.suffix.lower() != ".html":
        write_atomically(path / "report.json", json.dumps(report.to_json(), indent=2) + "\n")
        for table in report.tables:
            write_atomically(path / f"{table.name}.csv", rows_to_csv(table.flat_rows(), report.facts))
        path /= "report.html"
    write_atomically(path, to_html(report))
    return path


def to_html(report: Report) -> str:
    facts = (
        f"<dt>{escape(name.replace('_', ' '))}</dt><dd>{escape(spell(fact))}</dd>"
        for name, fact in report.facts.items()
        if fact is not None
    )
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(report.title)}</title><style>{_STYLE}</style><h1>{escape(report.title)}</h1>",
        *(f"<p>{escape(finding)}</p>" for finding in report.findings),
        *map(_section, report.tables),
        f"<h2>What was played</h2><dl>{''.join(facts)}</dl></html>\n",
    ]
    return "\n".join(parts)


def _section(table: Table) -> str:
    headings, lines = table.shown()
    plot, picture = table.plot, ""
    if isinstance(plot, Bars):
        picture = plots.bars(table.rows, plot)
    elif isinstance(plot, Curves):
        picture = plots.curves(table.rows, plot)
    head = "".join(
        f"<th{_alignment(cell)}>{escape(heading)}</th>"
        for heading, cell in zip(headings, lines[0], strict=True)
    )
    par = plot.par if isinstance(plot, Grid) else None
    body = "\n".join(f"<tr>{''.join(_cell(cell, par) for cell in line)}</tr>" for line in lines)
    figures = f'<div class="scrolls"><table><tr>{head}</tr>\n{body}</table></div>'
    if isinstance(plot, Curves):
        figures = f"<details><summary>The figures</summary>{figures}</details>"
    return f"<h2>{escape(table.title)}</h2><p>{escape(table.note)}</p>{picture}{figures}"


def _alignment(cell: Cell) -> str:
    return ' class="text"' if isinstance(cell, str) else ""


def _cell(cell: Cell, par: float | None) -> str:
    if not isinstance(cell, Estimate):
        return f"<td{_alignment(cell)}>{escape(spell(cell))}</td>"
    mean, low, high = (format(figure, cell.style) for figure in (cell.mean, cell.low, cell.high))
    return f"<td{'' if par is None else _shade(cell.mean, par)}>{mean}<small>{low} to {high}</small></td>"


def _shade(share: float, par: float) -> str:
    """Blue above par and orange below, which the colour-blind can tell apart."""
    if share > par:
        colour, depth = "47 126 216", (share - par) / (1 - par)
    else:
        colour, depth = "240 127 45", 1 - share / par if par else 0
    return f' style="background: rgb({colour} / {0.55 * depth:.2f})"'
