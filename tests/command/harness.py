"""Calling the command as a user does, and reading what it writes."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("TETWAVE", ROOT / "build/tetwave"))
SHARED = Path(os.environ.get("TETWAVE_SHARED", ROOT.parent / "shared")).resolve()
FIELDS = ("ex", "ey", "ez", "hx", "hy", "hz")
OUT = Path("case.out")
TIMEOUT = 600

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"{SHARED} is absent")

# The TM110 mode of the cube [-1/2, 1/2]^3.
MODE = {
    "ez": "cos(pi*x)*cos(pi*y)*cos(sqrt(2)*pi*t)",
    "hx": "cos(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
    "hy": "-sin(pi*x)*cos(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
}


def evaluate(formulas, points, time=0.0):
    """The six components that a case's formulas have at each point."""
    x, y, z = np.transpose(points)
    names = {"x": x, "y": y, "z": z, "t": time, "pi": np.pi, "sin": np.sin, "cos": np.cos, "sqrt": np.sqrt}
    return np.stack([eval(formulas.get(field, "0").replace("^", "**"), names) + 0 * x for field in FIELDS], axis=1)


def cube(cells):
    return {"box": {"min": [-0.5] * 3, "max": [0.5] * 3, "cells": [cells] * 3}}


def write_case(path="case.yaml", **keys):
    """Writes the cavity mode on a small mesh, with some keys replaced. YAML reads JSON."""
    case = {"mesh": cube(2), "order": 3, "initial": {"ez": "cos(pi*x)*cos(pi*y)"}, "time": {"end": 0.25}}
    Path(path).write_text(json.dumps(case | keys, indent=1))
    return path


def tetwave(*words, status=0, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    result = subprocess.run([PROGRAM, *map(str, words)], errors="replace", timeout=TIMEOUT, check=False, **options)
    assert result.returncode == status, result.stderr
    return result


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


def run(*words, **keys):
    tetwave("run", write_case(**keys), *words)
    return summary()


def table(name, folder=OUT):
    return np.atleast_1d(np.genfromtxt(Path(folder) / f"{name}.csv", delimiter=",", names=True))


def fields_of(rows):
    return np.stack([rows[field] for field in FIELDS], axis=1)


def files(folder=OUT):
    return sorted(path.name for path in Path(folder).iterdir() if not path.name.startswith("."))
