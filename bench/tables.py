"""Tables that are printed row by row, and kept as JSON."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tetwave

from .rig import Failed, Unavailable

Row = dict[str, Any]


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value).replace("|", r"\|")


class Tables:
    def __init__(self, path: Path | None) -> None:
        self.failed = self.skipped = False
        self._path = path
        self._sections: list[Row] = []
        self._columns: list[str] = []

    def begin(self, name: str, conditions: str) -> None:
        self._sections.append({"section": name, "conditions": conditions, "rows": [], "notes": []})
        self._columns = []
        print(f"\n## {name}\n\n{conditions}", flush=True)

    def add(self, row: Row) -> None:
        """A row with other columns than the last starts a new table."""
        if list(row) != self._columns:
            self._columns = list(row)
            print(f"\n| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(map(cell_text, row.values()))} |", flush=True)
        self._keep("rows", row)

    def note(self, text: str) -> None:
        self._columns = []
        print(f"\n{text}", flush=True)
        self._keep("notes", text)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        try:
            yield
        except Unavailable as cause:
            self.skipped = True
            self.note(f"Skipped {what}: {cause}.")
        except (Failed, tetwave.Error) as cause:
            self.failed = True
            self.note(f"FAILED {what}: {cause}")

    def _keep(self, key: str, item: object) -> None:
        if self._path and self._sections:
            self._sections[-1][key].append(item)
            self._path.write_text(json.dumps(self._sections, indent=1) + "\n")
