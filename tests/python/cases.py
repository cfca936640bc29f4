"""Small cases and meshes for the tests of the package. To run those by hand, set PYTHONPATH to build/python."""

import itertools

import numpy as np
from harness import BACKEND, cube

OPTIONS = {"backend": BACKEND, "threads": 1}


def cavity(**keys):
    case = {"mesh": cube(2), "order": 3, "initial": {"ez": "cos(pi*x)*cos(pi*y)"}, "time": {"end": 0.25}}
    return case | {"outputs": [{"type": "probe", "at": [[0, 0, 0]], "every": 0.05}]} | keys


def two_ports(**keys):
    """A line with unlike ports, so that S11 and S22 differ."""
    ports = [
        {"type": "lumped", "boundary": side, "direction": [0, 0, 1], "impedance": ohms}
        for side, ohms in (("xmin", 50), ("xmax", 200))
    ]
    return {
        "mesh": {"box": {"min": [0, 0, 0], "max": [20, 8, 2], "cells": [3, 1, 1]}},
        "unit": "mm",
        "order": 2,
        "band": {"from": "1 GHz", "to": "6 GHz", "points": 5},
        "boundaries": {"ymin": "pmc", "ymax": "pmc"},
        "ports": ports,
        "outputs": [{"type": "s_parameters"}],
    } | keys


def lattice(*planes):
    """The vertices and the simplices of a box that is cut at these planes along each axis."""
    shape = [len(levels) for levels in planes]
    vertices = np.stack(np.meshgrid(*planes, indexing="ij"), axis=-1).reshape(-1, len(shape))
    index = np.arange(len(vertices)).reshape(shape)
    strides = np.array(index.strides) // index.itemsize
    walks = [np.cumsum([0, *order]) for order in itertools.permutations(strides)]
    first = index[(slice(-1),) * len(shape)].ravel()
    return vertices, (first[:, None, None] + walks).reshape(-1, len(shape) + 1)


def faces_where(elements, chosen):
    """The faces whose corners are all among the chosen vertices."""
    faces = np.concatenate([np.delete(elements, corner, axis=1) for corner in range(elements.shape[1])])
    return faces[chosen[faces].all(axis=1)]
