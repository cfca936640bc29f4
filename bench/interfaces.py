"""The same work through the command, C and Python."""

import sys
from collections.abc import Callable
from contextlib import closing
from ctypes import Structure, byref, c_char_p, c_int, c_int64, c_void_p
from functools import partial

import numpy as np

import tetwave
from tetwave._context import Context
from tetwave._library import library

from .rig import Finished, Report, Rig
from .shapes import box, elements_for, filled
from .stepping import large_dof
from .tables import Tables

TINY = filled(box(48), time={"end": 1}, outputs=[{"type": "probe", "at": [[1, 1, 1]]}])


class Workload(Structure):
    _fields_ = [
        ("order", c_int),
        ("elements", c_int64),
        ("precision", c_char_p),
        ("integrator", c_char_p),
        ("dimension", c_int),
    ]


def benchmark_in_c(rig: Rig, order: int, elements: int) -> Report:
    with closing(Context()) as context:
        workload, options = Workload(order, elements, None, b"ader"), context.options(rig.backend, rig.threads)
        return context.report(library.tw_benchmark, c_void_p(context.handle), byref(workload), byref(options))


def start(rig: Rig, tables: Tables) -> None:
    repeats = 2 if rig.on_gpu else 10
    jobs: dict[str, Callable[[], Finished]] = {
        "tetwave --version": lambda: rig.command("--version"),
        "tetwave run, 48 elements": lambda: rig.run(TINY)[0],
        "Python: import numpy": lambda: rig.spawn(sys.executable, "-c", "import numpy"),
        "Python: import tetwave": lambda: rig.spawn(sys.executable, "-c", "import tetwave"),
    }
    for name, job in jobs.items():
        runs = [job() for _ in range(repeats)]
        tables.add(
            {
                "Whole process": name,
                "ms": 1e3 * min(run.seconds for run in runs),
                "Wall, ms": 1e3 * min(run.wall_seconds for run in runs),
            }
        )


def interfaces(rig: Rig, tables: Tables) -> None:
    tables.note("GDOF/s per pass with ADER in single precision. All but Python's are tetwave's own, by the wall.")
    for order in [order for order in rig.orders if order in (2, 4, 6)] or rig.orders:
        elements = round(elements_for(large_dof(rig), order))
        case = filled(box(elements), order=order, integrator="ader")
        (speed,) = rig.speeds([case])
        words = ["bench", "--json", f"--order={order}", f"--elements={elements}", "--integrator=ader", *rig.options]
        _, result = rig.run({**case, "time": {"end": rig.size(30, 1000) * speed.step_length}})
        tables.add(
            {
                "Order": order,
                "tetwave bench": rig.command(*words).report()["gdof_per_pass"],
                "tetwave run": result.summary["gdof_per_pass"],
                "C: tw_benchmark": benchmark_in_c(rig, order, elements)["gdof_per_pass"],
                "Python: step": speed.gdof,
            }
        )


def package(rig: Rig, tables: Tables) -> None:
    tables.note("Whole runs. Python's leave out the import, and read the results into arrays.")
    large, probe = box(rig.size(48_000, 480_000)), {"type": "probe", "at": [[1, 1, 1]]}
    many = {"type": "probe", "at": np.random.default_rng(0).random((1000, 3)).tolist(), "every": 0.01}
    cases = {
        "Tiny, with a probe": TINY,
        "Large, with a probe": filled(large, time={"end": 2}, outputs=[probe]),
        "Large, with a snapshot": filled(large, time={"end": 2}, outputs=[{"type": "fields"}]),
        "Small, with 1000 probes": filled(box(1296), time={"end": 0.01 * rig.size(300, 300)}, outputs=[many]),
    }
    for name, case in cases.items():
        in_python = rig.least_seconds(partial(tetwave.run, case, backend=rig.backend, threads=rig.threads), 2)
        runs = [rig.run(case) for _ in range(2)]
        tables.add(
            {
                "Case": name,
                "Elements": runs[0][1].summary["elements"],
                "Command, s": min(run.seconds for run, _ in runs),
                "Python, s": in_python,
            }
        )
