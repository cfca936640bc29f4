"""What comes before the first step."""

import struct
from functools import partial
from pathlib import Path

import numpy as np

import tetwave

from . import shapes
from .rig import Case, Rig
from .stepping import cases_by_kind
from .tables import Tables


def write_gmsh(path: Path, shape: shapes.Tetrahedra, binary: bool) -> None:
    """Format 4.1, with one block of nodes and one of elements."""
    nodes, elements = len(shape.vertices), len(shape.elements)
    numbered = np.column_stack([np.arange(elements), shape.elements]) + 1
    with path.open("wb") as file:

        def put(values: object, kind: str) -> None:
            rows = np.atleast_2d(np.array(values, kind))
            if binary:
                file.write(rows.tobytes())
            else:
                np.savetxt(file, rows, "%.16g" if kind == "f8" else "%d")

        def put_block(name: bytes, count: int, kind: int, *arrays: tuple[object, str]) -> None:
            file.write(b"$%s\n" % name)
            put([1, count, 1, count], "u8")
            file.write(struct.pack("=iiiQ", 3, 1, kind, count) if binary else b"3 1 %d %d\n" % (kind, count))
            for array in arrays:
                put(*array)
            file.write(b"%s$End%s\n" % (b"\n" * binary, name))

        file.write(b"$MeshFormat\n4.1 %d 8\n%s$EndMeshFormat\n" % (binary, struct.pack("=ic", 1, b"\n") * binary))
        put_block(b"Nodes", nodes, 0, (np.arange(1, nodes + 1)[:, None], "u8"), (shape.vertices, "f8"))
        put_block(b"Elements", elements, 4, (numbered, "u8"))


def reading(rig: Rig, tables: Tables) -> None:
    tables.note("Reading and checking a mesh that is numbered at random.")
    for count in (rig.size(3e4, 1e5), rig.size(3e5, 1e6)):
        shape = shapes.scrambled(shapes.lattice(shapes.near_cube(count / 6)))
        text, binary = rig.scratch / "text.msh", rig.scratch / "binary.msh"
        write_gmsh(text, shape, binary=False)
        write_gmsh(binary, shape, binary=True)
        inputs: dict[str, Path | tetwave.Mesh] = {"Gmsh, text": text, "Gmsh, binary": binary, "Arrays": shape.mesh()}
        for name, source in inputs.items():
            seconds = rig.least_seconds(partial(tetwave.check, source), 2)
            tables.add(
                {
                    "Input": name,
                    "Elements": len(shape.elements),
                    "Seconds": seconds,
                    "µs per element": 1e6 * seconds / len(shape.elements),
                }
            )


def time_setup(rig: Rig, tables: Tables, kind: str, case: Case) -> None:
    planning, simulation = rig.timed(lambda: tetwave.Simulation(case, backend=rig.backend, threads=rig.threads))
    with simulation:
        starting, _ = rig.timed(simulation.energy)
        speed = rig.speed(simulation)
    tables.add(
        {
            "Kind": kind,
            "Elements": speed.plan["elements"],
            "Mesh and plan, s": planning,
            "Fields, s": starting,
            "µs per element": 1e6 * (planning + starting) / speed.plan["elements"],
            "In passes": round((planning + starting) * speed.updates_per_second / speed.plan["elements"]),
        }
    )


def setup(rig: Rig, tables: Tables) -> None:
    tables.note("Order 4, with two expressions for the initial fields.")
    for count in (rig.size(3e3, 2e4), rig.size(3e4, 2e5)):
        cases = cases_by_kind(count)
        for kind in ("Plain", "One Lorentz pole", "Curved", "PML"):
            time_setup(rig, tables, kind, cases[kind])
