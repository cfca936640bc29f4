"""The speed of stepping alone."""

import itertools

import numpy as np

import tetwave

from . import bandwidth, gmsh, shapes
from .rig import Case, Rig
from .shapes import box, elements_for, filled
from .tables import Row, Tables

INTEGRATORS = {"ader": "ADER", "lserk": "Runge-Kutta"}
GLOBAL_STEP = {"end": 1e4, "local": False}


def large_dof(rig: Rig) -> int:
    """As in `tetwave bench`."""
    return rig.size(30e6, 80e6)


def plain_kernels(rig: Rig, tables: Tables, dimension: int) -> None:
    methods = list(itertools.product(INTEGRATORS, ["single", "double"]))
    peak = bandwidth.measured(rig)
    tables.note(f"GDOF/s per pass in {dimension}D, and the share of the measured bandwidth, {peak / 1e9:.0f} GB/s.")
    most = rig.size(1e6, 2.5e6)  # far beyond the caches at any order
    boxes = [box(min(most, elements_for(large_dof(rig), order, dimension)), dimension) for order in rig.orders]
    speeds = rig.speeds(
        [
            filled(mesh, dimension, order=order, precision=precision, integrator=integrator)
            for order, mesh in zip(rig.orders, boxes, strict=True)
            for integrator, precision in methods
        ]
    )
    for order in rig.orders:
        row: Row = {"Order": order}
        for (integrator, precision), speed in zip(methods, speeds, strict=False):
            name = f"{INTEGRATORS[integrator]}, {precision}"
            row[name] = speed.gdof
            row[f"{name}, %"] = round(100 * speed.updates_per_second * bandwidth.bytes_per_update(speed.plan) / peak)
        tables.add(row)


def kernels(rig: Rig, tables: Tables) -> None:
    plain_kernels(rig, tables, 3)


def triangles(rig: Rig, tables: Tables) -> None:
    plain_kernels(rig, tables, 2)


def sizes(rig: Rig, tables: Tables) -> None:
    counts = [elements_for(large_dof(rig), 4), *(rig.size(n, 10 * n) for n in (10_000, 3000, 1000, 384, 100))]
    speeds = list(rig.speeds([filled(box(count), integrator="ader") for count in counts]))
    for speed in speeds:
        tables.add(
            {
                "Elements of order 4": speed.plan["elements"],
                "GDOF/s": speed.gdof,
                "Of the largest's": speed.gdof / speeds[0].gdof,
                "Step, µs": 1e6 * speed.step_seconds,
            }
        )


def cases_by_kind(elements: int) -> dict[str, Case]:
    """All elements are of the kind, but for the few that a PML must enclose."""
    cells = [max(side, 4) for side in shapes.near_cube(elements / 6)]
    straight = shapes.lattice(cells)
    outer = np.abs(straight.centres() - np.array(cells) // 2).max(axis=1) > 1
    whole = straight.mesh(all=np.arange(len(straight.elements)))
    pole = {"strength": 1, "frequency": 0.2, "damping": 0.02}
    return {
        "Plain": filled(whole),
        "Tensor": filled(whole, materials={"all": {"epsilon": [2, 3, 4]}}),
        "Conducting": filled(whole, materials={"all": {"conductivity": 1e-3}}),
        "One Lorentz pole": filled(whole, materials={"all": {"lorentz": [pole]}}),
        "Curved": filled(shapes.curved(straight).mesh()),
        "PML": filled(straight.mesh(pml=outer), pml={"region": "pml"}),
    }


def kinds(rig: Rig, tables: Tables) -> None:
    tables.note("Order 4 in single precision, with one time level. The cost is that of an update over a plain one's.")
    cases = cases_by_kind(rig.size(30_000, 200_000))
    speeds = rig.speeds(
        [{**case, "integrator": name, "time": GLOBAL_STEP} for case in cases.values() for name in INTEGRATORS]
    )
    plain: dict[str, float] = {}
    for kind in cases:
        row: Row = {"Elements": kind}
        for name, speed in zip(INTEGRATORS.values(), speeds, strict=False):
            row[f"{name}, GDOF/s"] = speed.gdof
            row[f"{name}, cost"] = plain.setdefault(name, speed.gdof) / speed.gdof
        tables.add(row)


def meshes(rig: Rig, tables: Tables) -> None:
    count = elements_for(large_dof(rig), 4)
    choices: dict[str, object] = {
        "Box": box(count),
        "Box, moved and numbered at random": shapes.scrambled(shapes.lattice(shapes.near_cube(count / 6))).mesh(),
    }
    with tables.attempt("Gmsh's mesh"):
        choices["Gmsh"] = shapes.mirrored(gmsh.tile(rig, "even"), count).mesh()
    speeds = list(rig.speeds([filled(mesh, integrator="ader", time=GLOBAL_STEP) for mesh in choices.values()]))
    for name, speed in zip(choices, speeds, strict=True):
        tables.add(
            {
                "Mesh, at order 4": name,
                "Elements": speed.plan["elements"],
                "GDOF/s": speed.gdof,
                "Of the box's": speed.gdof / speeds[0].gdof,
            }
        )


def levels(rig: Rig, tables: Tables) -> None:
    tables.note("Gmsh's meshes at order 4. The predicted gain is that in the number of updates.")
    tiles = {name: gmsh.tile(rig, name) for name in gmsh.TILES}
    choices = [(name, count) for count in (1, rig.size(1e5, 1e6)) for name in tiles]
    grids = [shapes.mirrored(tiles[name], count).mesh() for name, count in choices]
    speeds = rig.speeds(
        [filled(mesh, integrator="ader", time={"end": 1e4, "local": on}) for mesh in grids for on in (False, True)]
    )
    rates = []
    for (name, _), alike, local in zip(choices, speeds, speeds, strict=False):
        rates.append(local.gdof)
        gain = alike.seconds_per_time / local.seconds_per_time
        tables.add(
            {
                "Mesh": name,
                "Elements": local.plan["elements"],
                "Levels": len(local.plan["levels"]),
                "One step for all, GDOF/s": alike.gdof,
                "Local steps, GDOF/s": local.gdof,
                "Gain": gain,
                "Predicted": gain * alike.gdof / local.gdof,
                "Seconds per unit of time": local.seconds_per_time,
            }
        )
    for name, mesh, rate in zip(tiles if rig.on_gpu else [], grids, rates, strict=False):
        with tetwave.Simulation(filled(mesh, integrator="ader"), backend="cpu", threads=1) as simulation:
            core = rig.speed(simulation).gdof
        tables.add({"Small mesh, with local steps": name, "One core, GDOF/s": core, "The GPU's gain": rate / core})
