"""What a run prints, its summary, and how it ends."""

import os
import pty
import re

import pytest
from harness import FIELDS, OUT, PROGRESS, files, refusal, report, run, started, summary, tetwave, write_case


def endless_run(**options):
    case = write_case(time={"end": 1e7}, outputs=[{"type": "energy", "every": 1}, {"type": "fields", "every": 1e6}])
    return started("run", case, "--threads=1", **options)


@pytest.mark.parametrize(("integrator", "passes"), [("ader", 1), ("lserk", 5)])
def test_the_summary_counts_the_work(integrator, passes):
    result = run("--backend=cpu", integrator=integrator)
    expected = {"format": 1, "elements": 48, "order": 3, "dof": 5760, "backend": "cpu", "ranks": 1, "end_time": 0.25}
    assert {key: result[key] for key in expected} == expected
    assert (result["integrator"], result["warnings"]) == (integrator, [])
    assert f"tetwave {result['version']}\n" == tetwave("--version").stdout
    assert result["steps"] * result["dt"] == pytest.approx(0.25, rel=1e-14)
    assert result["element_updates"] == 48 * result["steps"] * passes
    assert result["gdof_per_pass"] * result["stepping_seconds"] == pytest.approx(120e-9 * result["element_updates"])
    assert 0 < result["setup_seconds"] < result["total_seconds"] - result["stepping_seconds"]
    assert 0.124 < result["energy_end"] < result["energy_start"] < 0.126


def test_the_choices_and_the_ranges_go_to_standard_output_and_plain_progress_to_standard_error():
    printed = tetwave("run", write_case())
    result = summary()
    for words in ("48 tetrahedra", result["integrator"], result["device"], f"{result['steps']} of", str(OUT)):
        assert words in printed.stdout
    for field in FIELDS:
        ends = re.search(rf"^{field} +(\S+) +to +(\S+)$", printed.stdout, re.MULTILINE).groups()
        assert list(map(float, ends)) == pytest.approx(result["field_range"][field], rel=1e-6)
    assert re.fullmatch(f"({PROGRESS}\n)+", printed.stderr)
    assert printed.stderr.splitlines()[-1].startswith("100%")


def test_a_terminal_gets_a_bar_that_redraws_itself():
    screen, terminal = pty.openpty()
    with endless_run(stderr=terminal):
        os.close(terminal)
        shown = ""
        while shown.count("\r") < 3:
            shown += os.read(screen, 4096).decode()
    os.close(screen)
    assert re.match(rf"(\r\033\[K\[-{{24}}\] {PROGRESS}){{2}}\r", shown)


def test_a_folder_serves_one_run_at_a_time_and_a_killed_run_is_cleared_away():
    with endless_run() as process:
        assert re.match(PROGRESS, process.stderr.readline())
        assert "another run is writing" in refusal("run", "case.yaml", status=1)
    assert files() == ["energy.csv.partial", "fields.pvd.partial", "fields_0000.vtu"]
    run()
    assert files() == ["summary.json"]


@pytest.mark.parametrize(("steps", "message"), [(10, "unstable"), (100000, "at time")])
def test_an_unstable_step_fails_the_run_and_leaves_no_results(steps, message):
    step = 3 * report("check", write_case())["stable_dt"]
    case = write_case(time={"end": steps * step, "step": step}, outputs=[{"type": "energy"}])
    assert message in refusal("run", case, status=1)
    assert files() == []


def test_fields_that_start_at_zero_draw_a_warning():
    printed = tetwave("run", write_case(initial={"ex": "0"}))
    (warning,) = summary()["warnings"]
    assert "start at zero" in warning
    assert f"warning: {warning}\n" in printed.stderr
    assert summary()["field_range"] == {field: [0, 0] for field in FIELDS}
