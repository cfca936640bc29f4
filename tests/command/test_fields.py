"""Snapshots, read back with VTK."""

from xml.etree import ElementTree

import numpy as np
import pytest
from harness import FIELDS, MODE, OUT, cube, evaluate, fields_of, files, run, square, table

vtk = pytest.importorskip("vtkmodules.vtkCommonDataModel")
reference = pytest.importorskip("vtkmodules.vtkCommonCore").reference
vtk_to_numpy = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy
GridReader = pytest.importorskip("vtkmodules.vtkIOXML").vtkXMLUnstructuredGridReader


class Snapshot:
    def __init__(self, name):
        reader = GridReader()
        reader.SetFileName(str(OUT / name))
        reader.Update()
        self.grid = reader.GetOutput()
        self.points = vtk_to_numpy(self.grid.GetPoints().GetData())
        self.fields = np.hstack([vtk_to_numpy(self.grid.GetPointData().GetArray(name)) for name in "EH"])
        self.nodes = vtk_to_numpy(self.grid.GetCells().GetConnectivityArray()).reshape(self.grid.GetNumberOfCells(), -1)
        self.time = self.grid.GetFieldData().GetArray("TimeValue").GetValue(0)

    def interpolate(self, barycentric):
        """The position and the fields that VTK's own shape functions give inside each cell."""
        weights, position = np.zeros(self.nodes.shape), np.zeros((len(self.nodes), 3))
        for cell, coordinates in enumerate(barycentric):
            self.grid.GetCell(cell).EvaluateLocation(reference(0), coordinates[1:], position[cell], weights[cell])
        return position, np.einsum("cn,cnf->cf", weights, self.fields[self.nodes])

    def volumes(self):
        corners = self.points[self.nodes[:, :4]]
        return np.linalg.det(corners[:, 1:] - corners[:, :1]) / 6


@pytest.mark.parametrize("order", range(1, 9))
def test_vtk_reproduces_a_polynomial_between_the_nodes(order):
    initial = {field: f"(0.{i + 1} + 0.9*x - 0.{7 - i}*y + 0.3*z)^{order}" for i, field in enumerate(FIELDS)}
    outputs = [{"type": "fields", "every": 1}]
    run(order=order, precision="double", initial=initial, time={"end": 1e-3}, outputs=outputs)
    snapshot = Snapshot("fields_0000.vtu")
    assert set(vtk_to_numpy(snapshot.grid.GetCellTypesArray())) == {vtk.VTK_LAGRANGE_TETRAHEDRON}
    assert snapshot.volumes() == pytest.approx(np.full(48, 1 / 48))
    barycentric = np.random.default_rng(order).dirichlet(np.ones(4), size=48)
    position, fields = snapshot.interpolate(barycentric)
    straight = np.einsum("ck,ckx->cx", barycentric, snapshot.points[snapshot.nodes[:, :4]])
    assert position == pytest.approx(straight, abs=1e-12)
    assert fields == pytest.approx(evaluate(initial, position), abs=1e-9)


@pytest.mark.parametrize("order", range(1, 9))
def test_vtk_reproduces_a_polynomial_on_triangles(order):
    polarization, fields = [("ez", ("ez", "hx", "hy")), ("hz", ("hz", "ex", "ey"))][order % 2]
    initial = {field: f"(0.{i + 1} + 0.5*x - 0.{4 - i}*y)^{order}" for i, field in enumerate(fields)}
    keys = {"polarization": polarization, "initial": initial, "outputs": [{"type": "fields", "every": 1}]}
    run(mesh=square(3), order=order, precision="double", time={"end": 1e-3}, **keys)
    snapshot = Snapshot("fields_0000.vtu")
    assert set(vtk_to_numpy(snapshot.grid.GetCellTypesArray())) == {vtk.VTK_LAGRANGE_TRIANGLE}
    corners = snapshot.points[snapshot.nodes[:, :3]]
    assert np.linalg.det(corners[:, 1:, :2] - corners[:, :1, :2]) / 2 == pytest.approx(np.full(18, 4 / 18))
    barycentric = np.random.default_rng(order).dirichlet(np.ones(3), size=18)
    position, values = snapshot.interpolate(np.pad(barycentric, ((0, 0), (0, 1))))
    assert position == pytest.approx(np.einsum("ck,ckx->cx", barycentric, corners), abs=1e-12)
    assert values == pytest.approx(evaluate(initial, position), abs=1e-9)


def test_the_collection_gives_each_snapshots_time():
    run(order=7, outputs=[{"type": "fields", "every": 0.1, "name": "the mode"}])
    entries = [(entry.get("timestep"), entry.get("file")) for entry in ElementTree.parse(OUT / "the mode.pvd").iter()]
    entries = [entry for entry in entries if entry[1]]
    assert entries == [("0", "the mode_0000.vtu"), ("0.1", "the mode_0001.vtu"), ("0.2", "the mode_0002.vtu"),
                       ("0.25", "the mode_0003.vtu")]  # fmt: skip
    for time, name in entries:
        snapshot = Snapshot(name)
        assert snapshot.time == float(time)
        assert snapshot.fields.dtype == np.float32
        assert np.abs(snapshot.fields - evaluate(MODE, snapshot.points, snapshot.time)).max() < 1e-3


def test_a_mesh_of_several_batches_is_whole_and_gives_the_summarys_ranges():
    initial = {field: f"sin({3 + i}*x + 5*y) * cos(4*z + {i})" for i, field in enumerate(FIELDS)}
    result = run(mesh=cube(9), order=4, initial=initial, time={"end": 1e-5}, outputs=[{"type": "fields"}])
    assert files() == ["fields.pvd", "fields_0000.vtu", "summary.json"]
    snapshot = Snapshot("fields_0000.vtu")
    assert len(np.unique(snapshot.points[snapshot.nodes].mean(axis=1).round(6), axis=0)) == 6 * 9**3
    assert np.array_equal(snapshot.nodes.ravel(), np.arange(6 * 9**3 * 35))
    assert set(vtk_to_numpy(snapshot.grid.GetCellData().GetArray("region"))) == {1}
    assert np.abs(snapshot.fields - evaluate(initial, snapshot.points)).max() < 0.02
    for field, values in zip(FIELDS, snapshot.fields.T, strict=True):
        assert result["field_range"][field] == pytest.approx([values.min(), values.max()], rel=2e-7)


def test_snapshots_and_probes_agree_between_steps_in_si_units():
    keys = {"unit": "mm", "precision": "double", "time": {"end": "1 ps"}}
    run(outputs=[{"type": "fields", "every": "0.7 ps"}], **keys)
    position, fields = Snapshot("fields_0001.vtu").interpolate(np.tile([0.1, 0.2, 0.3, 0.4], (48, 1)))
    run(outputs=[{"type": "probe", "at": position.tolist(), "every": "0.7 ps"}], **keys)
    probe = table("probe")
    assert fields_of(probe[probe["time"] == 0.7e-12]) == pytest.approx(fields, abs=1e-12)
