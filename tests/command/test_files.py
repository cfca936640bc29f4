"""The output folder: reruns, other people's files, and a full disk."""

import os
from pathlib import Path

import pytest
from harness import OUT, file_size_limit, files, refusal, run, summary, table, tetwave, write_case

ENERGY = {"type": "energy"}


@pytest.mark.parametrize(("case", "folder"), [("a.b/c.d.yaml", "a.b/c.d.out"), ("a.b/c.YML", "a.b/c.out"),
                                              ("a.b/case", "a.b/case.out")])  # fmt: skip
def test_the_default_folder_is_beside_the_case(case, folder):
    os.mkdir("a.b")
    tetwave("run", write_case(case))
    assert files(folder) == ["summary.json"]


def test_missing_parents_of_the_folder_are_made():
    tetwave("run", write_case(), "--output", "some/deep folder/")
    assert files("some/deep folder") == ["summary.json"]


def test_a_file_cannot_be_the_folder():
    assert "Not a directory" in refusal("run", write_case(), "--output", "case.yaml", status=1)


def test_a_rerun_removes_earlier_results_and_nothing_else():
    run(outputs=[ENERGY, {"type": "fields", "every": 0.05}])
    mine = ["fields_0099.vtu", "notes.txt", "probe.csv"]
    for name in mine:
        (OUT / name).write_text("mine")
    run(outputs=[{"type": "fields"}])
    assert files() == sorted([*mine, "fields.pvd", "fields_0000.vtu", "summary.json"])
    assert {(OUT / name).read_text() for name in mine} == {"mine"}


@pytest.mark.parametrize("name", ["energy.csv", "energy.csv.partial"])
def test_someone_elses_file_is_never_replaced(name):
    run()
    (OUT / name).write_text("mine")
    assert f"would replace {OUT / name}" in refusal("run", write_case(outputs=[ENERGY]))
    assert files() == [name, "summary.json"]
    assert (OUT / name).read_text() == "mine"


def test_a_damaged_list_of_results_reaches_nothing_outside_the_folder():
    run()
    Path("precious").write_text("mine")
    with open(OUT / ".tetwave-files", "a") as names:
        names.write(f"../precious\n{Path('precious').resolve()}\n..\n\n")
    run()
    assert Path("precious").read_text() == "mine"


def test_bad_input_leaves_the_earlier_results():
    earlier = run(outputs=[ENERGY])
    refusal("run", write_case(initial={"ex": "1/(x-x)"}))
    assert files() == ["energy.csv", "summary.json"]
    assert summary() == earlier


@pytest.mark.parametrize(
    ("output", "size", "name"),
    [
        ({"type": "probe", "at": [[0, 0, 0]], "every": 1e-4}, 20000, "probe.csv"),  # fails while stepping
        ({"type": "energy", "every": 0.01}, 200, "energy.csv"),  # fails on closing
        ({"type": "fields"}, 20000, "fields_0000.vtu"),
        ({"type": "energy", "every": 1}, 200, "report.html"),
    ],
)
def test_a_full_disk_is_an_error_and_leaves_no_broken_file(output, size, name):
    run(outputs=[output])
    message = refusal("run", "case.yaml", status=1, preexec_fn=file_size_limit(size))
    assert f"cannot write {OUT / name}: File too large" in message
    assert files() == (["energy.csv"] if name == "report.html" else [])


def test_a_last_snapshot_that_does_not_fit_costs_no_table():
    refusal("run", write_case(outputs=[{"type": "fields"}, ENERGY]), status=1, preexec_fn=file_size_limit(20000))
    assert files() == ["energy.csv"]
    assert table("energy")["time"][-1] == 0.25
