"""Reading snapshots with numpy alone, and comparing the results of two runs."""

import re
from pathlib import Path

import numpy as np
from harness import files, summary, table

TYPES = {"Float32": "f4", "Float64": "f8", "Int64": "i8", "UInt8": "u1"}
SAME_IN_SUMMARY = ("elements", "dof", "dt", "steps", "end_time", "element_updates", "limiting_element", "warnings")


def arrays(path):
    """Each array as [cell][value], with the cells in the order of their centres."""
    header, _, data = Path(path).read_bytes().partition(b'<AppendedData encoding="raw">\n_')
    assert data.endswith(b"</VTKFile>\n")
    cells = int(re.search(rb'NumberOfCells="(\d+)"', header)[1])
    found = {}
    for kind, name, offset in re.findall(r'type="(\w+)" Name="(\w+)" .* offset="(\d+)"', header.decode()):
        start = int(offset) + 8
        (length,) = np.frombuffer(data[start - 8 : start], "u8")
        found[name] = np.frombuffer(data[start : start + int(length)], TYPES[kind]).reshape(cells, -1)
    nodes = found.pop("connectivity")
    assert np.array_equal(nodes.ravel(), np.arange(nodes.size))
    assert np.array_equal(found.pop("offsets")[:, 0], nodes[:, -1] + 1)
    order = np.lexsort(found["Points"].reshape(cells, -1, 3).mean(axis=1).round(9).T)
    return {name: values[order] for name, values in found.items()}


def assert_close(actual, expected, tolerance, what):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, err_msg=str(what))


def assert_same_outputs(folder, reference, tolerance):
    """The same files and rows, with values that differ by no more than the tolerance."""
    assert files(folder) == files(reference)
    for name in map(Path, files(reference)):
        if name.suffix == ".csv":
            rows, expected = table(name.stem, folder), table(name.stem, reference)
            assert len(rows) == len(expected) > 0
            assert "time" not in rows.dtype.names or rows["time"].tolist() == expected["time"].tolist()
            assert_close(rows.tolist(), expected.tolist(), tolerance, name)
        elif name.suffix == ".vtu":
            cells, expected = arrays(folder / name), arrays(reference / name)
            for key in expected:
                assert_close(cells[key], expected[key], tolerance, (name, key))
        elif name.suffix == ".pvd":
            assert (folder / name).read_text() == (reference / name).read_text()


def assert_same_results(folder, reference, tolerance):
    """That, and the same summary."""
    assert_same_outputs(folder, reference, tolerance)
    result, expected = summary(folder), summary(reference)
    assert {key: result[key] for key in SAME_IN_SUMMARY} == {key: expected[key] for key in SAME_IN_SUMMARY}
    for key in ("energy_start", "energy_end"):
        assert_close(result[key], expected[key], tolerance, key)
    assert_close(list(result["field_range"].values()), list(expected["field_range"].values()), tolerance, "ranges")
