"""Meshes that Gmsh makes. They are kept under a hash of their source, for machines that have no Gmsh."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import tetwave

from .rig import Rig, require
from .shapes import Tetrahedra

# What tetwave sets for a .geo file.
DEFAULTS = "Mesh.OptimizeThreshold = 0.6;\n"
CUBE = 'SetFactory("OpenCASCADE");\nBox(1) = {0, 0, 0, 1, 1, 1};\nPhysical Volume(1) = {1};\n'
# About 10,000 elements each. The graded one is refined toward its middle, as around a feed or a tip.
TILES = {
    "even": CUBE + "MeshSize{PointsOf{Volume{1};}} = 0.078;\n",
    "graded": CUBE
    + "Mesh.MeshSizeExtendFromBoundary = 0;\nMesh.MeshSizeFromPoints = 0;\nField[1] = MathEval;\n"
    + 'Field[1].F = "Min(0.085, 0.004 + 0.4 * Sqrt((x-0.5)^2 + (y-0.5)^2 + (z-0.5)^2))";\nBackground Field = 1;\n',
}


def place(rig: Rig, name: str, text: str) -> Path:
    return rig.meshes / f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.msh"


def make(rig: Rig, text: str, path: Path, *options: object) -> None:
    source, made = rig.scratch / "source.geo", rig.scratch / "made.msh"
    source.write_text(DEFAULTS + text)
    rig.spawn(require("gmsh"), source, "-3", "-o", made, *options)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(made.read_bytes())


def mesh_file(rig: Rig, geometry: Path, size: float = 1) -> Path:
    """`size` multiplies the lengths of the edges."""
    text = geometry.read_text()
    path = place(rig, geometry.stem, f"{text}{size}")
    if not path.exists():
        require("gmsh")
        order = tetwave.check(geometry)["geometric_order"]
        make(rig, text, path, "-order", order, "-clscale", size, "-bin")
    return path


def tile(rig: Rig, name: str) -> Tetrahedra:
    path = place(rig, name, TILES[name])
    if not path.exists():
        make(rig, TILES[name], path, "-format", "msh22")
    lines = path.read_text().splitlines()
    nodes, elements = (
        np.loadtxt(lines[lines.index(f"${part}") + 2 : lines.index(f"$End{part}")]) for part in ("Nodes", "Elements")
    )
    return Tetrahedra(nodes[:, 1:], np.searchsorted(nodes[:, 0], elements[:, -4:]).astype(np.int64))


def fill_cache(rig: Rig, geometries: Iterable[Path]) -> None:
    for name in TILES:
        tile(rig, name)
    for geometry in geometries:
        mesh_file(rig, geometry)
