"""The examples of open problems, against their closed forms."""

import numpy as np
import pytest
from harness import LIGHT_SPEED, OUT, Z0, needs_gmsh, run_example, table
from scattering import dipole_fields, rod_field, slab_shares, sphere_far_field, sphere_sections
from snapshot import arrays

pytestmark = needs_gmsh


def solve(name, *settings):
    """Settings that make an example quicker may draw a warning."""
    warnings = run_example(name, *settings)["warnings"]
    assert settings or warnings == []


def relative_l2(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


def decibels_apart(found, exact):
    return abs(10 * np.log10(found / exact)).max()


@pytest.mark.parametrize("polarization", ["ez", "hz"])
def test_the_cylinder_follows_its_series(polarization):
    solve(f"cylinder/cylinder_{polarization}")
    rows = table("cross_sections")
    widths = [rod_field(k, 2, polarization, [0])[1] / k for k in 2 * np.pi * rows["frequency"]]
    assert rows["scattering"] == pytest.approx(widths, rel=1e-4)
    assert not rows["absorption"].any()
    rows, k = table("far_field"), 0.8 * np.pi
    exact = np.sqrt(2 / (np.pi * k * 1j)) * rod_field(k, 2, polarization, rows["phi"])[0]
    part, sign = ("theta", -1) if polarization == "ez" else ("phi", 1)
    assert relative_l2(sign * (rows[f"e_{part}_re"] + 1j * rows[f"e_{part}_im"]), exact) < 1e-4
    assert relative_l2(rows["rcs"], 2 * np.pi * abs(exact) ** 2) < 1e-4


def test_the_lorentz_slab_follows_airy():
    solve("lorentz_slab")
    rows = table("transmission")
    f = rows["frequency"]
    exact = slab_shares(2 * np.pi * f, 0.5, 2.25 + 1.1 * 0.36 / (0.36 - f**2 - 0.06j * f))
    for name, share in zip(("reflectance", "transmittance", "absorptance"), exact, strict=True):
        assert rows[name] == pytest.approx(share, abs=1e-4)


@pytest.mark.parametrize(
    ("settings", "error"), [(["order=3", "time.decay=1e-3"], 5e-3), pytest.param([], 1e-3, marks=pytest.mark.slow)]
)
def test_the_dielectric_sphere_follows_mie(settings, error):
    solve("dielectric_sphere", *settings)
    rows = table("cross_sections")
    exact = np.array([sphere_sections(k, 1, 2) for k in 2 * np.pi * rows["frequency"]])
    assert relative_l2(rows["scattering"], exact[:, 0]) < error
    assert relative_l2(rows["backscatter"], exact[:, 2]) < 5 * error


@pytest.mark.parametrize(
    "settings", [["order=3", "band.from=150 MHz", "band.to=300 MHz"], pytest.param([], marks=pytest.mark.slow)]
)
def test_the_metal_sphere_has_its_radar_cross_section(settings):
    solve("metal_sphere", *settings)
    rows = table("cross_sections")
    exact = [sphere_sections(k, 0.5, None)[2] for k in 2 * np.pi * rows["frequency"] / LIGHT_SPEED]
    assert decibels_apart(rows["backscatter"], exact) < 0.1
    rows = table("far_field")
    exact = np.array(sphere_far_field(2 * np.pi * 3e8 / LIGHT_SPEED, 0.5, None, rows["theta"], rows["phi"]))
    assert decibels_apart(rows["rcs"], 4 * np.pi * (abs(exact) ** 2).sum(axis=0)) < 0.1
    assert relative_l2([rows[f"e_{part}_re"] + 1j * rows[f"e_{part}_im"] for part in ("theta", "phi")], exact) < 5e-3


@pytest.mark.parametrize(
    ("settings", "error"), [(["order=3", "time.decay=1e-3"], 0.05), pytest.param([], 0.01, marks=pytest.mark.slow)]
)
def test_the_gold_sphere_follows_mie(settings, error):
    solve("gold_sphere", *settings)
    rows = table("cross_sections")
    omega = 2 * np.pi * rows["frequency"]
    indices = np.sqrt(9.5 - 1.36e16**2 / (omega**2 + 1.05e14j * omega))
    exact = np.array([sphere_sections(w / LIGHT_SPEED, 40e-9, n) for w, n in zip(omega, indices, strict=True)])
    assert rows["scattering"] / exact[:, 0] == pytest.approx(1, abs=error)
    assert rows["absorption"] / exact[:, 1] == pytest.approx(1, abs=error)
    assert rows["ohmic_absorption"] / rows["absorption"] == pytest.approx(1, abs=error / 10)


@pytest.mark.slow
def test_the_near_field_follows_hertz():
    solve("near_field")
    cells = arrays(OUT / "fields_0000.vtu")
    points = 1e-3 * cells["Points"].reshape(-1, 3)
    distance = np.linalg.norm(points, axis=1)
    chosen = (distance >= 0.05) & (distance <= 0.21)
    exact = dipole_fields(2 * np.pi * 1e9 / LIGHT_SPEED, np.array([0, 0, 1]), points[chosen])
    for name, field, unit in zip("EH", exact, (1e-3 * Z0, 1e-3), strict=True):
        found = (cells[f"{name}_re"] + 1j * cells[f"{name}_im"]).reshape(-1, 3)[chosen]
        assert relative_l2(found, unit * field) < 5e-3
    rows = table("far_field")
    assert rows["directivity"] == pytest.approx(1.5 * np.sin(np.radians(rows["theta"])) ** 2, abs=2e-3)
