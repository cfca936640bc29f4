"""What each release has written can still be used."""

import shutil

import numpy as np
import pytest
from harness import OUT, RELEASED, RELEASES, table, tetwave


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_a_checkpoint_goes_on_to_the_results_of_an_unbroken_run(folder):
    words = ("run", RELEASED / "case.yaml", "--set=time.end=30", "--output")
    tetwave(*words, "unbroken")
    shutil.copytree(folder, OUT)
    assert "resuming at time 9," in tetwave(*words, OUT, "--resume").stderr
    for path in folder.glob("*.csv"):
        rows, expected = (np.array(table(path.stem, place).tolist()) for place in (OUT, "unbroken"))
        assert np.all(abs(rows - expected) <= 1e-4 * abs(expected).max(axis=0))
        assert (OUT / path.name).read_text().startswith(path.read_text().partition("\n")[0])
