"""The memory's bandwidth, and what a kernel asks of it. Both count the bytes read and the bytes written."""

import ctypes
import functools
import math
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

import numpy as np

from .rig import Failed, Report, Rig


def of_cpu(rig: Rig) -> float:
    """Adding in place, as the kernels do: a copy would also read what it overwrites."""
    parts = [np.ones(10**8 // min(rig.threads, 4), np.float32) for _ in range(rig.threads)]
    ones = [np.float32(1)] * len(parts)
    with ThreadPoolExecutor(rig.threads) as pool:
        seconds = rig.least_seconds(lambda: list(pool.map(np.add, parts, ones, parts)), 5)
    return 2 * sum(part.nbytes for part in parts) / seconds


def of_gpu(rig: Rig) -> float:
    """The driver's own copy."""
    size, copies = 1 << 30, 10
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise Failed(str(error)) from None

    def call(name: str, *arguments: object) -> None:
        if status := getattr(driver, name)(*arguments):
            raise Failed(f"{name} gave the status {status}")

    def copy() -> None:
        for _ in range(copies):
            call("cuMemcpyDtoD_v2", c_uint64(memory.value + size), memory, c_size_t(size))
        call("cuCtxSynchronize")

    device, context, memory = c_int(), c_void_p(), c_uint64()
    call("cuInit", 0)
    call("cuDeviceGet", byref(device), 0)
    call("cuDevicePrimaryCtxRetain", byref(context), device)
    call("cuCtxSetCurrent", context)
    call("cuMemAlloc_v2", byref(memory), c_size_t(2 * size))
    seconds = rig.least_seconds(copy, 5)
    call("cuMemFree_v2", memory)
    return 2 * size * copies / seconds


@functools.cache
def measured(rig: Rig) -> float:
    return of_gpu(rig) if rig.on_gpu else of_cpu(rig)


def bytes_per_update(plan: Report) -> int:
    """The least that a pass moves for a plain element: without padding, and with nothing left in a cache."""
    dimension, order = int(plan["dimension"]), int(plan["order"])
    faces = dimension + 1
    state = 3 * (dimension - 1) * math.comb(order + dimension, dimension)
    waves = faces * (dimension - 1) * math.comb(order + dimension - 1, dimension - 1)
    geometry = 2 * dimension + faces * faces
    residual = state if plan["integrator"] == "lserk" else 0
    return (2 * (state + residual + waves) + geometry) * (4 if plan["precision"] == "single" else 8) + 4 * faces
