"""Pictures of results. matplotlib is imported only when one is drawn."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ._snapshots import Snapshot

Table = NDArray[Any]
Units = Mapping[str, str]

MOST_LABELS = 12
DECIBEL_RANGE = 60
COMPONENTS = ("e", "h", "ex", "ey", "ez", "hx", "hy", "hz")
UNIT_OF_COLUMN = {"scattering": "cross_section"}


def new_figure(rows: int, height: float = 3.2) -> tuple["Figure", list["Axes"]]:
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("plots need matplotlib; install it with: pip install matplotlib") from error
    figure, panels = pyplot.subplots(rows, squeeze=False, figsize=(7, height * rows), layout="constrained")
    return figure, list(panels[:, 0])


def with_unit(quantity: str, units: Units) -> str:
    return quantity.replace("_", " ") + (f" ({units[quantity]})" if quantity in units else "")


def columns_of(table: Table) -> tuple[str, ...]:
    return table.dtype.names or ()


def decibels(power: NDArray[Any]) -> NDArray[Any]:
    result: NDArray[Any] = 10 * np.log10(np.maximum(power, np.finfo(float).tiny))
    return result


def draw_probe(axes: "Axes", table: Table, units: Units) -> None:
    """Shows the components of E that are not lost beside the largest, or those of H where there is no E."""
    along = columns_of(table)[0]
    field = "e" if any(table[f"e{axis}"].any() for axis in "xyz") else "h"
    peaks = {field + axis: np.abs(table[field + axis]).max(initial=0) for axis in "xyz"}
    points = np.unique(table["point"])
    for point in points[:MOST_LABELS]:
        rows = table[table["point"] == point]
        for name in (name for name, peak in peaks.items() if peak >= 0.01 * max(peaks.values())):
            values = np.abs(rows[name]) if along == "frequency" else rows[name]
            axes.plot(rows[along], values, label=f"{name} at point {point}" if len(points) > 1 else name)
    axes.set(xlabel=with_unit(along, units), ylabel=with_unit(field, units))


def draw_resonances(axes: "Axes", table: Table, units: Units) -> None:
    for is_bound, marker, label in ((False, "o", "Q"), (True, "^", "Q is at least")):
        rows = table[table["q_is_lower_bound"] == is_bound]
        if len(rows):
            axes.semilogy(rows["frequency"], rows["q"], marker, label=label)
    axes.set(xlabel=with_unit("frequency", units), ylabel="Q")


def draw_far_field(axes: "Axes", table: Table, units: Units) -> None:
    """Shows cuts along the coordinate that has the most values, at a few values of the others."""
    quantity = "rcs" if "rcs" in columns_of(table) else "directivity"
    fixed = ["theta", "phi", "frequency"]
    along = max(fixed, key=lambda name: len(np.unique(table[name])))
    fixed.remove(along)
    cuts = np.unique(table[fixed])
    for cut in cuts[:: -(-len(cuts) // MOST_LABELS)]:
        rows = table[(table[fixed[0]] == cut[0]) & (table[fixed[1]] == cut[1])]
        label = ", ".join(f"{name} {cut[name]:g}" for name in fixed)
        axes.plot(rows[along], decibels(rows[quantity]), "-" if len(rows) > 1 else "o", label=label)
    peak = decibels(table[quantity].max())
    axes.set_ylim(max(axes.get_ylim()[0], peak - DECIBEL_RANGE), peak + 3)
    axes.set(xlabel=with_unit(along, {**units, "theta": "degrees", "phi": "degrees"}), ylabel=f"{quantity} (dB)")


def draw_waves(axes: "Axes", table: Table, units: Units) -> None:
    for name in columns_of(table):
        if table[name].dtype.kind == "c":
            axes.plot(table["frequency"], decibels(np.abs(table[name]) ** 2), label=name)
    axes.set_ylim(max(axes.get_ylim()[0], -2 * DECIBEL_RANGE), None)
    axes.set(xlabel=with_unit("frequency", units), ylabel="dB")


def draw_columns(axes: "Axes", table: Table, units: Units) -> None:
    along, *names = columns_of(table)
    for name in names:
        axes.plot(table[along], table[name], "-" if len(table) > 1 else "o", label=name)
    quantity = UNIT_OF_COLUMN.get(names[0], names[0] if len(names) == 1 else "")
    axes.set(xlabel=with_unit(along, units), ylabel=with_unit(quantity, units))


# A column that tells each kind of table from those after it.
DRAWERS = {"point": draw_probe, "q": draw_resonances, "theta": draw_far_field}


def plot_tables(tables: Mapping[str, Table], units: Units) -> "Figure":
    if not tables:
        raise InputError("there is no table to plot; give the case an output")
    figure, panels = new_figure(len(tables))
    for axes, (name, table) in zip(panels, tables.items(), strict=True):
        is_complex = table[columns_of(table)[-1]].dtype.kind == "c"
        drawers = (drawer for column, drawer in DRAWERS.items() if column in columns_of(table))
        next(drawers, draw_waves if is_complex else draw_columns)(axes, table, units)
        axes.set_title(name, parse_math=False)
        axes.grid(alpha=0.3)
        if 0 < len(axes.lines) <= 3 * MOST_LABELS:
            axes.legend(fontsize="small", ncols=1 + len(axes.lines) // 9)
    return figure


def plot_snapshot(snapshot: "Snapshot", component: str) -> "Figure":
    if snapshot.dimension != 2:
        raise InputError("only a 2D snapshot can be drawn; open the .pvd file in ParaView, or use Simulation.sample")
    if component not in COMPONENTS:
        raise InputError(f'there is no component "{component}"; give one of {", ".join(COMPONENTS)}')
    figure, (axes,) = new_figure(1, height=5.5)
    from matplotlib.tri import Triangulation

    # The nodes' places in a typical element show how to cut all of them into small triangles.
    points = snapshot.points[..., :2]
    edges = points[:, 1:3] - points[:, :1]
    local = np.linalg.solve(edges.transpose(0, 2, 1), (points - points[:, :1]).transpose(0, 2, 1))
    order = (math.isqrt(8 * points.shape[1] + 1) - 3) // 2
    u, v = np.round(order * np.median(local, axis=0))
    pattern = Triangulation(u + v / 2, v * 0.75**0.5).triangles
    triangles = (pattern + points.shape[1] * np.arange(len(points))[:, None, None]).reshape(-1, 3)

    vectors = (snapshot.e if component[0] == "e" else snapshot.h).reshape(-1, 3)
    is_signed = len(component) == 2
    values = vectors[:, "xyz".index(component[1])].real if is_signed else np.linalg.norm(vectors, axis=1)
    peak = np.abs(values).max() or 1
    colours, least = ("RdBu_r", -peak) if is_signed else ("inferno", 0)
    x, y = points.reshape(-1, 2).T
    picture = axes.tripcolor(
        Triangulation(x, y, triangles), values, shading="gouraud", cmap=colours, vmin=least, vmax=peak
    )
    figure.colorbar(picture, label=component if is_signed else f"|{component.upper()}|")
    axes.set(aspect="equal", xlabel="x", ylabel="y")
    return figure


def plot_potentials(potentials: NDArray[Any]) -> "Figure":
    figure, panels = new_figure(len(potentials), height=4.5)
    for axes, potential, title in zip(panels, potentials, ("odd", "even") if len(panels) > 1 else ("",), strict=True):
        figure.colorbar(axes.imshow(potential, cmap="RdBu_r", vmin=-1, vmax=1), label="potential (V)")
        axes.set_title(title)
    return figure
