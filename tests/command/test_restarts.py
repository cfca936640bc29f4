"""Checkpoints, signals, kills and --resume."""

import random
import re
import shutil
import signal
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from grids import write_grid
from harness import (
    MODE,
    OUT,
    PROGRESS,
    TIMEOUT,
    busy_case,
    contents,
    cube,
    file_size_limit,
    files,
    refusal,
    run,
    started,
    summary,
    table,
    tetwave,
    write_case,
)
from snapshot import assert_same_outputs, assert_same_results

UNBROKEN = Path("unbroken")
CHECKPOINT = OUT / "checkpoint.h5"
AT_THE_END = {"every": "1 h"}
ALL_THE_TIME = {"every": "0.001 s"}
ROUNDING = {"single": 5e-6, "double": 1e-13}


def finished_run(**keys):
    run(**busy_case(checkpoint=AT_THE_END) | keys)
    return contents()


def cases_with_every_output():
    """A lossy rod on a graded grid: in a wave, in a periodic cell, and fed by two ports."""
    lines = np.array([-1.5, -1, -0.5, 0, 0.03, 0.06, 0.5, 1, 1.5])

    def regions(centre, axes):
        size = abs(centre[axes]).max(initial=0)
        return "pml" if size > 1 else "air" if size > 0.5 else "core"

    def faces(centre):
        feeds = {-0.5: "lower", 0.5: "upper"}
        return feeds.get(centre[1]) if -0.5 < centre[0] < 0 else None

    def case(name, axes, outputs, **keys):
        mesh = write_grid(f"{name}.msh", [lines] * 2, lambda centre: regions(centre, axes), faces)
        common = {"mesh": mesh, "precision": "double", "initial": {}} | ({"pml": {"region": "pml"}} if axes else {})
        common |= {"band": {"from": 0.3, "to": 0.7, "points": 3}, "materials": {"core": {"conductivity": 0.3}}}
        return common | {"outputs": outputs} | keys

    wave = [{"type": "plane_wave", "direction": [1, 0, 0], "polarization": [0, 0, 1]}]
    in_wave = [
        {"type": "probe", "at": [0.1, 0.2], "every": 0.37},
        {"type": "energy", "every": 0.41},
        {"type": "error", "exact": {"ez": "x*t"}},
        {"type": "fields", "every": 7},
        {"type": "fields", "name": "phasors", "frequencies": [0.5]},
        {"type": "cross_sections"},
        {"type": "far_field", "phi": [0, 70]},
        {"type": "flux", "through": "upper", "normal": [0, 1, 0]},
    ]
    ports = [{"type": "lumped", "boundary": at, "direction": [0, 0, 1], "impedance": 1} for at in ("lower", "upper")]
    return [
        case("rod", [0, 1], in_wave, sources=wave),
        case("cell", [0], [{"type": "transmission"}], sources=wave, periodic=["y"]),
        case("fed", [0, 1], [{"type": "s_parameters"}], ports=ports),
        case("closed", [], [{"type": "resonances"}], band={"from": 0.2, "to": 0.45}),
    ]


def test_every_type_of_output_survives_resuming():
    cases = cases_with_every_output()
    choices = refusal("check", write_case(outputs=[{"type": "?"}])).partition("choices: ")[2]
    assert {output["type"] for keys in cases for output in keys["outputs"]} == set(re.findall(r"\w+", choices))
    for number, keys in enumerate(cases):
        whole, broken, end = Path(f"whole{number}"), Path(f"broken{number}"), 27.7 if "pml" in keys else 90
        result = run(folder=whole, time={"end": end}, checkpoint=AT_THE_END, **keys)
        assert len(result["levels"]) > 1 or "pml" not in keys
        for share in (0.31, 0.83, 1):
            tetwave("run", "case.yaml", "--resume", f"--set=time.end={share * end}", "--output", broken)
        assert_same_outputs(broken, whole, 1e-7)


def test_fifty_random_kills_lose_and_double_nothing():
    write_case(**busy_case(checkpoint=ALL_THE_TIME, time={"end": 3}))
    tetwave("run", "case.yaml", "--output", UNBROKEN, "--threads=1")
    length = summary(UNBROKEN)["total_seconds"] - summary(UNBROKEN)["setup_seconds"]
    chance = random.Random(3)
    kills = torn_writes = 0
    while kills < 50:
        with started("run", "case.yaml", "--resume", "--threads=1") as process:
            process.stdout.readline()
            time.sleep(chance.uniform(0, length / 2))
        assert process.returncode in (0, -signal.SIGKILL)
        kills += process.returncode != 0
        torn_writes += (OUT / "checkpoint.h5.partial").exists()
        if (OUT / "summary.json").exists():
            assert_same_results(OUT, UNBROKEN, ROUNDING["double"])
            shutil.rmtree(OUT)
    tetwave("run", "case.yaml", "--resume")
    assert_same_results(OUT, UNBROKEN, ROUNDING["double"])
    assert torn_writes > 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_writes_a_checkpoint_that_was_not_asked_for(number):
    step = 2.0**-8
    outputs = [{"type": "energy", "every": 0.7}, {"type": "fields", "every": 1e6}]
    with started("run", write_case(precision="double", time={"end": 1e7, "step": step}, outputs=outputs)) as process:
        assert re.match(PROGRESS, process.stderr.readline())
        process.send_signal(number)
        message = process.communicate(timeout=TIMEOUT)[1]
    assert process.returncode == 1
    steps = int(re.search(rf"stopped at time .* after (\d+) .*--resume continues it from {CHECKPOINT}\n", message)[1])
    assert files() == ["checkpoint.h5", "energy.csv", "fields.pvd", "fields_0000.vtu"]
    assert table("energy")["time"] == pytest.approx(np.arange(0, (steps - 0.1) * step, 0.7))
    assert (OUT / "fields.pvd").read_text().endswith("</VTKFile>\n")

    end = f"--set=time.end={(steps + 200) * step}"
    assert "with 200 steps" in tetwave("run", "case.yaml", end, "--resume").stderr
    tetwave("run", "case.yaml", end, "--set=checkpoint.every=1 h", "--output", UNBROKEN)
    assert_same_results(OUT, UNBROKEN, 1e-11)


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("integrator", ["ader", "lserk"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_a_later_end_continues_a_finished_run(dimension, integrator, precision):
    step = 2.0**-8
    keys = busy_case(dimension, checkpoint=AT_THE_END, integrator=integrator, precision=precision)
    run(folder=UNBROKEN, **keys | {"time": {"end": 0.5, "step": step}})
    # The first end is a multiple of one output's interval, and the second is one step past a multiple of another's.
    for end in (0.125, 44 * step, 0.5):
        run("--resume", **keys | {"time": {"end": end, "step": step}})
    assert_same_results(OUT, UNBROKEN, ROUNDING[precision])


@pytest.mark.parametrize("step", [None, 0.0007])
def test_the_step_may_change_on_resuming(step):
    outputs = [
        {"type": "probe", "at": [0.1, 0.2, 0.3], "every": 0.0011},
        {"type": "energy", "every": 0.0013},
        {"type": "fields", "every": 0.04},
        {"type": "error", "exact": MODE},
    ]
    keys = {"order": 6, "precision": "double", "checkpoint": AT_THE_END, "outputs": outputs}
    run(folder=UNBROKEN, time={"end": 0.13}, **keys)
    first = run(time={"end": 0.0501}, **keys)
    second = run("--resume", time={"end": 0.13} | ({"step": step} if step else {}), **keys)
    assert second["dt"] != first["dt"]
    assert 0.0501 + (second["steps"] - first["steps"]) * second["dt"] == pytest.approx(0.13, rel=1e-13)
    assert_same_outputs(OUT, UNBROKEN, 1e-4)  # the solution's own error; a step changes the fields by 1e-2


def test_rows_without_every_go_on_from_the_last_one():
    keys = {"checkpoint": AT_THE_END, "outputs": [{"type": "probe", "at": [0, 0, 0]}]}
    run(time={"end": 0.001}, **keys)
    result = run("--resume", time={"end": 9}, **keys)
    probe = table("probe")
    assert (probe["time"][0], probe["time"][-1]) == (0, 9)
    assert 0 < np.diff(probe["time"]).min() < np.diff(probe["time"]).max() < 8.01 * result["dt"]
    assert probe["ez"] == pytest.approx(np.cos(np.sqrt(2) * np.pi * probe["time"]), abs=0.1)


def test_another_back_end_resumes_from_the_checkpoint_alone():
    keys = busy_case(checkpoint=AT_THE_END)
    run(folder=UNBROKEN, **keys | {"time": {"end": 0.0625, "step": 2.0**-8}})
    run(folder="first", **keys | {"time": {"end": 0.03125, "step": 2.0**-8}})
    OUT.mkdir()
    for name in ("checkpoint.h5", "fields_0000.vtu", "probe.csv"):
        shutil.copy(Path("first", name), OUT)
    (OUT / "probe.csv").write_text("as a spreadsheet saved it")
    tetwave("run", "case.yaml", "--resume", "--set=time.end=0.0625", "--backend=reference")
    assert_same_results(OUT, UNBROKEN, 1e-12)


def test_resuming_a_finished_run_changes_no_result():
    finished_run()
    shutil.copytree(OUT, UNBROKEN)
    assert "with 0 steps" in tetwave("run", "case.yaml", "--resume").stderr
    assert_same_results(OUT, UNBROKEN, ROUNDING["double"])


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("order=2", "another case: it has order = 3, where case.yaml has order = 2"),
        ("materials.box.epsilon=2.5", "materials.box.epsilon = 2.5"),
        ("outputs.0.every=0.5", "outputs.0.every = 0.5"),
        ("mesh.box.cells=[2, 2, 3]", "another mesh: it has 48 elements, where box has 72"),
        ("mesh.box.max=[0.5, 0.5, 0.50001]", "another mesh: box has as many elements"),
        ("time.end=0.2", "it is at time 0.25, past the end time 0.2"),
    ],
)
def test_another_cases_checkpoint_is_refused_and_no_file_changes(setting, cause):
    before = finished_run()
    message = refusal("run", "case.yaml", "--resume", "--set", setting)
    assert f"cannot resume from {CHECKPOINT}: " in message
    assert cause in message
    assert contents() == before


def test_damage_anywhere_is_refused_or_harmless():
    whole = finished_run()["checkpoint.h5"]
    shutil.copytree(OUT, UNBROKEN)
    chance = random.Random(5)
    places = [chance.randrange(len(whole)) for _ in range(20)] + [chance.randrange(8000) for _ in range(20)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :] for at in places]
    middle = len(whole) // 2
    ruined = [b"", b"time,energy\n", whole[:middle], whole[:-1], whole[:middle] + bytes(len(whole) - middle)]
    for damaged in ruined + flipped:
        CHECKPOINT.write_bytes(damaged)
        before = contents()
        result = tetwave("run", "case.yaml", "--resume", status=2 if damaged in ruined else (0, 2))
        if result.returncode == 0:  # the file has padding
            assert_same_results(OUT, UNBROKEN, ROUNDING["double"])
        else:
            assert re.fullmatch(rf"tetwave: cannot resume from {CHECKPOINT}: it is damaged.*\(.+\).*\n", result.stderr)
            assert contents() == before


def test_the_file_is_as_the_manual_says_and_a_later_format_is_refused():
    h5py = pytest.importorskip("h5py")
    finished_run()
    with h5py.File(CHECKPOINT, "r+") as file:
        state = file["fields/state"]
        assert (state.shape, state.attrs["crc32"]) == ((48, 6, 20), zlib.crc32(state[:].tobytes()))
        assert sorted(file["fields/origin"]) == list(range(48))
        assert (file["time"][0], file["step"][0]) == (0.25, summary()["steps"])
        assert (OUT / "energy.csv").read_bytes().startswith(file["outputs/energy/text"][:].tobytes())
        file["format"][0] = 2
        file["format"].attrs["crc32"] = np.uint32(zlib.crc32(file["format"][:].tobytes()))
    assert "it has format 2" in refusal("run", "case.yaml", "--resume")


def test_forgetting_to_resume_sets_the_earlier_run_aside():
    before = finished_run()
    (OUT / "notes.txt").write_text("mine")
    for number in (1, 2):
        assert f"now in {OUT}/earlier.{number}" in tetwave("run", "case.yaml", "--set=order=1").stderr
    assert contents(OUT / "earlier.1") == before
    assert (OUT / "notes.txt").exists()
    longer = tetwave("run", "case.yaml", "--resume", "--set=time.end=0.3", "--output", OUT / "earlier.1")
    assert "resuming at time 0.25" in longer.stderr


def test_resuming_a_run_that_ended_without_a_checkpoint_is_refused():
    run(outputs=[{"type": "energy"}])
    before = contents()
    assert "ended without a checkpoint" in refusal("run", "case.yaml", "--resume", "--set=time.end=1")
    assert contents() == before


@pytest.mark.parametrize("size", [3000, 20000, 400000])
def test_a_checkpoint_that_does_not_fit_is_an_error_and_the_last_one_stays(size):
    before = finished_run(mesh=cube(5), time={"end": 0.01}, outputs=[{"type": "energy"}])
    words = ("run", "case.yaml", "--resume", "--set=time.end=0.02")
    for every in ("1e-6 s", "1 h"):
        message = refusal(*words, f"--set=checkpoint.every={every}", status=1, preexec_fn=file_size_limit(size))
        assert message == f"tetwave: cannot write {CHECKPOINT}: File too large"
        assert CHECKPOINT.read_bytes() == before["checkpoint.h5"]
    assert files() == ["checkpoint.h5", "energy.csv", "summary.json"]
    assert summary()["end_time"] == 0.02
