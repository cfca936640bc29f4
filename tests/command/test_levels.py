"""Local time steps, as the outputs and the reports show them."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import (
    OUT,
    PLANE_MODES,
    ROOT,
    evaluate,
    fields_of,
    launcher,
    needs_gmsh,
    report,
    run,
    summary,
    table,
    tetwave,
    write_case,
)
from snapshot import arrays, assert_same_results

pytestmark = needs_gmsh

MODE = PLANE_MODES["ez"]
POINTS = [[0.97, 0.98], [-0.4, 0.3]]


def graded(**keys):
    """A mode of a square whose elements shrink toward one corner."""
    Path("graded.geo").write_text(
        'SetFactory("OpenCASCADE"); Rectangle(1) = {-1, -1, 0, 2, 2}; MeshSize{:} = 0.25; MeshSize{3} = 0.005;\n'
    )
    return {"mesh": "graded.geo", "order": 5, "precision": "double", "initial": MODE, "time": {"end": 0.5}} | keys


def test_the_reports_count_the_least_step():
    result = run(**graded())
    levels = result["levels"]
    assert len(levels) >= 4
    assert [level["dt"] for level in levels] == [result["dt"] * 2**i for i in range(len(levels))]
    assert result["steps"] * result["dt"] == pytest.approx(0.5, rel=1e-13)
    assert result["element_updates"] == sum(level["elements"] * result["steps"] >> i for i, level in enumerate(levels))
    assert result["stable_dt"] == report("check", "case.yaml", "--set=time.local=false")["stable_dt"]
    assert re.search(rf"^time levels +{len(levels)}, with", tetwave("check", "case.yaml").stdout, re.M)


@pytest.mark.parametrize("every", [{}, {"every": 0.0007}, {"every": 0.11}])
def test_probes_within_a_step_are_as_accurate_as_the_solution(every):
    result = run(**graded(outputs=[{"type": "probe", "at": POINTS} | every]))
    rows = table("probe")
    exact = evaluate(MODE, np.array(POINTS)[rows["point"].astype(int)], rows["time"])
    assert np.abs(fields_of(rows) - exact).max() < 2e-5
    assert np.diff(rows["time"]).max() == pytest.approx(every.get("every", 8 * result["dt"]))


def test_so_are_snapshots():
    run(**graded(outputs=[{"type": "fields", "every": 0.1234}]))
    cells = arrays(OUT / "fields_0003.vtu")
    exact = evaluate(MODE, cells["Points"].reshape(-1, 3), 3 * 0.1234)
    assert np.abs(cells["E"].reshape(-1, 3) - exact[:, :3]).max() < 5e-5


def test_the_thin_wire_saves_updates_and_loses_no_accuracy():
    results = {}
    for local in ("true", "false"):
        case = ROOT / "examples/thin_wire/thin_wire.yaml"
        tetwave("run", case, "--output", local, f"--set=time.local={local}", "--set=time.end=0.15 ns")
        results[local] = summary(local)["element_updates"], table("probe", local)["ez"]
    assert results["false"][0] > 3.5 * results["true"][0]
    assert abs(results["false"][1]).max() > 0.05
    assert results["true"][1] == pytest.approx(results["false"][1], abs=1e-4)


def test_check_compares_with_the_global_step_although_the_least_step_is_lowered():
    case = ROOT / "examples/thin_wire/thin_wire.yaml"
    local, alone = report("check", case), report("check", case, "--set=time.local=false")
    assert local["dt"] < 0.9 * alone["dt"]
    updates = sum(level["elements"] * local["steps"] >> i for i, level in enumerate(local["levels"]))
    assert local["update_ratio"] == pytest.approx(alone["elements"] * alone["steps"] / updates, rel=1e-3)
    assert alone["update_ratio"] == 1
    assert f"{local['update_ratio']:.1f} times fewer updates" in tetwave("check", case).stdout


def test_a_checkpoint_loses_no_record_within_its_last_step():
    step = 2.0 ** np.floor(np.log2(report("check", write_case(**graded()))["stable_dt"]))
    outputs = [
        {"type": "probe", "at": POINTS, "every": 0.0007},
        {"type": "energy", "every": 0.0009},
        {"type": "fields", "every": 0.2499},
    ]
    keys = graded(outputs=outputs, checkpoint={"every": "1 h"}, time={"end": 0.5, "step": step})
    assert len(run(folder="unbroken", **keys)["levels"]) > 1
    run("--set=time.end=0.25", **keys)
    tetwave("run", "case.yaml", "--resume", ranks=launcher(2) and 2)
    assert_same_results(OUT, Path("unbroken"), 1e-12)
