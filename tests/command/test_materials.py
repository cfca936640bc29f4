"""Cavities with materials and metal walls, against their closed forms."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from grids import write_grid
from harness import LIGHT_SPEED, ROOT, Z0, fields_of, launcher, needs_gmsh, report, run, table, tetwave
from numpy.polynomial import Polynomial


def ring(case, *words, **options):
    """The frequencies and Qs of a case's resonances."""
    tetwave("run", case, "--output", "out", *words, **options)
    rows = table("resonances", "out")
    return rows["frequency"], rows["q"]


def box_modes(sides, epsilon=(1, 1, 1)):
    """The frequencies, as 1 / wavelength, of a metal box whose filling has its axes along the edges."""
    modes = []
    for numbers in product(range(6), repeat=3):
        k = np.array(numbers) / (2 * np.array(sides))
        present = [np.count_nonzero(np.delete(k, axis)) == 2 for axis in range(3)]
        matrix = (k @ k * np.eye(3) - np.outer(k, k)) / np.sqrt(np.outer(epsilon, epsilon))
        squares = np.linalg.eigvalsh(matrix[np.ix_(present, present)])
        modes += list(np.sqrt(squares[squares > 1e-9 * (k @ k)]))
    return np.sort(modes)


def filled_modes(empty, band, material):
    """The complex roots of f^2 epsilon(f) = empty^2 in the band, in natural units."""
    f = Polynomial([0, 1])
    terms = [(1j * material.get("conductivity", 0) / (2 * np.pi), f)]
    terms += [(-(p["frequency"] ** 2), f * (f + 1j * p["damping"])) for p in material.get("drude", [])]
    terms += [(p["strength"], 1 - 2j * np.pi * p["time"] * f) for p in material.get("debye", [])]
    for p in material.get("lorentz", []):
        terms.append((p["strength"], 1 - f * (f + 1j * p["damping"]) / p["frequency"] ** 2))
    above, below = Polynomial([material.get("epsilon", 1)]), Polynomial([1])
    for strength, divisor in terms:
        above, below = above * divisor + strength * below, below * divisor
    roots = np.concatenate([(f**2 * above - f0**2 * below).roots() for f0 in empty])
    return np.sort(roots[(band[0] < roots.real) & (roots.real < band[1])])


def assert_modes(found, exact, q_tolerance=1e-4):
    frequency, q = found
    assert frequency == pytest.approx(exact.real, rel=1e-4)
    assert q == pytest.approx(-exact.real / (2 * exact.imag), rel=q_tolerance)


def copper_mode(m, p, a=22.86e-3, b=10.16e-3, d=25e-3):
    """TE m0p, from the loss of the perfect cavity's currents. The wall's reactance equals its resistance."""
    kx, kz = m * np.pi / a, p * np.pi / d
    k = np.hypot(kx, kz)
    resistance = np.sqrt(k / (2 * 5.8e7 * Z0))
    q = k**3 / (resistance * (2 * k**2 / b + 4 * kx**2 / a + 4 * kz**2 / d))
    return LIGHT_SPEED * k / (2 * np.pi) * (1 - (1 + 1j) / (2 * q))


@needs_gmsh
@pytest.mark.parametrize("name", ["wall", "region"])
def test_a_copper_cavity_has_its_q(name):
    found = ring(ROOT / f"examples/copper_cavity/{name}.yaml")
    assert_modes(found, np.array([copper_mode(1, 1), copper_mode(1, 2), copper_mode(2, 1)]), 1e-2)


@needs_gmsh
def test_a_conductor_is_announced_once_on_any_ranks():
    result = tetwave("check", ROOT / "examples/copper_cavity/region.yaml", ranks=2 if launcher(2) else None)
    assert result.stderr.count('waves enter "copper" by at most 0.000739 mm') == 1


def test_a_thin_conductor_gets_a_warning_only_if_it_bends():
    """It is ten skin depths thick. A flat layer ends a line, whose lowest mode has the Q of one lossy wall."""
    lines = [[0, 0.25, 0.5, 0.75, 1, 1.1], [0, 0.3, 0.6]]
    keys = {"order": 3, "initial": {}, "time": {}, "band": {"from": 0.45, "to": 0.55}}
    keys |= {"materials": {"metal": {"conductivity": 6400}}, "outputs": [{"type": "resonances"}]}
    flat = write_grid("flat.msh", lines, lambda centre: "metal" if centre[0] > 1 else "air")
    assert run(mesh=flat, polarization="hz", **keys)["warnings"] == []
    assert table("resonances")["q"] == pytest.approx([np.pi / (2 * np.sqrt(np.pi / 12800))], rel=0.01)
    bent = write_grid("bent.msh", lines, lambda centre: "metal" if centre[0] > 1 and centre[1] > 0.3 else "air")
    assert "loss may be off" in run(mesh=bent, **keys)["warnings"][0]


# In units of 1 mm.
GHZ = 1e6 / LIGHT_SPEED
FILLINGS = {
    "lossy": ((3.5, 5.7), {"epsilon": 2.25, "conductivity": 0.005e-3 * Z0}),
    "lorentz": (
        (3.5, 5.5),
        {"epsilon": 1.5, "lorentz": [{"strength": 0.6, "frequency": 9 * GHZ, "damping": 0.3 * GHZ}]},
    ),
}


@needs_gmsh
@pytest.mark.parametrize("name", FILLINGS)
def test_a_filling_moves_and_damps_every_mode(name):
    band, material = FILLINGS[name]
    exact = filled_modes(box_modes((40, 30, 23)), GHZ * np.array(band), material) * 1e9 / GHZ
    assert_modes(ring(ROOT / f"examples/filled_cavity/{name}.yaml"), exact)


@needs_gmsh
def test_a_turned_crystal_has_the_modes_of_an_aligned_one():
    exact = box_modes((40, 30, 23), (2, 3, 4)) * 1e9 / GHZ
    frequency, q = ring(ROOT / "examples/filled_cavity/anisotropic.yaml")
    assert frequency == pytest.approx(exact[(exact > 2.8e9) & (exact < 4.6e9)], rel=1e-4)
    assert q.min() > 1e4


def flat_case(polarization, band, **keys):
    """A dipole in a rectangle of 1 by 0.7, unless the keys give another mesh."""
    direction = [0, 0, 1] if polarization == "ez" else [2, 1, 0]
    case = {
        "mesh": {"box": {"min": [0, 0], "max": [1, 0.7], "cells": [4, 3]}},
        "polarization": polarization,
        "band": {"from": band[0], "to": band[1]},
        "sources": [{"type": "dipole", "at": [0.31, 0.22], "direction": direction}],
        "outputs": [{"type": "resonances", "at": [[0.18, 0.43], [0.4, 0.15]]}],
    }
    Path("case.yaml").write_text(json.dumps(case | keys))
    return "case.yaml"


def step_of(*words):
    """The stable step of the last case, without what `integrator: auto` trades it for."""
    return report("check", "case.yaml", "--set", "integrator=lserk", *words)["dt"]


def assert_step_holds_up():
    assert step_of() > step_of("--set", "materials=null") / 8


def rectangle_modes(polarization, sides=(1, 0.7)):
    numbers = [pair for pair in product(range(6), repeat=2) if (all if polarization == "ez" else any)(pair)]
    return np.linalg.norm(np.array(numbers) / (2 * np.array(sides)), axis=1)


MEDIA = {
    "debye": {"epsilon": 1.8, "debye": [{"strength": 0.2, "time": 0.5}]},
    "many": {
        "epsilon": 1.5,
        "conductivity": 0.02,
        "drude": [{"frequency": 0.2, "damping": 0.01}],
        "lorentz": [{"strength": 0.3, "frequency": 2, "damping": 0.1}, {"strength": 0.2, "frequency": 3, "damping": 0}],
        "debye": [{"strength": 0.1, "time": 0.05}],
    },
    "fast_lorentz": {"lorentz": [{"strength": 1, "frequency": 1e4, "damping": 1e6}]},
    "fast_debye": {"debye": [{"strength": 1, "time": 1e-3}]},
    "fast_drude": {"epsilon": 2, "drude": [{"frequency": 100, "damping": 1e6}]},
}


@pytest.mark.parametrize("name", MEDIA)
@pytest.mark.parametrize("polarization", ["ez", "hz"])
def test_poles_act_in_both_polarizations(polarization, name):
    band = (0.45, 0.95) if polarization == "ez" else (0.3, 0.68)
    found = ring(flat_case(polarization, band, materials={"box": MEDIA[name]}))
    assert_modes(found, filled_modes(rectangle_modes(polarization), band, MEDIA[name]), 2e-3)
    assert_step_holds_up()


@pytest.mark.parametrize("polarization", ["ez", "hz"])
def test_a_flat_crystal_shows_each_polarization_its_own_components(polarization):
    # A diagonal tensor stretches the rectangle.
    epsilon, mu = [2, 3, 1.5], [1.2, 2.2, 1.1]
    along, across = (epsilon, mu) if polarization == "ez" else (mu, epsilon)
    exact = np.sort(rectangle_modes(polarization, np.sqrt([across[1], across[0]]) * [1, 0.7])) / np.sqrt(along[2])
    band = (0.8 * exact[0], (exact[2] + exact[3]) / 2)
    frequency, _ = ring(flat_case(polarization, band, materials={"box": {"epsilon": epsilon, "mu": mu}}))
    assert frequency == pytest.approx(exact[:3], rel=1e-4)


@needs_gmsh
@pytest.mark.parametrize("integrator", ["ader", "lserk"])
def test_curved_elements_of_a_lossy_crystal_keep_the_modes_of_straight_ones(integrator):
    # The disc only curves the elements. Each of the two modes has E along one axis, and sees that epsilon alone.
    Path("disc.geo").write_text("""
        SetFactory("OpenCASCADE");
        Rectangle(1) = {0, 0, 0, 1, 0.7};
        Disk(2) = {0.45, 0.33, 0, 0.25};
        BooleanFragments{ Surface{1, 2}; Delete; }{}
        MeshSize{ Point{:} } = 0.25;
        Physical Surface("crystal") = Surface{:};
        """)
    band, poles = (0.22, 0.43), {"conductivity": 0.1, "lorentz": [{"strength": 0.7, "frequency": 1, "damping": 0.1}]}
    along_x = filled_modes([1 / 1.4], band, poles | {"epsilon": 5})
    along_y = filled_modes([1 / 2], band, poles | {"epsilon": 1.2})
    keys = {"mesh": "disc.geo", "integrator": integrator, "materials": {"crystal": poles | {"epsilon": [5, 1.2, 1]}}}
    frequency, q = ring(flat_case("hz", band, **keys))
    exact = np.concatenate([along_x, along_y])
    assert frequency == pytest.approx(exact.real, rel=3e-6)
    assert q == pytest.approx(-exact.real / (2 * exact.imag), rel=1e-4)


def test_initial_fields_keep_their_flux_density_in_a_fast_medium():
    # E = 1 with the pole at rest relaxes at once to 1/4, and then swings at half the empty box's frequency.
    keys = {"materials": {"box": {"debye": [{"strength": 3, "time": 1e-9}]}}, "time": {"end": 2}}
    result = run(order=5, outputs=[{"type": "probe", "at": [0, 0, 0], "every": 0.1}], **keys)
    probe = table("probe")
    assert probe["ez"] == pytest.approx(np.cos(np.pi * probe["time"] / np.sqrt(2)) / 4, abs=2e-4)
    assert result["dt"] > 1e-4


def write_halves(thickness=0.5):
    """The rectangle, with another beyond it."""
    Path("halves.geo").write_text(f"""
        SetFactory("OpenCASCADE");
        Rectangle(1) = {{0, 0, 0, 1, 0.7}};
        Rectangle(2) = {{1, 0, 0, {thickness}, 0.7}};
        BooleanFragments{{ Surface{{1, 2}}; Delete; }}{{}}
        MeshSize{{ PointsOf{{ Surface{{1, 2}}; }} }} = 0.25;
        Physical Surface("near") = {{1}};
        Physical Surface("beyond") = {{2}};
        Physical Curve("sheet") = Curve In BoundingBox{{0.9, -1, -1, 1.0001, 1, 1}};
        """)
    return "halves.geo"


def loaded_mode(polarization, conductivity, thickness=0.5):
    """The lowest mode of the rectangle, with metal beyond it."""
    ky = np.pi / 0.7 if polarization == "ez" else 0
    omega = complex(np.hypot(np.pi, ky))
    for _ in range(100):
        epsilon = 1 + 1j * conductivity / omega
        inside, beyond = np.sqrt(omega**2 - ky**2), np.sqrt(epsilon * omega**2 - ky**2)
        ratio = inside / beyond if polarization == "ez" else beyond / (epsilon * inside)
        omega = np.sqrt((np.pi - np.arctan(ratio * np.tan(beyond * thickness))) ** 2 + ky**2)
    return np.array([omega / (2 * np.pi)])


LOWEST = {"ez": (0.7, 1), "hz": (0.4, 0.6)}


@needs_gmsh
@pytest.mark.parametrize("polarization", LOWEST)
def test_an_inner_sheet_closes_a_cavity(polarization):
    def ring_with(sheet):
        return ring(flat_case(polarization, LOWEST[polarization], mesh=write_halves(), boundaries={"sheet": sheet}))

    assert ring_with("pec")[0] == pytest.approx([rectangle_modes(polarization).min()], rel=1e-5)
    assert_modes(ring_with({"conductivity": 1e5}), loaded_mode(polarization, 1e5), 3e-3)


@needs_gmsh
@pytest.mark.parametrize("conductivity", [100, 400, 1e3, 1e4, 1e7])
@pytest.mark.parametrize("polarization", LOWEST)
def test_loss_is_right_whether_or_not_the_mesh_resolves_the_skin(polarization, conductivity):
    materials = {"beyond": {"conductivity": conductivity}}
    frequency, q = ring(flat_case(polarization, LOWEST[polarization], mesh=write_halves(), materials=materials))
    exact = loaded_mode(polarization, conductivity)
    assert frequency == pytest.approx(exact.real, rel=5e-4)
    assert q == pytest.approx(-exact.real / (2 * exact.imag), rel=1e-2)
    assert_step_holds_up()


@needs_gmsh
def test_a_conductor_limits_the_stable_step_whether_or_not_the_air_has_a_name():
    geometry = Path(write_halves())
    geometry.write_text(geometry.read_text().replace("Physical Curve", "// Physical Curve"))
    case = flat_case("ez", (1, 20), mesh=geometry.name, order=1, materials={"beyond": {"conductivity": 1e7}})
    named = report("check", case, "--set=integrator=lserk")["stable_dt"]
    assert named < report("check", case, "--set=integrator=lserk", "--set=materials=null")["stable_dt"] / 2
    geometry.write_text(geometry.read_text().replace('Physical Surface("near") = {1};', "Mesh.SaveAll = 1;"))
    assert report("check", case, "--set=integrator=lserk")["stable_dt"] == named


@needs_gmsh
def test_metal_as_thin_as_its_skin_is_entered_at_the_vacuum_step():
    mesh, materials = write_halves(0.001), {"beyond": {"conductivity": 1e6}}
    found = ring(flat_case("hz", LOWEST["hz"], mesh=mesh, materials=materials))
    assert_modes(found, loaded_mode("hz", 1e6, 0.001), 1e-2)
    assert step_of() > step_of("--set", "materials=null")


def test_nanometres_and_metres_agree_to_rounding():
    def fields(unit, size, scale):
        """The box measures `size` in its unit and `scale` in metres."""

        def hertz(value):
            return f"{value * LIGHT_SPEED / scale!r} Hz"

        def seconds(value):
            return f"{value * scale / LIGHT_SPEED!r} s"

        material = {
            "epsilon": [1.5, 2, 2.5],
            "conductivity": 0.1 / (Z0 * scale),
            "drude": [{"frequency": hertz(0.3), "damping": hertz(0.05)}],
            "lorentz": [{"strength": 1, "frequency": hertz(500), "damping": hertz(10)}],
            "debye": [{"strength": 0.5, "time": seconds(0.2)}],
        }
        run(
            unit=unit,
            precision="double",
            mesh={"box": {"min": [0, 0, 0], "max": [size] * 3, "cells": [2, 2, 2]}},
            band={"from": hertz(0.3), "to": hertz(0.8)},
            materials={"box": material},
            boundaries={"xmin": {"conductivity": 1e3 / (Z0 * scale)}},
            initial={},
            sources=[{"type": "dipole", "at": [0.3 * size] * 3, "direction": [1, 2, 3], "moment": scale**2}],
            time={"end": seconds(8)},
            outputs=[{"type": "probe", "at": [0.6 * size] * 3, "every": seconds(0.5)}],
        )
        return fields_of(table("probe")) * [1, 1, 1, Z0, Z0, Z0]

    small, large = fields("nm", 400, 400e-9), fields("m", 3, 3.0)
    assert np.abs(small - large).max() < 1e-9 * np.abs(large).max()
