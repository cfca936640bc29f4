"""Resonances against closed forms."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from harness import (
    LIGHT_SPEED,
    launcher,
    needs_gmsh,
    run,
    run_example,
    summary,
    table,
    tetwave,
    write_case,
)

SIDES = (1, 0.8, 0.6)
BUMP = "exp(-20*((x-0.3)^2+(y-0.27)^2))"


def box(*cells):
    return {"box": {"min": [0] * len(cells), "max": SIDES[: len(cells)], "cells": cells}}


def cavity(least=0.7, most=1.7, **keys):
    case = {"mesh": box(4, 3), "order": 5, "band": {"from": least, "to": most}, "time": {}, "initial": {}}
    return case | {"outputs": [{"type": "resonances"}]} | keys


def box_modes(dimension, least, most, waves=2):
    """The distinct frequencies of the modes that vary along at least so many axes."""
    counts = [n for n in itertools.product(range(16), repeat=dimension) if np.count_nonzero(n) >= waves]
    frequencies = np.unique(np.linalg.norm(np.divide(counts, SIDES[:dimension]), axis=1).round(12)) / 2
    return frequencies[(least < frequencies) & (frequencies < most)]


def modes(*words, **keys):
    assert run(*words, **keys)["warnings"] == []
    return table("resonances")


@pytest.mark.parametrize(
    ("keys", "exact"),
    [
        ({"mesh": box(3, 3, 2), "order": 4, "most": 1.48}, box_modes(3, 0.7, 1.48)),
        ({"polarization": "hz", "least": 0.2}, box_modes(2, 0.2, 1.7, waves=1)),
        ({"initial": {"ez": BUMP}}, box_modes(2, 0.7, 1.7)),
        ({"mesh": box(9, 7), "least": 3.05, "most": 4.6}, box_modes(2, 3.05, 4.6)),
        ({"least": 0.85, "most": 1.15}, []),
    ],
)
def test_a_lossless_box_shows_all_its_modes_and_no_others(keys, exact):
    rows = modes(**cavity(**keys))
    assert summary()["ended_by"] == "converged"
    assert rows["frequency"] == pytest.approx(exact, rel=1e-5)
    assert np.all(rows["q_is_lower_bound"] == 1)
    assert np.all(rows["q"] > 1e4)


@pytest.mark.parametrize("q", [4, 100, 1e4])
def test_a_conducting_filling_gives_its_q(q):
    undamped = box_modes(2, 0.7, 1.7)
    decay = undamped[0] / (2 * q)
    rows = modes(**cavity(materials={"box": {"conductivity": 4 * np.pi * decay}}))
    exact = np.sqrt(undamped**2 - decay**2)
    assert rows["frequency"] == pytest.approx(exact, rel=1e-5)
    assert rows["q"][:2] == pytest.approx(exact[:2] / (2 * decay), rel=2e-3)
    assert np.all(rows["q_is_lower_bound"][:2] == 0)


@needs_gmsh
def test_single_precision_keeps_a_weak_loss_on_small_elements():
    Path("graded.geo").write_text("""
        SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 0.7}; Physical Surface("filling") = {1};
        MeshSize{Point{:}} = 0.1; MeshSize{3} = 0.004;
    """)
    loss = {"filling": {"conductivity": np.pi * np.hypot(1, 1 / 0.7) / 1e5}}
    rows = modes(**cavity(0.7, 1.0, mesh="graded.geo", order=4, materials=loss))
    assert summary()["integrator"] == "ader"
    assert rows["q"] == pytest.approx([1e5], rel=1e-2)


@pytest.mark.parametrize("keys", [{"order": 2}, {"integrator": "ader", "mesh": box(2, 2), "order": 4}])
def test_a_q_that_the_method_sets_is_a_lower_bound(keys):
    (row,) = modes(**cavity(most=1, materials={"box": {"conductivity": 1e-5}}, **keys))
    assert row["q_is_lower_bound"] == 1
    assert 1e3 < row["q"] < 0.9 * 2 * np.pi * row["frequency"] / 1e-5


@pytest.mark.parametrize(("cells", "order"), [(2, 4), (4, 3), (3, 4)])
def test_any_other_q_is_good_to_a_percent(cells, order):
    walls = {axis + end: {"conductivity": 4e8} for axis in "xyz" for end in ("min", "max")}
    cube = {"box": {"min": [0] * 3, "max": [1] * 3, "cells": [cells] * 3}}
    (row,) = modes(**cavity(0.5, 0.8, mesh=cube, order=order, boundaries=walls))
    k = np.sqrt(2) * np.pi
    exact = k / (6 * np.sqrt(k / (2 * 4e8)))
    assert row["q"] < 1.001 * exact
    assert row["q_is_lower_bound"] == (row["q"] < 0.99 * exact)


@needs_gmsh
@pytest.mark.parametrize(("size", "order"), [(0.6, 4), (0.6, 3), (0.3, 2)])
def test_a_coarse_mesh_does_not_split_a_degenerate_mode(size, order):
    Path("square.geo").write_text(
        f'SetFactory("OpenCASCADE"); Rectangle(1) = {{0, 0, 0, 1.7, 1.7}}; MeshSize{{Point{{:}}}} = {size};\n'
    )
    run(**cavity(0.3, 1.28, mesh="square.geo", order=order))
    assert table("resonances")["frequency"] == pytest.approx(np.sqrt([2, 5, 8, 10, 13, 17, 18]) / 3.4, rel=5e-3)


@needs_gmsh
def test_a_q_that_a_sharp_edge_sets_is_a_lower_bound():
    """Of an L's two lowest modes, the first is singular at the inner corner."""
    Path("l.geo").write_text(
        'SetFactory("OpenCASCADE"); Rectangle(1) = {-1, -1, 0, 2, 2}; Rectangle(2) = {0, 0, 0, 1, 1};\n'
        "BooleanDifference(3) = {Surface{1}; Delete;}{Surface{2}; Delete;};\n"
        'Physical Surface("air") = {3}; Mesh.MeshSizeMax = 0.3;\n'
    )
    rows = modes(
        **cavity(0.15, 0.35, mesh="l.geo", order=4, polarization="hz", materials={"air": {"conductivity": 2e-5}})
    )
    singular, smooth = rows["q"] / (2 * np.pi * rows["frequency"] / 2e-5)
    assert rows["q_is_lower_bound"].tolist() == [1, 0]
    assert singular < 0.9
    assert smooth == pytest.approx(1, abs=0.01)


def test_amplitudes_are_those_at_the_points_and_a_mode_that_is_not_there_is_left_out():
    initial = {"ez": "3*sin(pi*x)*sin(pi*y/0.8) + sin(2*pi*x)*sin(2*pi*y/0.8) + 0.001*sin(3*pi*x)*sin(pi*y/0.8)"}
    outputs = [{"type": "resonances", "at": [0.5, 0.4]}]
    rows = modes(**cavity(initial=initial, outputs=outputs, order=7))
    assert np.all(np.abs(rows["frequency"] / (np.hypot([1, 3], 1.25) / 2) - 1) < rows["error"] + 1e-7)
    assert np.all(rows["error"] < [1e-6, 1e-4])
    assert rows["amplitude"] == pytest.approx([3, 0.001], rel=0.01)


def test_the_unit_does_not_matter():
    natural = modes(**cavity())["frequency"]
    band = {"from": f"{1 / 0.7} nm", "to": f"{1 / 1.7} nm"}
    assert modes(**cavity(unit="nm", band=band))["frequency"] * 1e-9 / LIGHT_SPEED == pytest.approx(natural, rel=1e-6)


def test_a_run_that_is_too_short_says_so():
    (warning,) = run(**cavity(time={"end": 3}))["warnings"]
    assert "may lack modes" in warning
    assert len(table("resonances")) == 0


@pytest.mark.parametrize("ends", [(21, 60), (50, 50.7)])
def test_a_run_may_be_resumed_with_another_step_and_other_ranks(ends):
    keys = cavity(materials={"box": {"conductivity": 0.01}}, checkpoint={"every": "1 h"})
    expected = modes(**keys | {"time": {"end": ends[1]}})
    run(**keys | {"time": {"end": ends[0], "step": 0.9 * summary()["dt"]}})
    tetwave("run", write_case(**keys | {"time": {"end": ends[1]}}), "--resume", ranks=launcher(2) and 2)
    for column, tolerance in (("frequency", 1e-6), ("q", 1e-3), ("amplitude", 1e-3)):
        assert table("resonances")[column] == pytest.approx(expected[column], rel=tolerance)


def example(name):
    assert run_example(name)["warnings"] == []
    return table("resonances")


@needs_gmsh
def test_the_sphere_cavity_rings_at_the_zeros_of_bessel_functions():
    """Those of (x j1)', (x j2)' and j1."""
    rows = example("sphere_cavity")
    assert 2 * np.pi * rows["frequency"] == pytest.approx([2.74370727, 3.87023858, 4.49340946], rel=1e-4)


@needs_gmsh
def test_the_ring_has_its_whispering_gallery_modes():
    """The roots of the determinant that matches Bessel and Hankel functions at both radii, for m = 0, 1, 3, 4, 5."""
    rows = example("ring")
    broad, rows = rows[rows["q"] < 10], rows[rows["q"] >= 10]
    assert broad["frequency"] == pytest.approx([0.14629524, 0.16579607], rel=1e-3)
    assert broad["q"] == pytest.approx([5.5248, 7.2560], rel=1e-2)
    assert rows["frequency"] == pytest.approx([0.118191693734, 0.147431032867, 0.175779373723], rel=1e-5)
    assert rows["q"] == pytest.approx([77.255397, 343.91646, 1634.2056], rel=1e-3)
    assert np.all(rows["q_is_lower_bound"] == 0)
