"""The same discrete solution as the original MIDG, on its own mesh."""

import json

import numpy as np
import pytest
from harness import SHARED, fields_of, needs_shared, run_example, table

pytestmark = needs_shared

MESH = SHARED / "meshes/gambit/cubeK268.neu"
REFERENCE = SHARED / "reference/midg"


def corners():
    """[element][corner][axis]"""
    sections = [text.strip().splitlines()[1:] for text in MESH.read_text().split("ENDOFSECTION")]
    positions, elements = np.loadtxt(sections[1]), np.loadtxt(sections[2], dtype=int)
    return positions[elements[:, 3:] - 1, 1:]


def inner_nodes(name):
    """The positions and fields of MIDG's nodes that lie inside their elements. On faces the fields have two values."""
    rows = np.genfromtxt(REFERENCE / name, delimiter=",", names=True, case_sensitive="lower")
    points = np.stack([rows[axis] for axis in "xyz"], axis=1)
    corner = corners()[rows["element"].astype(int)]
    edges = (corner[:, 1:] - corner[:, :1]).transpose(0, 2, 1)
    weights = np.linalg.solve(edges, (points - corner[:, 0])[..., None])[..., 0]
    inside = (weights.min(axis=1) > 1e-4) & (weights.sum(axis=1) < 1 - 1e-4)
    return points[inside], fields_of(rows[inside])


@pytest.mark.parametrize(
    ("end", "integrator", "tolerance"),
    [(0.25, "lserk", 1e-5), (0.25, "ader", 3e-5), (0.0005, "lserk", 1e-5), (0.0005, "ader", 1e-5)],
)
def test_the_fields_match_inside_the_elements(end, integrator, tolerance):
    points, expected = inner_nodes(f"N6_t{end}.csv")
    assert len(points) > 300
    outputs = json.dumps([{"type": "probe", "at": points.tolist(), "every": end}])
    settings = ("precision=double", f"integrator={integrator}", f"time.end={end}", f"outputs={outputs}")
    run_example("midg", f"mesh={MESH}", *settings)
    rows = table("probe")
    assert np.abs(fields_of(rows[rows["time"] == end]) - expected).max() < tolerance


def test_the_example_gives_the_range_that_midg_prints():
    result = run_example("midg", f"mesh={MESH}")
    rows = table("summary", REFERENCE)
    (row,) = rows[(rows["order"] == 6) & (rows["final_time"] == 0.0005)]
    assert result["field_range"]["ez"] == pytest.approx([row["Ez_min"], row["Ez_max"]], abs=1e-5)
