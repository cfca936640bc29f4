"""Materials from tables of n and k: the fit, the run, and the files as people save them."""

from pathlib import Path

import numpy as np
import pytest
from harness import (
    EPS0,
    LIGHT_SPEED,
    ROOT,
    box,
    needs_gmsh,
    refusal,
    run,
    summary,
    table,
    tetwave,
    write_case,
)

EXAMPLE = ROOT / "examples/gold_film"
GOLD = (EXAMPLE / "gold.csv").read_text().split("\n", 1)[1]
WAVELENGTH, N, K = np.loadtxt(GOLD.splitlines()[1:], delimiter=",").T


def keys(name="t.csv", band=(400, 1000), **material):
    return {
        "mesh": box([100, 100], [2, 2]),
        "unit": "nm",
        "band": {"from": f"{band[0]} nm", "to": f"{band[1]} nm"},
        "materials": {"box": {"table": name} | material},
        "initial": {"ez": "sin(pi*x/100)*sin(pi*y/100)"},
        "time": {"end": "0.1 fs"},
    }


def fit(text, name="t.csv", **more):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    (result,) = run(**keys(name, **more))["fits"]
    del result["table"]
    return result


def epsilon(model, wavelength):
    f = LIGHT_SPEED / (1e-9 * wavelength)
    value = model["epsilon"] + 1j * model["conductivity"] / (2 * np.pi * f * EPS0)
    for pole in model["drude"]:
        value -= pole["frequency"] ** 2 / (f**2 + 1j * pole["damping"] * f)
    for pole in model["lorentz"]:
        f0 = pole["frequency"]
        value += (pole["strength"] * f0 - 1j * pole["skew"] * f) * f0 / (f0**2 - f**2 - 1j * pole["damping"] * f)
    for pole in model["debye"]:
        value += pole["strength"] / (1 - 2j * np.pi * f * pole["time"])
    return value


def rows(*columns, separator=","):
    return "".join(separator.join(f"{value:.10g}" for value in row) + "\n" for row in zip(*columns, strict=True))


def block(kind, *columns):
    lines = rows(WAVELENGTH / 1000, *columns, separator=" ").splitlines(keepends=True)
    return f"  - type: tabulated {kind}\n    data: |\n" + "".join(8 * " " + line for line in lines)


@pytest.mark.parametrize("band", [(400, 1000), (400, 700), (600, 1080)])
def test_gold_fits_within_two_per_cent_and_is_passive_everywhere(band):
    model = fit(GOLD, band=band)
    inside = (band[0] <= WAVELENGTH) & (band[1] >= WAVELENGTH)
    error = abs(epsilon(model, WAVELENGTH) / (N + 1j * K) ** 2 - 1)[inside].max()
    assert error <= model["error"] * (1 + 1e-9) < 0.02
    assert model["epsilon"] >= 1
    assert epsilon(model, np.geomspace(1e-2, 1e8, 500000)).imag.min() >= 0
    assert summary()["warnings"] == []


def test_a_tolerance_trades_poles_for_error_and_warns_where_it_is_missed():
    loose, tight = fit(GOLD, tolerance=0.05), fit(GOLD, tolerance=0.001)
    assert tight["error"] < loose["error"] < 0.05
    assert len(loose["lorentz"]) < len(tight["lorentz"])
    assert "t.csv is off by up to" in summary()["warnings"][0]


def test_water_at_microwaves_gives_back_its_debye_pole():
    frequency = np.geomspace(0.5, 120, 300)
    index = np.sqrt(5 + 73 / (1 - 2j * np.pi * frequency * 8.3e-3))
    model = fit("frequency [GHz],n,k\n" + rows(frequency, index.real, index.imag), band=(3e6, 3e8))
    assert model["debye"] == [pytest.approx({"strength": 73, "time": 8.3e-12}, rel=1e-3, abs=0)]
    assert (model["drude"], model["lorentz"]) == ([], [])


@needs_gmsh
def test_the_gold_film_follows_airys_formulas():
    def shares(index, wavelength):
        r, phase = (1 - index) / (1 + index), np.exp(2j * np.pi * index * 30 / wavelength)
        return abs(np.array([r * (1 - phase**2), (1 - r**2) * phase]) / (1 - (r * phase) ** 2)) ** 2

    assert "poles, within" in tetwave("run", EXAMPLE / "gold_film.yaml", "--output", "out").stdout
    result = table("transmission", "out")
    wavelength = 1e9 * LIGHT_SPEED / result["frequency"]
    found = np.array([result["reflectance"], result["transmittance"]])
    assert found == pytest.approx(shares(np.sqrt(epsilon(summary("out")["fits"][0], wavelength)), wavelength), abs=1e-3)
    assert found == pytest.approx(shares(np.interp(wavelength, WAVELENGTH, N + 1j * K), wavelength), abs=0.02)
    assert found.sum(axis=0) + result["absorptance"] == pytest.approx(1, abs=2e-3)


@needs_gmsh
def test_glass_that_runs_into_the_pml_reflects_as_fresnel_says():
    geometry = (EXAMPLE / "gold_film.geo").read_text().replace("{2, 4}", "{2}").replace("= {3}", "= {3, 4, 5}")
    Path("g.geo").write_text(geometry)
    Path("t.yml").write_text(page(2))
    settings = ["--set", "mesh=g.geo", "--set", "materials.film.table=t.yml"]
    tetwave("run", EXAMPLE / "gold_film.yaml", "--output", "out", *settings)
    index = FORMULAS[2][1]
    assert table("transmission", "out")["reflectance"][::-10] == pytest.approx(
        ((index - 1) / (index + 1)) ** 2, abs=2e-4
    )


@needs_gmsh
@pytest.mark.parametrize("is_metal", [False, True])
def test_gold_and_glass_stay_matched_where_they_touch_air_in_the_pml(is_metal):
    Path("g.geo").write_text("""SetFactory("OpenCASCADE");
        For i In {0:3}
          Rectangle(i + 1) = {300 * (i % 2), 100 * (i > 1), 0, 300, 100};
        EndFor
        BooleanFragments{ Surface{1:4}; Delete; }{}
        Physical Surface("box") = {1, 2}; Physical Surface("pml") = {2, 4}; Physical Surface("air") = {3};
        """)
    Path("t.yml").write_text("DATA:\n" + block("nk", N, K) if is_metal else page(2))
    case = write_case(**keys("t.yml") | {"mesh": "g.geo", "pml": {"region": "pml"}, "polarization": "hz"})
    assert "gets more loss there" not in tetwave("check", case).stderr


def test_a_cavity_full_of_gold_rings_down():
    Path("t.csv").write_text(GOLD)
    result = run(**keys() | {"time": {"end": "2 ps"}})
    assert result["energy_end"] < 1e-6 * result["energy_start"]


BODY = GOLD.split("\n", 1)[1]
SAVED = {
    "windows": ("\ufeff" + GOLD.replace("\n", "\r\n")).encode(),
    "utf-16": GOLD.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old mac": GOLD.strip().replace("\n", "\r"),
    "german": GOLD.replace(",", ";").replace(".", ","),
    "spaces": "# " + GOLD.replace(",", "   ").replace(".", ","),
    "title": "Gold, evaporated,\n1972 data,,\n\n" + GOLD + "\nEnd of data\n",
    "descending": "Lambda / nm, N, K\n" + rows(WAVELENGTH[::-1], N[::-1], K[::-1]),
    "columns": '"k","note","Wavelength, nm","n"\n' + rows(K, 0 * K, WAVELENGTH, N),
    "row of units": "wavelength,n,k\n[nm],-,-\n" + BODY,
    "micro": "\u03bb (\u00b5m),n,k\n" + rows(WAVELENGTH / 1000, N, K),
    "mu": "Wavelength, \u03bcm,n,k\n" + rows(WAVELENGTH / 1000, N, K),
    "code page": ("wavelength (\u00b5m),n,k\n" + rows(WAVELENGTH / 1000, N, K)).encode("cp1252"),
    "energy": "E (eV),n,k\n" + rows(1239.8419843320026 / WAVELENGTH, N, K),
    "export": "wl,n\n" + rows(WAVELENGTH / 1000, N) + "\nwl,k\n" + rows(WAVELENGTH / 1000, K),
    "page.yml": "COMMENTS: gold\nDATA:\n" + block("nk", N, K),
    "apart.yml": "DATA:\n" + block("n", N) + block("k", K),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_of_a_table_gives_the_same_material(form):
    clean, other = fit(GOLD, tolerance=0.05), fit(SAVED[form], form, tolerance=0.05)
    assert epsilon(other, WAVELENGTH) == pytest.approx(epsilon(clean, WAVELENGTH), rel=1e-5)


def test_the_case_may_give_the_unit():
    assert fit(BODY, unit="nm", tolerance=0.05) == fit(GOLD, tolerance=0.05)


W = np.linspace(0.4, 1, 7)
FORMULAS = {
    1: ("0.1 1 0.07 0.9 9", (1.1 + W**2 / (W**2 - 0.07**2) + 0.9 * W**2 / (W**2 - 81)) ** 0.5),
    2: ("0 1.2 0.01", (1 + 1.2 * W**2 / (W**2 - 0.01)) ** 0.5),
    3: ("2.2 -0.01 2 0.01 -2", (2.2 - 0.01 * W**2 + 0.01 / W**2) ** 0.5),
    4: ("2.6 0.03 0 0.2 2 0 0 0 1 -0.01 2", (2.6 + 0.03 / (W**2 - 0.04) - 0.01 * W**2) ** 0.5),
    5: ("1.5 0.005 -2", 1.5 + 0.005 / W**2),
    6: ("0.01 10 200", 1.01 + 10 / (200 - W**-2)),
    7: ("1.6 0.01 0.0001 -0.003", 1.6 + 0.01 / (W**2 - 0.028) + 0.0001 / (W**2 - 0.028) ** 2 - 0.003 * W**2),
    8: ("0.2 0.1 0.02 -0.002", (3 / (0.8 - 0.1 * W**2 / (W**2 - 0.02) + 0.002 * W**2) - 2) ** 0.5),
    9: ("2.5 0.02 0.03 0.05 3 1", (2.5 + 0.02 / (W**2 - 0.03) + 0.05 * (W - 3) / ((W - 3) ** 2 + 1)) ** 0.5),
}


def page(formula):
    return f"DATA:\n- type: formula {formula}\n  wavelength_range: 0.4 2\n  coefficients: {FORMULAS[formula][0]}\n"


@pytest.mark.parametrize("formula", FORMULAS)
def test_each_formula_of_the_database_is_followed(formula):
    assert epsilon(fit(page(formula), "t.yml"), 1000 * W) == pytest.approx(FORMULAS[formula][1] ** 2, rel=2e-3)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
FAULTS = {
    "t.csv:1: the wavelengths have no unit": BODY,
    "t.csv:2: no header says which": "f,eps1,eps2\n" + BODY,
    't.csv:1: the column "Im(n)" is unclear': "wavelength (nm),n,Im(n)\n" + BODY,
    "t.csv:2: this row has 6 cells, where line 1 has 3": GOLD.replace(".", ","),
    't.csv:4: "1.9S8" is not a number': GOLD.replace("1.958", "1.9S8"),
    't.csv:4: "4l3.3" is not a number': GOLD.replace("413.3", "4l3.3"),
    't.csv:2: "#N/A" is not a number': "n,k,nm\n1,1,#N/A\n",
    't.csv:2: "n/a" is not a number': GOLD.replace("381.5", "n/a"),
    "t.csv:1: the column k has no values": "nm,n,k\n300,1,\n2000,1,\n",
    "both points and commas": GOLD.replace(",", ";").replace("1088.0", "1,088"),
    "with loss as a positive k": "nm,n,k\n" + rows(WAVELENGTH, N, -K),
    "goes beyond t.csv, which has n from 0.4133 to 1.088 um": "nm,n,k\n" + rows(WAVELENGTH[2:], N[2:], K[2:]),
    "which has k from 0.3815 to 0.984 um": GOLD.replace("7.150", ""),
    "t.csv: this is not plain text": "PK\3\4\0\0",
    "t.csv: the table has fewer than two values of n": "",
    "t.csv: the table is larger than 8 MiB": GOLD + "#" * (8 << 20),
    "t.csv:1: this line has over 64 cells": "1," * 65,
    't.yml:5: "x" is not a number': "DATA:\n" + block("nk", N, K).replace("1.952", "x"),
    't.yml:2:11: the type "tabulated n2" gives neither': "DATA:\n" + block("n2", N),
    "t.yml:18:18: with its aliases expanded": BOMB,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_table_is_refused_with_its_cause(message):
    name = "t.yml" if message.startswith("t.yml") else "t.csv"
    Path(name).write_text(FAULTS[message])
    assert message in refusal("check", write_case(**keys(name)))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("band=null", "a table is fitted over the band"),
        ("materials.box.epsilon=2", "a table gives the whole material"),
        ("materials.box.unit=um", "the table is in nm, but"),
        ("materials.box.unit=ns", '"ns" is not a unit of wavelength'),
        ("materials.box.tolerance=2", "write 0.01 for 1%"),
        ("materials.box={unit: nm}", 'belong to a "table"'),
        ("materials.box.table=none.csv", "none.csv: cannot read the table"),
    ],
)
def test_a_case_that_does_not_suit_its_table_is_refused(setting, message):
    Path("t.csv").write_text(GOLD)
    assert message in refusal("check", write_case(**keys()), "--set", setting)


def test_a_checkpoint_holds_to_the_values_of_the_table_and_not_to_its_form():
    Path("t.csv").write_text(GOLD)
    run(**keys(), checkpoint={"every": "1 h"})
    Path("t.csv").write_text(GOLD.replace("1.958", "1.959"))
    assert "materials.box = a table with the checksum" in refusal("run", "case.yaml", "--resume")
    Path("other.csv").write_text(SAVED["german"])
    tetwave("run", "case.yaml", "--resume", "--set", "materials.box.table=other.csv", "--set", "time.end=0.2 fs")
    assert summary()["end_time"] == pytest.approx(2e-16, rel=0.1, abs=0)
