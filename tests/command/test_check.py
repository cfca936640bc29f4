"""tetwave check, on cases and on the meshes that users bring."""

import csv
import json
import re
from pathlib import Path

import pytest
from harness import OUT, SHARED, cube, needs_shared, refusal, report, run, tetwave, write_case

ONE_TETRAHEDRON = """$MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
1
3 7 "{name}"
$EndPhysicalNames
$Nodes
4
1 0 0 0
2 1 0 0
3 0 1 0
4 0 0 1
$EndNodes
$Elements
1
42 4 2 7 1 1 2 3 4
$EndElements
"""

# Words that the message for each bad mesh must hold.
CAUSES = {
    "empty": "empty",
    "face_number_out_of_range": "face 5",
    "hexahedra": "hexahedr",
    "huge_count_ascii": "4000000000000",
    "huge_count_binary": str(2**61 + 1),
    "missing_node": "node 11",
    "nan_coordinate": "node 9",
    "overlapping_volumes": "overlap",
    "quads": "quadrangle",
    "surface_only": "no tetrahedra",
    "tets_and_prisms": "prism",
    "three_on_one_face": "share",
    "touching_duplicate_nodes": "touch",
    "touching_nonconforming": "touch",
    "truncated": "ELEMENTS/CELLS",
    "truncated_ascii": "$Elements",
    "truncated_binary": "$Elements",
    "version_1": "2.2 or 4.1",
    "version_3": "2.2 or 4.1",
    "version_40": "2.2 or 4.1",
    "zero_volume": "element 2",
}


def manifest(outcome):
    if not SHARED.is_dir():
        return []
    with open(SHARED / "meshes/manifest.csv", encoding="utf-8") as file:
        return [
            pytest.param(row, id=row["file"]) for row in csv.DictReader(file) if row["expected"].startswith(outcome)
        ]


def groups(text):
    counts = {}
    for name, count in re.findall(r"([^;]+)=(\d+)", text):
        counts[name] = counts.get(name, 0) + int(count)
    return counts


@needs_shared
@pytest.mark.parametrize("row", manifest("accept"))
def test_a_good_mesh_has_its_listed_counts(row):
    result = tetwave("check", SHARED / "meshes" / row["file"], "--json")
    mesh = json.loads(result.stdout)
    for key in ("dimension", "elements", "boundary_faces", "geometric_order"):
        assert mesh[key] == int(row[key])
    assert mesh["vertices"] == int(row["vertices_used"])
    assert mesh["volume"] == pytest.approx(float(row["volume_straight"]), rel=1e-9, abs=0)
    assert mesh["smallest_element"]["inradius"] == pytest.approx(float(row["min_inradius"]), rel=1e-5, abs=0)
    assert mesh["regions"] == groups(row["element_groups"])
    assert mesh["face_groups"] == groups(row["face_groups"])
    assert ("warning" in result.stderr) == ("warning" in row["expected"])


@needs_shared
@pytest.mark.parametrize("row", manifest("refuse"))
def test_a_bad_mesh_is_refused_with_its_cause(row):
    path = SHARED / "meshes" / row["file"]
    _, place, cause = refusal("check", path).partition(str(path))
    assert place
    assert CAUSES[path.stem] in cause


def test_a_case_is_planned_as_it_would_run_and_nothing_is_written():
    keys = {"mesh": cube(3), "outputs": [{"type": "fields"}]}
    plan = report("check", write_case(**keys), "--set", "order=2")
    assert not OUT.exists()
    assert (plan["vertices"], plan["elements"], plan["boundary_faces"], plan["dof"]) == (64, 162, 108, 162 * 60)
    assert plan["volume"] == pytest.approx(1)
    assert plan["face_groups"] == {axis + side: 18 for axis in "xyz" for side in ("min", "max")}
    assert plan["estimated_seconds"] > 0
    assert plan["host_bytes"] + plan["device_bytes"] > 4 * plan["dof"]
    done = run("--set", "order=2", **keys)
    for key in ("dt", "steps", "integrator", "backend", "limiting_element", "warnings"):
        assert plan[key] == done[key]


def test_the_words_cover_groups_step_memory_and_time():
    text = tetwave("check", write_case(unit="mm", time={"end": "2 ps"})).stdout
    for line in (
        "face groups xmin (8), xmax (8)",
        "to time 2e-12 s",
        "limited by  element",
        " MB",
        "run time    about",
    ):
        assert line in text


def test_names_stay_text():
    name = "<b>caf\u00e9 \\n & 100%s, 'x'"
    path = Path('a "mesh"\udcff.msh')
    path.write_text(ONE_TETRAHEDRON.format(name=name), encoding="utf-8")
    mesh = report("check", path)
    assert (mesh["mesh"], mesh["regions"]) == ('a "mesh"?.msh', {name: 1})
    assert mesh["smallest_element"]["number"] == 42
    assert f"{name} (1)" in tetwave("check", path, encoding="utf-8").stdout


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"initial": {"hy": "sqrt(x)"}}, "not finite"),
        ({"boundaries": {"xmni": "pmc"}}, 'did you mean "xmin"'),
        ({"outputs": [{"type": "probe", "at": [[0, 0, 0], [0, 2, 0]]}]}, "(0, 2, 0) is outside the mesh"),
        ({"outputs": [{"type": "error", "exact": {"ex": "log(t-1)"}}]}, "ex is not finite"),
        ({"outputs": [{"type": "fields", "every": 1e-6}]}, "250001 files"),
        ({"outputs": [{"type": "energy", "every": 1e-300}]}, 'longer "every"'),
    ],
)
def test_a_faulty_case_is_refused_with_its_line_before_anything_is_written(command, keys, message):
    text = refusal(command, write_case(**keys))
    assert re.match(r"tetwave: case\.yaml:\d+:\d+: ", text)
    assert message in text
    assert not OUT.exists()


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_case_that_cannot_fit_is_refused_before_its_mesh_is_built(command):
    assert "memory" in refusal(command, write_case(mesh=cube(100000)), status=1)
    assert not OUT.exists()
