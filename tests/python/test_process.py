"""The package as a guest in a long-lived process: signals, threads and leaks."""

import ctypes
import gc
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from cases import OPTIONS, cavity, lattice, two_ports
from harness import ROOT

import tetwave
from tetwave import _library

ENDLESS = cavity(time={"end": 1e9}, outputs=[])


@pytest.fixture(autouse=True)
def temporary_files_go_here(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", os.getcwd())
    monkeypatch.setenv("TMPDIR", os.getcwd())


def interrupt(job):
    """Presses Ctrl-C during a job that would not end."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.4, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            timer.start()
            job()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        return caught.value
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_stops_a_run_and_leaves_a_checkpoint_only_in_a_folder():
    interrupt(lambda: tetwave.run(ENDLESS, **OPTIONS))
    assert os.listdir() == []
    assert "resume=True" in interrupt(lambda: tetwave.run(ENDLESS, "out", **OPTIONS)).__notes__[0]
    assert Path("out/checkpoint.h5").exists()


def test_ctrl_c_stops_sweeps_and_steps_which_can_go_on():
    interrupt(lambda: tetwave.relax(np.ones((99, 99)), sweeps=10**15, **OPTIONS))
    with tetwave.Simulation(ENDLESS, **OPTIONS) as simulation:
        interrupt(lambda: simulation.step(10**15))
        stopped_at = simulation.time
        simulation.step()
        assert simulation.time > stopped_at


def test_an_exception_in_the_callback_stops_the_run():
    with pytest.raises(ZeroDivisionError):
        tetwave.run(ENDLESS, progress=lambda _: 1 / 0, **OPTIONS)


def test_threads_run_cases_side_by_side():
    def solve(size):
        return tetwave.run(cavity(initial={"ez": f"{size}*cos(pi*x)*cos(pi*y)"}), **OPTIONS)["probe"]["ez"].tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, range(1, 40))) == list(map(solve, range(1, 40)))


class MallocFigures(ctypes.Structure):
    _fields_ = [("of", ctypes.c_size_t * 10)]


def holdings():
    """The bytes that malloc has handed out, Python's blocks, and the mappings, descriptors, threads and files."""
    sys._clear_type_cache()
    gc.collect()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocFigures
    figures = mallinfo().of
    mappings = len(Path("/proc/self/maps").read_text().splitlines())
    counts = [len(os.listdir(path)) for path in ("/proc/self/fd", "/proc/self/task", ".")]
    return np.array([figures[4] + figures[7], sys.getallocatedblocks(), mappings, *counts])


def ten_jobs():
    mesh = tetwave.Mesh(*lattice([0, 1], [0, 1]), {"all": [0, 1]}, {"side": [[0, 1]]})
    small = cavity(mesh=mesh, order=1, outputs=[{"type": "probe", "at": [0.5, 0.2]}, {"type": "fields"}])
    for threads in (1, 1, 1, 1, 2):
        tetwave.run(small, backend="cpu", threads=threads)
    with pytest.raises(tetwave.InputError):
        tetwave.run(small | {"materials": {"none": {}}})
    with pytest.raises(tetwave.Stopped):
        tetwave.run(small, progress=lambda _: False)
    dropped = tetwave.Simulation(small, backend="cpu")
    dropped.set_fields(dropped.get_fields())
    tetwave.relax(np.eye(9), tolerance=1e-6)
    tetwave.line(np.pad(np.pad([[0xFF0000]], 2, constant_values=0xFFFFFF), 1, constant_values=0xFF00))


def test_a_thousand_jobs_leak_nothing():
    """One allocation of the least size in each of 500 runs would come to twice the bytes that are allowed."""

    def work(rounds):
        for count in range(rounds):
            ten_jobs()
            if count % 20 == 0:
                tetwave.run(two_ports(order=1), backend="cpu")
        return holdings()

    # malloc's caches take a while to fill, but a leak would show in every round.
    held = [work(20), work(100)]
    while not (held[-1] - held[-2] <= [8000, 100, 4, 0, 0, 0]).all():
        assert len(held) < 7, np.diff(held, axis=0)
        held.append(work(100))


def test_the_structures_are_laid_out_as_in_the_header():
    names = {"Progress": "progress", "Options": "options", "GroupArray": "group_array", "MeshArrays": "mesh_arrays"}
    names |= {name: name.lower() for name in ("Grid", "Relaxation", "Image", "Dielectric")}
    facts = [f"TW_WARNING == {_library.WARNING}"]
    facts += [f"TW_BACKEND_{name.decode().upper()} == {i}" for i, name in enumerate(_library.BACKENDS)]
    for name, c_name in names.items():
        structure = getattr(_library, name)
        facts.append(f"sizeof(tw_{c_name}) == {ctypes.sizeof(structure)}")
        facts += [f"offsetof(tw_{c_name}, {x}) == {getattr(structure, x).offset}" for x, _ in structure._fields_]
    source = "#include <stddef.h>\n#include <tetwave.h>\n" + "".join(f'_Static_assert({x}, "{x}");\n' for x in facts)
    subprocess.run(["cc", "-fsyntax-only", f"-I{ROOT}/include", "-xc", "-"], input=source, text=True, check=True)
