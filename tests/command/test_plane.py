"""Outputs on triangles, in both polarizations."""

import numpy as np
import pytest
from harness import (
    EPS0,
    PLANE_MODES,
    SHARED,
    evaluate,
    fields_of,
    needs_shared,
    refusal,
    report,
    run,
    square,
    table,
    write_case,
)


@pytest.mark.parametrize("integrator", ["ader", "lserk"])
@pytest.mark.parametrize("polarization", PLANE_MODES)
def test_every_table_follows_the_mode(polarization, integrator):
    mode = PLANE_MODES[polarization]
    points = np.array([[0.3, -0.7], [0, 0], [1, 0.25]])
    outputs = [
        {"type": "probe", "at": points.tolist(), "every": 0.03},
        {"type": "energy", "every": 0.1},
        {"type": "error", "exact": mode},
    ]
    keys = {"polarization": polarization, "integrator": integrator, "initial": mode, "outputs": outputs}
    result = run(mesh=square(4), order=7, precision="double", **keys)
    rows = table("probe")
    assert np.abs(fields_of(rows) - evaluate(mode, points[rows["point"].astype(int)], rows["time"])).max() < 1e-4
    assert table("energy")["energy"] == pytest.approx(0.5, rel=3e-5 if integrator == "ader" else 1e-5)
    assert table("error")["l2"] < 1e-5
    for field, (least, greatest) in result["field_range"].items():
        assert (least < 0 < greatest) if field in mode else (least == greatest == 0)
    assert (result["dimension"], result["elements"], result["dof"]) == (2, 32, 32 * 3 * 36)


def test_energy_is_per_metre_in_si():
    keys = {"mesh": square(1), "unit": "mm", "initial": {"ez": "3"}, "time": {"end": "1 fs"}}
    result = run(**keys)
    assert result["units"]["energy"] == "J/m"
    assert result["energy_start"] / (EPS0 * 9 / 2 * 4e-6) == pytest.approx(1, rel=1e-6)


@needs_shared
@pytest.mark.parametrize("order", [1, 2, 3, 4])
@pytest.mark.parametrize("polarization", PLANE_MODES)
def test_a_mode_converges_at_order_n_plus_one(polarization, order):
    mode = PLANE_MODES[polarization]
    sizes, errors = [], []
    for name in ("025", "0125", "00625"):
        result = run(
            mesh=str(SHARED / f"meshes/gambit/Maxwell{name}.neu"),
            order=order,
            precision="double",
            integrator="lserk",
            polarization=polarization,
            initial=mode,
            time={"end": 0.5},
            outputs=[{"type": "error", "exact": mode}],
        )
        sizes.append(result["elements"] ** -0.5)
        errors.append(table("error")["l2"][0])
    assert np.polyfit(np.log(sizes), np.log(errors), 1)[0] > order + 0.85


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"outputs": [{"type": "probe", "at": [0, 3]}]}, "(0, 3) is outside the mesh, which spans (-1, -1) to (1, 1)"),
        ({"initial": {"hz": "x"}}, "or the other polarization"),
    ],
)
def test_a_faulty_case_is_refused(keys, message):
    assert message in refusal("run", write_case(**{"mesh": square(2)} | keys))


@needs_shared
def test_a_case_must_suit_the_dimension_of_its_mesh():
    mesh = SHARED / "meshes/gambit"
    probe = [{"type": "probe", "at": [0, 0, 0]}]
    assert "but the mesh is 2D" in refusal("check", write_case(mesh=str(mesh / "Maxwell2.neu"), outputs=probe))
    assert "but the mesh is 3D" in refusal("check", write_case(mesh=str(mesh / "cubeK6.neu"), polarization="hz"))


def test_check_and_bench_take_triangles():
    assert report("check", write_case(mesh=square(2)))["estimated_seconds"] > 0
    result = report("bench", "--dimension=2", "--elements=200")
    assert (result["dimension"], result["elements"], result["dof"]) == (2, 200, 200 * 3 * 15)
