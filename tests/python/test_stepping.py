"""Stepping by hand, and reading and setting the fields."""

import numpy as np
import pytest
from cases import OPTIONS, cavity, faces_where, lattice, two_ports
from harness import MODE, PLANE_MODES, evaluate, square

import tetwave

pytestmark = pytest.mark.filterwarnings("error::tetwave.TetwaveWarning")


def at_nodes(simulation, formulas, time):
    nodes = simulation.nodes()
    return evaluate(formulas, nodes.reshape(-1, 3), time).reshape(*nodes.shape[:2], 6)


@pytest.mark.parametrize("integrator", ["ader", "lserk"])
@pytest.mark.parametrize("polarization", [None, "ez", "hz"])
def test_a_mode_that_is_set_in_mid_run_goes_on_as_the_exact_one(polarization, integrator):
    plane = {"mesh": square(6), "polarization": polarization} if polarization else {}
    mode = PLANE_MODES[polarization] if polarization else MODE
    case = cavity(order=6, integrator=integrator, initial={polarization or "ez": "5*x"}, outputs=[], **plane)
    with tetwave.Simulation(case, **OPTIONS) as simulation:
        simulation.step(3)
        start = simulation.time
        simulation.set_fields(at_nodes(simulation, mode, 0.2))
        simulation.step(20)
        time = 0.2 + simulation.time - start
        assert np.abs(simulation.get_fields() - at_nodes(simulation, mode, time)).max() < 1e-3
        point = [0.1, 0.2] if polarization else [0.1, 0.2, 0.3]
        assert simulation.sample(point) == pytest.approx(evaluate(mode, [point], time)[0], abs=1e-3)
        assert simulation.summary()["energy_end"] == pytest.approx(1 / 2 if polarization else 1 / 8, rel=1e-4)


def busy_case(integrator):
    """It has all that remembers: poles, a PML, a metal wall, a source, and time levels."""
    vertices, triangles = lattice([-1.5, -1, -0.5, 0, 0.04, 0.5, 1, 1.5], [-1, -0.5, 0, 0.5, 1])
    x = vertices[triangles, 0].mean(axis=1)
    regions = {"pml": np.abs(x) > 1, "resin": (x > 0) & (x < 0.5), "crystal": (x > 0.5) & (x < 1)}
    return {
        "mesh": tetwave.Mesh(vertices, triangles, regions, {"wall": faces_where(triangles, vertices[:, 1] == 1)}),
        "precision": "double",
        "integrator": integrator,
        "polarization": "hz",
        "band": {"from": 0.3, "to": 0.9},
        "pml": {"region": "pml"},
        "materials": {
            "resin": {"epsilon": 2, "lorentz": [{"strength": 1, "frequency": 0.6, "damping": 0.1}]},
            "crystal": {"epsilon": [1, 2, 3]},
        },
        "boundaries": {"wall": {"conductivity": 1000}},
        "sources": [{"type": "dipole", "at": [-0.3, 0.1], "direction": [0, 1, 0]}],
        "initial": {"hz": "exp(-4*x^2)"},
        "time": {"end": 10},
    }


@pytest.mark.parametrize("integrator", ["ader", "lserk"])
def test_setting_the_fields_that_were_read_changes_nothing(integrator):
    case = busy_case(integrator)
    with tetwave.Simulation(case, **OPTIONS) as plain, tetwave.Simulation(case, **OPTIONS) as touched:
        assert (len(plain.plan()["levels"]) > 1) == (integrator == "ader")
        plain.step(105)
        for steps in range(15):
            touched.step(steps)
            touched.set_fields(touched.get_fields())
        assert touched.get_fields() == pytest.approx(plain.get_fields(), abs=1e-10)
        assert touched.energy() == pytest.approx(plain.energy(), rel=1e-10)


@pytest.mark.parametrize("size", [1, 1e-30, 1e30])
def test_fields_set_at_the_start_stand_for_the_initial_ones(size):
    expected = tetwave.run(cavity(), **OPTIONS)
    with tetwave.Simulation(cavity(initial={}), **OPTIONS) as simulation:
        simulation.set_fields(size * at_nodes(simulation, MODE, 0))
        result = simulation.run()
        assert simulation.steps_left == 0
    assert result["probe"]["ez"] / size == pytest.approx(expected["probe"]["ez"], abs=1e-5)
    assert result.summary["energy_start"] / size**2 == pytest.approx(expected.summary["energy_start"], rel=1e-5)


def test_fields_are_in_si_units_and_in_the_order_of_the_mesh():
    vertices, elements = lattice([0, 1, 3], [0, 2], [0, 1])
    elements = np.random.default_rng(1).permutation(elements)
    case = cavity(
        mesh=tetwave.Mesh(vertices, elements), unit="mm", initial={"hy": "x"}, time={"end": "1 ps"}, outputs=[]
    )
    with tetwave.Simulation(case, **OPTIONS) as simulation:
        nodes = simulation.nodes()
        assert nodes.mean(axis=1) == pytest.approx(vertices[elements].mean(axis=1), abs=0.02)
        assert simulation.get_fields()[..., 4] == pytest.approx(nodes[..., 0], abs=1e-5)
        simulation.set_fields(np.broadcast_to([0, 0, 0, 0, 2, 0], (*nodes.shape[:2], 6)))
        assert simulation.energy() == pytest.approx(4e-7 * np.pi * 2**2 / 2 * 6e-9, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("component", "value", "words"), [(2, np.nan, "ez is nan in element"), (0, 1, "there is none"), (2, 1e30, "scale")]
)
def test_refused_fields_change_nothing(component, value, words):
    with tetwave.Simulation(cavity(mesh=square(2), outputs=[]), **OPTIONS) as simulation:
        simulation.step()
        before = simulation.get_fields()
        fields = 2 * before
        fields[-1, -1, component] = value
        with pytest.raises(tetwave.InputError, match=words):
            simulation.set_fields(fields)
        with pytest.raises(tetwave.InputError, match=r"give \(8, 10, 6\)"):
            simulation.set_fields(before[1:])
        assert np.array_equal(simulation.get_fields(), before)


def test_a_closed_or_busy_simulation_refuses_calls():
    with tetwave.Simulation(two_ports(), **OPTIONS) as simulation, pytest.raises(tetwave.InputError, match="busy"):
        simulation.run(progress=lambda _: simulation.close())
    for call in (simulation.step, simulation.get_fields, lambda: simulation.time):
        with pytest.raises(tetwave.InputError, match="closed"):
            call()
