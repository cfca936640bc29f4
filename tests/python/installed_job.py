"""For scripts/check-installs: installed_job.py PREFIX FOLDER, once the command has run the cavity in that folder."""

import sys
from pathlib import Path

import numpy as np

import tetwave

prefix, folder = map(Path, sys.argv[1:])
package = Path(tetwave.__file__).parent
libraries = {
    line.split(None, 5)[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libtetwave" in line
}
assert [Path(path).resolve().is_relative_to(prefix.resolve()) for path in (package, *libraries)] == [True, True]
assert (package / "py.typed").exists()

for result in (
    tetwave.load(folder / "cavity.out"),
    tetwave.run(folder / "cavity.yaml", folder / "python.out", settings={"time.end": 1}),
):
    probe = result["probe"]
    assert np.abs(probe["ez"] - np.cos(np.sqrt(2) * np.pi * probe["time"])).max() < 1e-4
    assert result.summary["version"] == tetwave.__version__
