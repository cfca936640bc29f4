"""A mesh as numpy arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._library import GroupArray, MeshArrays, as_array, c_text, real_array, whole_number

Indices = NDArray[np.int64]


def indices(name: str, values: ArrayLike) -> Indices:
    array = as_array(name, values)
    if array.size and array.dtype.kind not in "iu":
        raise InputError(f"{name} cannot be of type {array.dtype}; give whole numbers")
    return np.require(array, np.int64, ["C", "A"])


def require_rows(name: str, array: NDArray[Any], row: str, width: int | None = None) -> None:
    if array.ndim != 2 or width not in (None, array.shape[1]):
        raise InputError(f"the shape of {name} is {array.shape}; give a row for each {row}")


def region_members(name: object, values: ArrayLike, element_count: int) -> Indices:
    what = f"the region {name!r}"
    array = as_array(what, values)
    is_mask = array.dtype == np.bool_
    if array.ndim != 1 or (is_mask and len(array) != element_count):
        raise InputError(f"the shape of {what} is {array.shape}; list its elements, or mask all {element_count}")
    return indices(what, np.flatnonzero(array) if is_mask else array)


def regions_by_number(values: ArrayLike, element_count: int) -> dict[str | int, ArrayLike]:
    numbers = indices("the regions", values)
    if numbers.shape != (element_count,):
        raise InputError(f"the shape of the regions is {numbers.shape}; give {element_count} numbers, or a dict")
    order = np.argsort(numbers, kind="stable")
    found, starts = np.unique(numbers[order], return_index=True)
    return {int(number): members for number, members in zip(found, np.split(order, starts[1:]), strict=False) if number}


def group_arrays(groups: Mapping[str | int, Indices]) -> Any:
    """Named groups get the numbers after those that were given."""
    last = max((int(key) for key in groups if not isinstance(key, str)), default=0)
    rows = []
    for key, members in groups.items():
        name, number = (c_text(key), last := last + 1) if isinstance(key, str) else (None, key)
        rows.append(
            GroupArray(name, whole_number("a group's number", number, 1, 32), len(members), members.ctypes.data)
        )
    return (GroupArray * len(rows))(*rows)


class Mesh:
    """Triangles or tetrahedra, to stand under a case's "mesh". They are checked as a file's are, when they are used.

    vertices: a row of x, y, or of x, y, z, for each.
    elements: a row of 3 or 4 vertices for each, counted from 0; or the nodes of curved elements, in Gmsh's order.
    regions: for each name or number, the elements' indices or a mask; or an array of each element's number, 0 for none.
    face_groups: for each name or number, a row of 2 or 3 corners for each face.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        elements: ArrayLike,
        regions: Mapping[Any, ArrayLike] | ArrayLike | None = None,
        face_groups: Mapping[Any, ArrayLike] | None = None,
    ) -> None:
        self._vertices = real_array("the vertices", vertices).copy()
        self._elements = indices("the elements", elements).copy()
        require_rows("the vertices", self._vertices, "vertex")
        require_rows("the elements", self._elements, "element")
        count, dimension = len(self._elements), self._vertices.shape[1]
        if not isinstance(regions, Mapping):
            regions = {} if regions is None else regions_by_number(regions, count)
        self._regions = {key: region_members(key, members, count).copy() for key, members in regions.items()}
        self._face_groups: dict[str | int, Indices] = {}
        for key, corners in (face_groups or {}).items():
            what = f"the face group {key!r}"
            faces = self._face_groups[key] = indices(what, corners).copy()
            if len(faces.shape) != 1 or faces.size:
                require_rows(what, faces, f"face, of {dimension} corners", dimension)

    def __repr__(self) -> str:
        return f"<tetwave.Mesh of {len(self._elements)} elements in {self._vertices.shape[1]}D>"

    def _arrays(self) -> MeshArrays:
        """It points into this mesh."""
        return MeshArrays(
            dimension=self._vertices.shape[1],
            nodes_per_element=self._elements.shape[1],
            vertex_count=len(self._vertices),
            element_count=len(self._elements),
            vertices=self._vertices.ctypes.data,
            elements=self._elements.ctypes.data,
            region_count=len(self._regions),
            face_group_count=len(self._face_groups),
            regions=group_arrays(self._regions),
            face_groups=group_arrays(self._face_groups),
        )
