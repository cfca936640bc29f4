"""tetwave.relax and tetwave.line."""

import os

import harness
import numpy as np
import pytest
from cases import OPTIONS
from PIL import Image

import tetwave

os.environ["MPLBACKEND"] = "agg"


@pytest.mark.parametrize("kind", ["f4", "f8", ">f4", "i2"])
def test_sweeps_follow_their_formula_on_a_copy(kind):
    grid = np.random.default_rng(1).uniform(0, 100, (40, 30)).astype(kind).T[::2]
    before, expected = grid.copy(), grid.astype(float)
    for _ in range(3):
        u = expected
        u[1:-1, 1:-1] = 0.2 * (u[1:-1, :-2] + u[1:-1, 1:-1] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1])
    result = tetwave.relax(grid, sweeps=3, **OPTIONS)
    assert result.dtype == (np.float32 if "f4" in kind else np.float64)
    assert result == pytest.approx(expected, rel=1e-6)
    assert np.array_equal(grid, before)


def test_the_limit_is_the_harmonic_function():
    x, y = np.mgrid[:33, :50]
    grid = 1.0 * x * y
    grid[1:-1, 1:-1] = 0
    assert tetwave.relax(grid, tolerance=1e-12, **OPTIONS) == pytest.approx(x * y, abs=1e-7)


@pytest.mark.parametrize(
    ("grid", "goal", "words"),
    [
        (np.ones((4, 4)), {}, "give either"),
        (np.ones((4, 4)), {"sweeps": 1, "tolerance": 0.1}, "not both"),
        (np.ones((4, 4)), {"tolerance": 0}, "between 0 and 1"),
        (np.ones((4, 4)), {"sweeps": 2**64 + 1}, "sweeps cannot be"),
        (np.ones((2, 4)), {"sweeps": 1}, "no inner cell"),
        (np.ones(4), {"sweeps": 1}, "rows of real numbers"),
        (np.ones((4, 4), complex), {"sweeps": 1}, "rows of real numbers"),
    ],
)
def test_a_bad_grid_or_goal_is_refused(grid, goal, words):
    with pytest.raises(tetwave.InputError, match=words):
        tetwave.relax(grid, **goal)


def coaxial():
    radius = np.hypot(*np.mgrid[-60:61, -70:71])
    return np.select([radius < 20, radius < 55], [0xFF0000, 0xF9E77D], 0x00FF00)


def test_every_form_of_an_image_gives_the_result_of_the_command():
    channels = (coaxial()[..., None] >> [16, 8, 0] & 255).astype(np.uint8)
    Image.fromarray(channels).save("coaxial.png")
    expected = harness.report("line", "coaxial.png", "-d", "f9e77d=2.25", "--no-pictures")
    assert expected["z0"] == pytest.approx(59.9585 / 1.5 * np.log(55 / 20), rel=0.01)
    for image in (coaxial(), channels, channels / 255, "coaxial.png"):
        assert tetwave.line(image, {"f9e77d": 2.25}) == expected
    assert os.listdir() == ["coaxial.png"]


def test_the_potential_is_returned_and_drawn():
    result = tetwave.line(coaxial(), {0xF9E77D: 2.25})
    assert result.potentials.shape == (1, 121, 141)
    assert result.potentials[0, 60, 70 + 35] == pytest.approx(np.log(55 / 35) / np.log(55 / 20), abs=0.01)
    assert np.array_equal(result.plot().axes[0].images[0].get_array(), result.potentials[0])


@pytest.mark.parametrize(
    ("image", "dielectrics", "words"),
    [(coaxial(), {}, "f9e77d"), (coaxial() / 2, {}, "holds no colours"), (coaxial(), {"red": 2}, "not a colour")],
)
def test_a_bad_image_or_colour_is_refused(image, dielectrics, words):
    with pytest.raises(tetwave.InputError, match=words):
        tetwave.line(image, dielectrics)
