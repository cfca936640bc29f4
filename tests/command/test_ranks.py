"""Several ranks, started with mpirun."""

import json
import os
import re
import signal
from pathlib import Path

import pytest
from harness import (
    OUT,
    PROGRESS,
    SHARED,
    TIMEOUT,
    busy_case,
    cube,
    file_size_limit,
    files,
    launcher,
    needs_shared,
    report,
    run,
    started,
    summary,
    tetwave,
    write_case,
)
from snapshot import assert_same_results

ALONE = Path("alone")
ROUNDING = 1e-12

pytestmark = pytest.mark.skipif(not launcher(2), reason="Open MPI is absent, or tetwave was built without it")


def one_message(*words, status, **options):
    """mpirun adds remarks of its own."""
    lines = tetwave(*words, ranks=3, status=status, **options).stderr.splitlines()
    (message,) = [line for line in lines if line.startswith("tetwave: ")]
    return message


def assert_ranks_agree(keys, *counts):
    alone = tetwave("run", write_case(**keys), "--output", ALONE)
    for ranks in counts:
        together = tetwave("run", "case.yaml", ranks=ranks)
        assert summary()["ranks"] == ranks
        assert_same_results(OUT, ALONE, ROUNDING)
        assert len(together.stdout.splitlines()) == len(alone.stdout.splitlines())
        assert together.stderr.count("100%") == 1


def test_one_two_three_and_seven_ranks_give_the_same_results():
    assert_ranks_agree(busy_case(mesh=cube(4), time={"end": 0.1}), 1, 2, 3, 7)


def test_ranks_agree_in_two_dimensions_with_runge_kutta():
    assert_ranks_agree(busy_case(2, integrator="lserk", time={"end": 0.1}), 3)


def test_a_rank_may_own_no_element():
    assert_ranks_agree(busy_case(mesh=cube(1), checkpoint={"every": "1e-6 s"}, time={"end": 0.1}), 7)


@needs_shared
def test_ranks_agree_on_a_mesh_from_a_file():
    mesh = SHARED / "meshes/gambit/cubeK268.neu"
    assert_ranks_agree(busy_case(mesh=str(mesh), materials={}, boundaries={}, time={"end": 0.05}), 3)


def test_a_checkpoint_of_several_batches_passes_between_rank_counts():
    step = 2.0**-11
    keys = busy_case(mesh=cube(7), order=5, checkpoint={"every": "1 h"}, time={"end": 6 * step, "step": step})
    run(folder=ALONE, **keys)
    for ranks, steps in ((3, 2), (None, 4), (2, 6)):
        tetwave("run", "case.yaml", "--resume", f"--set=time.end={steps * step}", ranks=ranks)
    assert_same_results(OUT, ALONE, ROUNDING)


def test_check_describes_the_whole_mesh():
    alone = report("check", write_case(mesh=cube(3)))
    together = json.loads(tetwave("check", "case.yaml", "--json", ranks=3).stdout)
    assert together["volume"] == pytest.approx(alone["volume"], rel=1e-14)
    for key in ("vertices", "elements", "boundary_faces", "face_groups", "bounds", "smallest_element", "dof", "dt"):
        assert together[key] == alone[key]
    assert together["estimated_seconds"] > 0


def test_bench_times_all_ranks_together():
    result = json.loads(tetwave("bench", "--elements=1296", "--json", ranks=2).stdout)
    assert (result["ranks"], result["elements"], result["dof"]) == (2, 1296, 1296 * 210)
    assert result["gdof_per_pass"] > 0


@pytest.mark.parametrize(
    ("keys", "status", "cause"),
    [
        ({"ordre": 2}, 2, 'did you mean "order"'),
        ({"initial": {"ez": "sqrt(1.2 - x - y - z)"}}, 2, "not finite"),  # in one corner
        ({"outputs": [{"type": "probe", "at": [0, 0, 2]}]}, 2, "spans (-0.5, -0.5, -0.5) to (0.5, 0.5, 0.5)"),
        ({"time": {"end": 1e4, "step": 0.1}}, 1, "time"),
    ],
)
def test_an_error_is_reported_once_and_ends_all_ranks(keys, status, cause):
    assert cause in one_message("run", write_case(mesh=cube(3), **keys), status=status)


def test_failures_of_the_writing_rank_end_all_ranks():
    outputs = [{"type": "fields"}, {"type": "energy"}]
    write_case(mesh=cube(9), order=6, time={"end": 1e-3}, outputs=outputs, checkpoint={"every": "1 h"})
    assert "Not a directory" in one_message("run", "case.yaml", "--output=case.yaml", status=1)
    # The limit leaves room for MPI's own files.
    assert "fields_0000.vtu: File too large" in one_message(
        "run", "case.yaml", status=1, preexec_fn=file_size_limit(8_000_000)
    )
    assert files() == ["energy.csv"]
    (OUT / "checkpoint.h5").write_text("damaged")
    assert one_message("run", "case.yaml", "--resume", status=2).count("cannot resume") == 1


def last_rank(mpirun):
    return max(map(int, Path(f"/proc/{mpirun.pid}/task/{mpirun.pid}/children").read_text().split()))


@pytest.mark.parametrize("to_one_rank", [False, True])
def test_a_signal_stops_all_ranks_with_a_checkpoint(to_one_rank):
    step = 2.0**-8
    with started("run", write_case(time={"end": 1e7, "step": step}), ranks=2) as process:
        assert any(re.match(PROGRESS, line) for line in process.stderr)
        if to_one_rank:
            os.kill(last_rank(process), signal.SIGTERM)
        else:
            process.send_signal(signal.SIGUSR1)
        (steps,) = re.findall(r"tetwave: the run was stopped .* after (\d+)", process.communicate(timeout=TIMEOUT)[1])
    assert "with 1 steps" in tetwave("run", "case.yaml", "--resume", f"--set=time.end={(int(steps) + 1) * step}").stderr
