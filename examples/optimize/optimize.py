"""Python: scipy finds the coating that keeps glass from reflecting green light.

    python3 optimize.py

The answer is known: the index is the root of the glass's, 1.2247, and the thickness a quarter wave, 112.3 nm.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import tetwave

GLASS, STRIP = 1.5, 100


def layers(thickness: float) -> tetwave.Mesh:
    """A strip along x, of two triangles to a cell: air, then the coating, then glass."""
    planes = [-200, -100, 0, thickness, thickness + 100, thickness + 200]
    vertices = [(x, y) for x in planes for y in (0, STRIP)]
    triangles = [triangle for i in range(0, 10, 2) for triangle in ((i, i + 2, i + 3), (i, i + 3, i + 1))]
    regions = {"coating": [4, 5], "glass": [6, 7, 8, 9]}
    return tetwave.Mesh(vertices, triangles, regions, face_groups={"ends": [(0, 1), (10, 11)]})


def reflectance(design: NDArray[np.float64]) -> float:
    """At 550 nm, for the coating's index and its thickness in hundreds of nanometres."""
    index, thickness = design
    case = {
        "mesh": layers(100 * thickness),
        "unit": "nm",
        "precision": "double",
        "periodic": ["y"],
        "materials": {"coating": {"epsilon": index**2}, "glass": {"epsilon": GLASS**2}},
        "boundaries": {"ends": "absorbing"},
        "band": {"from": "450 nm", "to": "650 nm", "points": 3},
        "sources": [{"type": "plane_wave", "direction": [1, 0, 0], "polarization": [0, 0, 1]}],
        "outputs": [{"type": "transmission"}],
    }
    return float(tetwave.run(case)["transmission"]["reflectance"][1])


best = minimize(reflectance, [1.4, 0.8], method="Nelder-Mead", bounds=[(1, 2), (0.5, 1.8)])
print(f"index {best.x[0]:.4f}, thickness {100 * best.x[1]:.1f} nm: reflectance {best.fun:.1e} after {best.nfev} runs")
