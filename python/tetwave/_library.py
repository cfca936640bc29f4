"""The declarations of tetwave.h, for ctypes, and the conversion of arguments to them."""

import operator
import os
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, c_bool, c_char_p, c_double, c_int, c_int32, c_int64, c_uint32
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

FilePath = str | os.PathLike[str]
Reals = NDArray[np.float64]
Report = dict[str, Any]


class Progress(Structure):
    _fields_ = [
        ("step", c_int64),
        ("steps", c_int64),
        ("seconds", c_double),
        ("seconds_left", c_double),
        ("estimated", c_bool),
    ]


class Options(Structure):
    _fields_ = [("backend", c_int), ("threads", c_int)]


class GroupArray(Structure):
    _fields_ = [("name", c_char_p), ("number", c_int32), ("count", c_int64), ("members", pointer)]


class MeshArrays(Structure):
    _fields_ = [
        ("dimension", c_int),
        ("nodes_per_element", c_int),
        ("vertex_count", c_int64),
        ("element_count", c_int64),
        ("vertices", pointer),
        ("elements", pointer),
        ("region_count", c_int),
        ("face_group_count", c_int),
        ("regions", POINTER(GroupArray)),
        ("face_groups", POINTER(GroupArray)),
    ]


class Grid(Structure):
    _fields_ = [("cells", pointer), ("rows", c_int64), ("columns", c_int64), ("real_bytes", c_int)]


class Relaxation(Structure):
    _fields_ = [("sweeps", c_int64), ("tolerance", c_double)]


class Image(Structure):
    _fields_ = [("pixels", pointer), ("width", c_int64), ("height", c_int64)]


class Dielectric(Structure):
    _fields_ = [("colour", c_uint32), ("epsilon", c_double)]


LogCallback = CFUNCTYPE(None, pointer, c_int, c_char_p)
ProgressCallback = CFUNCTYPE(c_bool, pointer, POINTER(Progress))
WARNING = 1
BACKENDS = (b"auto", b"cpu", b"cuda", b"reference")

_status, _text, _made, _words, _options = c_int, c_char_p, POINTER(pointer), POINTER(c_char_p), POINTER(Options)

# The result, then the arguments.
PROTOTYPES: dict[str, list[Any]] = {
    "tw_version": [_text],
    "tw_context_create": [pointer],
    "tw_context_free": [None, pointer],
    "tw_context_on_log": [None, pointer, LogCallback, pointer],
    "tw_context_on_progress": [None, pointer, ProgressCallback, pointer],
    "tw_context_error": [_text, pointer],
    "tw_choose": [_status, pointer, _text, _text, _words, c_int, POINTER(c_int)],
    "tw_report_free": [None, pointer],
    "tw_mesh_read": [_status, pointer, _text, _made],
    "tw_mesh_create": [_status, pointer, POINTER(MeshArrays), _made],
    "tw_mesh_free": [None, pointer],
    "tw_mesh_describe": [_status, pointer, pointer, _made],
    "tw_case_read": [_status, pointer, _text, _words, c_int, _made],
    "tw_case_parse": [_status, pointer, _text, _text, _words, c_int, _made],
    "tw_case_free": [None, pointer],
    "tw_simulation_create_on": [_status, pointer, pointer, POINTER(MeshArrays), _options, _made],
    "tw_simulation_free": [None, pointer],
    "tw_simulation_describe": [_status, pointer, _made],
    "tw_simulation_check": [_status, pointer, _made],
    "tw_simulation_run": [_status, pointer, _text],
    "tw_simulation_resume": [_status, pointer, _text],
    "tw_simulation_summarize": [_status, pointer, _made],
    "tw_simulation_advance": [_status, pointer, c_int64],
    "tw_simulation_steps_left": [c_int64, pointer],
    "tw_simulation_time": [c_double, pointer],
    "tw_simulation_sample": [_status, pointer, pointer, c_int64, pointer],
    "tw_simulation_energy": [_status, pointer, POINTER(c_double)],
    "tw_simulation_shape": [None, pointer, POINTER(c_int64), POINTER(c_int)],
    "tw_simulation_nodes": [_status, pointer, pointer],
    "tw_simulation_get_fields": [_status, pointer, pointer],
    "tw_simulation_set_fields": [_status, pointer, pointer],
    "tw_relax": [_status, pointer, POINTER(Grid), POINTER(Relaxation), _options, _made],
    "tw_line": [_status, pointer, POINTER(Image), POINTER(Dielectric), c_int, _options, pointer, _made],
    "tw_line_file": [_status, pointer, _text, POINTER(Dielectric), c_int, _options, _text, _made],
}


def _load() -> CDLL:
    try:
        loaded = CDLL(str(Path(__file__).absolute().with_name("libtetwave.so.0")))
    except OSError as error:
        raise ImportError(
            f"cannot load tetwave's library: {error}. Install the package and the system libraries that it was built "
            "with, or run make and set PYTHONPATH to build/python"
        ) from None
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()


def c_text(text: FilePath) -> bytes:
    """C would end the text at a zero."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a zero byte; remove it")
    return encoded


def c_words(words: list[bytes]) -> tuple[Any, int]:
    return (c_char_p * len(words))(*words), len(words)


def whole_number(name: str, value: SupportsIndex, least: int, bits: int) -> int:
    """ctypes would wrap a number that is too large."""
    number = operator.index(value)
    if not least <= number < 2 ** (bits - 1):
        raise InputError(f"{name} cannot be {number}; give a whole number from {least} to {2 ** (bits - 1) - 1}")
    return number


def as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length; give a regular array") from None


def real_array(name: str, values: ArrayLike) -> Reals:
    array = as_array(name, values)
    if array.dtype.kind not in "fiub":
        raise InputError(f"{name} cannot be of type {array.dtype}; give real numbers")
    return np.require(array, np.float64, ["C", "A"])
