"""What sources, monitors and files add to a run of a fixed length."""

import shutil

import numpy as np

from . import shapes
from .rig import Case, Rig
from .tables import Tables

BAND = {"from": 0.2, "to": 0.4, "points": 41}
WAVE = {"type": "plane_wave", "direction": [0, 0, 1], "polarization": [1, 0, 0]}


def cells_of(rig: Rig) -> list[int]:
    return [max(side, 6) for side in shapes.near_cube(rig.size(10_000, 100_000) / 6)]


def end_of(rig: Rig) -> float:
    """The time for about 500 steps on a CPU, and four times as many on a GPU."""
    return rig.size(10, 40)


def points(rig: Rig, count: int) -> list[list[float]]:
    at: list[list[float]] = (np.random.default_rng(0).uniform(0.1, 0.9, (count, 3)) * cells_of(rig)).tolist()
    return at


def compare(rig: Rig, tables: Tables, base: Case, changes: dict[str, Case]) -> None:
    """Times are against those of the first change. A run's time leaves out the set-up, and counts the report."""
    folder = rig.scratch / "features.out"
    common = {"band": BAND, "integrator": "ader", "time": {"end": end_of(rig), "local": False}, **base}
    simulations = rig.started([{**common, **change} for change in changes.values()])
    first = 0.0
    for name, simulation in zip(changes, simulations, strict=True):
        shutil.rmtree(folder, ignore_errors=True)
        began = rig.clock()
        summary = simulation.run(folder).summary
        seconds = rig.clock() - began
        first = first or seconds
        tables.add(
            {
                "With": name,
                "Elements": summary["elements"],
                "Steps": summary["steps"],
                "Set-up, wall s": summary["setup_seconds"],
                "Run, s": seconds,
                "Of the first": seconds / first,
                "Stepping, wall s": summary["stepping_seconds"],
                "Written, MB": sum(file.stat().st_size for file in folder.iterdir() if file.is_file()) / 1e6,
            }
        )


def box_of(rig: Rig) -> Case:
    return {"mesh": shapes.box_of_cells(cells_of(rig))}


def sources(rig: Rig, tables: Tables) -> None:
    def dipoles(count: int) -> Case:
        return {"sources": [{"type": "dipole", "at": at, "direction": [0, 0, 1]} for at in points(rig, count)]}

    sides = [f"{axis}{end}" for axis in "xyz" for end in ("min", "max")]
    changes: dict[str, Case] = {
        "Initial fields": {"initial": shapes.WAVES[3]},
        "Metal walls too": {"initial": shapes.WAVES[3], "boundaries": {side: {"conductivity": 1e4} for side in sides}},
        "A dipole": dipoles(1),
        "10 dipoles": dipoles(10),
        "A plane wave": {"sources": [WAVE], "boundaries": dict.fromkeys(sides, "absorbing")},
        "A lumped port": {"ports": [{"type": "lumped", "boundary": "xmin", "direction": [0, 0, 1], "impedance": 1}]},
    }
    compare(rig, tables, box_of(rig), changes)


def monitors(rig: Rig, tables: Tables) -> None:
    cells = np.array(cells_of(rig))
    shape = shapes.lattice(cells_of(rig))
    depth = np.minimum(shape.centres(), cells - shape.centres()).min(axis=1)
    base = {
        "mesh": shape.mesh(pml=depth < 1, body=depth > cells.min() // 2 - 1),
        "pml": {"region": "pml"},
        "materials": {"body": {"epsilon": 2}},
        "sources": [WAVE],
    }
    angles = {"theta": {"from": 0, "to": 180, "points": 37}, "phi": {"from": 0, "to": 350, "points": 36}}
    outputs: dict[str, Case] = {
        "A probe": {"type": "probe", "at": points(rig, 1)},
        "1000 probes": {"type": "probe", "at": points(rig, 1000)},
        "Energy": {"type": "energy"},
        "Cross sections at 41 frequencies": {"type": "cross_sections"},
        "A far field in 1332 directions": {"type": "far_field", "frequencies": [0.3], **angles},
        "All fields at one frequency": {"type": "fields", "frequencies": [0.3]},
    }
    compare(rig, tables, base, {"No output": {}, **{name: {"outputs": [output]} for name, output in outputs.items()}})


def files(rig: Rig, tables: Tables) -> None:
    changes: dict[str, Case] = {
        "No output": {},
        "A snapshot": {"outputs": [{"type": "fields"}]},
        "A checkpoint": {"checkpoint": {"every": "1 h"}},
    }
    compare(rig, tables, {**box_of(rig), "initial": shapes.WAVES[3]}, changes)
