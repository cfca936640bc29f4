"""tetwave line: known impedances, the images that people draw, and faulty ones."""

import csv
from pathlib import Path

import numpy as np
import pytest
from harness import EPS0, SHARED, files, needs_shared, refusal, report, tetwave

Image = pytest.importorskip("PIL.Image")

LINES = SHARED / "reference/lines"
RED, GREEN, BLUE, WHITE, ER_100 = 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFFFF, 0xD5A04D


def picture(colours):
    return Image.fromarray(np.stack([colours >> 16, colours >> 8, colours], axis=2).astype("u1"))


def boxed(height=31, width=45):
    """A bar off the centre of a box."""
    colours = np.full((height, width), GREEN)
    colours[1:-1, 1:-1] = WHITE
    colours[8:12, 10:20] = RED
    return colours


def solve(colours, *words):
    picture(colours).save("line.png")
    return report("line", "line.png", "--no-pictures", *words)


@needs_shared
def test_the_reference_lines_are_as_exact_as_their_pixels_allow():
    cases = list(csv.DictReader((LINES / "expected.csv").read_text().splitlines()))
    assert cases
    for case in cases:
        outcome = report("line", LINES / case["file"], "--no-pictures", *case["options"].split())
        impedance = outcome["z0" if case["mode"] == "single" else f"z_{case['mode']}"]
        exact = float(case["exact_z0"])
        direct = float(case["direct_z0"] or case["atlc_z0"])  # the largest has no direct solution
        assert abs(impedance - exact) <= abs(direct - exact) + 2e-4 * exact, case["file"]


@pytest.mark.parametrize(("gap", "width"), [(41, 9), (41, 70), (75, 30)])
def test_a_strip_one_pixel_thick_has_cohns_impedance(gap, width):
    colours = np.full((gap + 2, width + 6 * gap), WHITE)
    colours[[0, -1]] = GREEN
    colours[gap // 2 + 1, 3 * gap : -3 * gap] = RED
    angles, k = (np.arange(4000) + 0.5) * np.pi / 8000, np.tanh(np.pi * width / (2 * gap))
    elliptic = [np.mean((1 - m * np.sin(angles) ** 2) ** -0.5) for m in (1 - k**2, k**2)]
    for turned in (colours, colours.T):
        assert solve(turned)["z0"] == pytest.approx(376.7303 / 4 * elliptic[0] / elliptic[1], rel=5e-4)


def direct_capacitance(colours, epsilon):
    """Of the finite volumes, by elimination, for thick conductors."""
    cells = np.arange(colours.size).reshape(colours.shape)
    free, volts = ~np.isin(colours, (RED, GREEN)).ravel(), (colours == RED).ravel() * 1.0
    resistance, matrix = free * 0.5 / epsilon.ravel(), np.zeros((colours.size,) * 2)
    for a, b in zip(np.r_[cells[:-1].flat, cells[:, :-1].flat], np.r_[cells[1:].flat, cells[:, 1:].flat], strict=True):
        if free[a] or free[b]:
            matrix[np.ix_([a, b], [a, b])] += np.array([[1, -1], [-1, 1]]) / (resistance[a] + resistance[b])
    volts[free] = np.linalg.solve(matrix[np.ix_(free, free)], -matrix[free] @ volts)
    return EPS0 * volts @ matrix @ volts


@pytest.mark.parametrize("contrast", [100, 1e6])
def test_scattered_dielectrics_match_a_direct_solution(contrast):
    colours = boxed()
    colours[(colours == WHITE) & (np.random.default_rng(2).random(colours.shape) < 0.4)] = ER_100
    expected = direct_capacitance(colours, np.where(colours == ER_100, contrast, 1))
    assert solve(colours, "-d", f"d5a04d={contrast}")["capacitance"] / expected == pytest.approx(1, rel=1e-6)


def test_a_thin_strip_on_a_contrast_of_100_takes_few_iterations():
    colours = boxed(300, 500)
    colours[8:12, 10:20] = WHITE
    colours[250:-1, 1:-1] = ER_100
    colours[249, 221:260] = RED
    outcome = solve(colours)
    assert outcome["iterations"] <= 10
    assert 1 < outcome["epsilon_effective"] < 100


@pytest.mark.parametrize(("colour", "words", "epsilon"), [(0x8235EF, (), 2.1), (0xABCDEF, ("-d", "ABCDEF=9"), 9)])
def test_a_filling_scales_the_constants(colour, words, epsilon):
    empty, filled = solve(boxed()), solve(np.where(boxed() == WHITE, colour, boxed()), *words)
    powers = {"z0": -0.5, "capacitance": 1, "inductance": 0, "velocity": -0.5, "epsilon_effective": 1}
    for key, power in powers.items():
        assert filled[key] / empty[key] == pytest.approx(epsilon**power)


@pytest.mark.parametrize("suffix", ["bmp", "png"])
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_every_way_to_save_gives_the_same(mode, suffix):
    picture(boxed()).convert(mode).save(f"saved.{suffix}")
    assert report("line", f"saved.{suffix}") == solve(boxed())


def test_a_line_prints_its_constants_and_draws_its_potential_and_field():
    z0 = solve(boxed())["z0"]
    assert files(".") == ["line.png"]
    text = tetwave("line", "line.png").stdout
    assert all(part in text for part in (f"{z0:.6g} ohm", "pF/m", "nH/m", "m/s", "Er"))
    assert files("line.out") == ["field.png", "potential.png"]
    potential, field = (np.array(Image.open(f"line.out/{name}.png").convert("RGB")) for name in ("potential", "field"))
    for drawn in (potential, field):
        assert np.array_equal(drawn[boxed() != WHITE], np.array(picture(boxed()))[boxed() != WHITE])
    assert potential[12, 15].sum() < potential[20, 15].sum() < potential[28, 42].sum()  # from dark red to white
    assert field[7, 15].sum() > field[20, 15].sum() > field[28, 42].sum()  # from light to black


def test_a_coupler_prints_and_draws_both_modes():
    colours = boxed()
    colours[8:12, 25:35] = BLUE
    outcome = solve(colours)
    text = tetwave("line", "line.png", "--output", "new/drawn").stdout
    assert all(f"{outcome[key]:.6g} ohm" in text for key in ("z_odd", "z_even", "z_differential", "z_common"))
    assert files("new/drawn") == ["field_even.png", "field_odd.png", "potential_even.png", "potential_odd.png"]


def test_the_number_of_threads_does_not_show():
    assert solve(boxed(300, 400), "--threads", 1) == solve(boxed(300, 400), "--threads", 3)


@pytest.mark.parametrize(
    ("where", "colour", "message"),
    [
        (np.s_[20, 7], 0xFEFEFE, "the pixel (7, 20) has the unknown colour fefefe"),
        (np.s_[1:8, 12], RED, "at the pixel (11, 0) touches the red conductor at (12, 1)"),
        (np.s_[12, 20], BLUE, "at the pixel (19, 11) touches the blue conductor at (20, 12)"),
        (boxed() == RED, BLUE, "no pixel has the colour ff0000"),
        (boxed() == GREEN, WHITE, "no pixel has the colour 00ff00"),
    ],
)
def test_a_faulty_drawing_names_the_pixel(where, colour, message):
    colours = boxed()
    colours[where] = colour
    picture(colours).save("line.bmp")
    assert message in refusal("line", "line.bmp")
    assert files(".") == ["line.bmp"]


@pytest.mark.parametrize("suffix", ["bmp", "png"])
@pytest.mark.parametrize("part", [0.01, 0.1, 0.5, 0.85])
def test_a_truncated_image_is_refused(suffix, part):
    path = Path(f"line.{suffix}")
    picture(boxed()).save(path)
    path.write_bytes(path.read_bytes()[: 4 + int(part * path.stat().st_size)])
    assert f"{path} cannot be decoded: it is truncated" in refusal("line", path)


def test_other_images_are_refused():
    picture(boxed()).save("lossy.jpg")
    assert "neither BMP nor PNG" in refusal("line", "lossy.jpg")
    clear = picture(boxed()).convert("RGBA")
    clear.putpixel((3, 5), (255, 255, 255, 0))
    clear.save("clear.png")
    assert "(3, 5) is transparent" in refusal("line", "clear.png")
    assert "cannot read absent.png" in refusal("line", "absent.png")


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("fff=2", "six hexadecimal digits"),
        ("ffffff=2,1", "six hexadecimal digits"),
        ("ffffff=0.5", "give 1 to"),
        ("ffffff=nan", "give 1 to"),
        ("ff0000=2", "cannot be a dielectric"),
    ],
)
def test_a_wrong_dielectric_is_refused(word, message):
    picture(boxed()).save("line.png")
    assert message in refusal("line", "line.png", "-d", word)
