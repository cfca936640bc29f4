"""Runs on periodic cells and in curved cavities."""

from pathlib import Path

import numpy as np
import pytest
from harness import fields_of, needs_gmsh, refusal, report, run, table, tetwave, write_case

# A plane wave along (1, 2, 0), which repeats in the unit square.
PHASE = "cos(2*pi*(x + 2*y - sqrt(5)*t))"
OBLIQUE = {"ez": PHASE, "hx": f"2/sqrt(5)*{PHASE}", "hy": f"-{PHASE}/sqrt(5)"}


def travelling(mesh, axes, exact=OBLIQUE):
    initial = {field: formula.replace("*t)", "*0)") for field, formula in exact.items()}
    outputs = [{"type": "error", "exact": exact}]
    return {"mesh": mesh, "periodic": axes, "initial": initial, "outputs": outputs, "precision": "double"}


def error_of(**keys):
    run(**keys)
    return table("error")["l2"][0]


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_wave_through_periodic_sides_converges(dimension):
    """In 3D the cell is one element thick along z."""
    errors = []
    for cells in (6, 12):
        box = {"min": [0] * dimension, "max": [1, 1, 0.1][:dimension], "cells": [cells, cells, 1][:dimension]}
        errors.append(error_of(**travelling({"box": box}, list("xyz"[:dimension])), time={"end": 0.5}))
    assert np.log2(errors[0] / errors[1]) > 3.7


def test_one_cell_may_be_its_own_neighbour():
    wave = dict.fromkeys(("ex", "hy"), "cos(2*pi*(z - 1*t))")
    mesh = {"box": {"min": [0] * 3, "max": [1] * 3, "cells": [1] * 3}}
    assert error_of(**travelling(mesh, ["x", "y", "z"], wave), order=8, time={"end": 1}) < 1e-3


@needs_gmsh
def test_a_curved_cell_with_unlike_sizes_gives_the_wave_on_any_ranks():
    Path("cell.geo").write_text("""
        SetFactory("OpenCASCADE");
        Rectangle(1) = {0, 0, 0, 1, 1}; Disk(2) = {0.4, 0.5, 0, 0.25};
        BooleanFragments{Surface{:}; Delete;}{}
        Field[1] = MathEval; Field[1].F = "0.05 + 0.05 * x"; Background Field = 1;
    """)
    alone = error_of(**travelling("cell.geo", ["x", "y"]), order=5)
    assert alone < 2e-5
    tetwave("run", "case.yaml", "--output", "ranks", "--threads", 1, ranks=3)
    assert table("error", "ranks")["l2"][0] == pytest.approx(alone, rel=1e-6)


def test_a_wall_on_a_periodic_side_is_refused():
    case = write_case(periodic=["x"], boundaries={"xmax": "absorbing"})
    assert '"xmax" lies on periodic sides' in refusal("check", case)


@needs_gmsh
def test_probes_and_errors_follow_a_curved_wall():
    """The TE mode with E = j1(k r) sin(theta) along phi; the second probe lies outside the straight faces."""
    Path("ball.geo").write_text('SetFactory("OpenCASCADE"); Sphere(1) = {0, 0, 0, 1};\n')
    k = 4.493409457909064
    kr = f"({k}*sqrt(x^2 + y^2 + z^2))"
    radial = f"(sin({kr}) - {kr}*cos({kr}))/{kr}^3"
    mode = {"ex": f"-y*{radial}", "ey": f"x*{radial}"}
    points = np.array([[0.3, 0.2, 0.1], [0.6, 0.797, 0.01]])
    outputs = [{"type": "error", "exact": mode}, {"type": "probe", "at": points.tolist()}]
    result = run(mesh="ball.geo", order=4, initial=mode, time={"end": 2 * np.pi / k}, outputs=outputs)
    assert table("error")["l2"][0] < 1e-3 * np.sqrt(2 * result["energy_start"])
    r = k * np.linalg.norm(points, axis=1)
    exact = np.cross([0, 0, 1], points) * ((np.sin(r) - r * np.cos(r)) / r**3)[:, None]
    assert fields_of(table("probe"))[-2:, :3] == pytest.approx(exact, abs=1e-4)


@needs_gmsh
@pytest.mark.parametrize("steps", [20_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("dimension", "order"), [(2, 4), (3, 3)])
def test_energy_does_not_grow_in_a_curved_graded_cavity(dimension, order, steps):
    """Sizes fall towards one point of the wall."""
    Path("cavity.geo").write_text(f"""
        SetFactory("OpenCASCADE"); {"Sphere" if dimension == 3 else "Disk"}(1) = {{0, 0, 0, 1}};
        MeshSize{{Point{{:}}}} = 1; Mesh.MeshSizeExtendFromBoundary = 0;
        Field[1] = MathEval; Field[1].F = "0.1 + 0.6 * Sqrt((x - 1)^2 + y^2 + z^2)"; Background Field = 1;
    """)
    keys = {"mesh": "cavity.geo", "order": order, "initial": {"ez": "(1 - x^2 - y^2 - z^2) * exp(x + y/2)"}}
    end = steps * report("check", write_case(**keys))["dt"]
    result = run(time={"end": end}, outputs=[{"type": "energy", "every": end / 50}], **keys)
    energy = table("energy")["energy"]
    assert result["element_updates"] < 0.8 * result["elements"] * result["steps"]
    assert energy[-1] > 0.05 * energy[0]  # the coarse mesh damps all but the lowest modes
    assert np.all(energy[1:] <= (1 + 1e-5) * np.minimum.accumulate(energy)[:-1])
