"""Meshes as arrays."""

import re

import numpy as np
import pytest
from cases import OPTIONS, cavity, faces_where, lattice
from harness import busy_case

import tetwave

LEVELS = [-0.5, 0, 0.5]
VERTICES, ELEMENTS = lattice(LEVELS, LEVELS, LEVELS)


def test_arrays_give_the_results_of_the_same_box():
    sides = {
        axis + end: faces_where(ELEMENTS, VERTICES[:, i] == level)
        for i, axis in enumerate("xyz")
        for end, level in (("min", -0.5), ("max", 0.5))
    }
    mesh = tetwave.Mesh(np.asfortranarray(VERTICES), ELEMENTS.astype(np.uint16), {"box": range(48)}, sides)
    case = cavity(**busy_case(periodic=["z"]))
    expected = tetwave.run(case, **OPTIONS)["energy"]["energy"]
    assert tetwave.run(case | {"mesh": mesh}, **OPTIONS)["energy"]["energy"] == pytest.approx(expected, rel=1e-3)
    changed = tetwave.run(case, settings={"mesh": mesh}, **OPTIONS)
    assert changed.summary["mesh"] == "mesh arrays"


def test_regions_are_masks_indices_or_numbers():
    is_left = VERTICES[ELEMENTS, 0].mean(axis=1) < 0
    overlapping = {"left": is_left, 7: [0, 47], "none": []}
    assert tetwave.check(tetwave.Mesh(VERTICES, ELEMENTS, overlapping))["regions"] == {"left": 24, "#7": 2}
    numbered = tetwave.Mesh(VERTICES, ELEMENTS, np.where(is_left, 5, 0))
    with tetwave.Simulation(
        cavity(mesh=numbered, materials={5: {"epsilon": 3}}, initial={"ex": "x < 0"})
    ) as simulation:
        assert simulation.energy() == pytest.approx(3 / 4, rel=1e-5)


def test_curved_elements_follow_their_nodes():
    """Six triangles of order 2 make a disc, whose energy in a field of 1 is half its area."""
    angles = np.arange(12) * np.pi / 6
    rim = np.column_stack([np.cos(angles), np.sin(angles)])
    vertices = np.concatenate([rim, rim[::2] / 2, [[0, 0]]])
    triangles = [[18, 2 * i, (2 * i + 2) % 12, 12 + i, 2 * i + 1, 12 + (i + 1) % 6] for i in range(6)]
    with tetwave.Simulation(
        cavity(mesh=tetwave.Mesh(vertices, triangles), initial={"ez": 1}, outputs=[])
    ) as simulation:
        assert simulation.plan()["geometric_order"] == 2
        assert simulation.energy() == pytest.approx(np.pi / 2, rel=3e-3)


def with_value(array, index, value):
    changed = array.copy()
    changed[index] = value
    return changed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((VERTICES, ELEMENTS + 1), "element 42 uses vertex 27, but they count from 0 to 26"),
        ((VERTICES, with_value(ELEMENTS, (3, 1), -1)), "element 3 uses vertex -1"),
        ((with_value(VERTICES, (4, 1), np.nan), ELEMENTS), "vertex 4 has y = nan"),
        ((VERTICES, ELEMENTS[:, :3]), "leave out z for triangles"),
        ((VERTICES.T, ELEMENTS), "27 coordinates"),
        ((VERTICES, ELEMENTS[:0]), "0 elements"),
        ((VERTICES, ELEMENTS / 1), "give whole numbers"),
        ((VERTICES.ravel(), ELEMENTS), "a row for each vertex"),
        ((VERTICES, [[0, 1, 2, 3], [0, 1]]), "differ in length"),
        ((VERTICES, ELEMENTS, {"a": [48]}), 'the region "a" lists element 48'),
        ((VERTICES, ELEMENTS, {"a": [True]}), "mask all 48"),
        ((VERTICES, ELEMENTS, [1, 2]), "give 48 numbers"),
        ((VERTICES, ELEMENTS, None, {"a": [[0, 1]]}), "of 3 corners"),
        ((VERTICES, ELEMENTS, None, {"a": [[0, 1, 99]]}), 'face 0 of "a" uses vertex 99'),
        ((VERTICES * [1, 1, 0], ELEMENTS), "volume"),
        ((with_value(VERTICES, 13, 0.9), ELEMENTS), "folded"),
        ((np.r_[VERTICES, VERTICES + 0.3], np.r_[ELEMENTS, ELEMENTS + 27]), "overlap"),
    ],
)
def test_a_faulty_mesh_is_refused(arguments, words):
    with pytest.raises(tetwave.InputError, match=re.escape(words)):
        tetwave.run(cavity(mesh=tetwave.Mesh(*arguments)))
