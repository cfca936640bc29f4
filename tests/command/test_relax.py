"""tetwave relax: the files that NumPy writes, and faulty ones."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import BACKEND, file_size_limit, files, refusal, report, tetwave

WORDS = ("relax", "in.npy", "--output", "out.npy", f"--backend={BACKEND}")


def noise(shape=(37, 53), dtype="f8"):
    return np.random.default_rng(1).normal(size=shape).astype(dtype)


def swept(grid, sweeps):
    u = grid.astype(grid.dtype.newbyteorder("="), order="C")
    for _ in range(sweeps):
        u[1:-1, 1:-1] = 0.2 * (u[1:-1, :-2] + u[1:-1, 1:-1] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1]).astype("f8")
    return u


def residual(u):
    return np.linalg.norm(u[1:-1, :-2] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1] - 4 * u[1:-1, 1:-1])


def expect_output(expected, path="out.npy"):
    output = np.load(path)
    assert (output.dtype, output.shape) == (expected.dtype, expected.shape)
    assert output.tobytes() == expected.tobytes()


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f4", "<f8", ">f4", ">f8"])
@pytest.mark.parametrize("shape", [(3, 3), (37, 53), (1100, 1001)])
def test_any_layout_gives_the_plain_loops_bits(shape, dtype, order):
    grid = np.asarray(noise(shape, dtype), order=order)
    np.save("in.npy", grid)
    outcome = report(*WORDS, "--sweeps", 5)
    expect_output(swept(grid, 5))
    assert (outcome["rows"], outcome["columns"], outcome["sweeps"]) == (*shape, 5)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version_of_the_format_is_read_and_may_be_replaced(version):
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, noise(), version)
    assert "37 x 53, float64" in tetwave(*WORDS, "--sweeps", 3, "--output", "in.npy").stdout
    expect_output(swept(noise(), 3), "in.npy")
    assert files(".") == ["in.npy"]


def test_a_tolerance_gives_the_limit_of_the_sweeps():
    grid = noise((20, 17))
    np.save("in.npy", grid)
    outcome = report(*WORDS, "--tolerance", 1e-10)
    assert outcome["reduction"] == pytest.approx(residual(np.load("out.npy")) / residual(grid), rel=1e-3)
    assert outcome["reduction"] <= 1e-10
    assert np.load("out.npy") == pytest.approx(swept(grid, 3000), abs=1e-8)


@pytest.mark.parametrize("rows", [3, 200, 2100])
def test_ranks_write_the_same_file(rows):
    grid = np.asfortranarray(noise((rows, 77)))
    np.save("in.npy", grid)
    assert json.loads(tetwave(*WORDS, "--sweeps", 70, "--json", ranks=4).stdout)["ranks"] == 4
    expect_output(swept(grid, 70))
    tetwave(*WORDS, "--tolerance", 1e-9, "--output", "alone.npy")
    tetwave(*WORDS, "--tolerance", 1e-9, ranks=4)
    expect_output(np.load("alone.npy"))


def with_cell(value):
    grid = np.asfortranarray(noise(dtype="f4"))
    grid[30, 2] = value
    return grid


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (noise(dtype="i4"), "holds int32"),
        (noise(dtype="f2"), "holds float16"),
        (noise(dtype="c16"), "holds complex128"),
        (noise(dtype="?"), "holds bool,"),
        (noise(dtype="O"), "not numbers"),
        (np.zeros((4, 4), [("a", "f4")]), "not numbers"),
        (noise(9), "has 1 dimension;"),
        (noise((4, 4, 4)), "has 3 dimensions"),
        (noise((2, 9)), "at least 3 x 3"),
        (noise((0, 9)), "at least 3 x 3"),
        (with_cell(np.nan), "[30, 2] is NaN"),
        (with_cell(-np.inf), "[30, 2] is infinite"),
        (np.full((5, 5), 1e38, "f4"), "overflow float32"),
    ],
)
def test_an_unfit_array_is_refused_and_the_old_output_stays(grid, message):
    np.save("in.npy", grid)
    Path("out.npy").write_text("old")
    error = refusal(*WORDS, "--sweeps", 1)
    assert message in error and "in.npy" in error
    assert Path("out.npy").read_text() == "old"
    assert files(".") == ["in.npy", "out.npy"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: b"", "is empty"),
        (lambda whole: whole[:4], "is truncated"),
        (lambda whole: whole[:60], "is truncated"),
        (lambda whole: whole[:-1], "is truncated"),
        (lambda whole: whole.replace(b"(37, 53), }" + b" " * 20, b"(37, 53" + b"9" * 20 + b"), }"), "is truncated"),
        (lambda whole: whole.replace(b"(37,", b"(-7,"), "no valid 'shape'"),
        (lambda whole: whole.replace(b"False", b"Maybe"), "no valid 'fortran_order'"),
        (lambda whole: b"PK\3\4" + whole, ".npz archive"),
        (lambda whole: b"1,2,3\n", "not a .npy file"),
    ],
)
def test_a_damaged_file_is_refused(damage, message):
    np.save("in.npy", noise())
    Path("in.npy").write_bytes(damage(Path("in.npy").read_bytes()))
    assert message in refusal(*WORDS, "--sweeps", 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "either --sweeps S or --tolerance T"),
        ("--sweeps 1 --tolerance 0.1", "not both"),
        ("--sweeps -1", "whole number"),
        ("--sweeps 1.5", "whole number"),
        ("--tolerance 0", "between 0 and 1"),
        ("--tolerance nan", "between 0 and 1"),
        ("--tolerance 1e-10", "float32 cannot reach the tolerance 1e-10"),
        ("--sweeps 1 --output .", "not a regular file"),
    ],
)
def test_a_wrong_goal_is_named_and_nothing_is_written(line, message):
    np.save("in.npy", noise(dtype="f4"))
    assert message in refusal(*WORDS, *line.split())
    assert files(".") == ["in.npy"]


def test_an_output_that_cannot_be_written_fails_early_and_loses_nothing():
    np.save("in.npy", noise())
    assert "absent/out.npy" in refusal(*WORDS, "--sweeps", 10**15, "--output", "absent/out.npy", status=1)
    assert "in.npy" in refusal(*WORDS, "--sweeps", 1, "--output", "in.npy", status=1, preexec_fn=file_size_limit(4000))
    expect_output(noise(), "in.npy")
