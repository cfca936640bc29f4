"""Ports and S-parameters against the theory of transmission lines."""

import signal
import time
from pathlib import Path

import numpy as np
import pytest
from harness import (
    LIGHT_SPEED,
    OUT,
    TIMEOUT,
    Z0,
    box,
    contents,
    files,
    needs_gmsh,
    refusal,
    run,
    run_example,
    started,
    summary,
    table,
    tetwave,
    write_case,
)


def ports(*groups, kind="waveguide", **keys):
    return [{"type": kind, "boundary": group} | keys for group in groups]


def guide(**keys):
    """The keys of an empty rectangular guide, whose cutoff is 0.5."""
    return {
        "mesh": box([1, 0.4, 1], [3, 1, 3]),
        "order": 4,
        "initial": {},
        "time": {"decay": 1e-8},
        "band": {"from": 0.62, "to": 0.95, "points": 12},
        "ports": ports("zmin", "zmax"),
        "outputs": [{"type": "s_parameters"}],
    } | keys


def parameters(count=2, folder=OUT):
    """The frequencies, and s[frequency, to, from]."""
    rows = table("s_parameters", folder)
    numbers = range(1, count + 1)
    s = [[rows[f"s{i}{j}_re"] + 1j * rows[f"s{i}{j}_im"] for j in numbers] for i in numbers]
    return rows["frequency"], np.moveaxis(s, 2, 0)


def section(impedance, phase, before=0, after=0):
    """S of a piece of line with a relative impedance, between matched lengths with the phases before and after."""
    step, turn = (impedance - 1) / (impedance + 1), np.exp(1j * phase)
    r, t = np.array([step * (1 - turn**2), (1 - step**2) * turn]) / (1 - (step * turn) ** 2)
    a, b = np.exp(1j * before), np.exp(1j * after)
    return np.moveaxis([[r * a * a, t * a * b], [t * a * b, r * b * b]], 2, 0)


def empty_guide(frequency, cutoff, length):
    return section(1, 2 * np.pi * length * np.sqrt(frequency**2 - cutoff**2))


def touchstone(count):
    """The lines of the file, and its numbers with a row for each frequency."""
    lines = (OUT / f"s_parameters.s{count}p").read_text().splitlines()
    numbers = " ".join(line for line in lines if line[0] not in "!#").split()
    return lines, np.array(numbers, float).reshape(-1, 1 + 2 * count**2)


@needs_gmsh
@pytest.mark.parametrize(("epsilon", "tolerance"), [(2.55, 1e-3), (1, 10 ** (-50 / 20))])
def test_a_slab_in_wr90(epsilon, tolerance):
    assert run_example("waveguide", f"materials.slab.epsilon={epsilon}")["warnings"] == []
    frequency, s = parameters()
    air, slab = (
        np.sqrt(e * (2e-3 * np.pi * frequency / LIGHT_SPEED) ** 2 - (np.pi / 22.86) ** 2) for e in (1, epsilon)
    )
    assert s == pytest.approx(section(air / slab, 12 * slab, 20 * air, 30 * air), abs=tolerance)
    lines, numbers = touchstone(2)
    assert numbers[:, 1::2] - 1j * numbers[:, 2::2] == pytest.approx(s.transpose(0, 2, 1).reshape(-1, 4), abs=1e-10)
    impedances = [float(line.split()[3]) for line in lines if line.startswith("! Port Impedance")]
    assert impedances == pytest.approx(Z0 * 2e-3 * np.pi * frequency / LIGHT_SPEED / air, rel=1e-6)


@needs_gmsh
@pytest.mark.parametrize(("order", "tolerance"), [(2, 2e-2), pytest.param(4, 1e-3, marks=pytest.mark.slow)])
def test_a_bead_in_a_coaxial_line(order, tolerance):
    assert run_example("coax", f"order={order}")["warnings"] == []
    frequency, s = parameters()
    k, index = 2e-3 * np.pi * frequency / LIGHT_SPEED, np.sqrt(2.1)
    assert s == pytest.approx(section(1 / index, 5 * k * index, 6 * k, 9 * k), abs=tolerance)
    (options,) = (line for line in touchstone(2)[0] if line[0] == "#")
    assert float(options.split()[-1]) == pytest.approx(Z0 / (2 * np.pi) * np.log(3.5 / 1.52), rel=tolerance)


def test_a_line_between_lumped_ports():
    assert run_example("lumped_line")["warnings"] == []
    frequency, s = parameters()
    assert s == pytest.approx(section(Z0 / 4 / 50, 0.08 * np.pi * frequency / LIGHT_SPEED), abs=1e-3)
    assert "# Hz S RI R 50" in touchstone(2)[0]


@pytest.mark.parametrize(
    ("polarization", "wall", "cutoff"), [("ez", "pec", 0.5), ("hz", "pec", 0), ("ez", "pmc", 0), ("hz", "pmc", 0.5)]
)
def test_parallel_plates_in_the_plane(polarization, wall, cutoff):
    band = {"from": 0.62, "to": 0.95} if cutoff else {"from": 0.1, "to": 0.45}
    walls = {"ymin": wall, "ymax": wall}
    keys = {"mesh": box([1.5, 1], [6, 4]), "polarization": polarization, "boundaries": walls, "band": band}
    assert run(**guide(**keys, ports=ports("xmin", "xmax")))["warnings"] == []
    frequency, s = parameters()
    assert s == pytest.approx(empty_guide(frequency, cutoff, 1.5), abs=2e-4)


def test_half_a_guide_with_a_magnetic_wall_and_a_lossy_filling():
    filling = {"box": {"epsilon": 1.1, "conductivity": 0.2}}
    run(**guide(mesh=box([0.5, 0.4, 1], [2, 1, 4]), boundaries={"xmax": "pmc"}, materials=filling))
    frequency, s = parameters()
    in_vacuum = frequency * np.sqrt(1.1 + 0.2j / (2 * np.pi * frequency))
    assert s == pytest.approx(empty_guide(in_vacuum, 0.5, 1), abs=5e-4)


def test_a_port_is_offered_unit_power_with_a_positive_ey():
    outputs = [{"type": "s_parameters"}, {"type": "flux", "through": "zmax", "normal": [0, 0, 1]}]
    run(**guide(outputs=[*outputs, {"type": "probe", "at": [[0.5, 0.2, 0]]}]))
    assert table("flux", OUT / "port1")["power"] == pytest.approx(1, abs=2e-3)
    probe = table("probe", OUT / "port1")
    assert probe["ey"].argmax() < probe["ey"].argmin()  # the pulse is the slope of a peak
    assert files() == ["port1", "port2", "s_parameters.csv", "s_parameters.s2p", "summary.json"]
    assert summary()["steps"] == sum(summary(OUT / port)["steps"] for port in ("port1", "port2"))


@needs_gmsh
def test_both_ends_of_a_round_guide_take_the_same_polarization():
    Path("round.geo").write_text(
        """SetFactory("OpenCASCADE"); Cylinder(1) = {0, 0, 0, 0, 0, 1.5, 1}; Mesh.MeshSizeMax = 0.8;
        Mesh.MeshSizeFromCurvature = 8; Mesh.MeshSizeMin = 0.8;
        Physical Volume("air") = {1}; Physical Surface("zmin") = {3}; Physical Surface("zmax") = {2};\n"""
    )
    run(**guide(mesh="round.geo", order=3, band={"from": 0.33, "to": 0.38}, time={"decay": 1e-6}))
    frequency, s = parameters()
    assert s == pytest.approx(empty_guide(frequency, 1.8411837813 / (2 * np.pi), 1.5), abs=2e-3)


SHEETS = """
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {2, 0, 0};
Point(4) = {0, 1, 0}; Point(5) = {1, 1, 0}; Point(6) = {2, 1, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {4, 5}; Line(4) = {5, 6};
Line(5) = {1, 4}; Line(6) = {2, 5}; Line(7) = {3, 6};
Curve Loop(1) = {1, 6, -3, -5}; Plane Surface(1) = {1}; Curve Loop(2) = {2, 7, -4, -6}; Plane Surface(2) = {2};
Physical Surface("left") = {1}; Physical Surface("right") = {2}; Mesh.MeshSizeMax = 0.4;
Physical Curve("start") = {5}; Physical Curve("middle") = {6}; Physical Curve("end") = {7};
Physical Curve("outside") = {1, 3};
"""


@needs_gmsh
def test_a_lumped_port_across_a_line_makes_a_junction_of_three():
    Path("line.geo").write_text(SHEETS)
    three = [*ports("start", "end"), *ports("middle", kind="lumped", direction=[0, 1, 0], impedance=2)]
    run(**guide(mesh="line.geo", polarization="hz", band={"from": 0.1, "to": 0.45}, ports=three))
    frequency, s = parameters(3)
    roots = np.sqrt([1, 1, 0.5])  # of the admittances
    delay = np.exp(2j * np.pi * np.outer(frequency, [1, 1, 0]))
    assert s == pytest.approx((0.8 * np.outer(roots, roots) - np.eye(3)) * delay[:, None] * delay[..., None], abs=2e-4)
    numbers = touchstone(3)[1]
    assert numbers[:, 1::2] - 1j * numbers[:, 2::2] == pytest.approx(s.reshape(-1, 9), abs=1e-10)


@needs_gmsh
def test_an_inner_port_faces_the_side_that_has_walls():
    Path("line.geo").write_text(SHEETS)
    open_space = {"outside": "absorbing", "start": "absorbing"}
    run(**guide(mesh="line.geo", polarization="ez", boundaries=open_space, ports=ports("middle", "end")))
    frequency, s = parameters()
    assert s == pytest.approx(empty_guide(frequency, 0.5, 1), abs=5e-4)
    assert "on just one side" in refusal("check", "case.yaml", "--set", "boundaries.outside=pec")


@needs_gmsh
def test_a_plane_of_symmetry_may_run_on_behind_an_inner_port():
    Path("line.geo").write_text(SHEETS + 'Physical Curve("floor") = {1, 2}; Physical Curve("top") = {3};')
    walls = {"floor": "pmc", "top": "absorbing", "start": "absorbing"}
    band = {"from": 0.35, "to": 0.6}
    run(**guide(mesh="line.geo", polarization="ez", band=band, boundaries=walls, ports=ports("middle", "end")))
    frequency, s = parameters()
    assert s == pytest.approx(empty_guide(frequency, 0.25, 1), abs=5e-4)


@needs_gmsh
@pytest.mark.parametrize(("order", "tolerance"), [(1, 0.05), pytest.param(3, 0.01, marks=pytest.mark.slow)])
def test_the_patch_antenna_agrees_with_finite_differences(order, tolerance):
    """openEMS converges to a match at 2.447 GHz, and a directivity of 6.8 dBi."""
    run_example("patch", f"order={order}")
    frequency, s = parameters(1)
    assert frequency[abs(s).argmin()] == pytest.approx(2.447e9, rel=tolerance)
    assert table("far_field")["directivity"][0] == pytest.approx(10**0.68, rel=3 * tolerance)


def test_a_lone_port_writes_into_the_folder_itself_and_clears_earlier_turns():
    run(**guide(order=2))
    run(**guide(ports=ports("zmin")))
    assert files() == ["s_parameters.csv", "s_parameters.s1p", "summary.json"]
    frequency, s = parameters(1)
    assert s[:, 0, 0] == pytest.approx(-empty_guide(frequency, 0.5, 2)[:, 1, 0], abs=1e-3)


def test_only_the_folders_of_earlier_turns_are_cleared():
    run(folder=OUT / "port1")
    run()
    assert files(OUT / "port1") == ["summary.json"]


def test_forgetting_to_resume_sets_all_turns_aside_together():
    keys = guide(order=2, time={"end": 20}, checkpoint={"every": "1 h"})
    run(**keys)
    before = [contents(OUT / folder) for folder in (".", "port1", "port2")]
    assert f"now in {OUT}/earlier.1:" in tetwave("run", "case.yaml").stderr
    assert [contents(OUT / "earlier.1" / folder) for folder in (".", "port1", "port2")] == before
    longer = tetwave("run", "case.yaml", "--resume", "--set=time.end=21", "--output", OUT / "earlier.1")
    assert longer.stderr.count("resuming at time") == 2


def test_ranks_give_the_same_parameters():
    run(**guide(order=2, precision="double"))
    tetwave("run", "case.yaml", "--output", "shared", "--threads", 1, ranks=3)
    assert parameters(folder="shared")[1] == pytest.approx(parameters()[1], abs=1e-8)


def test_a_run_that_is_stopped_in_its_second_turn_resumes():
    run(**guide(order=3, time={"end": 400}), folder="whole")
    with started("run", "case.yaml") as process:
        deadline = time.monotonic() + TIMEOUT
        while not (OUT / "port2/.tetwave-files").exists() and time.monotonic() < deadline:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert "in the turn of port 2 of 2" in process.communicate(timeout=TIMEOUT)[1]
    assert files() == ["port1", "port2"]
    tetwave("run", "case.yaml", "--resume")
    assert parameters()[1] == pytest.approx(parameters(folder="whole")[1], abs=1e-6)
    assert summary()["steps"] == summary("whole")["steps"]


def test_the_estimate_and_the_count_of_steps_cover_all_turns():
    assert "of stepping in 2 turns" in tetwave("check", write_case(**guide(order=3))).stdout
    printed = tetwave("run", "case.yaml").stdout
    assert f"after {summary()['steps']} steps in 2 turns" in printed


def test_a_second_mode_in_the_band_gets_a_warning():
    result = tetwave("check", write_case(**guide(band={"from": 0.7, "to": 1.1})))
    assert "a second mode passes this port above 1," in result.stderr


def test_a_warning_is_given_once_for_all_turns():
    result = tetwave("run", write_case(**guide(order=2, band={"from": 0.7, "to": 1.1}, time={"end": 1})))
    warnings = summary()["warnings"]
    assert sum("a second mode" in warning for warning in warnings) == 2  # one for each port
    assert [result.stderr.count(warning) for warning in warnings] == [1] * len(warnings)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"band": {"from": 0.45, "to": 0.9}}, "below its cutoff of 0.5,"),
        ({"boundaries": {"xmin": "absorbing"}}, "not closed by walls"),
        ({"boundaries": {"zmin": "pmc"}}, "a port is its own wall"),
        ({"materials": {"box": {"epsilon": [1, 2, 3]}}}, "one isotropic medium"),
        ({"ports": ports("zmim")}, 'no face group "zmim"'),
        ({"ports": ports("zmin", kind="lumped", direction=[0, 0, 1])}, "does not lie in its face"),
    ],
)
def test_a_port_that_cannot_work_is_refused(keys, cause):
    message = refusal("check", write_case(**guide(**keys)))
    assert cause in message
    assert "case.yaml:" in message
