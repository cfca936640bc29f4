"""Relaxation and line impedance."""

import csv
import ctypes
import math
import struct
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tetwave
from tetwave._context import Context
from tetwave._library import Grid, Relaxation, library

from . import ROOT
from .rig import Failed, Report, Rig, Unavailable, require
from .tables import Tables

Cells = NDArray[Any]


def random_grid(side: int, kind: str) -> Cells:
    grid: Cells = np.random.default_rng(0).random((side, side), np.float32).astype(kind, copy=False)
    return grid


def relax_in_c(rig: Rig, grid: Cells, goal: Relaxation) -> tuple[float, Report]:
    """In place. The time is that of the solving, so on a GPU it leaves out the copies."""
    with closing(Context()) as context:
        view, options = Grid(grid.ctypes.data, *grid.shape, grid.itemsize), context.options(rig.backend, rig.threads)
        seconds, report = rig.timed(lambda: context.report(library.tw_relax, context.handle, view, goal, options))
    return seconds if rig.by_cpu_time else report["seconds"], report


def sweep_plainly(rig: Rig, grid: Cells, sweeps: int) -> tuple[float, Cells]:
    built = rig.scratch / f"plain_{grid.dtype}.so"
    real = "float" if grid.itemsize == 4 else "double"
    source = ROOT / "bench/plain_sweep.c"
    rig.spawn(require("cc"), "-O3", "-march=native", "-shared", "-fPIC", f"-DREAL={real}", source, "-o", built)
    sweep, spare = ctypes.CDLL(str(built)).sweep, grid.copy()
    began = rig.clock()
    for _ in range(sweeps):
        sweep(ctypes.c_long(len(grid)), ctypes.c_void_p(grid.ctypes.data), ctypes.c_void_p(spare.ctypes.data))
        grid, spare = spare, grid
    return rig.clock() - began, grid


def time_sweeps(rig: Rig, tables: Tables, side: int, kind: str) -> None:
    sweeps = rig.size(320, 1000)
    updates, grid = 1e-9 * sweeps * (side - 2) ** 2, random_grid(side, kind)
    seconds, _ = relax_in_c(rig, grid, Relaxation(sweeps, 0))
    plain_rate = None
    if rig.by_cpu_time:
        with tables.attempt("the plain loop"):
            plain_seconds, plain = sweep_plainly(rig, random_grid(side, kind), sweeps)
            if not np.array_equal(plain, grid):
                raise Failed("its result differs from tetwave's")
            plain_rate = updates / plain_seconds
    job = f"{sweeps} of {side} x {side}, {kind}"
    tables.add({"Sweeps": job, "Billion updates a second": updates / seconds, "The plain loop's": plain_rate})


def time_limit(rig: Rig, tables: Tables, side: int) -> None:
    grid, path = random_grid(side, "float64"), rig.scratch / "grid.npy"
    np.save(path, grid)
    whole = rig.command("relax", path, "--output", path, "--tolerance=1e-10", *rig.options)
    in_python, _ = rig.timed(lambda: tetwave.relax(grid, tolerance=1e-10, backend=rig.backend, threads=rig.threads))
    seconds, report = relax_in_c(rig, grid, Relaxation(0, 1e-10))
    tables.add(
        {
            "Multigrid to 1e-10": f"{side} x {side}",
            "Cycles": report["cycles"],
            "C, s": seconds,
            "Python, s": in_python,
            "Command, s": whole.seconds,
        }
    )


def relax(rig: Rig, tables: Tables) -> None:
    side = max(16, math.isqrt(rig.size(8192**2, 16384**2)))
    for kind in ("float32", "float64"):
        time_sweeps(rig, tables, side, kind)
    for points in (257, max(16, math.isqrt(rig.size(4096**2, 8192**2))) + 1):
        time_limit(rig, tables, points)


def write_bmp(path: Path, pixels: Cells) -> None:
    """The width is a multiple of 4, so rows need no padding."""
    body = pixels[::-1].astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].tobytes()
    height, width = pixels.shape
    header = struct.pack("<2sI4xIIiiHHII16x", b"BM", 54 + len(body), 54, 40, width, height, 1, 24, 0, len(body))
    path.write_bytes(header + body)


def time_coax(rig: Rig, tables: Tables, across: int) -> None:
    exact = 376.730313 / (2 * math.pi) * math.log(2.5)
    axis = np.arange(across + 12) - (across + 11) / 2
    radius = 2 * np.hypot(axis, axis[:, None]) / across
    pixels, path = np.select([radius < 0.4, radius < 1], [0xFF0000, 0xFFFFFF], 0x00FF00), rig.scratch / "coax.bmp"
    write_bmp(path, pixels)
    words = ["line", path, f"--threads={rig.threads}"]
    runs = [rig.command(*words, "--no-pictures", "--json") for _ in range(3)]
    theirs = None
    if across <= 800:
        with tables.attempt("atlc"):
            theirs = rig.spawn(require("atlc"), "-s", "-S", path).seconds
    tables.add(
        {
            "Coaxial line, pixels across": across,
            "Error of Z0, %": 100 * (runs[0].report()["z0"] / exact - 1),
            "Command, s": min(run.seconds for run in runs),
            "With pictures, s": rig.command(*words).seconds,
            "Python, s": rig.least_seconds(lambda: tetwave.line(pixels, threads=rig.threads)),
            "atlc, s": theirs,
        }
    )


def time_reference_lines(rig: Rig, tables: Tables) -> None:
    if not rig.reference:
        raise Unavailable("give --reference")
    with (rig.reference / "lines/expected.csv").open() as table:
        cases = [case for case in csv.DictReader(table) if "_800" in case["file"]]
    for case in cases:
        words = ["line", rig.reference / "lines" / case["file"], *case["options"].split(), f"--threads={rig.threads}"]
        runs = [rig.command(*words, "--no-pictures", "--json") for _ in range(3)]
        impedance = runs[0].report()["z0" if case["mode"] == "single" else f"z_{case['mode']}"]
        tables.add(
            {
                "Image": case["file"],
                "Error of Z0, %": 100 * (impedance / float(case["exact_z0"]) - 1),
                "Command, s": min(run.seconds for run in runs),
                "atlc's listed error, %": float(case["atlc_error_pct"]),
                "atlc's listed time, s": float(case["atlc_cpu_s"]),
            }
        )


def line(rig: Rig, tables: Tables) -> None:
    for across in (200, 800, 2400):
        time_coax(rig, tables, 4 * max(10, round(across * math.sqrt(rig.scale) / 4)))
    with tables.attempt("the reference lines"):
        time_reference_lines(rig, tables)
