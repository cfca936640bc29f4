"""The probe, energy and error outputs."""

import numpy as np
import pytest
from harness import MODE, OUT, Z0, cube, evaluate, fields_of, run, summary, table

POINTS = [[0.11, -0.23, 0.37], [0, 0, 0], [0.5, 0.1, -0.5]]  # inside, on a vertex, and on an outer edge
ALL_OUTPUTS = [
    {"type": "probe", "at": POINTS, "every": 0.0031},
    {"type": "energy", "every": 0.017},
    {"type": "fields", "every": 0.09},
    {"type": "error", "exact": MODE},
]


def column(name, index):
    return [line.split(",")[index] for line in (OUT / f"{name}.csv").read_text().splitlines()[1:]]


def test_the_tables_have_their_columns():
    run(outputs=ALL_OUTPUTS)
    headers = {"probe": "time,point,ex,ey,ez,hx,hy,hz", "energy": "time,energy", "error": "time,l2"}
    assert {name: ",".join(table(name).dtype.names) for name in headers} == headers
    assert column("error", 0) == ["0.25"]
    assert column("probe", 1)[:6] == ["0", "1", "2", "0", "1", "2"]


@pytest.mark.parametrize(
    ("every", "end", "times"),
    [
        (0.1, 0.3, "0 0.1 0.2 0.3"),
        (0.1, 0.35, "0 0.1 0.2 0.3 0.35"),
        (0.7, 2.1, "0 0.7 1.4 2.1"),
        (5, 1 / 3, "0 0.33333333333333331"),
        (1e-5, 3e-5, "0 1e-05 2e-05 3e-05"),
    ],
)
def test_rows_fall_on_multiples_of_every_and_once_on_the_end(every, end, times):
    outputs = [{"type": "probe", "at": POINTS[:1], "every": every}, {"type": "energy", "every": every}]
    run(time={"end": end}, outputs=outputs)
    assert column("probe", 0) == column("energy", 0) == times.split()


@pytest.mark.parametrize(("steps", "probe_stride", "energy_stride"), [(60, 1, 25), (4000, 8, 40)])
def test_without_every_rows_fall_on_steps(steps, probe_stride, energy_stride):
    step = 2.0**-10
    run(time={"end": steps * step, "step": step}, outputs=[{"type": "probe", "at": POINTS[:1]}, {"type": "energy"}])
    for name, stride in (("probe", probe_stride), ("energy", energy_stride)):
        assert (table(name)["time"] / step).tolist() == [*range(0, steps, stride), steps]


@pytest.mark.parametrize("integrator", ["ader", "lserk"])
def test_probes_between_steps_are_as_accurate_as_the_solution(integrator):
    result = run(order=7, precision="double", integrator=integrator, outputs=ALL_OUTPUTS[:1])
    rows = table("probe")
    exact = evaluate(MODE, np.array(POINTS)[rows["point"].astype(int)], rows["time"])
    assert np.abs(fields_of(rows) - exact).max() < 1e-5 < result["dt"] / 100


def test_more_probes_than_one_batch_holds_keep_their_order():
    points = np.random.default_rng(1).uniform(-0.5, 0.5, (1200, 3))
    run(order=8, time={"end": 0.01}, outputs=[{"type": "probe", "at": points.tolist(), "every": 1}])
    assert np.abs(fields_of(table("probe")[1200:]) - evaluate(MODE, points, 0.01)).max() < 1e-4


def test_energy_between_steps_is_interpolated():
    step = 2.0**-7
    outputs = [{"type": "energy", "every": step}, {"type": "energy", "name": "fine", "every": 0.3 * step}]
    result = run(boundaries={"xmin": "absorbing"}, time={"end": 0.25, "step": step}, outputs=outputs)
    coarse, fine = table("energy"), table("fine")
    assert fine["energy"] == pytest.approx(np.interp(fine["time"], coarse["time"], coarse["energy"]), rel=1e-12)
    assert (fine["energy"][0], fine["energy"][-1]) == (result["energy_start"], result["energy_end"])
    assert result["energy_end"] < 0.99 * result["energy_start"]


@pytest.mark.parametrize("integrator", ["ader", "lserk"])
def test_outputs_do_not_disturb_the_state(integrator):
    plain, watched = run(integrator=integrator), run(integrator=integrator, outputs=ALL_OUTPUTS)
    for key in ("steps", "energy_end", "field_range"):
        assert plain[key] == watched[key]


def test_the_thread_count_changes_no_byte_of_the_outputs():
    def outputs(threads):
        run("--backend=cpu", f"--threads={threads}", mesh=cube(9), time={"end": 0.01}, outputs=ALL_OUTPUTS)
        return {
            path.name: path.read_bytes() for path in OUT.iterdir() if path.name not in ("summary.json", "report.html")
        }

    assert outputs(1) == outputs(3)


@pytest.mark.parametrize(
    ("units", "volume", "impedance"),
    [({"time": {"end": 0.1}}, 1, 1), ({"unit": "mm", "time": {"end": "0.3 ps"}}, 1e-9, Z0)],
)
def test_the_error_weighs_by_material_and_takes_missing_components_as_zero(units, volume, impedance):
    # A uniform Ez between conducting plates, with magnetic side walls, stays as it is.
    run(
        precision="double",
        materials={"box": {"epsilon": 4, "mu": 9}},
        boundaries=dict.fromkeys(("xmin", "xmax", "ymin", "ymax"), "pmc"),
        initial={"ez": "2"},
        outputs=[{"type": "error", "exact": {"ex": "x", "hy": "0.01"}}],
        **units,
    )
    expected = np.sqrt(volume * (4 * (2**2 + 1 / 12) + 9 * (0.01 * impedance) ** 2))
    assert table("error")["l2"] == pytest.approx(expected, rel=1e-10)


def test_the_error_falls_exponentially_with_the_order():
    def error(order):
        run(order=order, precision="double", integrator="lserk", outputs=ALL_OUTPUTS[3:])
        return table("error")["l2"][0]

    errors = np.array([error(order) for order in (2, 4, 6, 8)])
    assert np.all(errors[1:] < errors[:-1] / 30)
    assert summary()["warnings"] == []
