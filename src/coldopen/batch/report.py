"""One account of a whole batch: as JSON, as a spreadsheet and as a page."""

import csv
import io
import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from coldopen.batch.places import Place, mirrored, staging
from coldopen.batch.work import Outcome
from coldopen.core.spans import clock
from coldopen.store.outputs import RECORDS, write_editable

_NAMES = ("report.json", "report.csv", "index.html")
_COLUMNS = ("film", "status", "title", "language", "duration", "seconds", "folder", "error")
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_report(outcomes: Sequence[Outcome], output: Place, name: str) -> None:
    texts = _as_json(outcomes), _as_csv(outcomes), _as_page(outcomes, name)

    def write(folder: Path) -> None:
        for file, text in zip(_NAMES, texts, strict=True):
            write_editable(folder / file, text)

    if output.local:
        return write(output.local)
    ours = [*_NAMES, *(f"{RECORDS}/{file}.written" for file in _NAMES)]
    present = [file for file in ours if output.system.exists((output / file).path)]
    with staging() as stage, mirrored(output, stage, present) as folder:
        return write(folder)


def _as_json(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    totals = {status: counts[status] for status in ("done", "failed", "waiting")}
    films = [asdict(outcome) for outcome in outcomes]
    return json.dumps({**totals, "films": films}, indent=2, ensure_ascii=False) + "\n"


def _as_csv(outcomes: Sequence[Outcome]) -> str:
    """With a byte-order mark, without which Excel does not read it as UTF-8."""
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    table.writerow([*_COLUMNS, "warnings"])
    for outcome in outcomes:
        cells = [*(getattr(outcome, column) for column in _COLUMNS), " ".join(outcome.warnings)]
        table.writerow(f"'{c}" if str(c).lstrip(" ").startswith(_FORMULA) else c for c in cells)
    return "\ufeff" + text.getvalue()


def _as_page(outcomes: Sequence[Outcome], name: str) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"clock": clock, "link": lambda path: quote(os.fsencode(path))}
    template = environment.from_string((files(__package__) / "index.html").read_text("utf-8"))
    return template.render(name=name, outcomes=outcomes)
