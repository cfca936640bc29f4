"""The page report.html, read as a browser would."""

import base64
import re
import struct
import zlib
from html.parser import HTMLParser

import numpy as np
import pytest
from grids import write_grid
from harness import OUT, busy_case, run, square, table


class Page(HTMLParser):
    """The elements as (tag, attributes), and the texts."""

    def __init__(self, folder=OUT):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed((folder / "report.html").read_text())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def paths(self, kind):
        drawn = [
            attributes["d"] for _, attributes in self.elements if attributes.get("class") == kind and "d" in attributes
        ]
        return [np.array(re.findall(r"-?[\d.]+", path), float) for path in drawn]

    def picture(self):
        """The palette's indices, as [row][column]. Rows of a palette's PNG are not filtered."""
        address = next(attributes["href"] for tag, attributes in self.elements if tag == "image")
        png, data, at = base64.b64decode(address.partition(",")[2], validate=True), b"", 8
        while at < len(png):
            size, kind = struct.unpack_from(">I4s", png, at)
            data += png[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
            at += size + 12
        rows = np.frombuffer(zlib.decompress(data), np.uint8).reshape(struct.unpack_from(">I", png, 20)[0], -1)
        assert not rows[:, 0].any()
        return rows[:, 1:]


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


def test_names_stay_text():
    name = "<b>&amp;'x"
    mesh = write_grid("<i>.msh", [[0, 1], [0, 1]], lambda _: name)
    run(mesh=mesh, initial={"ez": "x"})
    page = Page()
    assert not {"b", "i"} & {tag for tag, _ in page.elements}
    assert all(any(given in text for text in page.texts) for given in (name, mesh))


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
        sources=[{"type": "dipole", "at": [x, 0], "direction": [0, 0, 1]} for x in (-0.25, 0.25)],
        outputs=[{"type": "flux", "through": "xmax"}, {"type": "far_field", "frequencies": ["1.5 um"]}],
    )
    page = Page()
    assert {"vacuum wavelength (µm)", "Pattern at the vacuum wavelength 1.5 µm", "directivity (dB)"} <= set(page.texts)
    power, pattern = (path.reshape(-1, 2) for path in page.paths("curve"))
    assert np.diff(power[:, 0]) == pytest.approx(-np.ptp(power[:, 0]) / 10, abs=0.2)
    assert np.corrcoef(-power[:, 1], table("flux")["power"])[0, 1] > 0.9999
    radii = np.linalg.norm(pattern[:-1] - pattern[:-1].mean(axis=0), axis=1)
    assert np.corrcoef(radii, np.log(table("far_field")["directivity"]))[0, 1] > 0.999


def test_a_short_line_is_inductive_on_the_smith_chart():
    run(
        mesh={"box": {"min": [0, 0], "max": [0.1, 0.1], "cells": [1, 1]}},
        initial={},
        time={},
        band={"from": 0.5, "to": 2, "points": 7},
        boundaries={"ymin": "pmc", "ymax": "pmc"},
        ports=[{"type": "lumped", "boundary": "xmin", "direction": [0, 0, 1], "impedance": 10}],
        outputs=[{"type": "s_parameters"}],
    )
    page = Page()
    (rim,) = (attributes for tag, attributes in page.elements if tag == "circle" and attributes.get("class") == "frame")
    x, y = page.paths("curve")[-1].reshape(-1, 2).T
    drawn = (x - float(rim["cx"]) - 1j * (y - float(rim["cy"]))) / float(rim["r"])
    rows = table("s_parameters")
    assert all(drawn.imag > 0)
    assert drawn == pytest.approx(rows["s11_re"] - 1j * rows["s11_im"], abs=2e-3)
