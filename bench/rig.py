"""What is timed, where, and by which clock."""

import json
import math
import os
import shutil
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import tetwave

Case = dict[str, Any]
Report = dict[str, Any]
T = TypeVar("T")

BATCHES = 5


class Unavailable(Exception):
    """This machine lacks something."""


class Failed(Exception):
    """A program that should work did not."""


class Finished(NamedTuple):
    """A process. `seconds` are by the rig's clock, and count its children."""

    seconds: float
    wall_seconds: float
    output: str

    def report(self) -> Report:
        report: Report = json.loads(self.output)
        return report


class Speed(NamedTuple):
    """Of a simulation. A step is one of its coarsest level."""

    plan: Report
    step_seconds: float
    updates_per_step: float
    step_length: float

    @property
    def updates_per_second(self) -> float:
        return self.updates_per_step / self.step_seconds

    @property
    def gdof(self) -> float:
        return 1e-9 * self.updates_per_second * float(self.plan["dof"] / self.plan["elements"])

    @property
    def seconds_per_time(self) -> float:
        return self.step_seconds / self.step_length


def require(program: str) -> str:
    if not shutil.which(program):
        raise Unavailable(f"{program} is not installed")
    return program


class Rig:
    def __init__(self, arguments: Namespace, scratch: Path) -> None:
        self.program: Path = arguments.program.resolve()
        self.backend: str = arguments.backend
        self.threads: int = arguments.threads
        self.orders: Sequence[int] = arguments.orders
        self.examples: list[str] = arguments.examples
        self.scale: float = arguments.scale
        self.meshes: Path = (arguments.meshes or scratch).resolve()
        self.reference: Path | None = arguments.reference
        self.scratch = scratch
        self.cores = len(os.sched_getaffinity(0))
        self.on_gpu = self.backend == "cuda"
        self.setups: int = min(self.threads, arguments.setups) if self.on_gpu else 1
        # Other programs hardly disturb the CPU time, but it tells the time of one thread alone.
        self.by_cpu_time = not self.on_gpu and self.threads == 1
        self.clock: Callable[[], float] = time.process_time if self.by_cpu_time else time.perf_counter
        self.options = [f"--backend={self.backend}", f"--threads={self.threads}"]

    def describe(self) -> str:
        clock = "CPU" if self.by_cpu_time else "wall"
        return f"Back end {self.backend}, {self.threads} of {self.cores} cores, {clock} time."

    def size(self, cpu: float, gpu: float) -> int:
        return math.ceil(self.scale * (gpu if self.on_gpu else cpu))

    def timed(self, job: Callable[[], T]) -> tuple[float, T]:
        began = self.clock()
        result = job()
        return self.clock() - began, result

    def least_seconds(self, job: Callable[[], object], repeats: int = 3) -> float:
        return min(self.timed(job)[0] for _ in range(repeats))

    def spawn(self, *words: object) -> Finished:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            began = time.perf_counter()
            environment = {**os.environ, "PYTHONPATH": str(self.scratch)}
            process = subprocess.Popen(list(map(str, words)), stdout=output, stderr=errors, env=environment)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - began
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                raise Failed(f"{words[0]} ended with status {process.returncode}: {errors.read()[-600:].strip()}")
            return Finished(usage.ru_utime + usage.ru_stime if self.by_cpu_time else wall, wall, output.read())

    def command(self, *words: object) -> Finished:
        return self.spawn(self.program, *words)

    def run(self, case: Path | Case, *words: object) -> tuple[Finished, tetwave.Result]:
        """Through the command. The result lasts until the next run."""
        folder = self.scratch / "run.out"
        shutil.rmtree(folder, ignore_errors=True)
        if not isinstance(case, Path):
            (self.scratch / "case.json").write_text(json.dumps(case))
            case = self.scratch / "case.json"
        return self.command("run", case, "--output", folder, *self.options, *words), tetwave.load(folder)

    def start(self, case: Case, threads: int) -> tetwave.Simulation:
        """A simulation that has made its fields."""
        simulation = tetwave.Simulation(case, backend=self.backend, threads=threads)
        simulation.energy()
        return simulation

    def started(self, cases: Sequence[Case]) -> Iterator[tetwave.Simulation]:
        """A GPU would mostly wait for the set-ups, so several are made side by side. None is made during a timing."""
        for first in range(0, len(cases), self.setups):
            group = cases[first : first + self.setups]
            with ThreadPoolExecutor(len(group)) as pool:
                simulations = list(pool.map(partial(self.start, threads=self.threads // len(group)), group))
            for simulation in simulations:
                with simulation:
                    yield simulation

    def speed(self, simulation: tetwave.Simulation) -> Speed:
        """The best of some batches, after a warm-up that also finds their length."""
        least = self.scale * (0.03 if self.on_gpu else 0.06)
        steps = 1
        simulation.step()
        while self.timed(partial(simulation.step, steps))[0] < least:
            steps *= 2
        seconds = self.least_seconds(partial(simulation.step, steps), BATCHES)
        plan = simulation.plan()
        levels = plan["levels"][::-1]
        updates = plan["passes_per_step"] * sum(level["elements"] << i for i, level in enumerate(levels))
        return Speed(plan, seconds / steps, updates, levels[0]["dt"])

    def speeds(self, cases: Sequence[Case]) -> Iterator[Speed]:
        return map(self.speed, self.started(cases))
