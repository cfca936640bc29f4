"""Calling the command as a user does, and reading what it writes.

The tests need only the built programs, numpy and pytest. From the top of the repository:

    TETWAVE=build/tetwave TETWAVE_BACKEND=cuda python3 -m pytest tests/command
"""

import json
import os
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("TETWAVE", ROOT / "build/tetwave"))
BUILD = Path(PROGRAM).parent
BACKEND = os.environ.get("TETWAVE_BACKEND", "auto")
SHARED = Path(os.environ.get("TETWAVE_SHARED", ROOT.parent / "shared")).resolve()
RELEASED = ROOT / "tests/command/released"
RELEASES = sorted(path for path in RELEASED.iterdir() if path.is_dir())
FIELDS = ("ex", "ey", "ez", "hx", "hy", "hz")
OUT = Path("case.out")
TIMEOUT = 600
LIGHT_SPEED = 299792458
Z0 = 376.730313668
EPS0 = 8.8541878128e-12
PROGRESS = r" *\d+%  .* left  step \d+ of (about )?\d+"

os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # spinning threads crawl on a busy machine

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"{SHARED} is absent")


def needs_program(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"the program {name} is absent")


needs_gmsh = needs_program("gmsh")

# The TM110 mode of the cube [-1/2, 1/2]^3.
MODE = {
    "ez": "cos(pi*x)*cos(pi*y)*cos(sqrt(2)*pi*t)",
    "hx": "cos(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
    "hy": "-sin(pi*x)*cos(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
}

# A mode of the square [-1, 1]^2 for each polarization.
PLANE_MODES = {
    "ez": {
        "ez": "sin(pi*x)*sin(pi*y)*cos(sqrt(2)*pi*t)",
        "hx": "-sin(pi*x)*cos(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
        "hy": "cos(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
    },
    "hz": {
        "hz": "cos(pi*x)*cos(pi*y)*cos(sqrt(2)*pi*t)",
        "ex": "-cos(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
        "ey": "sin(pi*x)*cos(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
    },
}


def evaluate(formulas, points, time=0.0):
    """The six components that a case's formulas have at each point."""
    names = {"t": time, "pi": np.pi, "sin": np.sin, "cos": np.cos, "sqrt": np.sqrt}
    names |= zip("xyz", np.transpose(points), strict=False)
    zeros = np.zeros(len(points))
    return np.stack([eval(formulas.get(field, "0").replace("^", "**"), names) + zeros for field in FIELDS], axis=1)


def box(size, cells):
    return {"box": {"min": [0] * len(size), "max": size, "cells": cells}}


def cube(cells):
    return {"box": {"min": [-0.5] * 3, "max": [0.5] * 3, "cells": [cells] * 3}}


def square(cells):
    return {"box": {"min": [-1] * 2, "max": [1] * 2, "cells": [cells] * 2}}


def dipole(at, direction):
    return {"type": "dipole", "at": at, "direction": direction}


def plane_wave(direction, polarization):
    return {"type": "plane_wave", "direction": direction, "polarization": polarization}


def busy_case(dimension=3, **keys):
    """The keys of a case with no symmetry, a material, several walls and every type of output."""
    fields = {"ex": "sin(3*y + 1)", "ey": "x*y", "hz": "cos(2*x - y + z)"}
    points = [point[:dimension] for point in ([0.11, -0.23, 0.37], [0, 0, 0], [0.5, 0.1, -0.5], [-0.25, 0.25, 0.4])]
    return (
        ({"mesh": square(4), "polarization": "hz"} if dimension == 2 else {})
        | {
            "precision": "double",
            "materials": {"box": {"epsilon": 1.5, "mu": 1.1}},
            "boundaries": {"xmin": "absorbing", "ymax": "pmc", "xmax": {"resistance": 0.3}},
            "initial": fields,
            "outputs": [
                {"type": "probe", "at": points, "every": 0.025},
                {"type": "energy", "every": 0.017},
                {"type": "fields", "every": 0.19},
                {"type": "error", "exact": fields},
            ],
        }
        | keys
    )


def write_case(path="case.yaml", **keys):
    """Writes the cavity mode on a small mesh, with some keys replaced. YAML reads JSON."""
    case = {"mesh": cube(2), "order": 3, "initial": {"ez": "cos(pi*x)*cos(pi*y)"}, "time": {"end": 0.25}}
    Path(path).write_text(json.dumps(case | keys, indent=1))
    return path


@cache
def launcher(ranks):
    """The words that start so many ranks on this machine, or None if that cannot be done."""
    if not shutil.which("mpirun"):
        return None
    words = ["mpirun", "--oversubscribe", "--allow-run-as-root", "-n", str(ranks)]
    if ranks != 2:
        return launcher(2) and words
    trial = subprocess.run([*words, PROGRAM, "--version"], capture_output=True, text=True, timeout=TIMEOUT, check=False)
    return None if "built without MPI" in trial.stderr else words


def command(words, ranks):
    """A test's own --backend comes later, and so wins."""
    if ranks and not launcher(ranks):
        pytest.skip("ranks cannot be started")
    words = list(map(str, words))
    if words and words[0] in ("run", "check", "bench"):
        words.insert(1, f"--backend={BACKEND}")
    return [*(launcher(ranks) if ranks else []), PROGRAM, *words]


def tetwave(*words, status=0, ranks=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    result = subprocess.run(command(words, ranks), errors="replace", timeout=TIMEOUT, check=False, **options)
    assert result.returncode in np.atleast_1d(status), result.stderr
    return result


@contextmanager
def started(*words, ranks=None, stderr=subprocess.PIPE):
    """The running command, which is killed at the end of the block."""
    with subprocess.Popen(
        command(words, ranks),
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGTERM if ranks else signal.SIGKILL)  # mpirun must live to end its ranks


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def report(*words):
    return json.loads(tetwave(*words, "--json").stdout)


def refusal(*words, status=2, **options):
    """The one message with which the command fails."""
    lines = tetwave(*words, status=status, **options).stderr.splitlines()
    messages = [line for line in lines if line.startswith("tetwave: ")]
    assert messages == lines[-1:]
    return messages[0]


def summary(folder=OUT):
    return json.loads((Path(folder) / "summary.json").read_text())


def run(*words, folder=OUT, **keys):
    tetwave("run", write_case(**keys), "--output", folder, *words)
    return summary(folder)


def run_example(name, *settings):
    """Runs "ring", or one of a folder's several cases, such as "drum/drum_ez"."""
    case = ROOT / "examples" / (f"{name}.yaml" if "/" in name else f"{name}/{name}.yaml")
    tetwave("run", case, "--output", OUT, *(f"--set={setting}" for setting in settings))
    return summary()


def table(name, folder=OUT):
    return np.atleast_1d(np.genfromtxt(Path(folder) / f"{name}.csv", delimiter=",", names=True))


def fields_of(rows):
    return np.stack([rows[field] for field in FIELDS], axis=1)


def contents(folder=OUT):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def files(folder=OUT):
    """The names in a folder, but for hidden ones and the report."""
    return sorted(path.name for path in Path(folder).iterdir() if path.name[0] != "." and path.name != "report.html")
