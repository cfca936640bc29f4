"""Times every feature of tetwave, and prints tables in Markdown. Run it from the repository's root."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from . import ROOT

# Each name is a function of the module, which is imported once the library has been found.
SECTIONS = {
    "start": "interfaces",
    "interfaces": "interfaces",
    "package": "interfaces",
    "reading": "preparation",
    "setup": "preparation",
    "kernels": "stepping",
    "triangles": "stepping",
    "sizes": "stepping",
    "kinds": "stepping",
    "meshes": "stepping",
    "levels": "stepping",
    "sources": "features",
    "monitors": "features",
    "files": "features",
    "threads": "parallel",
    "ranks": "parallel",
    "relax": "grids",
    "line": "grids",
    "examples": "examples",
    "growth": "examples",
    "answers": "examples",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all unless given")
    add("--program", type=Path, default=ROOT / "build/tetwave", help="the command to time")
    add("--library", type=Path, help="libtetwave.so, if it is not beside the program")
    add("--backend", choices=["cpu", "cuda"], default="cpu")
    add("--threads", type=int, help="1 unless given, or with a GPU all cores")
    add("--setups", type=int, default=8, metavar="N", help="with a GPU, so many simulations are set up side by side")
    add("--orders", type=int, nargs="+", default=range(1, 9), metavar="N", help="for kernels and triangles")
    add("--examples", nargs="+", default=[], metavar="NAME", help="case files without .yaml; all unless given")
    add("--scale", type=float, default=1, help="multiplies the sizes of the large inputs, and the batches' time")
    add("--meshes", type=Path, metavar="DIR", help="keeps Gmsh's meshes, for a machine that has no Gmsh")
    add("--mesh-only", action="store_true", help="fills --meshes, and times nothing")
    add("--reference", type=Path, metavar="DIR", help="holds exact/ and lines/, for the errors of answers and line")
    add("--json", type=Path, metavar="FILE", help="writes the tables here too, after each row")
    arguments = parser.parse_args()
    arguments.library = arguments.library or arguments.program.with_name("libtetwave.so")
    arguments.threads = arguments.threads or (len(os.sched_getaffinity(0)) if arguments.backend == "cuda" else 1)
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    if missing := [path for path in (arguments.program, arguments.library) if not path.is_file()]:
        parser.error(f"{missing[0]} does not exist; run make, or give --program and --library")
    if arguments.mesh_only and not arguments.meshes:
        parser.error("--mesh-only needs --meshes")
    if not all(number > 0 for number in (arguments.scale, arguments.threads, arguments.setups)):
        parser.error("--scale, --threads and --setups must be positive")
    return arguments


def stage_package(library: Path, folder: Path) -> None:
    """The package loads the library from its own folder."""
    package = folder / "tetwave"
    package.mkdir()
    for module in ROOT.glob("python/tetwave/*.py"):
        (package / module.name).symlink_to(module)
    (package / "libtetwave.so.0").symlink_to(library.resolve())
    sys.path.insert(0, str(folder))


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="tetwave-bench-") as scratch:
        stage_package(arguments.library, Path(scratch))
        from .driver import run_sections

        return run_sections(arguments, Path(scratch), {name: SECTIONS[name] for name in arguments.sections or SECTIONS})


sys.exit(main())
