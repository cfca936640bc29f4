"""Reading the snapshots that a `fields` output writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from . import _plots
from ._errors import InputError
from ._library import Reals

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HEADER_BYTES = 1 << 13
APPENDED = b'<AppendedData encoding="raw">\n_'
LENGTH_BYTES = 8
LAGRANGE_TRIANGLE = 69


@dataclass(frozen=True, repr=False, eq=False)
class Snapshot:
    """The fields at one time, or their phasors at one frequency. The other of those two is None.

    `points`, `e` and `h` are [element, node, 3], with the nodes in the order of VTK's Lagrange cells.
    """

    time: float | None
    frequency: float | None
    dimension: int
    points: Reals
    e: NDArray[Any]
    h: NDArray[Any]
    region: NDArray[np.int64]

    def __repr__(self) -> str:
        when = f"frequency {self.frequency:g}" if self.time is None else f"time {self.time:g}"
        return f"<tetwave.Snapshot of {len(self.points)} elements at {when}>"

    def plot(self, component: str = "e") -> "Figure":
        """Draws a 2D field: the size of "e" or "h", or the real part of one of "ex" to "hz"."""
        return _plots.plot_snapshot(self, component)


def read_snapshot(path: Path) -> Snapshot:
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES).partition(APPENDED)[0]
    root = ElementTree.fromstring(header + b"</VTKFile>")
    tags = {tag.attrib["Name"]: tag for tag in root.iter("DataArray")}
    sizes = next(root.iter("Piece")).attrib
    cells, points = int(sizes["NumberOfCells"]), int(sizes["NumberOfPoints"])

    def block(name: str, count: int) -> NDArray[Any]:
        offset = len(header) + len(APPENDED) + int(tags[name].attrib["offset"]) + LENGTH_BYTES
        return np.fromfile(path, tags[name].attrib["type"].lower(), count, offset=offset)

    def vectors(name: str) -> NDArray[Any]:
        if name not in tags:
            return np.asarray(vectors(f"{name}_re") + 1j * vectors(f"{name}_im"))
        return block(name, 3 * points).reshape(cells, -1, 3)

    when = float(tags["TimeValue"].text or "")
    time, frequency = (when, None) if "E" in tags else (None, when)
    dimension = 2 if block("types", 1)[0] == LAGRANGE_TRIANGLE else 3
    return Snapshot(time, frequency, dimension, vectors("Points"), vectors("E"), vectors("H"), block("region", cells))


def stamp_of(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


class SnapshotFiles(Sequence[Snapshot]):
    """The snapshots that a .pvd file lists. Each is read when it is asked for, as all may not fit in memory."""

    def __init__(self, collection: Path) -> None:
        self._paths = [collection.parent / tag.attrib["file"] for tag in ElementTree.parse(collection).iter("DataSet")]
        self._collection, self._stamp = collection, stamp_of(collection)

    def _read(self, path: Path) -> Snapshot:
        if stamp_of(self._collection) != self._stamp:
            raise InputError(
                f"{self._collection} has been replaced or removed since its run; read snapshots before the next run, "
                "or give each run an output folder of its own"
            )
        return read_snapshot(path)

    def __len__(self) -> int:
        return len(self._paths)

    def __iter__(self) -> Iterator[Snapshot]:
        return map(self._read, self._paths)

    @overload
    def __getitem__(self, index: int) -> Snapshot: ...

    @overload
    def __getitem__(self, index: slice) -> list[Snapshot]: ...

    def __getitem__(self, index: int | slice) -> Snapshot | list[Snapshot]:
        if isinstance(index, slice):
            return [self._read(path) for path in self._paths[index]]
        return self._read(self._paths[index])
