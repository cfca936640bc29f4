"""Names with quotes or markup stay text in every file, and geometries are read however they were saved."""

import csv
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import OUT, needs_gmsh, refusal, report, tetwave
from page import Page

pytestmark = needs_gmsh

REGION = '<script>a&amp;"b", ]]></td>%s'
PORT = '=1+1,"<img src=x>" # Hz'
GUIDE = """SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 0.5, 1};
Physical Volume("REGION") = {1};
Physical Surface("PORT") = {5};
MeshSize{ PointsOf{ Volume{:}; } } = 1;
"""


def test_names_stay_text_in_every_result():
    Path("g.geo").write_text(GUIDE)
    subprocess.run(["gmsh", "-3", "g.geo", "-o", "g.msh"], check=True, capture_output=True)
    Path("<b>&.msh").write_text(Path("g.msh").read_text().replace("REGION", REGION).replace("PORT", PORT))
    Path("<i>.csv").write_text("mm,n\n0.1,1.1\n10,1.1\n")
    case = {
        "mesh": "<b>&.msh",
        "unit": "mm",
        "order": 2,
        "band": {"from": "180 GHz", "to": "250 GHz", "points": 3},
        "materials": {REGION: {"table": "<i>.csv"}},
        "ports": [{"type": "waveguide", "boundary": PORT}],
        "outputs": [
            {"type": "s_parameters"},
            {"type": "fields"},
            {"type": "flux", "through": PORT, "normal": [0, 0, 1]},
        ],
    }
    Path("<u>.yaml").write_text(json.dumps(case))
    tetwave("run", "<u>.yaml", "--output", OUT)

    described = report("check", "<u>.yaml")
    assert (list(described["regions"]), list(described["face_groups"])) == ([REGION], [PORT])
    assert json.loads((OUT / "summary.json").read_text())["fits"][0]["region"] == REGION
    page = Page()
    assert all(name in "".join(page.texts) for name in (REGION, "<b>&.msh", "<i>.csv", "<u>.yaml"))
    assert not {tag for tag, _ in page.elements} & {"script", "img", "b", "u"}

    paths = {suffix: list(OUT.rglob(f"*.{suffix}")) for suffix in ("vtu", "pvd", "csv", "s1p")}
    assert all(paths.values())
    for path in paths["vtu"] + paths["pvd"]:
        head, appended, _ = path.read_bytes().partition(b"<AppendedData")
        assert ElementTree.fromstring(head + (b"</VTKFile>" if appended else b"")).tag == "VTKFile"
    for path in paths["csv"]:
        header, *rows = csv.reader(path.read_text().splitlines())
        assert all(name.isidentifier() for name in header)
        assert {len([float(cell) for cell in row]) for row in rows} == {len(header)}
    option, *rows = (line for line in paths["s1p"][0].read_text().splitlines() if line[0] != "!")
    assert option.startswith("#")
    assert [len([float(word) for word in row.split()]) for row in rows] == [3, 3, 3]


SQUARE = """// A square.
SetFactory("OpenCASCADE");
Include "width.geo";
Rectangle(1) = {0, 0, 0, w, 1};
Physical Curve("rim") = {1:4}; Physical Surface("\u00e9") = {1};
"""


@pytest.mark.parametrize(
    "saved",
    [
        SQUARE.strip().encode(),
        ("\ufeff" + SQUARE.replace("\n", "\r\n")).encode(),
        ("\ufeff" + SQUARE.strip().replace("\n", "\r\n")).encode(),
        SQUARE.replace("\n", "\r").encode(),
        SQUARE.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["no last newline", "windows", "both", "old mac", "utf-16"],
)
def test_a_geometry_is_read_however_it_was_saved(saved):
    Path("width.geo").write_text("w = 2;\n")
    Path("g.geo").write_text(SQUARE)
    clean = report("check", "g.geo")
    assert list(clean["regions"]) == ["\u00e9"]
    Path("g.geo").write_bytes(saved)
    assert report("check", "g.geo") == clean
    assert sorted(path.name for path in Path().iterdir()) == ["g.geo", "width.geo"]


def test_an_untidy_geometry_that_reaches_above_its_folder_is_refused():
    Path("g.geo").write_text(SQUARE.replace("width", "../width").strip())
    assert "with a line ending after its last line" in refusal("check", "g.geo")
