"""Runs that stop by themselves, and what `check` says about the band."""

import re

import numpy as np
import pytest
from harness import (
    OUT,
    PROGRESS,
    dipole,
    fields_of,
    files,
    launcher,
    refusal,
    report,
    run,
    square,
    started,
    summary,
    table,
    tetwave,
    write_case,
)

OPEN = dict.fromkeys(("xmin", "xmax", "ymin", "ymax"), "absorbing")
DIPOLE = [{"type": "dipole", "at": [0.13, 0.21], "direction": [0, 0, 1]}]
PROBE = {"type": "probe", "at": [0.5, -0.4]}
SPECTRUM = {"type": "fields", "frequencies": [0.5]}
CHECKPOINTS = {"every": "1 h"}


def lossy(conductivity, **keys):
    """A mode of frequency 0.35 whose energy falls as exp(-conductivity t)."""
    case = {"mesh": square(4), "order": 4, "band": {"from": 0.3, "to": 0.6}, "time": {"decay": 1e-6}}
    materials = {"box": {"conductivity": conductivity}} if conductivity else {}
    return case | {"materials": materials, "initial": {"ez": "cos(pi*x/2)*cos(pi*y/2)"}} | keys


def driven(conductivity=0.3, **keys):
    return lossy(conductivity, initial={}, sources=DIPOLE) | keys


@pytest.mark.parametrize("decay", [1e-3, 1e-8])
def test_without_monitors_the_run_ends_a_period_after_the_energy_has_decayed(decay):
    result = run(**lossy(0.1, time={"decay": decay}))
    assert (result["ended_by"], result["warnings"]) == ("decay", [])
    assert result["end_time"] == pytest.approx(-np.log(decay) / 0.1 + 1 / 0.3, abs=1.5)
    assert result["steps"] * result["dt"] == pytest.approx(result["end_time"], rel=1e-12)


def test_a_probe_is_quiet_for_the_last_period_and_no_longer():
    result = run(**driven(outputs=[PROBE, {"type": "energy", "every": 0.7}, {"type": "fields", "every": 20}]))
    rows, end = table("probe"), result["end_time"]
    squares = (fields_of(rows) ** 2).sum(axis=1)
    assert 1 / 0.3 <= end - rows["time"][squares > 1e-6 * squares.max()][-1] < 2 / 0.3
    assert rows["time"][-1] == end > result["pulse"]["end_time"]
    assert np.diff(rows["time"]).max() <= 1 / 0.6 / 20
    assert table("energy")["time"] == pytest.approx([*np.arange(0, end, 0.7), end])
    assert sum(name.endswith(".vtu") for name in files()) == np.ceil(end / 20) + 1
    assert result["warnings"] == []


def test_a_quiet_monitor_waits_for_an_echo():
    guide = {"box": {"min": [0, 0], "max": [40, 0.5], "cells": [80, 1]}}
    pulse = "exp(-(x-4)^2)*sin(3*x)"
    walls = {"xmin": "absorbing", "ymin": "pmc", "ymax": "pmc"}
    keys = {"mesh": guide, "boundaries": walls, "initial": {"ez": pulse, "hy": f"-{pulse}"}}
    run(**lossy(0, **keys, outputs=[{"type": "probe", "at": [8, 0.2]}]))
    rows = table("probe")
    assert np.abs(rows["ez"][rows["time"] > 60]).max() == pytest.approx(np.abs(rows["ez"]).max(), rel=0.02)


def test_a_wide_band_does_not_wait_out_its_longest_period_in_an_empty_mesh():
    guide = {"box": {"min": [0, 0], "max": [2, 0.25], "cells": [8, 1]}}
    walls = {"xmin": "absorbing", "xmax": "absorbing", "ymin": "pmc", "ymax": "pmc"}
    keys = {"mesh": guide, "boundaries": walls, "band": {"from": 0.02, "to": 1}, "precision": "double"}
    keys |= {"sources": [dipole([0.6, 0.1], [0, 0, 1])]}
    keys |= {"outputs": [{"type": "probe", "at": [1.9, 0.1], "frequencies": [0.02, 0.1, 1]}]}
    run(**driven(0, **keys, time={"end": 100}), folder="longer")
    result = run(**driven(0, **keys))
    assert (result["ended_by"], result["warnings"]) == ("decay", [])
    assert result["end_time"] < result["pulse"]["end_time"] + 0.3 / 0.02
    early, late = (table("probe", folder) for folder in (OUT, "longer"))
    assert early["ez_re"] + 1j * early["ez_im"] == pytest.approx(late["ez_re"] + 1j * late["ez_im"], rel=1e-4)


def test_the_end_time_comes_first_if_it_is_earlier():
    result = run(**lossy(0.1, time={"decay": 1e-6, "end": 20}))
    assert (result["ended_by"], result["end_time"]) == ("end", 20)
    assert run(**lossy(0.1, time={"decay": 1e-6, "end": 500}))["end_time"] < 150


@pytest.mark.parametrize("outputs", [[], [PROBE], [SPECTRUM, {"type": "resonances"}]])
def test_a_closed_lossless_structure_is_refused(outputs):
    assert "closed and lossless" in refusal("check", write_case(**driven(0, outputs=outputs)))


def test_a_stalled_decay_ends_the_run_with_its_results_and_a_warning():
    result = run(**driven(1e-6, outputs=[PROBE, SPECTRUM]))
    stalled, cut_short = result["warnings"]
    assert result["ended_by"] == "stalled"
    assert "do not decay" in stalled
    assert '"fields" is cut short' in cut_short
    assert table("probe")["time"][-1] == result["end_time"] < 200


def test_warnings_give_a_time_with_its_unit():
    keys = {"unit": "mm", "band": {"from": "90 GHz", "to": "180 GHz"}, "initial": {}, "time": {}, "sources": DIPOLE}
    outputs = [{"type": "fields", "frequencies": ["150 GHz"]}, {"type": "resonances"}]
    stalled, cut_short = run(**lossy(1e-6, outputs=outputs, **keys))["warnings"]
    assert f"at time {summary()['end_time']:g} s:" in stalled
    assert 'ask only for "resonances"' in stalled
    assert f"at time {summary()['end_time']:g} s," in cut_short


def test_a_slow_decay_is_not_taken_for_a_stall():
    assert run(**lossy(0.003, mesh=square(2)))["ended_by"] == "decay"


@pytest.mark.parametrize("outputs", [[], [PROBE]])
def test_a_static_field_does_not_keep_the_run_going(outputs):
    charge = {"ex": "exp(-8*(x^2+y^2))"}
    result = run(**lossy(0, polarization="hz", boundaries=OPEN, initial=charge, outputs=outputs))
    assert (result["ended_by"], result["warnings"]) == ("static", [])
    assert result["energy_end"] > 0.3 * result["energy_start"]
    assert result["end_time"] < 60


@pytest.mark.parametrize(("end", "words"), [(5, "and the pulse at"), (40, "has only decayed to"), (120, None)])
def test_a_spectrum_that_the_end_time_cuts_short_says_so(end, words):
    warnings = run(**driven(time={"end": end}, outputs=[SPECTRUM]))["warnings"]
    assert [words in warning for warning in warnings] == ([True] if words else [])


def test_growth_after_the_pulse_is_an_instability():
    step = 2.5 * report("check", write_case(**driven()))["stable_dt"]
    tetwave("run", write_case(**driven(time={"step": step})), status=1)
    assert "summary.json" not in files()


def test_kills_and_ranks_do_not_move_the_last_step():
    keys = driven(0.05, outputs=[PROBE, {"type": "resonances"}, SPECTRUM], precision="double")
    expected = run(folder="unbroken", **keys)
    write_case(**keys, checkpoint={"every": "0.001 s"})
    for _ in range(2):
        with started("run", "case.yaml", "--resume", "--threads=1") as process:
            next(line for line in process.stderr if re.match(PROGRESS, line))
    tetwave("run", "case.yaml", "--resume", "--set=checkpoint.every=1 h", ranks=launcher(2) and 2)
    assert summary()["steps"] == expected["steps"]
    assert fields_of(table("probe")) == pytest.approx(fields_of(table("probe", "unbroken")), abs=1e-10)
    assert table("resonances")["q"] == pytest.approx(table("resonances", "unbroken")["q"], rel=1e-5)


def test_a_finished_run_goes_on_only_for_a_deeper_decay():
    keys = driven(outputs=[PROBE], checkpoint=CHECKPOINTS)
    deep = run(folder="unbroken", **keys | {"time": {"decay": 1e-9}})
    first = run(**keys)
    rows = (OUT / "probe.csv").read_text()
    assert run("--resume", **keys)["steps"] == first["steps"] < deep["steps"]
    assert (OUT / "probe.csv").read_text() == rows
    assert run("--resume", **keys | {"time": {"decay": 1e-9}})["steps"] == deep["steps"]


def test_check_shows_the_pulse_and_the_rule_for_stopping():
    found = report("check", write_case(**driven()))
    assert found["stop"] == {"end": None, "decay": 1e-6, "fit": False}
    assert found["pulse"]["frequency"] == pytest.approx(0.45, abs=0.03)
    assert found["pulse"]["end_time"] < found["end_time"] < 100
    assert sum(level["elements"] for level in found["levels"]) == 32
    assert re.search(
        r"^pulse .* 0\.4\d+,.*\nstops .* 1e-06\nsteps +perhaps", tetwave("check", "case.yaml").stdout, re.M
    )


@pytest.mark.parametrize(("material", "scale"), [({"epsilon": 60}, "wavelength"), ({"conductivity": 40}, "skin depth")])
def test_a_coarse_region_is_named_with_a_size_that_will_do(material, scale):
    keys = lossy(0, materials={"box": material}, boundaries=OPEN)
    (warning,) = report("check", write_case(**keys))["warnings"]
    edge, wanted = re.search(
        rf'region "box" is too coarse.* {scale} .* about (\S+) long.* below (\S+);', warning
    ).groups()
    cells = int(np.ceil(4 * float(edge) / float(wanted)))
    assert report("check", write_case(**keys | {"mesh": square(cells)}))["warnings"] == []
