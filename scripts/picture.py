"""Draws the README's picture from two examples.

PYTHONPATH=build/python python3 scripts/picture.py docs/picture.png
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.tri import CubicTriInterpolator, Triangulation
from PIL import Image

import tetwave

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
RIM = [0, 3, 4, 5, 1, 6, 7, 8, 2, 9, 10, 11, 0]  # of a Lagrange triangle of order 4
ROD_FREQUENCY = 0.48


def run(case: str, settings: dict[str, object]) -> tuple[tetwave.Result, tetwave.Snapshot]:
    with tempfile.TemporaryDirectory() as folder:
        result = tetwave.run(EXAMPLES / case, folder, settings=settings)
        return result, result.snapshots["fields"][0]


def draw_field(axes: Axes, snapshot: tetwave.Snapshot, half: float, title: str) -> None:
    """Re Ez over the mesh, whose first region is drawn darker."""
    points, first = np.unique(snapshot.points[..., :2].reshape(-1, 2).round(5), axis=0, return_index=True)
    smooth = CubicTriInterpolator(Triangulation(*points.T), snapshot.e[..., 2].real.ravel()[first], kind="geom")
    ticks = np.linspace(-half, half, 400)
    field = smooth(*np.meshgrid(ticks, ticks))
    peak = np.abs(field).max()
    axes.imshow(field, "RdBu_r", vmin=-peak, vmax=peak, origin="lower", extent=(-half, half, -half, half))
    for rim, region in zip(snapshot.points[:, RIM], snapshot.region, strict=True):
        axes.plot(rim[:, 0], rim[:, 1], "k" if region == snapshot.region.min() else "0.6", linewidth=0.35)
    axes.set(xlim=(-half, half), ylim=(-half, half), xticks=[], yticks=[], title=title)


_, ring = run("ring/ring.yaml", {"time.decay": 1e-2, "outputs.0": {"type": "fields", "frequencies": [0.17578]}})
spectrum, rod = run("cylinder/cylinder_ez.yaml", {"outputs.1": {"type": "fields", "frequencies": [ROD_FREQUENCY]}})

pyplot.rc("font", size=9)
figure, (left, middle, right) = pyplot.subplots(1, 3, figsize=(9, 2.9), width_ratios=[1, 1, 1.3], layout="constrained")
draw_field(left, ring, 3, "A mode of a ring")
draw_field(middle, rod, 2.5, "A plane wave meets a rod")
right.plot(spectrum["cross_sections"]["frequency"], spectrum["cross_sections"]["scattering"])
right.axvline(ROD_FREQUENCY, color="0.6", linestyle=":")
right.set(xlabel="radius / wavelength", ylabel="scattering width / radius", title="The rod's spectrum, from one run")
figure.savefig(sys.argv[1], dpi=100)
Image.open(sys.argv[1]).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(sys.argv[1], optimize=True)
