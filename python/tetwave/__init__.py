"""Maxwell's equations in time, by the discontinuous Galerkin method.

result = tetwave.run("cavity.yaml")
result["probe"]["ez"]
"""

from . import _library
from ._context import Progress
from ._errors import DeviceError, Diverged, Error, InputError, OutOfMemory, OutputError, Stopped, TetwaveWarning
from ._grids import Line, line, relax
from ._mesh import Mesh
from ._results import Result, load
from ._simulation import Simulation, check, run
from ._snapshots import Snapshot

__version__: str = _library.library.tw_version().decode()

__all__ = [
    "DeviceError",
    "Diverged",
    "Error",
    "InputError",
    "Line",
    "Mesh",
    "OutOfMemory",
    "OutputError",
    "Progress",
    "Result",
    "Simulation",
    "Snapshot",
    "Stopped",
    "TetwaveWarning",
    "check",
    "line",
    "load",
    "relax",
    "run",
]
