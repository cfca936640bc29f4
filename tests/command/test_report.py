"""The page report.html."""

import re

import numpy as np
import pytest
from grids import write_grid
from harness import OUT, box, busy_case, dipole, run, square, table
from page import Page


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_page_stands_alone_and_shows_every_output(dimension):
    result = run(**busy_case(dimension))
    page = Page()
    assert {"probe.csv", "energy.csv", "fields.pvd", "error.csv", "time", "hz"} <= set(page.texts)
    assert any(f"{result['elements']} elements" in text for text in page.texts)
    for tag, attributes in page.elements:
        assert tag not in ("script", "link", "iframe")
        assert "src" not in attributes
        assert attributes.get("href", "data:").startswith("data:")
        assert not re.search("nan|inf", attributes.get("d", ""))


def test_a_long_series_is_thinned_without_losing_its_peaks():
    outputs = [{"type": "probe", "at": [[0, 0]], "every": 0.002}]
    run(mesh=square(4), initial={"ez": "cos(pi*x/2)*cos(pi*y/2)"}, time={"end": 100}, outputs=outputs)
    assert len(table("probe")) > 50000
    x, y = Page().paths("curve")[0].reshape(-1, 2).T
    assert len(x) <= 2048
    assert all(np.diff(x) >= 0)
    crests = (y < y.min() + 0.005 * np.ptp(y)).astype(int)
    assert np.sum(np.diff(crests) == 1) == int(100 / np.sqrt(8))


def test_the_picture_shows_the_field_while_there_is_one_and_the_outlines():
    lines = np.linspace(-1, 1, 9)
    mesh = write_grid(
        "mesh.msh",
        [lines] * 2,
        lambda c: None if min(c) > 0.5 else "air",
        lambda c: "out" if abs(c).max() == 1 else None,
    )
    initial = {"ez": "exp(-20*((x+0.5)^2+(y-0.25)^2))"}
    result = run(mesh=mesh, boundaries={"out": "absorbing"}, initial=initial, time={"end": 10})
    assert result["energy_end"] < 1e-3 * result["energy_start"]
    page = Page()
    (caption,) = (text for text in page.texts if text.startswith("E along z at time"))
    assert 0 <= float(caption.split()[-1]) < 1.5
    picture = page.picture()
    quarter = len(picture) // 4
    assert np.sum(picture == 240) == np.sum(picture[:quarter, -quarter:] == 240) == pytest.approx(quarter**2, rel=0.1)
    assert len(page.paths("outline")[0]) == 32 * 4


def test_the_picture_has_x_to_the_right_and_y_upward():
    run(mesh=square(4), initial={"ez": "(2*x + y)/3"}, time={"end": 1e-6})
    picture = Page().picture()
    y, x = np.meshgrid(*[(np.arange(size) + 0.5) / size * 2 - 1 for size in picture.shape], indexing="ij")
    assert (picture + 0.5) / 120 - 1 == pytest.approx((2 * x - y) / 3, abs=0.02)


def test_spectra_follow_the_band_as_it_was_given():
    run(
        mesh=square(8),
        unit="um",
        initial={},
        time={},
        band={"from": "1 um", "to": "2 um", "points": 11},
        boundaries=dict.fromkeys(("xmin", "xmax", "ymin", "ymax"), "absorbing"),
        sources=[dipole([x, 0], [0, 0, 1]) for x in (-0.25, 0.25)],
        outputs=[{"type": "flux", "through": "xmax"}, {"type": "far_field", "frequencies": ["1.5 um"]}],
    )
    page = Page()
    assert {"vacuum wavelength (µm)", "Pattern at the vacuum wavelength 1.5 µm", "directivity (dB)"} <= set(page.texts)
    power, pattern = (path.reshape(-1, 2) for path in page.paths("curve"))
    assert np.diff(power[:, 0]) == pytest.approx(-np.ptp(power[:, 0]) / 10, abs=0.2)
    assert np.corrcoef(-power[:, 1], table("flux")["power"])[0, 1] > 0.9999
    radii = np.linalg.norm(pattern[:-1] - pattern[:-1].mean(axis=0), axis=1)
    assert np.corrcoef(radii, np.log(table("far_field")["directivity"]))[0, 1] > 0.999


def short_line(*sides, outputs=()):
    return {
        "mesh": box([0.1, 0.1], [1, 1]),
        "initial": {},
        "time": {},
        "band": {"from": 0.5, "to": 2, "points": 7},
        "boundaries": {"ymin": "pmc", "ymax": "pmc"},
        "ports": [{"type": "lumped", "boundary": side, "direction": [0, 0, 1], "impedance": 10} for side in sides],
        "outputs": [{"type": "s_parameters"}, *outputs],
    }


@pytest.mark.parametrize("outputs", [[], [{"type": "energy"}]])
def test_a_turn_has_a_heading_only_if_it_has_outputs(outputs):
    OUT.mkdir()
    (OUT / "energy.csv").write_text("someone,else's\n")
    run(**short_line("xmin", "xmax", outputs=outputs))
    turns = ["port1/", "energy.csv", "port2/", "energy.csv"] if outputs else []
    assert Page().subtitles[1:] == ["s_parameters.csv", *turns]
    assert Page(OUT / "port2").subtitles[1:] == turns[-1:]


def test_a_short_line_is_inductive_on_the_smith_chart():
    run(**short_line("xmin"))
    page = Page()
    (rim,) = (attributes for tag, attributes in page.elements if tag == "circle" and attributes.get("class") == "frame")
    x, y = page.paths("curve")[-1].reshape(-1, 2).T
    drawn = (x - float(rim["cx"]) - 1j * (y - float(rim["cy"]))) / float(rim["r"])
    rows = table("s_parameters")
    assert all(drawn.imag > 0)
    assert drawn == pytest.approx(rows["s11_re"] - 1j * rows["s11_im"], abs=2e-3)
