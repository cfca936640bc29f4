"""Reading a run's folder into arrays."""

import json
import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import _plots
from ._errors import InputError
from ._library import FilePath, Report
from ._plots import Table
from ._snapshots import Snapshot, SnapshotFiles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1  # of summary.json, and with it of the folder
TYPES = {"point": np.int64, "q_is_lower_bound": np.bool_}


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """What a run gave. `result[name]` is an output's table, and `result[name][column]` one of its columns.

    summary: what summary.json holds.
    tables: a structured array for each CSV file. Two columns X_re and X_im also make the complex column X.
    snapshots: those of each `fields` output.
    ports: with several ports, the result of each one's turn.
    folder: where the files are; None if they were not kept.
    """

    summary: Report
    tables: dict[str, Table]
    snapshots: dict[str, Sequence[Snapshot]]
    ports: tuple["Result", ...]
    folder: Path | None

    def __getitem__(self, name: str) -> Table:
        if name in self.tables:
            return self.tables[name]
        if name in self.snapshots:
            raise KeyError(f'"{name}" is no table; see snapshots["{name}"]')
        in_turns = "; each port's turn has its own, under ports" if self.ports else ""
        raise KeyError(f'there is no table "{name}". The tables: {", ".join(self.tables) or "none"}{in_turns}')

    def __contains__(self, name: object) -> bool:
        return name in self.tables

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __repr__(self) -> str:
        return f"<tetwave.Result with {', '.join([*self.tables, *self.snapshots]) or 'a summary'}>"

    def s_matrix(self, name: str = "s_parameters") -> NDArray[np.complex128]:
        """Gives [frequency, i, j]: the wave out of port i + 1 for a wave into port j + 1."""
        table = self[name]
        columns = [table[column] for column in table.dtype.names or () if re.fullmatch(r"s\d+_?\d+", column)]
        if not columns:
            raise InputError(f'"{name}" is not a table of S-parameters')
        ports = math.isqrt(len(columns))
        return np.reshape(columns, (ports, ports, -1)).T

    def plot(self, *names: str) -> "Figure":
        """Draws these tables, or all, in a new figure of pyplot's."""
        return _plots.plot_tables({name: self[name] for name in names or self.tables}, self.summary["units"])


def read_table(path: Path) -> Table:
    with path.open(encoding="utf-8") as file:
        names = file.readline().strip().split(",")
        has_rows = bool(file.read(1))
    rows = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2) if has_rows else np.empty((0, len(names)))
    pairs = [name.removesuffix("_re") for name in names if name.endswith("_re")]
    table = np.empty(len(rows), [(name, TYPES.get(name, float)) for name in names] + [(x, complex) for x in pairs])
    for name, column in zip(names, rows.T, strict=True):
        table[name] = column
    for name in pairs:
        table[name].real, table[name].imag = table[f"{name}_re"], table[f"{name}_im"]
    return table


def own_files(folder: Path) -> list[Path]:
    """A run lists its files, so the user's are left alone. A copy may lack some, or that hidden list."""
    listing = folder / ".tetwave-files"
    if not listing.exists():
        return sorted(folder.iterdir())
    return [path for name in listing.read_bytes().splitlines() if (path := folder / os.fsdecode(name)).is_file()]


def read_summary(folder: Path) -> Report:
    path = folder / "summary.json"
    if not path.is_file():
        raise InputError(f"{folder} has no summary.json; give the output folder of a finished run")
    try:
        summary: Report = json.loads(path.read_bytes())
        found, version = summary["format"], summary["version"]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or is not from tetwave; run the case again") from None
    if found != FORMAT:
        raise InputError(f"{path} has format {found}, and this package reads format {FORMAT}; use tetwave {version}")
    return summary


def read_results(folder: Path, lasting: bool) -> Result:
    summary = read_summary(folder)
    files = own_files(folder)
    series = {path.stem: SnapshotFiles(path) for path in files if path.suffix == ".pvd"}
    return Result(
        summary=summary,
        tables={path.stem: read_table(path) for path in files if path.suffix == ".csv"},
        snapshots={name: snapshots if lasting else list(snapshots) for name, snapshots in series.items()},
        ports=tuple(read_results(folder / f"port{turn + 1}", lasting) for turn in range(summary.get("turns", 0))),
        folder=folder if lasting else None,
    )


def load(folder: FilePath) -> Result:
    """Reads the results of a finished run, which may have been the command's."""
    return read_results(Path(folder).absolute(), lasting=True)
