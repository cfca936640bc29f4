"""Relaxing a grid, and finding a transmission line's constants."""

import os
import re
from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _plots
from ._context import Context, Follower
from ._errors import InputError
from ._library import Dielectric, FilePath, Grid, Image, Reals, Relaxation, as_array, c_text, library, whole_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WHITE = 0xFFFFFF


def relax(
    grid: ArrayLike,
    *,
    sweeps: int | None = None,
    tolerance: float | None = None,
    backend: str = "auto",
    threads: int | None = None,
    progress: Follower | None = None,
) -> NDArray[np.floating[Any]]:
    """Returns a copy of the grid after some sweeps, or at their limit to a tolerance. Its border stays fixed.

    A sweep sets each inner cell to 0.2 * (west + centre + east + north + south). A float32 grid stays so, and other
    real ones become float64.
    """
    if (sweeps is None) == (tolerance is None):
        raise InputError(f"give either sweeps or a tolerance{'' if sweeps is None else ', not both'}")
    if tolerance == 0:
        raise InputError("the tolerance cannot be 0; give a number between 0 and 1, such as 1e-10")
    given = as_array("the grid", grid)
    if given.ndim != 2 or given.dtype.kind not in "fiub":
        raise InputError(f"the grid has the shape {given.shape} and the type {given.dtype}; give rows of real numbers")
    cells: NDArray[Any] = np.array(given, np.float32 if given.dtype.char == "f" else np.float64, order="C")
    goal = Relaxation(whole_number("sweeps", sweeps or 0, 0, 64), tolerance or 0)
    with closing(Context()) as context:
        view = Grid(cells.ctypes.data, *cells.shape, cells.itemsize)
        options = context.options(backend, threads)
        context.call(library.tw_relax, context.handle, view, goal, options, None, follower=progress)
    return cells


class Line(dict[str, float]):
    """A line's constants, under the keys of `tetwave line --json`.

    potentials: the volts at [mode, row, column], for an array; a coupler has an odd and an even mode.
    """

    potentials: Reals | None = None

    def plot(self) -> "Figure":
        if self.potentials is None:
            raise InputError("a file's potentials are not kept; give the image as an array, or give an output folder")
        return _plots.plot_potentials(self.potentials)


def pixels_of(image: ArrayLike) -> NDArray[np.uint32]:
    given = as_array("the image", image)
    has_channels = given.ndim == 3 and given.shape[2] in (3, 4)
    if has_channels and given.dtype.kind == "f" and np.all((given >= 0) & (given <= 1)):
        given = np.round(255 * given).astype(np.uint8)  # as matplotlib reads a PNG file
    is_whole = given.dtype.kind in "iu" and (given.ndim == 2 or has_channels)
    if not is_whole or given.min(initial=0) < 0 or int(given.max(initial=0)) > (255 if has_channels else WHITE):
        raise InputError(
            f"the image of shape {given.shape} and type {given.dtype} holds no colours; give [row, column] of "
            "0xrrggbb, or [row, column, 3] of red, green and blue from 0 to 255"
        )
    if has_channels:
        given = given[..., 0].astype(np.uint32) << 16 | given[..., 1].astype(np.uint32) << 8 | given[..., 2]
    return np.require(given, np.uint32, ["C", "A"])


def colour_of(colour: str | int) -> int:
    if isinstance(colour, str) and re.fullmatch("#?[0-9a-fA-F]{6}", colour):
        return int(colour[-6:], 16)
    if isinstance(colour, int | np.integer) and 0 <= colour <= WHITE:
        return int(colour)
    raise InputError(f'{colour!r} is not a colour; give one as 0xf9e77d or "f9e77d"')


def line(
    image: FilePath | ArrayLike,
    dielectrics: Mapping[Any, float] | None = None,
    *,
    output: FilePath | None = None,
    threads: int | None = None,
) -> Line:
    """Finds a transmission line's constants from its cross-section, in atlc's colours.

    image: [row, column] of 0xrrggbb, [row, column, 3] of red, green and blue, or the path of a BMP or PNG file.
    dielectrics: relative permittivities by colour.
    output: a folder for the pictures of a file.
    """
    rows = [Dielectric(colour_of(colour), epsilon) for colour, epsilon in (dielectrics or {}).items()]
    with closing(Context()) as context:
        shared = (Dielectric * len(rows))(*rows), len(rows), context.options("cpu", threads)
        if isinstance(image, str | os.PathLike):
            folder = None if output is None else c_text(output)
            return Line(context.report(library.tw_line_file, context.handle, c_text(image), *shared, folder))
        if output is not None:
            raise InputError("the output folder is for a file's pictures; for an array, call plot() on the result")
        pixels = pixels_of(image)
        potentials = np.empty((2, *pixels.shape))
        view = Image(pixels.ctypes.data, pixels.shape[1], pixels.shape[0])
        result = Line(context.report(library.tw_line, context.handle, view, *shared, potentials.ctypes.data))
    result.potentials = potentials[: int(result["conductors"]) - 1]
    return result
