"""Running a case, and stepping it by hand."""

import os
import re
import tempfile
import time
from collections.abc import Mapping
from contextlib import closing
from ctypes import byref, c_double, c_int, c_int64, c_void_p
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _case
from ._context import Context, Follower
from ._errors import InputError
from ._library import FilePath, Reals, Report, c_text, c_words, library, real_array, whole_number
from ._mesh import Mesh
from ._results import Result, read_results

Case = FilePath | Mapping[str, Any]
Settings = Mapping[str, Any] | None

FIELD_COUNT = 6
SECONDS_PER_CALL = 0.1  # of stepping by hand; Ctrl-C acts between calls
ARRAYS = "arrays"  # stands for a Mesh in the case's text
ADVICE_TO_RESUME = re.compile(r"; --resume continues it from .*", re.DOTALL)


def has_suffix(path: FilePath, *suffixes: str) -> bool:
    return Path(path).suffix.lower() in suffixes


def is_mesh_file(case: Case) -> bool:
    return isinstance(case, str | os.PathLike) and has_suffix(case, ".msh", ".neu", ".geo")


def folder_beside(path: FilePath) -> Path:
    """CASE.out, as the command has it."""
    stem = Path(path).with_suffix("") if has_suffix(path, ".yaml", ".yml", ".json") else Path(path)
    return Path(f"{stem}.out").absolute()


def take_mesh(keys: Mapping[str, Any]) -> tuple[Mapping[str, Any], Mesh | None]:
    mesh = keys.get("mesh")
    return ({**keys, "mesh": ARRAYS}, mesh) if isinstance(mesh, Mesh) else (keys, None)


def read_case(context: Context, case: Case, settings: Mapping[str, Any]) -> tuple[c_void_p, Mesh | None]:
    settings, mesh = take_mesh(settings)
    words = c_words([c_text(_case.setting_text(key, value)) for key, value in settings.items()])
    if is_mesh_file(case):
        raise InputError(f'{case} is a mesh, not a case; give a .yaml file or a dict that names it under "mesh"')
    if not isinstance(case, Mapping):
        return context.make(library.tw_case_read, library.tw_case_free, c_text(case), *words), mesh
    keys, own_mesh = take_mesh(case)
    source = _case.CaseText(keys)
    context.listener.reword = source.reword
    problem = context.make(library.tw_case_parse, library.tw_case_free, source.text, c_text(_case.NAME), *words)
    return problem, mesh if any(key.partition(".")[0] == "mesh" for key in settings) else own_mesh


class Simulation:
    """A case with its mesh and its fields. The arguments are those of `run`.

    Close it, or use it in a `with` block, to free its memory before Python drops it.
    """

    def __init__(
        self, case: Case, *, settings: Settings = None, backend: str = "auto", threads: int | None = None
    ) -> None:
        context = self._context = Context()
        try:
            options = context.options(backend, threads)
            problem, mesh = read_case(context, case, settings or {})
            arrays = mesh._arrays() if mesh else None
            create, free = library.tw_simulation_create_on, library.tw_simulation_free
            self._handle = context.make(create, free, problem, arrays, options)
        except BaseException:
            context.close()
            raise
        self._default_output = None if isinstance(case, Mapping) else folder_beside(case)
        self._batch = 1

    def close(self) -> None:
        self._context.close()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, output: FilePath | None = None, *, resume: bool = False, progress: Follower | None = None) -> Result:
        """Runs from time 0 to the end. Fields that were set stand for the initial ones, and the last stay readable."""
        folder = self._default_output if output is None else output
        if folder is not None:
            self._run_into(folder, resume, progress, "; resume=True continues it")
            return read_results(Path(folder).absolute(), lasting=True)
        if resume:
            raise InputError("a dict has no folder of its own; give the output folder to resume from")
        with tempfile.TemporaryDirectory(prefix="tetwave-") as scratch:
            self._run_into(scratch, False, progress, "")
            return read_results(Path(scratch), lasting=False)

    def _run_into(self, folder: FilePath, resume: bool, progress: Follower | None, advice: str) -> None:
        listener = self._context.listener
        reword = listener.reword
        listener.reword = lambda message: reword(ADVICE_TO_RESUME.sub(advice, message))
        try:
            function = library.tw_simulation_resume if resume else library.tw_simulation_run
            self._context.call(function, self._handle, c_text(folder), follower=progress)
        finally:
            listener.reword = reword

    def step(self, count: int = 1) -> None:
        """Takes steps, past the end time too, and writes nothing. They are those of the coarsest time level."""
        left = whole_number("the number of steps", count, 0, 64)
        while left:
            steps, began = min(left, self._batch), time.monotonic()
            self._context.call(library.tw_simulation_advance, self._handle, steps)
            if steps == self._batch and time.monotonic() - began < SECONDS_PER_CALL:
                self._batch *= 2
            left -= steps

    @property
    def time(self) -> float:
        return float(self._context.ask(library.tw_simulation_time, self._handle))

    @property
    def steps_left(self) -> int:
        """Until the case's end time. Without one, they are endless."""
        return int(self._context.ask(library.tw_simulation_steps_left, self._handle))

    def plan(self) -> Report:
        """The mesh, and what was picked for it."""
        return self._context.report(library.tw_simulation_describe, self._handle)

    def summary(self) -> Report:
        """What summary.json holds, for the steps so far."""
        return self._context.report(library.tw_simulation_summarize, self._handle)

    def energy(self) -> float:
        energy = c_double()
        self._context.call(library.tw_simulation_energy, self._handle, byref(energy))
        return energy.value

    def sample(self, points: ArrayLike) -> Reals:
        """Gives [..., 6]: ex, ey, ez, hx, hy, hz at points[..., 3], or in 2D at points[..., 2]."""
        given = real_array("the points", points)
        if given.shape[-1:] == (2,) and self._dimension == 2:
            given = np.concatenate([given, np.zeros_like(given[..., :1])], axis=-1)
        if given.shape[-1:] != (3,):
            raise InputError(f"the shape of the points is {given.shape}; end it with {self._dimension} coordinates")
        given = np.ascontiguousarray(given)
        fields = np.empty((*given.shape[:-1], FIELD_COUNT))
        count = given.size // 3
        self._context.call(library.tw_simulation_sample, self._handle, given.ctypes.data, count, fields.ctypes.data)
        return fields

    @cached_property
    def _dimension(self) -> int:
        return int(self.plan()["dimension"])

    def _shape(self, last: int) -> tuple[int, int, int]:
        elements, nodes = c_int64(), c_int()
        self._context.ask(library.tw_simulation_shape, self._handle, byref(elements), byref(nodes))
        return elements.value, nodes.value, last

    def nodes(self) -> Reals:
        """Gives [element, node, 3]: the points, just inside each element, whose values fix its fields."""
        positions = np.empty(self._shape(3))
        self._context.call(library.tw_simulation_nodes, self._handle, positions.ctypes.data)
        return positions

    def get_fields(self) -> Reals:
        """Gives [element, node, 6]: a copy of ex, ey, ez, hx, hy, hz at the nodes."""
        fields = np.empty(self._shape(FIELD_COUNT))
        self._context.call(library.tw_simulation_get_fields, self._handle, fields.ctypes.data)
        return fields

    def set_fields(self, fields: ArrayLike) -> None:
        """Replaces the fields by an array like that of `get_fields`. What poles, walls and the PML remember stays."""
        given, shape = real_array("the fields", fields), self._shape(FIELD_COUNT)
        if given.shape != shape:
            raise InputError(f"the shape of the fields is {given.shape}; give {shape}, for element, node and component")
        self._context.call(library.tw_simulation_set_fields, self._handle, given.ctypes.data)


def run(
    case: Case,
    output: FilePath | None = None,
    *,
    settings: Settings = None,
    backend: str = "auto",
    threads: int | None = None,
    resume: bool = False,
    progress: Follower | None = None,
) -> Result:
    """Solves a case, as `tetwave run` does, and returns its results.

    case: a case file's path, or a dict with its keys, whose "mesh" may be a Mesh.
    output: the folder for the results. By default a file's go to CASE.out, and a dict leaves nothing behind.
    settings: changes to the case, as in {"time.end": 2}.
    backend: auto, cpu, cuda or reference.
    threads: by default, as many as pay.
    resume: continue from the folder's checkpoint.
    progress: is given a Progress several times a second, and may return False to stop the run.
    """
    with Simulation(case, settings=settings, backend=backend, threads=threads) as simulation:
        return simulation.run(output, resume=resume, progress=progress)


def check(case: Case | Mesh, *, settings: Settings = None, backend: str = "auto", threads: int | None = None) -> Report:
    """Does everything but the stepping, for a case or a mesh, and returns what `tetwave check --json` prints."""
    if not isinstance(case, Mesh) and not is_mesh_file(case):
        with Simulation(case, settings=settings, backend=backend, threads=threads) as simulation:
            return simulation._context.report(library.tw_simulation_check, simulation._handle)
    if settings:
        raise InputError("settings change a case, and this is a mesh; leave them out")
    with closing(Context()) as context:
        if isinstance(case, Mesh):
            mesh = context.make(library.tw_mesh_create, library.tw_mesh_free, case._arrays())
        else:
            mesh = context.make(library.tw_mesh_read, library.tw_mesh_free, c_text(str(case)))
        return context.report(library.tw_mesh_describe, context.handle, mesh)
