"""Meshes of boxes with regions and face groups, made without Gmsh."""

from itertools import combinations, permutations, product
from pathlib import Path

import numpy as np


def write_grid(path, lines, region, face=lambda _: None):
    """Writes a Gmsh mesh of the cells between the lines along each axis, split into simplices.

    `region` names a cell by its centre, or gives None to leave it out. `face` names a face likewise.
    """
    dimension = len(lines)
    number = {index: i + 1 for i, index in enumerate(product(*(range(len(line)) for line in lines)))}
    position = {i: np.array([line[c] for line, c in zip(lines, index, strict=True)]) for index, i in number.items()}
    named = {}
    for cell in product(*(range(len(line) - 1) for line in lines)):
        name = region((position[number[cell]] + position[number[tuple(c + 1 for c in cell)]]) / 2)
        for axes in permutations(range(dimension)) if name else ():
            corners = [number[tuple(c + (a in axes[:i]) for a, c in enumerate(cell))] for i in range(dimension + 1)]
            named[tuple(corners)] = name
            for side in combinations(corners, dimension):
                named[side] = face(np.mean([position[i] for i in side], axis=0))
    named = {corners: name for corners, name in named.items() if name}
    groups = {key: i + 1 for i, key in enumerate(dict.fromkeys((len(c) - 1, name) for c, name in named.items()))}
    text = ["$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames", len(groups)]
    text += [f'{size} {tag} "{name}"' for (size, name), tag in groups.items()]
    text += ["$EndPhysicalNames\n$Nodes", len(position)]
    text += [" ".join(map(str, [i, *point, 0][:4])) for i, point in position.items()]
    text += ["$EndNodes\n$Elements", len(named)]
    for i, (corners, name) in enumerate(named.items()):
        tag = groups[len(corners) - 1, name]
        text.append(" ".join(map(str, [i + 1, {2: 1, 3: 2, 4: 4}[len(corners)], 2, tag, tag, *corners])))
    Path(path).write_text("\n".join(map(str, [*text, "$EndElements\n"])))
    return str(path)
