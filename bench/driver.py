"""Runs the sections in turn. One that fails does not stop the others."""

import time
import warnings
from argparse import Namespace
from importlib import import_module
from pathlib import Path

import tetwave

from . import examples, gmsh
from .rig import Rig
from .tables import Tables


def run_sections(arguments: Namespace, scratch: Path, sections: dict[str, str]) -> int:
    warnings.simplefilter("ignore", tetwave.TetwaveWarning)
    rig = Rig(arguments, scratch)
    tables = Tables(arguments.json)
    if arguments.mesh_only:
        with tables.attempt("the meshes"):
            gmsh.fill_cache(rig, examples.geometries(rig))
        return 1 if tables.failed or tables.skipped else 0
    for name, module in sections.items():
        began = time.perf_counter()
        tables.begin(name, rig.describe())
        with tables.attempt(name):
            getattr(import_module(f".{module}", __package__), name)(rig, tables)
        tables.note(f"This section took {time.perf_counter() - began:.1f} s.")
    return 1 if tables.failed else 0
