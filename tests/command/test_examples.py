"""Each example against its known answer."""

import subprocess

import numpy as np
import pytest
from harness import (
    BUILD,
    EPS0,
    LIGHT_SPEED,
    TIMEOUT,
    needs_gmsh,
    needs_program,
    run_example,
    table,
)

EXAMPLE = BUILD / "tests/command/example_frequency"


def test_cavity_follows_its_mode():
    result = run_example("cavity")
    probe = table("probe")
    assert probe["ez"] == pytest.approx(np.cos(np.sqrt(2) * np.pi * probe["time"]), abs=1e-4)
    assert table("energy")["energy"] == pytest.approx(1 / 8, rel=1e-4)
    assert table("error")["l2"] < 2e-5
    assert result["warnings"] == []


def test_midg_follows_its_expansion_in_time():
    result = run_example("midg")
    phase = np.pi * 0.0005
    assert (result["order"], result["end_time"]) == (6, 0.0005)
    assert result["field_range"]["ez"] == pytest.approx([0, 1 - phase**2], abs=5e-6)
    assert result["field_range"]["hx"] == pytest.approx([-phase, phase], abs=2e-6)
    assert result["energy_end"] == pytest.approx(1 / 16, rel=1e-5)


@needs_gmsh
def test_fresnel_splits_the_pulse_as_the_formulas_say():
    result = run_example("fresnel")
    probe = table("probe")
    in_air, in_glass = probe[probe["point"] == 0], probe[probe["point"] == 1]

    def pulse(path):
        return np.exp(-(((1e6 * LIGHT_SPEED * in_air["time"] - path) / 0.8) ** 2))

    assert in_air["ex"] == pytest.approx(pulse(0) - 0.2 * pulse(6), abs=1e-3)
    assert in_glass["ex"] == pytest.approx(0.8 * pulse(7.5), abs=1e-3)
    assert in_glass["hy"] / (LIGHT_SPEED * EPS0) == pytest.approx(1.5 * 0.8 * pulse(7.5), abs=2e-3)
    energy = EPS0 * 0.5**2 * 0.8 * np.sqrt(np.pi / 2) * 1e-18
    assert result["energy_start"] / energy == pytest.approx(1, abs=1e-4)
    assert result["energy_end"] / energy < 1e-6


@needs_gmsh
@pytest.mark.parametrize(("polarization", "wavenumber"), [("ez", 2.404825557695773), ("hz", 3.831705970207512)])
def test_the_drum_rings_at_a_zero_of_a_bessel_function(polarization, wavenumber):
    run_example(f"drum/drum_{polarization}")
    probe = table("probe")
    assert probe[polarization] == pytest.approx(np.cos(wavenumber * probe["time"]), abs=5e-3)


@needs_program(EXAMPLE)
def test_the_c_program_finds_the_frequency():
    text = subprocess.check_output([EXAMPLE], text=True, timeout=TIMEOUT)
    assert 1e9 * float(text.split()[0]) == pytest.approx(LIGHT_SPEED / 2 * np.hypot(1 / 0.04, 1 / 0.03), rel=1e-5)
