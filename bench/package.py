"""Times jobs through the Python package beside the command, on one thread.

    PYTHONPATH=build/python python3 bench/package.py build/tetwave

Each figure is the least processor time of several runs, in a temporary folder. Python's leave out its start.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import tetwave

PROGRAM = os.path.abspath(sys.argv[1])


def seconds_so_far() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def seconds_of(job: Callable[[], object]) -> float:
    before = seconds_so_far()
    job()
    return seconds_so_far() - before


def compare(job: str, words: list[str], call: Callable[[], object], repeats: int) -> None:
    def command() -> None:
        subprocess.run([PROGRAM, *words, "--threads", "1"], check=True, capture_output=True)

    times = [[seconds_of(way) for way in (command, call)] for _ in range(repeats)]
    by_command, by_python = 1e3 * np.min(times, axis=0)
    print(f"| {job} | {by_command:.1f} ms | {by_python:.1f} ms |", flush=True)


def compare_runs(job: str, cells: int, end: float, output: object, repeats: int) -> None:
    case = {
        "mesh": {"box": {"min": [0, 0, 0], "max": [1, 1, 1], "cells": [cells] * 3}},
        "initial": {"ez": "sin(pi*x)*sin(pi*y)"},
        "time": {"end": end},
        "outputs": [output],
    }
    Path("case.json").write_text(json.dumps(case))
    compare(job, ["run", "case.json"], lambda: tetwave.run(case, threads=1), repeats)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    probe = {"type": "probe", "at": [0.5, 0.5, 0.5]}
    compare_runs("48 tetrahedra, one probe", 2, 1, probe, 30)
    compare_runs("48,000 tetrahedra, one probe", 20, 0.25, probe, 3)
    compare_runs("48,000 tetrahedra, a snapshot", 20, 0.25, {"type": "fields"}, 3)
    points = np.random.default_rng(0).random((1000, 3)).tolist()
    compare_runs("1296 tetrahedra, 300,000 rows of probes", 6, 3, {"type": "probe", "at": points, "every": 0.01}, 3)
    grid = np.random.default_rng(0).random((4096, 4096), np.float32)
    np.save("grid.npy", grid)
    words = ["relax", "grid.npy", "--output", "out.npy", "--sweeps", "200"]
    compare("200 sweeps of 4096 x 4096", words, lambda: tetwave.relax(grid, sweeps=200, threads=1), 3)
