"""Python: a sweep of the depth to which a plastic fills a cavity, with the mesh as numpy arrays.

    python3 sweep.py [PICTURE.png]

The cavity is 30 mm by 20 mm, in 2D. Its lowest frequency falls from 9.008 GHz when it is empty to 6.005 GHz when full.
"""

import sys

import numpy as np

import tetwave

WIDTH, HEIGHT = 30, 20


def cavity(depth: float) -> tetwave.Mesh:
    """Four by two cells of two triangles each. The plastic fills the cells left of x = depth."""
    x, y = np.meshgrid([0, depth / 2, depth, (depth + WIDTH) / 2, WIDTH], [0, HEIGHT / 2, HEIGHT], indexing="ij")
    vertices = np.column_stack([x.ravel(), y.ravel()])
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return tetwave.Mesh(vertices, triangles, regions={"plastic": vertices[triangles, 0].mean(axis=1) < depth})


def lowest_frequency(depth: float) -> float:
    case = {
        "mesh": cavity(depth),
        "unit": "mm",
        "materials": {"plastic": {"epsilon": 2.25}},
        "band": {"from": "5 GHz", "to": "10 GHz"},
        "outputs": [{"type": "resonances"}],
    }
    return float(tetwave.run(case)["resonances"]["frequency"].min())


depths = np.linspace(3, 27, 9)
gigahertz = [lowest_frequency(depth) / 1e9 for depth in depths]
for depth, frequency in zip(depths, gigahertz, strict=True):
    print(f"{depth:4.0f} mm  {frequency:.5f} GHz")

if len(sys.argv) > 1:
    from matplotlib import pyplot

    pyplot.plot(depths, gigahertz, "o-")
    pyplot.xlabel("depth of the plastic (mm)")
    pyplot.ylabel("lowest frequency (GHz)")
    pyplot.savefig(sys.argv[1])
