"""Meshes as arrays, and the cases that fill them with waves."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import tetwave

from .rig import Case

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]

EDGES = [(0, 1), (1, 2), (2, 0), (3, 0), (3, 2), (3, 1)]  # in Gmsh's order
# Hardware draws less power on zeros, and can then run faster.
WAVES = {2: {"ez": "sin(37*x+59*y)"}, 3: {"ex": "sin(37*x+59*y+83*z)", "hz": "sin(71*x+43*y+29*z)"}}


class Tetrahedra(NamedTuple):
    vertices: Reals
    elements: Indices

    def centres(self) -> Reals:
        centres: Reals = self.vertices[self.elements[:, :4]].mean(axis=1)
        return centres

    def mesh(self, **regions: Any) -> tetwave.Mesh:
        return tetwave.Mesh(self.vertices, self.elements, regions=dict(regions.items()))


def near_cube(count: float, dimension: int = 3) -> list[int]:
    """Sides whose product is about `count`."""
    sides = []
    for axis in range(dimension):
        sides.append(max(1, round(count ** (1 / (dimension - axis)))))
        count /= sides[-1]
    return sides


def elements_for(dof: float, order: int, dimension: int = 3) -> float:
    return dof / (3 * (dimension - 1) * math.comb(order + dimension, dimension))


def box_of_cells(cells: list[int]) -> Case:
    """The built-in box, with cells of size 1."""
    return {"box": {"min": [0] * len(cells), "max": cells, "cells": cells}}


def box(elements: float, dimension: int = 3) -> Case:
    return box_of_cells(near_cube(elements / math.factorial(dimension), dimension))


def filled(mesh: object, dimension: int = 3, **keys: object) -> Case:
    return {"mesh": mesh, "initial": WAVES[dimension], "time": {"end": 1e4}, **keys}


def lattice(cells: list[int]) -> Tetrahedra:
    """Six tetrahedra in each cell of size 1."""
    points = np.indices([side + 1 for side in cells]).reshape(3, -1).T
    strides = np.array([(cells[1] + 1) * (cells[2] + 1), cells[2] + 1, 1])
    origins = np.flatnonzero(np.all(points < cells, axis=1))
    paths = np.array([np.cumsum([0, *strides[list(axes)]]) for axes in itertools.permutations(range(3))])
    return Tetrahedra(points.astype(float), (origins[:, None, None] + paths).reshape(-1, 4))


def scrambled(shape: Tetrahedra) -> Tetrahedra:
    """With its vertices moved a little, and all numbered at random: another mesh at each call."""
    random = np.random.default_rng()
    numbers = random.permutation(len(shape.vertices))
    vertices = np.empty_like(shape.vertices)
    vertices[numbers] = shape.vertices + random.uniform(-0.1, 0.1, vertices.shape)
    return Tetrahedra(vertices, numbers[shape.elements][random.permutation(len(shape.elements))])


def curved(shape: Tetrahedra) -> Tetrahedra:
    """Of second order, with every element bent."""
    count = len(shape.vertices)
    ends = np.sort(shape.elements[:, np.array(EDGES)], axis=2)
    edges, numbers = np.unique((ends[..., 0] * count + ends[..., 1]).ravel(), return_inverse=True)
    nodes = np.vstack([shape.vertices, (shape.vertices[edges // count] + shape.vertices[edges % count]) / 2])
    bent = nodes + 0.2 * np.sin(np.roll(nodes, 1, axis=1))
    return Tetrahedra(bent, np.hstack([shape.elements, count + numbers.reshape(-1, len(EDGES))]))


def mirrored(tile: Tetrahedra, elements: float) -> Tetrahedra:
    """Mirror images of a mesh of the unit cube, side by side, with about so many elements in all."""
    places = np.indices(near_cube(elements / len(tile.elements))).reshape(3, -1, 1).transpose(1, 2, 0)
    points = (places + np.where(places % 2, 1 - tile.vertices, tile.vertices)).reshape(-1, 3)
    vertices, numbers = np.unique(np.round(points, 9) + 0.0, axis=0, return_inverse=True)
    return Tetrahedra(vertices, numbers.reshape(len(places), -1)[:, tile.elements].reshape(-1, 4))
