"""Dipoles and plane waves against their closed forms."""

from pathlib import Path

import numpy as np
import pytest
from harness import (
    LIGHT_SPEED,
    Z0,
    box,
    dipole,
    fields_of,
    launcher,
    needs_gmsh,
    plane_wave,
    refusal,
    run,
    run_example,
    table,
    tetwave,
    write_case,
)

SIDES = ("xmin", "xmax", "ymin", "ymax", "zmin", "zmax")


def driven(*sources, **keys):
    return {
        "initial": {},
        "order": 4,
        "time": {"decay": 1e-8},
        "band": {"from": 0.6, "to": 1},
        "sources": sources,
    } | keys


def cell(*sources, **keys):
    """A thin periodic cell, in which a dipole is a sheet of current. What it sends up is absorbed."""
    return (
        driven(
            *sources,
            mesh=box([0.4, 0.4, 3], [1, 1, 9]),
            periodic=["x", "y"],
            boundaries={"zmax": "absorbing"},
            time={"end": 30},
            outputs=[{"type": "flux", "through": "zmax", "normal": [0, 0, 1]}],
        )
        | keys
    )


@pytest.mark.parametrize("at", [[0, 0, 1], [0.2, 0, 0.5], [0.13, 0.31, 0.77], [0.4, 0.1, 0.2], [0.3, 0.2, 0.03]])
def test_dipoles_over_a_mirror_in_a_periodic_cell(at):
    run(**cell(dipole(at, [1, 0, 0])))
    rows = table("flux")
    amplitude = np.sin(2 * np.pi * rows["frequency"] * at[2])
    assert 0.4 * np.sqrt(2 * rows["power"]) == pytest.approx(abs(amplitude), abs=2e-3)


def test_several_dipoles_add_up_on_any_ranks():
    heights = [0, 0.9, 1.1]
    sources = [dipole([0.1, 0.3, z], [0, 1, 0]) for z in heights]
    run(**cell(*sources, precision="double", boundaries={"zmin": "pmc", "zmax": "absorbing"}))
    rows = table("flux")
    amplitude = np.cos(2 * np.pi * np.outer(rows["frequency"], heights)).sum(axis=1)
    assert 0.4 * np.sqrt(2 * rows["power"]) == pytest.approx(abs(amplitude), abs=5e-3)
    tetwave("run", "case.yaml", "--output", "shared", "--threads", 1, ranks=3)
    assert table("flux", "shared")["power"] == pytest.approx(rows["power"], abs=1e-7)


def test_a_dipole_in_a_lossy_medium():
    run(**cell(dipole([0.1, 0.2, 1], [1, 0, 0]), materials={"box": {"conductivity": 0.02}}))
    rows = table("flux")
    index = np.sqrt(1 + 0.02j / (2 * np.pi * rows["frequency"]))
    k = 2 * np.pi * rows["frequency"] * index
    amplitude = np.sin(k) / (np.cos(3 * k) * index - 1j * np.sin(3 * k))
    assert 0.4 * np.sqrt(2 * rows["power"]) == pytest.approx(abs(amplitude), abs=3e-3)


@needs_gmsh
@pytest.mark.slow
@pytest.mark.parametrize("at", [[0, 0, 0], [31, -47, 12]])
def test_the_example_dipole_has_its_power_and_its_pattern(at):
    run_example("dipole", f"sources.0.at={at}")
    rows, pattern = table("flux"), table("far_field")
    k = 2 * np.pi * rows["frequency"] / LIGHT_SPEED
    assert rows["power"] == pytest.approx(Z0 * (1e-3 * k) ** 2 / (12 * np.pi), rel=5e-3)
    assert pattern["directivity"] == pytest.approx(1.5 * np.sin(np.radians(pattern["theta"])) ** 2, abs=5e-3)


DISC = """SetFactory("OpenCASCADE");
Disk(1) = {0, 0, 0, 0.6}; Rectangle(2) = {-1, -1, 0, 2, 2}; Rectangle(3) = {-2, -2, 0, 4, 4};
BooleanFragments{ Surface{1:3}; Delete; }{}
Physical Surface("disc") = {1}; Physical Surface("air") = {2}; Physical Surface("pml") = {3};
Physical Curve("square") = Curve In BoundingBox{-1.1, -1.1, -1, 1.1, 1.1, 1};
Physical Curve("square") -= Curve In BoundingBox{-0.7, -0.7, -1, 0.7, 0.7, 1};
Mesh.MeshSizeMax = 0.25;
"""


@needs_gmsh
@pytest.mark.parametrize("at", [[0.1, 0.2], [0.6, 0], [0.4, 0.42]])
@pytest.mark.parametrize(("polarization", "direction", "share"), [("ez", [0, 0, 1], 8), ("hz", [3, 4, 0], 16)])
def test_a_line_of_dipoles_in_and_near_curved_elements(at, polarization, direction, share):
    Path("disc.geo").write_text(DISC)
    keys = {"mesh": "disc.geo", "pml": {"region": "pml"}, "polarization": polarization}
    run(**driven(dipole(at, direction), **keys, outputs=[{"type": "flux", "through": "square"}]))
    rows = table("flux")
    assert rows["power"] == pytest.approx(2 * np.pi * rows["frequency"] / share, rel=5e-3)


@needs_gmsh
@pytest.mark.parametrize("at", [[0.87, 0.1], [-0.3, -0.9], [0.88, 0.87]])
def test_a_dipole_next_to_the_pml_keeps_its_power(at):
    Path("disc.geo").write_text(DISC)
    keys = {"mesh": "disc.geo", "pml": {"region": "pml"}, "polarization": "hz", "band": {"from": 0.25, "to": 0.75}}
    run(**driven(dipole(at, [3, 4, 0]), **keys, outputs=[{"type": "flux", "through": "square"}]))
    rows = table("flux")
    assert rows["power"] == pytest.approx(2 * np.pi * rows["frequency"] / 16, rel=5e-3)
    if launcher(2):
        tetwave("run", "case.yaml", "--output", "shared", "--threads", 1, ranks=2)
        assert table("flux", "shared")["power"] == pytest.approx(rows["power"], rel=1e-4)


@needs_gmsh
def test_a_dipole_in_the_pml_is_refused():
    Path("disc.geo").write_text(DISC)
    keys = {"mesh": "disc.geo", "pml": {"region": "pml"}}
    assert "lies in the PML" in refusal("check", write_case(**driven(dipole([1.5, 0], [0, 0, 1]), **keys)))


@needs_gmsh
@pytest.mark.parametrize(
    ("size", "band", "tolerance"),
    [(0.2, {"from": 0.05, "to": 0.15}, 5e-3), (0.7, {"from": 0.4, "to": 1}, 3e-2)],
    ids=["the box is in the near field", "elements are over half a wavelength"],
)
def test_a_dipole_keeps_its_power_at_order_3(size, band, tolerance):
    Path("box.geo").write_text(f"""SetFactory("OpenCASCADE");
        Rectangle(1) = {{-1, -1, 0, 2, 2}}; Rectangle(2) = {{-2, -2, 0, 4, 4}};
        BooleanFragments{{ Surface{{1:2}}; Delete; }}{{}}
        Physical Surface("air") = {{1}}; Physical Surface("pml") = {{2}};
        Physical Curve("square") = Abs(Boundary{{ Surface{{1}}; }});
        Mesh.MeshSizeMin = {size}; Mesh.MeshSizeMax = {size};
    """)
    keys = {"mesh": "box.geo", "pml": {"region": "pml"}, "polarization": "hz", "order": 3, "band": band}
    run(**driven(dipole([0, 0.1], [1, 0, 0]), **keys, outputs=[{"type": "flux", "through": "square"}]))
    rows = table("flux")
    assert rows["power"] == pytest.approx(2 * np.pi * rows["frequency"] / 16, rel=tolerance)
    for least, is_told in ((band["from"], False), (0.002, True)):
        assert ("split the band" in tetwave("check", "case.yaml", "--set", f"band.from={least}").stderr) == is_told


def check_wave(points, direction, polarization, index, tolerance):
    """The probes see one signal, delayed as the wave has it."""
    rows = table("probe")
    times, fields = rows["time"][:: len(points)], fields_of(rows).reshape(-1, len(points), 6)
    frequency = np.linspace(0.6, 1, 5)
    spectra = np.einsum("ft,tpc->fpc", np.exp(2j * np.pi * np.outer(frequency, times)), fields)
    spectra *= np.exp(-2j * np.pi * index * np.outer(frequency, np.dot(points, direction[: len(points[0])])))[..., None]
    spectra /= (spectra[:, 0, :3] @ polarization)[:, None, None]
    expected = np.concatenate([polarization, index * np.cross(direction, polarization)])
    assert spectra == pytest.approx(np.broadcast_to(expected, spectra.shape), abs=tolerance)


def probes(points):
    return [{"type": "probe", "at": points, "every": 0.1}]


def test_an_oblique_wave_enters_through_absorbing_walls():
    direction, polarization = [2 / 7, -3 / 7, 6 / 7], [3 / 7, 6 / 7, 2 / 7]
    points = [[0.2, 0.3, 0.25], [0.5, 0.1, 0.4], [0.05, 0.55, 0.1]]
    keys = {"boundaries": dict.fromkeys(SIDES, "absorbing"), "materials": {"box": {"epsilon": 1.44}}}
    run(**driven(plane_wave(direction, polarization), mesh=box([0.6] * 3, [4] * 3), **keys, outputs=probes(points)))
    check_wave(points, direction, polarization, 1.2, 1e-3)


@needs_gmsh
@pytest.mark.parametrize(("polarization", "vector"), [("ez", [0, 0, 1]), ("hz", [0.8, 0.6, 0])])
def test_an_empty_domain_scatters_nothing_into_the_pml(polarization, vector):
    Path("disc.geo").write_text(DISC)
    points, direction = [[0, 0], [0.9, -0.7], [-0.5, 0.3]], [-0.6, 0.8, 0]
    outside = {"type": "probe", "name": "outside", "at": [[-1.1, 1.1], [1.1, 0], [0, 1.05]], "every": 0.1}
    keys = {"mesh": "disc.geo", "pml": {"region": "pml"}, "polarization": polarization}
    run(**driven(plane_wave(direction, vector), **keys, outputs=[*probes(points), outside]))
    check_wave(points, direction, vector, 1, 1e-3)
    assert abs(fields_of(table("outside"))).max() < 1e-3 * abs(fields_of(table("probe"))).max()


@needs_gmsh
def test_a_wave_enters_through_a_curved_wall():
    Path("round.geo").write_text(
        """SetFactory("OpenCASCADE"); Disk(1) = {5, 0, 0, 1}; Mesh.MeshSizeMax = 0.2;
        Physical Surface("air") = {1}; Physical Curve("rim") = {1};\n"""
    )
    points, direction, vector = [[5, 0], [5.9, 0.2], [4.5, -0.7]], [0.6, 0.8, 0], [-0.8, 0.6, 0]
    keys = {"mesh": "round.geo", "boundaries": {"rim": "absorbing"}, "polarization": "hz"}
    run(**driven(plane_wave(direction, vector), **keys, outputs=probes(points)))
    check_wave(points, direction, vector, 1, 1e-3)


def test_a_wave_enters_a_periodic_cell_with_unit_amplitude():
    run(**cell(plane_wave([0, 0, 1], [1, 1, 0]), boundaries={"zmin": "absorbing", "zmax": "absorbing"}))
    assert table("flux")["power"] == pytest.approx(0.4**2 / 2, rel=1e-3)


UP = plane_wave([0, 0, 1], [1, 0, 0])
DOWN = plane_wave([0, 0, -1], [1, 0, 0])
FLAT = {"mesh": box([1, 1], [2, 2]), "periodic": [], "boundaries": {}, "outputs": []}


@pytest.mark.parametrize(
    ("source", "keys", "cause"),
    [
        (dipole([0.1, 0.1, 3.5], [1, 0, 0]), {}, "lies outside the mesh"),
        (dipole([0.5, 0.5], [1, 0, 0]), FLAT | {"polarization": "ez"}, "is along z"),
        (plane_wave([0.1, 0, -1], [0, 1, 0]), {}, "only at normal incidence"),
        (plane_wave([1, 0, 1], [0, 1, 0]), FLAT | {"polarization": "hz"}, "in the xy plane"),
        (UP, {}, "has no way in"),
        (DOWN, {"materials": {"box": {"conductivity": 0.1}}}, "is lossy"),
        (DOWN, {"periodic": ["x"]}, "would disturb it"),
    ],
)
def test_a_source_that_cannot_work_is_refused(source, keys, cause):
    message = refusal("check", write_case(**cell(source, **keys)))
    assert cause in message
    assert "case.yaml:" in message
