"""The PML, on shells as Gmsh meshes them."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from harness import fields_of, launcher, needs_gmsh, refusal, report, run, summary, table, tetwave, write_case

pytestmark = needs_gmsh
BAND = {"from": 0.6, "to": 1.0}
WAVE_NUMBERS = 2 * np.pi * np.linspace(BAND["from"], BAND["to"], 5)


def shell(dimension, half, thickness, size, more=""):
    """Writes a quarter or an eighth of a box in a shell. `more` may add the solid 3, the region "body"."""
    kind, face = ("Volume", "Surface") if dimension == 3 else ("Surface", "Curve")
    box = "Box({0}) = {{0, 0, 0, {1}, {1}, {1}}};" if dimension == 3 else "Rectangle({0}) = {{0, 0, 0, {1}, {1}}};"
    Path("shell.geo").write_text(f"""
        SetFactory("OpenCASCADE"); a = {half}; b = {half + thickness}; e = 1e-4;
        {box.format(1, "a")} {box.format(2, "b")} {more}
        body() = {"BoundingBox " + kind + "{3}" if more else "{0, 0, 0, 0, 0, 0}"};
        BooleanFragments{{{kind}{{:}}; Delete;}}{{}}
        inside() = {kind} In BoundingBox{{-e, -e, -e, a + e, a + e, a + e}};
        layer() = {kind}{{:}}; layer() -= inside();
        Physical {kind}("inside") = inside(); Physical {kind}("pml") = layer();
        Physical {kind}("body") = {kind} In BoundingBox{{-e, body(1) - e, body(2) - e, 9, body(4) + e, body(5) + e}};
        Physical {face}("x0") = {face} In BoundingBox{{-e, -e, -e, e, 9, 9}};
        Physical {face}("y0") = {face} In BoundingBox{{-e, -e, -e, 9, e, 9}};
        {'Physical Surface("z0") = Surface In BoundingBox{-e, -e, -e, 9, 9, e};' if dimension == 3 else ""}
        MeshSize{{Point{{:}}}} = {size};
        MeshSize{{Point In BoundingBox{{-e, -e, -e, e, e, e}}}} = {size if more else min(size, half / 4)};
    """)
    return {"mesh": "shell.geo", "pml": {"region": "pml"}}


def hankel(n, x):
    """From the integral over a ray, by Gauss's rule."""
    v, weight = np.polynomial.hermite.hermgauss(80)
    integral = (v ** (2 * n) * (1 + 0.5j * v**2 / x[:, None]) ** (n - 0.5)) @ weight / (np.sqrt(np.pi) / 2**n)
    return np.sqrt(2 / (np.pi * x)) * np.exp(1j * (x - n * np.pi / 2 - np.pi / 4)) * integral


def dipole_wave(dimension, polarization, k, offsets):
    """Up to a factor: Ez of a line current, or the z component or the whole of a transverse dipole's curl."""
    r = np.linalg.norm(offsets, axis=1)
    if dimension == 3:
        return (np.cross(offsets, [0, 0, 1]) * (np.exp(1j * k * r) * (1j * k * r - 1) / r**3)[:, None]).ravel()
    return hankel(0, k * r) if polarization == "ez" else hankel(1, k * r) * offsets[:, 1] / r


def transform(times, signals):
    fade = np.sin(np.pi / 2 * np.minimum(1, 4 - 4 * times / times[-1])) ** 2
    return (fade * np.exp(1j * np.outer(WAVE_NUMBERS, times))) @ signals


def reflection(dimension, order, half, thickness, size, polarization="ez", band=True):
    """In dB, the most that probes along the layer's faces, edges and corner differ from a free wave, over the band.

    The wave comes from the corner of the mirrors: from a dipole if there is a band, and else from an initial bump."""
    grid = np.stack(np.meshgrid(*[[0.05, 0.5, 0.93]] * dimension), axis=-1).reshape(-1, dimension)
    points = half * grid[grid.max(axis=1) > 0.9]
    keys = shell(dimension, half, thickness, size) | ({"polarization": polarization} if dimension == 2 else {})
    keys["boundaries"] = {"y0": "pmc"} if polarization == "hz" else {"x0": "pmc", "y0": "pmc"}
    at = np.array([0.02, 0.02, 0.02][:dimension]) * half * band
    if band:
        dipole = {"type": "dipole", "at": at.tolist(), "direction": [1, 0, 0] if polarization == "hz" else [0, 0, 1]}
        keys |= {"band": BAND, "sources": [dipole], "initial": {}, "time": {"end": 18}}
    else:
        bump = f"exp(-(x^2 + y^2 + z^2) / {(half / 4) ** 2})"
        initial = {"hz": f"y * {bump}"} if polarization == "hz" else {"hx": f"y * {bump}", "hy": f"-x * {bump}"}
        keys |= {"initial": initial, "time": {"end": 6 if dimension == 3 else 20}}
    run(order=order, outputs=[{"type": "probe", "at": points.tolist(), "every": 0.04}], **keys)
    rows = table("probe")
    times = rows["time"][:: len(points)]
    components = slice(3, 6) if dimension == 3 else 2 if polarization == "ez" else 5
    signals = fields_of(rows)[:, components].reshape(len(times), -1)
    images = list(product((-1, 1), repeat=dimension))
    worst = 0
    for k, measured in zip(WAVE_NUMBERS, transform(times, signals), strict=True):
        exact = sum(dipole_wave(dimension, polarization, k, points - at * image) for image in images)
        exact *= np.vdot(exact, measured) / np.vdot(exact, exact)
        worst = max(worst, abs(measured - exact).max() / abs(exact).max())
    return 20 * np.log10(worst)


def drude(epsilon, frequency, damping):
    return {"epsilon": epsilon, "drude": [{"frequency": frequency, "damping": damping}]}


FILLERS = {
    "vacuum": {},
    "dielectric": {"epsilon": 12},
    "glass": {"lorentz": [{"strength": 1.1, "frequency": 2, "damping": 0}]},
    "metal": drude(1, 3, 0.03),
    "silver": drude(3.7, 2.96, 0.006),  # the band's top is at 400 nm
    "infrared gold": drude(9.5, 10.8, 0.083),  # at 1500 nm; with a band, it is taken as a surface impedance
    "poor conductor": {"conductivity": 3000},
}


BODIES = {
    "flat slab": "Rectangle(3) = {0, 0, 0, b, 0.25};",
    "flat film": "Rectangle(3) = {0, 0.2, 0, b, 0.05};",
    "slab": "Box(3) = {0, 0, 0, b, 0.25, b};",
    "film": "Box(3) = {0, 0.2, 0, b, 0.05, b};",
    "wire": "Box(3) = {0, 0.15, 0.15, b, 0.1, 0.1};",
}


def energies(keys, polarization, filler, band, steps, order=4):
    """The energy at 40 times, of rough fields over a body that runs into the layer. A solid has no polarization."""
    keys |= {"band": BAND} if band else {}
    fields = ("hz", "ex") if polarization == "hz" else ("ez", "hx")
    keys |= {"polarization": polarization} if polarization else {}
    keys |= {"order": order, "materials": {"body": FILLERS[filler]}}
    keys["initial"] = dict.fromkeys(fields, "exp(-20*((x - 0.2)^2 + (y - 0.3)^2 + z^2)) * cos(9*x + 5*y)")
    end = steps * report("check", write_case(**keys))["dt"]
    run(time={"end": end}, outputs=[{"type": "energy", "every": end / 40}], **keys)
    return table("energy")["energy"]


@pytest.mark.parametrize(
    "shape",
    [
        (2, 3, 1, 0.1, 0.15),  # a tenth of the shortest wavelength
        (2, 3, 1, 0.45, 0.15, "hz", False),
        (2, 4, 1, 0.1, 0.25, "hz", False),
        (2, 4, 1, 0.25, 0.25),
        (2, 4, 1, 0.75, 0.25, "hz"),
        (2, 5, 1, 0.3, 0.35, "hz"),
        (2, 6, 1, 0.4, 0.4),
        (2, 4, 0.2, 0.2, 0.1, "hz"),  # in the near field
        (2, 3, 0.2, 0.05, 0.07, "hz"),
        (3, 4, 1, 0.3, 0.3, "ez", False),
        (3, 4, 0.6, 0.6, 0.3),
        (3, 4, 0.6, 0.3, 0.3),  # one element, half a wavelength away
        pytest.param((3, 4, 0.45, 0.25, 0.25), marks=pytest.mark.slow),
        pytest.param((3, 3, 0.6, 0.2, 0.2), marks=pytest.mark.slow),
        pytest.param((3, 4, 1, 0.3, 0.3), marks=pytest.mark.slow),
        pytest.param((3, 4, 0.6, 0.1, 0.3), marks=pytest.mark.slow),
        pytest.param((3, 4, 0.3, 0.2, 0.15), marks=pytest.mark.slow),
        pytest.param((3, 6, 0.6, 0.4, 0.4), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_layer_reflects_under_60_db(shape):
    decibels = reflection(*shape)
    print(f"{shape}: {decibels:.0f} dB")
    assert decibels < -60


MATCHED = {
    "glass": FILLERS["glass"],
    "lossless": drude(1, 3, 0),
    "gold": drude(9.5, 4.33, 0.033),  # from 600 nm on
    "silver": FILLERS["silver"],
}


def mismatch(near, far):
    """In dB. A far thicker layer stands for free space."""
    return 20 * np.log10((abs(near - far).max(axis=1) / abs(far).max(axis=1)).max())


def mismatch_in_the_plane(material, body, polarization="hz", thickness=0.3, **more):
    direction = [0, 1, 0] if polarization == "hz" else [0, 0, 1]

    def spectra(thickness):
        keys = shell(2, 1, thickness, 0.15, BODIES[body])
        keys |= {"band": BAND, "initial": {}, "boundaries": {"x0": "pmc"}, "materials": {"body": material}}
        keys["sources"] = [{"type": "dipole", "at": [0, 0.35], "direction": direction}]
        outputs = [{"type": "probe", "at": [[0.93, 0.1], [0.93, 0.3], [0.5, 0.3], [0.93, 0.93]], "every": 0.1}]
        run(order=4, polarization=polarization, time={"end": 24}, outputs=outputs, **keys, **more)
        return transform(table("probe")["time"][::4], table("probe")[polarization].reshape(-1, 4))

    return mismatch(spectra(thickness), spectra(2.1))


@pytest.mark.parametrize("body", ["flat slab", "flat film"])
@pytest.mark.parametrize("filler", MATCHED)
def test_a_dispersive_medium_stays_matched(filler, body):
    decibels = mismatch_in_the_plane(MATCHED[filler], body, thickness=0.5 if filler == "glass" else 0.3)
    print(f"{filler}, {body}: {decibels:.0f} dB")
    assert decibels < -60


@pytest.mark.parametrize("polarization", ["hz", "ez"])
@pytest.mark.parametrize(("filler", "integrator"), [("infrared gold", "auto"), ("poor conductor", "lserk")])
def test_a_surface_impedance_is_matched_in_the_plane(filler, integrator, polarization):
    assert mismatch_in_the_plane(FILLERS[filler], "flat slab", polarization, integrator=integrator) < -70
    assert "taken as a surface impedance" in tetwave("check", "case.yaml").stderr


def test_a_surface_impedance_in_space_is_matched_for_currents_into_the_layer():
    """Unstretched it reflects -33 dB, and the waves that come at a slant are what is left."""
    points = [[0.55, 0.3, 0.05], [0.55, 0.3, 0.3], [0.55, 0.3, 0.55], [0.3, 0.3, 0.05], [0.55, 0.55, 0.55]]

    def spectra(thickness):
        keys = shell(3, 0.6, thickness, 0.3, BODIES["slab"]) | {"materials": {"body": FILLERS["infrared gold"]}}
        keys |= {"band": BAND, "initial": {}, "boundaries": {"x0": "pmc", "z0": "pmc"}}
        keys["sources"] = [{"type": "dipole", "at": [0, 0.33, 0], "direction": [0, 1, 0]}]
        run(order=4, time={"end": 15}, outputs=[{"type": "probe", "at": points, "every": 0.1}], **keys)
        rows = table("probe")
        return transform(rows["time"][:: len(points)], fields_of(rows)[:, 3:].reshape(-1, 3 * len(points)))

    assert mismatch(spectra(0.3), spectra(0.9)) < -48


def test_a_stretched_wall_keeps_its_memory_through_a_restart():
    keys = shell(3, 0.6, 0.3, 0.5, BODIES["slab"]) | {"band": BAND, "materials": {"body": FILLERS["infrared gold"]}}
    keys |= {"order": 2, "precision": "double", "initial": {"ey": "cos(9*x + 5*z)"}, "checkpoint": {"every": "1 h"}}
    step = report("check", write_case(**keys))["dt"]
    unbroken = run(folder="unbroken", time={"end": 40 * step, "step": step}, **keys)
    run(time={"end": 10 * step, "step": step}, **keys)
    resumed = run("--resume", time={"end": 40 * step, "step": step}, **keys)
    assert resumed["energy_end"] == pytest.approx(unbroken["energy_end"], rel=1e-11)


@pytest.mark.parametrize(("polarization", "is_told"), [("hz", True), ("ez", False)])
def test_plasmons_in_the_band_get_a_note(polarization, is_told):
    keys = shell(2, 1, 0.3, 0.15, BODIES["flat film"]) | {"band": BAND, "materials": {"body": drude(1, 1.5, 0.01)}}
    assert ("gets more loss there" in tetwave("check", write_case(polarization=polarization, **keys)).stderr) == is_told


@pytest.mark.parametrize(
    ("dimension", "metal", "is_told"),
    [(3, FILLERS["infrared gold"], True), (3, {"conductivity": 1e7}, False), (2, FILLERS["infrared gold"], False)],
)
def test_only_a_poor_conductor_in_space_gets_a_note_of_its_mismatch(dimension, metal, is_told):
    keys = shell(dimension, 0.6, 0.3, 0.3, BODIES["slab" if dimension == 3 else "flat slab"])
    notes = tetwave("check", write_case(band=BAND, materials={"body": metal}, **keys)).stderr
    assert notes.count("taken as a surface impedance") == 1
    assert ("impedance runs into the PML" in notes) == is_told


def test_ranks_give_a_metal_the_same_loss():
    if not launcher(3):
        pytest.skip("there is no MPI")
    keys = shell(2, 0.6, 0.3, 0.3, BODIES["flat film"]) | {"band": BAND, "materials": {"body": FILLERS["silver"]}}
    keys |= {"polarization": "hz", "precision": "double", "initial": {"hz": "cos(9*x + 5*y)"}, "time": {"end": 3}}
    alone = run(**keys)
    tetwave("run", "case.yaml", "--output", "shared", "--threads", 1, ranks=3)
    assert summary("shared")["energy_end"] == pytest.approx(alone["energy_end"], rel=1e-9)


def assert_no_growth(energy):
    """A static field stays behind."""
    assert energy[-1] < 0.6 * energy[0]
    assert max(energy[20:]) <= 1.01 * min(energy[:20])


@pytest.mark.parametrize("steps", [30_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("filler", FILLERS)
@pytest.mark.parametrize(("polarization", "band"), [("ez", True), ("hz", False)])
def test_nothing_grows_in_the_plane(polarization, band, filler, steps):
    assert_no_growth(energies(shell(2, 0.6, 0.4, 0.3, BODIES["flat slab"]), polarization, filler, band, steps))


@pytest.mark.parametrize("steps", [15_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("filler", ["dielectric", "metal", "infrared gold"])
def test_nothing_grows_in_space(filler, steps):
    assert_no_growth(energies(shell(3, 0.6, 0.4, 0.6, BODIES["slab"]), None, filler, True, steps, order=3))


@pytest.mark.parametrize("steps", [30_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("filler", ["glass", "metal", "silver"])
def test_the_backward_waves_of_a_film_do_not_grow(filler, steps):
    assert_no_growth(energies(shell(2, 0.6, 0.3, 0.1, BODIES["flat film"]), "hz", filler, True, steps))


@pytest.mark.parametrize("steps", [15_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("body", "thickness"), [("film", 0.15), ("wire", 0.3)])
def test_the_waves_of_coarse_tetrahedra_do_not_grow(body, thickness, steps):
    energy = energies(shell(3, 0.6, thickness, 0.5, BODIES[body]), None, "silver", True, steps, order=2)
    assert max(energy[30:]) <= 1.01 * max(energy[:30])


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("Disk(1) = {0, 0, 0, 1}; Rectangle(2) = {-2, -2, 0, 4, 4};", "is not a box-shaped shell: its element"),
        ("Rectangle(1) = {-1, -1, 0, 2, 2}; Disk(2) = {0, 0, 0, 3};", "it has no flat outer face at x"),
    ],
)
def test_other_shapes_are_refused(shape, words):
    Path("round.geo").write_text(f"""
        SetFactory("OpenCASCADE"); {shape} BooleanFragments{{Surface{{:}}; Delete;}}{{}}
        Physical Surface("air") = {{1}}; Physical Surface("pml") = {{2}};
    """)
    assert words in refusal("check", write_case(mesh="round.geo", pml={"region": "pml"}))


def test_the_region_must_exist_and_leave_something():
    assert 'did you mean "box"' in refusal("check", write_case(pml={"region": "Box"}))
    assert "is the whole mesh" in refusal("check", write_case(pml={"region": "box"}))
