"""The one table: weighted means with bootstrap intervals, as Markdown, JSON, CSV and plots."""

import csv
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path

import numpy as np

from coldopen.lab.formats import write_json
from coldopen.store.files import atomic, write_text

RESAMPLES = 2000


@dataclass(frozen=True)
class Measure:
    table: str
    method: str
    unit: str  # what is resampled: a film, or a viewer
    metric: str
    value: float
    weight: float = 1.0


@dataclass(frozen=True)
class Cell:
    table: str
    method: str
    metric: str
    mean: float
    low: float  # of the 95% interval
    high: float
    units: int

    def text(self, digits: int) -> str:
        mean, low, high = (f"{value:.{digits}f}" for value in (self.mean, self.low, self.high))
        return f"{mean} [{low}, {high}]" if self.units > 1 else mean


def summarize(measures: Iterable[Measure]) -> list[Cell]:
    """Units are resampled whole, and in the same way for every method."""
    groups: dict[tuple[str, str, str], dict[str, np.ndarray]] = defaultdict(dict)
    for m in measures:
        units = groups[m.table, m.method, m.metric]
        units[m.unit] = units.get(m.unit, 0) + np.array([m.value * m.weight, m.weight])
    cells = []
    for key, units in groups.items():
        sums, weights = np.array([units[unit] for unit in sorted(units)]).T
        draws = np.random.default_rng(0).integers(len(units), size=(RESAMPLES, len(units)))
        low, high = np.percentile(sums[draws].sum(1) / weights[draws].sum(1), [2.5, 97.5]).tolist()
        cells.append(Cell(*key, float(sums.sum() / weights.sum()), low, high, len(units)))
    return cells


def _tables(cells: Sequence[Cell]) -> dict[str, dict[str, dict[str, Cell]]]:
    """By table, metric and method."""
    tables: dict[str, dict[str, dict[str, Cell]]] = defaultdict(lambda: defaultdict(dict))
    for cell in cells:
        tables[cell.table][cell.metric][cell.method] = cell
    return tables


def _methods(metrics: dict[str, dict[str, Cell]]) -> list[str]:
    return list(dict.fromkeys(method for column in metrics.values() for method in column))


def markdown(cells: Sequence[Cell]) -> str:
    blocks = []
    for title, metrics in _tables(cells).items():
        rows = [["Method", "n", *metrics]]
        largest = [max(abs(cell.mean) for cell in column.values()) for column in metrics.values()]
        digits = [3 if value <= 1 else 2 for value in largest]
        for method in _methods(metrics):
            own = [column.get(method) for column in metrics.values()]
            name = re.sub(r"([\\|<\[*`])", r"\\\1", " ".join(method.split()))
            units = max(cell.units for cell in own if cell)
            texts = (cell.text(d) if cell else "-" for cell, d in zip(own, digits, strict=True))
            rows.append([name, str(units), *texts])
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
        blocks.append(f"## {title}\n\n" + "\n".join(lines) + "\n")
    return "\n".join(blocks)


def as_csv(cells: Sequence[Cell]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(field.name for field in fields(Cell))
    for cell in cells:
        table, method, *rest = astuple(cell)
        writer.writerow([table, re.sub(r"^(?=[=+\-@\s])", "'", method), *rest])  # never a formula
    return text.getvalue()


def file_name(text: str) -> str:
    name = re.sub(r"[^\w+=.-]+", "_", text).strip("._")
    return name if len(name) <= 80 else f"{name[:70]}-{zlib.crc32(text.encode()):08x}"


def write_tables(measures: Sequence[Measure], folder: Path) -> list[Cell]:
    cells = summarize(measures)
    write_text(folder / "table.md", markdown(cells))
    write_text(folder / "table.csv", as_csv(cells))
    write_json(folder / "table.json", [asdict(cell) for cell in cells])
    write_json(folder / "measures.json", [asdict(measure) for measure in measures])
    for title, metrics in _tables(cells).items():
        _plot(title, metrics, folder / "plots" / f"{file_name(title.lower())}.png")
    return cells


def _plot(title: str, metrics: dict[str, dict[str, Cell]], path: Path) -> None:
    """A panel for each metric, with a point and its interval for each method."""
    from matplotlib.figure import Figure

    methods = _methods(metrics)
    size = (2 + 0.07 * max(map(len, methods)) + 1.8 * len(metrics), 1.2 + 0.3 * len(methods))
    figure = Figure(size, layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for panel, (metric, column) in zip(panels, metrics.items(), strict=True):
        rows, cells = [methods.index(method) for method in column], column.values()
        panel.hlines(rows, [cell.low for cell in cells], [cell.high for cell in cells])
        panel.plot([cell.mean for cell in cells], rows, "o")
        panel.set_xlabel(metric)
        panel.grid(alpha=0.3)
    panels[0].set_yticks(range(len(methods)), methods, parse_math=False)
    panels[0].set_ylim(len(methods) - 0.5, -0.5)
    with atomic(path) as temporary:
        figure.savefig(temporary, dpi=110)
