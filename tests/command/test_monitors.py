"""The outputs in frequency, on small meshes of boxes."""

import re
from pathlib import Path

import numpy as np
import pytest
from grids import write_grid
from harness import OUT, Z0, dipole, files, plane_wave, refusal, run, summary, table, tetwave, write_case
from scattering import dipole_fields, slab_shares
from snapshot import arrays

LINES = np.array([-1.5, -1, -0.5, 0, 0.5, 1, 1.5])
HALF = LINES[3:]
BAND = {"from": 0.3, "to": 0.7, "points": 5}
FREQUENCIES = np.linspace(0.3, 0.7, 5)
K = 2 * np.pi * FREQUENCIES


def region(centre):
    size = abs(centre).max()
    return "pml" if size > 1 else "air" if size > 0.5 else "core"


def face(centre):
    size = abs(centre).max()
    if size == 1:
        return "box"
    if size == 0.5:
        return "lid" if centre[-1] == 0.5 else "cup"
    return None


def with_floor(axis):
    return lambda centre: "floor" if centre[axis] == 0 else face(centre)


def quartered(centre):
    return "electric" if centre[0] == 0 else "magnetic" if centre[1] == 0 else face(centre)


def open_case(lines, sources, outputs, regions=region, faces=face, **keys):
    mesh = write_grid("mesh.msh", lines, regions, faces)
    case = {"mesh": mesh, "order": 4, "initial": {}, "time": {}, "band": BAND, "pml": {"region": "pml"}}
    return case | {"sources": sources, "outputs": outputs} | keys


def far(rows):
    return np.stack([rows[f"e_{part}_re"] + 1j * rows[f"e_{part}_im"] for part in ("theta", "phi")])


def dipole_far_field(rows, at, direction):
    theta, phi, k = np.radians(rows["theta"]), np.radians(rows["phi"]), 2 * np.pi * rows["frequency"]
    out = np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], axis=1)
    down = np.stack([np.cos(theta) * np.cos(phi), np.cos(theta) * np.sin(phi), -np.sin(theta)], axis=1)
    return (
        1j
        * k
        / (4 * np.pi)
        * np.exp(-1j * k * (out @ at))
        * np.stack([down @ direction, np.cross(out, down) @ direction])
    )


def test_a_dipole_has_its_power_far_field_and_near_field():
    at, direction = np.array([0.1, -0.2, 0.15]), np.array([2, 1, 2]) / 3
    outputs = [
        {"type": "flux", "through": "box"},
        {"type": "flux", "name": "up", "through": "lid", "normal": [0, 0, 1]},
        {"type": "flux", "name": "down", "through": "lid", "normal": [0.3, 0, -1]},
        {"type": "flux", "name": "rest", "through": "cup", "normal": [0, 0, -1]},
        {"type": "far_field", "phi": [0, 30, 200]},
        {"type": "far_field", "name": "few", "phi": [30], "theta": [40], "through": "box"},
        {"type": "fields", "frequencies": [0.4, 0.5]},
    ]
    run(**open_case([LINES] * 3, [dipole(list(at), list(direction))], outputs))
    power = K**2 / (12 * np.pi)
    assert table("flux")["power"] == pytest.approx(power, rel=5e-3)
    assert table("up")["power"] + table("rest")["power"] == pytest.approx(power, rel=5e-3)
    assert table("up")["power"] == pytest.approx(-table("down")["power"], rel=1e-5)
    assert all(table("up")["power"] > 0)

    rows = table("far_field")
    exact = dipole_far_field(rows, at, direction)
    assert far(rows) == pytest.approx(exact, abs=3e-3 * abs(exact).max())
    assert rows["directivity"] == pytest.approx(
        24 * np.pi**2 * (abs(exact) ** 2).sum(0) / np.repeat(K, 273) ** 2, abs=5e-3
    )
    assert far(table("few")) == pytest.approx(far(rows[(rows["theta"] == 40) & (rows["phi"] == 30)]), abs=1e-5)

    assert re.findall(r'timestep="(.*?)"', (OUT / "fields.pvd").read_text()) == ["0.4", "0.5"]
    cells = arrays(OUT / "fields_0001.vtu")
    points = cells["Points"].reshape(-1, 3)
    chosen = np.repeat(abs(cells["Points"]).max(axis=1) <= 1, 35) & (np.linalg.norm(points - at, axis=1) > 0.9)
    for name, field in zip("EH", dipole_fields(np.pi, direction, points[chosen] - at), strict=True):
        found = (cells[f"{name}_re"] + 1j * cells[f"{name}_im"]).reshape(-1, 3)[chosen]
        assert np.linalg.norm(found - field) < 0.03 * np.linalg.norm(field)


def shell(centre):
    return "shell" if abs(centre).max() == 0.5 else face(centre)


@pytest.mark.parametrize(
    ("at", "ranks"),
    [([0.49, 0.13], None), ([0.48, 0.49], 3), ([0.51, 0], None), ([0.98, 0.3], 2), ([0.48, 0.13, -0.08], None)],
)
def test_a_flux_surface_next_to_a_dipole_gives_its_power(at, ranks):
    outputs = [{"type": "flux", "name": name, "through": name} for name in ("shell", "box")]
    keys = {"polarization": "hz"} if len(at) == 2 else {}
    case = open_case([LINES] * len(at), [dipole(at, [4, 3, 0])], outputs, faces=shell, **keys)
    tetwave("run", write_case(**case), ranks=ranks)
    power = K / 16 if len(at) == 2 else K**2 / (12 * np.pi)
    assert table("shell")["power"] / power == pytest.approx(float(max(at) < 0.5), abs=3e-3)
    assert table("box")["power"] / power == pytest.approx(1, abs=3e-3)
    assert summary()["warnings"] == []


def test_an_open_surface_is_led_around_a_dipole_across_a_periodic_side():
    def faces(centre):
        return {0: "near", 1: "far"}.get(centre[0])

    outputs = [{"type": "flux", "name": name, "through": name, "normal": [1, 0, 0]} for name in ("near", "far")]
    lines = [np.linspace(-2, 2.5, 10), np.linspace(0, 3, 7)]
    keys = {"periodic": ["y"], "polarization": "hz", "band": {"from": 0.1, "to": 0.25, "points": 3}}
    run(**open_case(lines, [dipole([-0.01, 0.01], [3, 4, 0])], outputs, layers, faces, **keys))
    assert table("near")["power"] == pytest.approx(table("far")["power"], rel=1e-3)
    assert table("near")["power"] == pytest.approx(0.8**2 / (8 * 3), rel=3e-3)


@pytest.mark.parametrize("wall", ["pec", "pmc"])
def test_an_electric_wall_is_a_ground_plane_and_a_magnetic_one_a_symmetry(wall):
    at, direction = np.array([0.1, 0, 0.3]), np.array([0.6, 0, 0.8])
    outputs = [{"type": "far_field", "frequencies": [0.5], "phi": {"from": 0, "to": 340, "points": 18}}]
    case = open_case([LINES, LINES, HALF], [dipole(list(at), list(direction))], outputs, faces=with_floor(2))
    log = tetwave("run", write_case(**case, boundaries={"floor": wall})).stderr
    assert ("ground plane" if wall == "pec" else "plane of symmetry") in log
    rows = table("far_field")
    flip = np.array([1, 1, -1])
    exact = dipole_far_field(rows, at, direction)
    exact += dipole_far_field(rows, flip * at, flip * direction * (-1 if wall == "pec" else 1))
    exact *= (rows["theta"] <= 90) | (wall == "pmc")
    assert far(rows) == pytest.approx(exact, abs=5e-3 * abs(exact).max())
    weight = np.sin(np.radians(rows["theta"]))
    horizon = np.where((rows["theta"] == 90) & (wall == "pec"), 0.5, 1)
    assert (weight * horizon) @ rows["directivity"] / weight.sum() == pytest.approx(1, abs=5e-3)


def test_an_electric_wall_can_be_declared_a_symmetry():
    at = np.array([0.1, 0, 0.3])
    outputs = [{"type": "far_field", "frequencies": [0.5], "phi": [0], "symmetry": ["z"], "through": "box"}]
    case = open_case([LINES, LINES, HALF], [dipole(list(at), [0, 0, 1])], outputs, faces=with_floor(2), order=3)
    assert "ground plane" not in tetwave("run", write_case(**case)).stderr
    rows = table("far_field")
    theta = np.radians(rows["theta"])
    intensity = (np.sin(theta) * np.cos(np.pi * at[2] * np.cos(theta))) ** 2
    assert rows["directivity"] == pytest.approx(intensity / np.average(intensity, weights=np.sin(theta)), abs=0.02)
    assert "no flat wall across that axis" in refusal("check", "case.yaml", "--set", "outputs.0.symmetry=[y, z]")


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_probe_gives_phasors_at_its_frequencies(ranks):
    points = np.array([[0.3, 0.1], [-0.7, 0.6], [0.31, 0.1]])
    outputs = [{"type": "probe", "at": points.tolist(), "frequencies": ["2 m", "2.5 m"]}]
    band = {"from": "1.5 m", "to": "3 m"}
    case = open_case([LINES] * 2, [plane_wave([1, 0, 0], [0, 0, 1])], outputs, unit="m", band=band)
    tetwave("run", write_case(**case), ranks=ranks)
    rows = table("probe")
    assert list(rows["point"]) == [0, 1, 2] * 2
    exact = np.exp(2j * np.pi * np.outer([1 / 2, 1 / 2.5], points[:, 0])).ravel()
    assert rows["ez_re"] + 1j * rows["ez_im"] == pytest.approx(exact, abs=2e-3)
    assert -376.73 * (rows["hy_re"] + 1j * rows["hy_im"]) == pytest.approx(exact, abs=2e-3)
    assert "|E|" in (OUT / "report.html").read_text()


def test_the_picture_of_half_a_body_lies_in_its_plane_of_symmetry():
    case = open_case([LINES, HALF, LINES], [plane_wave([1, 0, 0], [0, 0, 1])], [], faces=with_floor(1), order=1)
    run(**case, materials={"core": {"epsilon": 2}}, boundaries={"floor": "pmc"})
    level = re.search(r"on the plane y = ([-+.e\d]+)", (OUT / "report.html").read_text())[1]
    assert abs(float(level)) < 1e-3


def lossy_rod(lines=(LINES, LINES), **keys):
    outputs = [{"type": "cross_sections"}, {"type": "far_field", "phi": [0, 70, 180, 290]}]
    materials = {"core": {"epsilon": 2, "conductivity": 1}}
    return open_case(lines, [plane_wave([1, 0, 0], [0, 0, 1])], outputs, materials=materials) | keys


def test_cross_sections_obey_the_optical_theorem_in_a_host_medium():
    case = lossy_rod()
    case["materials"] |= {name: {"epsilon": 1.2, "mu": 1.2} for name in ("air", "pml")}
    case["outputs"].append({"type": "cross_sections", "name": "named", "through": "box"})
    run(**case)
    sections, forward = table("cross_sections"), -far(table("far_field"))[0, ::4]
    extinction = -np.sqrt(8 * np.pi / (1.2 * K)) * (np.exp(0.25j * np.pi) * forward).real
    assert sections["extinction"] == pytest.approx(extinction, rel=2e-3)
    assert sections["ohmic_absorption"] == pytest.approx(sections["absorption"], rel=2e-3)
    assert table("named")["absorption"] == pytest.approx(sections["absorption"], rel=2e-3)
    assert sections["backscatter"] == pytest.approx(table("far_field")["rcs"][2::4], rel=1e-5)


def test_a_small_weak_cube_scatters_as_rayleigh_says():
    keys = {"band": {"from": 0.05, "to": 0.1, "points": 3}, "order": 3, "materials": {"core": {"epsilon": 1.05}}}
    sources, outputs = [plane_wave([0, 0, 1], [1, 0, 0])], [{"type": "cross_sections"}]
    run(**open_case([HALF, HALF, LINES], sources, outputs, faces=quartered, boundaries={"magnetic": "pmc"}, **keys))
    rows = table("cross_sections")
    k = 2 * np.pi * rows["frequency"]
    dipolar = k**4 * (0.05 / (1 + 0.05 / 3)) ** 2 / (6 * np.pi)
    assert rows["scattering"] / dipolar == pytest.approx(1 - k**2 / 6, abs=0.01)
    assert rows["backscatter"] / dipolar == pytest.approx(1.5 * np.sinc(k / np.pi) ** 2, abs=0.015)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_wide_surface_of_any_shape_gives_the_pattern_and_its_power(dimension):
    def inside(point):
        return abs(point).max() < 1.5 and point.min() < 1

    def faces(centre):
        steps = 0.01 * np.eye(dimension)
        return "notched" if any(inside(centre - step) != inside(centre + step) for step in steps) else None

    def regions(centre):
        return "pml" if abs(centre).max() > 1.5 else "air"

    places = np.array([[0.6, -0.3, 0.2], [-0.6, 0.4, -0.5]])[:, :dimension]
    theta = {"theta": {"from": 0, "to": 180, "points": 61}} if dimension == 3 else {}
    output = {"type": "far_field", "frequencies": [0.7], "phi": {"from": 0, "to": 350, "points": 36}, **theta}
    outputs = [output, output | {"name": "notched", "through": "notched"}]
    sources = [dipole(list(at), [0, 0, 1]) for at in places]
    lines = [np.linspace(-2, 2, 9)] * dimension
    run(**open_case(lines, sources, outputs, regions, faces, band={"from": 0.5, "to": 0.8}, time={"decay": 1e-3}))
    rows = table("notched")
    assert far(rows) == pytest.approx(far(table("far_field")), abs=5e-3 * abs(far(rows)).max())
    assert np.average(rows["directivity"], weights=np.sin(np.radians(rows["theta"]))) == pytest.approx(1, abs=5e-4)


def test_half_a_scatterer_gives_the_whole():
    run(**lossy_rod(), folder="whole")
    mesh = write_grid("half.msh", [LINES, HALF], region, with_floor(1))
    run(**lossy_rod(mesh=mesh, boundaries={"floor": "pmc"}))
    for name in ("cross_sections", "far_field"):
        assert np.array(table(name).tolist()) == pytest.approx(
            np.array(table(name, "whole").tolist()), rel=3e-3, abs=1e-3
        )


@pytest.mark.parametrize("wall", [{"resistance": 0.7}, {"conductivity": 300}])
def test_a_lossy_sheet_absorbs_what_does_not_leave(wall):
    outputs = [{"type": "cross_sections"}, {"type": "flux", "through": "box"}]
    run(**lossy_rod(materials={}, boundaries={"lid": wall, "cup": wall}, outputs=outputs, order=6))
    assert table("cross_sections")["absorption"] == pytest.approx(-2 * table("flux")["power"], rel=0.02)


def test_millimetres_give_what_natural_units_do():
    run(**lossy_rod(), folder="natural")
    materials = {"core": {"epsilon": 2, "conductivity": 1e3 / Z0}}
    band = {"from": f"{0.3 * 299.792458} GHz", "to": f"{0.7 * 299.792458} GHz", "points": 5}
    units = run(**lossy_rod(unit="mm", band=band, materials=materials))["units"]
    assert (units["cross_section"], units["far_field"]) == ("m", "V/m^0.5")
    assert "exp(-iwt)" in units["phasors"]
    for column in ("scattering", "absorption", "backscatter", "ohmic_absorption"):
        assert 1e3 * table("cross_sections")[column] == pytest.approx(
            table("cross_sections", "natural")[column], rel=1e-4
        )
    assert 1e3**0.5 * far(table("far_field")) == pytest.approx(far(table("far_field", "natural")), abs=1e-4)


def test_neither_the_pulse_nor_the_step_moves_a_spectrum():
    case = lossy_rod(mesh=write_grid("walls.msh", [LINES[1:-1]] * 2, region, face), boundaries={"box": "absorbing"})
    del case["pml"]  # whose rates follow the band
    first = run(**case, folder="first")
    expected = table("cross_sections", "first")
    for keys, rows in (
        ({"band": {"from": 0.1, "to": 1, "points": 10}}, slice(2, 7)),
        ({"time": {"step": first["dt"] / 2, "local": False}}, slice(None)),
    ):
        run(**case | keys)
        for column in ("scattering", "absorption"):
            assert table("cross_sections")[column][rows] == pytest.approx(expected[column], rel=1e-4)


def test_a_spectrum_that_is_cut_short_says_so():
    assert run(**lossy_rod())["warnings"] == []
    warnings = run(**lossy_rod(time={"end": 8}))["warnings"]
    assert any("cross_sections" in text and "cut short" in text for text in warnings)
    assert "cut short" in (OUT / "report.html").read_text()


def cell(regions, period, **keys):
    lines = [np.linspace(-2, 2.5, 19), np.linspace(0, period, round(4 * period) + 1)]
    return (
        open_case(lines, [plane_wave([1, 0, 0], [0, 0, 1])], [{"type": "transmission"}], regions, periodic=["y"]) | keys
    )


def layers(centre):
    return "pml" if abs(centre[0] - 0.25) > 1.25 else "slab" if 0 < centre[0] < 0.5 else "air"


@pytest.mark.parametrize(("order", "cells"), [(2, 12), (3, 6)])
def test_the_step_does_not_move_a_spectrum_at_a_low_order(order, cells):
    def regions(centre):
        return "pml" if abs(centre[0] - 0.5) > 1 else "slab" if 0 < centre[0] < 1 else "air"

    outside = np.linspace(0, 1, 13)[1:]
    lines = [[*-outside[::-1], *np.linspace(0, 1, cells + 1), *outside + 1], [0, 1 / cells]]
    case = open_case(lines, [plane_wave([1, 0, 0], [0, 0, 1])], [{"type": "transmission"}], regions, periodic=["y"])
    case |= {"order": order, "band": BAND | {"points": 41}, "materials": {"slab": {"epsilon": 9}}}
    first = run(**case, folder="first")
    run(**case | {"time": {"step": first["dt"] / 2, "local": False}})
    for column in ("reflectance", "transmittance"):
        assert table("transmission")[column] == pytest.approx(table("transmission", "first")[column], abs=1e-4)


@pytest.mark.parametrize("integrator", ["auto", "lserk"])
def test_a_slab_with_many_ringing_modes_runs_until_its_spectrum_is_right(integrator):
    def regions(centre):
        return "slab" if -0.5 < centre[0] < 0.5 else layers(centre)

    keys = {"order": 7, "integrator": integrator, "band": BAND | {"points": 81}}
    run(**cell(regions, 0.25, materials={"slab": {"epsilon": 30, "conductivity": 0.02}}, **keys))
    rows = table("transmission")
    k = 2 * np.pi * rows["frequency"]
    assert rows["transmittance"] == pytest.approx(slab_shares(k, 1, 30 + 0.02j / k)[1], abs=5e-4)


@pytest.mark.parametrize(
    ("thickness", "epsilon", "loss"), [(2, 12, 0), (3, 12, 0), (12, 1.08, 0), (9, 2.25, 0.1), (25, 1.04, 0)]
)
def test_a_run_waits_for_echoes_that_come_far_apart(thickness, epsilon, loss):
    def regions(centre):
        return "slab" if 0 < centre[0] < thickness else "air" if -1 < centre[0] < thickness + 1 else "pml"

    outside = np.linspace(0.25, 2, 8)
    lines = [[*-outside[::-1], *np.linspace(0, thickness, int(3 * thickness * epsilon**0.5)), *outside + thickness]]
    case = cell(
        regions, 0.25, materials={"slab": {"epsilon": epsilon, "conductivity": loss}}, band=BAND | {"points": 81}
    )
    case["mesh"] = write_grid("slab.msh", [*lines, [0, 0.25]], regions)
    run(**case | {"time": {"decay": 1e-12}}, folder="longer")
    assert run(**case)["end_time"] < summary("longer")["end_time"]
    for column in ("reflectance", "transmittance"):
        assert table("transmission")[column] == pytest.approx(table("transmission", "longer")[column], abs=1e-4)


def test_transmission_into_another_medium():
    def regions(centre):
        return "air" if centre[0] < 0 else "slab" if centre[0] < 0.5 else "glass"

    case = cell(regions, 0.25, materials={"slab": {"epsilon": 3, "conductivity": 0.5}, "glass": {"epsilon": 2.25}})
    case["mesh"] = write_grid(
        "ends.msh", [np.linspace(-0.5, 1, 7), [0, 0.25]], regions, lambda c: "ends" if c[0] in (-0.5, 1) else None
    )
    del case["pml"]
    run(**case, boundaries={"ends": "absorbing"})
    rows = table("transmission")
    found = [rows[name] for name in ("reflectance", "transmittance", "absorptance")]
    assert np.array(found) == pytest.approx(np.array(slab_shares(K, 0.5, 3 + 0.5j / K, 1.5)), abs=1e-4)


def test_a_grating_that_diffracts_keeps_the_power():
    def regions(centre):
        return "air" if layers(centre) == "slab" and centre[1] > 1 else layers(centre)

    band = {"from": 0.65, "to": 0.8, "points": 4}
    run(**cell(regions, 2, band=band, materials={"slab": {"epsilon": 3, "conductivity": 0.5}}, time={"end": 150}))
    rows = table("transmission")
    assert rows["reflectance"] + rows["transmittance"] + rows["absorptance"] == pytest.approx(1, abs=2e-3)


def test_gain_is_directivity_less_the_losses():
    def faces(centre):
        return "feed" if centre[1] == 0 and 0 < centre[0] < 0.5 else face(centre)

    outputs = [{"type": "far_field", "phi": [10, 100]}, {"type": "s_parameters"}, {"type": "flux", "through": "box"}]
    ports = [{"type": "lumped", "boundary": "feed", "direction": [0, 0, 1], "impedance": 1}]
    run(**open_case([LINES] * 2, [], outputs, faces=faces, ports=ports, materials={"core": {"conductivity": 0.5}}))
    rows, s = table("far_field")[::2], table("s_parameters")
    radiated, accepted = table("flux")["power"], 1 - s["s11_re"] ** 2 - s["s11_im"] ** 2
    assert all(radiated < 0.9 * accepted)
    assert rows["realized_gain"] == pytest.approx(rows["directivity"] * radiated, rel=1e-3)
    assert rows["gain"] == pytest.approx(rows["realized_gain"] / accepted, rel=0.03)


def every_output(**keys):
    case = lossy_rod(precision="double", order=3, boundaries={"lid": {"resistance": 0.5}}, **keys)
    case["outputs"] += [
        {"type": "flux", "through": "cup", "normal": [0, -1, 0]},
        {"type": "fields", "frequencies": [0.5]},
    ]
    return write_case(**case)


def assert_same_spectra(folder):
    assert [name for name in files() if name != "checkpoint.h5"] == files(folder)
    assert summary()["steps"] == summary(folder)["steps"]
    for name in ("cross_sections", "far_field", "flux"):
        assert np.array(table(name).tolist()) == pytest.approx(np.array(table(name, folder).tolist()), abs=1e-9)
    expected = arrays(Path(folder) / "fields_0000.vtu")
    for name, values in arrays(OUT / "fields_0000.vtu").items():
        assert values == pytest.approx(expected[name], abs=1e-9)
    pictures = [re.findall(r"base64,([^\"]*)", (Path(place) / "report.html").read_text()) for place in (OUT, folder)]
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(("first", "then"), [(None, None), (3, 2)])
def test_spectra_do_not_depend_on_ranks_or_restarts(first, then):
    step = 1 / 128
    tetwave("run", every_output(time={"end": 30, "step": step}), "--output", "unbroken")
    tetwave(
        "run",
        every_output(time={"end": 30, "step": step}, checkpoint={"every": "1 h"}),
        "--set=time.end=12",
        "--threads=1",
        ranks=first,
    )
    tetwave("run", "case.yaml", "--resume", "--threads=1", ranks=then)
    assert_same_spectra("unbroken")


@pytest.mark.parametrize("factor", [0.83, 0.3, 1.1])
def test_another_step_on_resuming_does_not_move_a_spectrum(factor):
    case = lossy_rod(order=2, integrator="lserk", checkpoint={"every": "1 h"})
    step = 0.01
    run(**case | {"time": {"step": step}}, folder="unbroken")
    run(**case | {"time": {"step": step, "end": 7}})
    run("--resume", **case | {"time": {"step": factor * step, "end": 9}})
    assert run("--resume", **case | {"time": {"step": factor * step}})["dt"] <= factor * step
    for column in ("scattering", "absorption", "backscatter"):
        assert table("cross_sections")[column] == pytest.approx(table("cross_sections", "unbroken")[column], rel=3e-5)


@pytest.mark.parametrize("integrator", ["ader", "lserk"])
@pytest.mark.parametrize("then", [{}, {"end": 31.7}])
def test_a_spectrum_that_was_cut_short_can_be_finished(then, integrator):
    tetwave("run", every_output(time=then, integrator=integrator), "--output", "unbroken")
    every_output(time=then, integrator=integrator, checkpoint={"every": "1 h"})
    for end in (0.001, 9.123):
        tetwave("run", "case.yaml", "--resume", f"--set=time.end={end}")
        assert summary()["end_time"] == end
    tetwave("run", "case.yaml", "--resume")
    assert_same_spectra("unbroken")


SHELL_FLUX = {"type": "flux", "through": "shell"}
BESIDE = [dipole([0.52, 0.45], [0, 0, 1])]


@pytest.mark.parametrize(
    ("output", "keys", "cause"),
    [
        ({"type": "flux", "through": "lid"}, {}, 'needs a "normal" that crosses it'),
        ({"type": "flux", "through": "lid", "normal": [1, 0, 0]}, {}, 'needs a "normal" that crosses it'),
        ({"type": "flux", "through": "lit"}, {}, 'did you mean "lid"'),
        ({"type": "flux", "through": "floor"}, {"faces": with_floor(1)}, "reaches into the PML"),
        ({"type": "far_field", "through": "cup"}, {}, '"cup" is open'),
        (SHELL_FLUX, {"faces": shell, "sources": [dipole([0.5, 0.2], [0, 0, 1])]}, "cannot be led around it"),
        (SHELL_FLUX, {"faces": shell, "sources": BESIDE, "materials": {"core": {"conductivity": 1}}}, "led around"),
        ({"type": "flux", "through": "lid", "normal": [0, 1, 0]}, {"sources": BESIDE}, "cannot be led around it"),
        ({"type": "far_field", "through": "shell"}, {"faces": shell, "sources": BESIDE}, "does not hold the dipole"),
        ({"type": "far_field", "theta": [30]}, {}, "theta of 90"),
        ({"type": "far_field"}, {"materials": {"pml": {"conductivity": 1}}}, "one lossless, isotropic medium"),
        ({"type": "far_field"}, {"faces": with_floor(1), "boundaries": {"floor": "pec"}}, "a wall runs into the PML"),
        ({"type": "far_field"}, {"lines": [LINES, LINES[2:5]]}, "walls close both ends of y"),
        ({"type": "far_field"}, {"lines": [LINES, LINES[2:5]], "periodic": ["y"]}, "this one is periodic"),
        ({"type": "transmission"}, {"sources": [plane_wave([1, 0, 0], [0, 0, 1])]}, "crosses from end to end"),
    ],
)
def test_what_cannot_be_measured_is_refused(output, keys, cause):
    case = open_case(**{"lines": [LINES] * 2, "sources": [dipole([0.1, 0.2], [0, 0, 1])], "outputs": [output]} | keys)
    assert cause in refusal("check", write_case(**case))


def test_a_good_conductor_absorbs_as_its_surface_does():
    outputs = [{"type": "cross_sections"}]
    metal = {"conductivity": 1e5}
    run(**lossy_rod(materials={"core": metal}, outputs=outputs), folder="solid")
    run(**lossy_rod(materials={}, boundaries={"lid": metal, "cup": metal}, outputs=outputs))
    solid = table("cross_sections", "solid")
    assert all(solid["absorption"] > 0)
    assert np.array(table("cross_sections").tolist()) == pytest.approx(np.array(solid.tolist()), rel=1e-3)


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_quarter_of_a_cube_scatters_as_the_whole(ranks):
    keys = {"sources": [plane_wave([0, 0, 1], [1, 0, 0])], "band": {"from": 0.3, "to": 0.45, "points": 3}}
    keys["outputs"] = [{"type": "cross_sections"}, {"type": "cross_sections", "name": "named", "through": "box"}]
    run(**lossy_rod([LINES] * 3, **keys), folder="whole")
    quarter = write_grid("quarter.msh", [HALF, HALF, LINES], region, quartered)
    tetwave(
        "run", write_case(**lossy_rod(mesh=quarter, boundaries={"magnetic": "pmc"}, **keys)), "--threads=1", ranks=ranks
    )
    expected = np.array(table("cross_sections", "whole").tolist())
    for name in ("cross_sections", "named"):
        assert np.array(table(name).tolist()) == pytest.approx(expected, rel=0.01, abs=1e-4)
