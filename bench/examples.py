"""Whole runs of the examples, through the command."""

import math
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

import tetwave

from . import ROOT, gmsh
from .rig import Failed, Finished, Rig, Unavailable
from .tables import Row, Tables

RING_MODES = [0.118191693734, 0.147431032867, 0.17577937]


def case_files(rig: Rig, usual: list[str] | None = None) -> list[Path]:
    """Those that were asked for, or else the usual ones, or else all."""
    known = {path.stem: path for path in sorted(ROOT.glob("examples/*/*.yaml"))}
    if unknown := [name for name in rig.examples if name not in known]:
        raise Failed(f"there is no example {unknown[0]}; choose from {', '.join(known)}")
    return [known[name] for name in rig.examples or usual or known]


def geometry_of(case: Path) -> Path | None:
    found = re.search(r"^mesh: *(\S+\.geo)", case.read_text(), re.MULTILINE)
    return case.with_name(found[1]) if found else None


def geometries(rig: Rig) -> list[Path]:
    return [geometry for geometry in map(geometry_of, case_files(rig)) if geometry]


def kept_mesh(rig: Rig, case: Path, size: float = 1) -> Path:
    geometry = geometry_of(case)
    if not geometry:
        raise Unavailable("it has no .geo file")
    if re.search("^periodic:", case.read_text(), re.MULTILINE):
        raise Unavailable("only a run from its .geo file ties its periodic sides")
    return gmsh.mesh_file(rig, geometry, size)


def run_example(rig: Rig, case: Path, *settings: str) -> tuple[Finished, tetwave.Result]:
    """As a user would, with Gmsh, where that is installed."""
    if geometry_of(case) and not shutil.which("gmsh"):
        settings += (f"mesh={kept_mesh(rig, case)}",)
    return rig.run(case, *(f"--set={setting}" for setting in settings))


def phases(run: Finished, result: tetwave.Result) -> Row:
    """The summary's times are by the wall, so they serve as shares of the whole."""
    summary, scale = result.summary, run.seconds / run.wall_seconds
    setup, stepping, total = (summary[f"{phase}_seconds"] for phase in ("setup", "stepping", "total"))
    return {
        "Elements": summary["elements"],
        "Whole, s": run.seconds,
        "Mesh and set-up": scale * setup,
        "Stepping": scale * stepping,
        "Records": scale * (total - setup - stepping),
        "Start, report and exit": scale * (run.wall_seconds - total),
        "Stepping, %": round(100 * stepping / run.wall_seconds),
    }


def examples(rig: Rig, tables: Tables) -> None:
    for case in case_files(rig):
        with tables.attempt(case.stem):
            tables.add({"Example": case.stem, **phases(*run_example(rig, case))})


def growth(rig: Rig, tables: Tables) -> None:
    tables.note(
        "Each example as it is and on ten times the elements, for 16 steps of its coarsest level, without Gmsh."
    )
    for case in case_files(rig, ["ring", "dielectric_sphere", "waveguide"]):
        with tables.attempt(case.stem):
            dimension = tetwave.check(kept_mesh(rig, case))["dimension"]
            for size in (1, 10 ** (-1 / dimension)):
                time_first_steps(rig, tables, case, kept_mesh(rig, case, size))


def time_first_steps(rig: Rig, tables: Tables, case: Path, mesh: Path) -> None:
    with tetwave.Simulation(case, settings={"mesh": str(mesh)}, backend=rig.backend, threads=rig.threads) as planned:
        plan = planned.plan()
    end = f"{16 * plan['levels'][-1]['dt']} {plan['units'].get('time', '')}".strip()
    run, result = rig.run(case, f"--set=mesh={mesh}", f"--set=time.end={end}")
    row = phases(run, result)
    tables.add(
        {
            "Example": case.stem,
            **{key: value for key, value in row.items() if key != "Stepping, %"},
            "ns per update": 1e9 * row["Stepping"] / result.summary["element_updates"],
            "Planned MB": (result.summary["host_bytes"] + result.summary["device_bytes"]) / 1e6,
        }
    )


def ring_error(_: Rig, result: tetwave.Result) -> float | None:
    """The worst of three modes' frequencies."""
    found = result["resonances"]["frequency"]
    return max(float(np.abs(found / exact - 1).min(initial=1)) for exact in RING_MODES)


def sphere_error(rig: Rig, result: tetwave.Result) -> float | None:
    """The 2-norm over the spectrum of scattering."""
    if not rig.reference:
        return None
    exact = math.pi * np.loadtxt(rig.reference / "exact/b_dielectric_sphere.csv", delimiter=",", skiprows=1, usecols=2)
    return float(np.linalg.norm(result["cross_sections"]["scattering"] - exact) / np.linalg.norm(exact))


# An example's error, and the settings to try.
ANSWERS: dict[str, tuple[Callable[[Rig, tetwave.Result], float | None], list[list[str]]]] = {
    "ring": (ring_error, [[], ["order=3"]]),
    "dielectric_sphere": (sphere_error, [[], ["integrator=ader", "time.decay=1e-4"]]),
}


def answers(rig: Rig, tables: Tables) -> None:
    for name, (error, trials) in ANSWERS.items():
        for settings in trials:
            with tables.attempt(name):
                run, result = run_example(rig, ROOT / "examples" / name / f"{name}.yaml", *settings)
                label = " ".join([name, *settings])
                tables.add({"Example": label, "Error": error(rig, result), **phases(run, result)})
