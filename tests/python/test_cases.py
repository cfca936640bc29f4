"""tetwave.run against the command: results, errors, warnings and plots."""

import os
import re
import subprocess
import sys
from pathlib import Path

import harness
import numpy as np
import pytest
from cases import OPTIONS, cavity, two_ports
from harness import MODE, ROOT, TIMEOUT, busy_case, evaluate, square

import tetwave

os.environ["MPLBACKEND"] = "agg"
pytestmark = pytest.mark.filterwarnings("error::tetwave.TetwaveWarning")


def test_a_dict_a_file_and_the_command_give_the_same_numbers():
    case = cavity(**busy_case())
    summary = harness.run("--threads", 1, folder="command", **case)
    for result in (tetwave.run(case, **OPTIONS), tetwave.run("case.yaml", **OPTIONS), tetwave.load("command")):
        assert list(result) == ["probe", "energy", "error"]
        for name in result:
            expected = harness.table(name, "command")
            assert result[name].dtype.names == expected.dtype.names
            assert result[name].tolist() == expected.tolist()
        assert result.summary["energy_end"] == summary["energy_end"]
    assert harness.files("case.out") == harness.files("command")


def test_a_dict_leaves_nothing_behind_and_still_gives_its_snapshots(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", os.getcwd())
    result = tetwave.run(cavity(order=5, outputs=[{"type": "fields", "every": 0.125}]), **OPTIONS)
    assert (os.listdir(), result.folder) == ([], None)
    assert [snapshot.time for snapshot in result.snapshots["fields"]] == [0, 0.125, 0.25]
    last = result.snapshots["fields"][-1]
    fields = np.concatenate([last.e, last.h], axis=-1).reshape(-1, 6)
    assert np.abs(fields - evaluate(MODE, last.points.reshape(-1, 3), 0.25)).max() < 5e-3


def test_a_later_run_does_not_pass_its_snapshots_off_as_an_earlier_ones():
    first, second = (
        tetwave.run(cavity(time={"end": end}, outputs=[{"type": "fields"}]), "out", **OPTIONS) for end in (1, 9)
    )
    assert second.snapshots["fields"][0].time == 9
    with pytest.raises(tetwave.InputError, match="has been replaced"):
        first.snapshots["fields"][0]


@pytest.mark.filterwarnings("ignore::tetwave.TetwaveWarning")
def test_a_table_may_have_no_rows():
    result = tetwave.run(cavity(band={"from": 0.2, "to": 0.4}, time={}, outputs=[{"type": "resonances"}]), **OPTIONS)
    assert result["resonances"]["frequency"].shape == (0,)
    assert result.plot().axes[0].get_ylabel() == "Q"


def test_other_files_in_the_folder_are_not_read():
    Path("out").mkdir()
    Path("out/notes.csv").write_text("not,a\ntable")
    assert list(tetwave.run(cavity(), "out", **OPTIONS)) == ["probe"]


@pytest.mark.parametrize("folder", harness.RELEASES, ids=lambda folder: folder.name)
def test_the_results_of_each_release_are_read(folder):
    result = tetwave.load(folder)
    assert (list(result), result.summary["version"]) == (["probe", "energy", "flux"], folder.name)
    assert result["energy"]["energy"][-1] == result.summary["energy_end"]


def test_a_folder_is_read_without_the_files_that_were_deleted():
    tetwave.run(cavity(outputs=[{"type": "fields"}, {"type": "energy"}]), "out", **OPTIONS)
    Path("out/fields.pvd").unlink()
    assert (list(tetwave.load("out")), tetwave.load("out").snapshots) == (["energy"], {})


@pytest.mark.parametrize(
    ("text", "words"),
    [('{"format": 2, "version": "9.0.0"}', "has format 2, .* use tetwave 9.0.0"), ("{", "damaged"), ("[]", "damaged")],
)
def test_a_summary_of_another_format_is_refused(text, words):
    Path("summary.json").write_text(text)
    with pytest.raises(tetwave.InputError, match=words):
        tetwave.load(".")


def test_numpy_values_tuples_and_settings_serve_as_plain_ones():
    outputs = ({"type": "probe", "at": np.zeros((1, 3)), "every": np.float32(0.25), "name": "é 𝐄"},)
    settings = {"time.end": np.float64(0.5), "initial": {"ez": "2*cos(pi*x)*cos(pi*y)"}}
    result = tetwave.run(cavity(order=np.int64(4), outputs=outputs), settings=settings, **OPTIONS)
    assert result["é 𝐄"]["ez"] == pytest.approx(2 * np.cos(np.sqrt(2) * np.pi * np.array([0, 0.25, 0.5])), abs=0.03)


def test_ports_give_a_complex_matrix_and_a_result_each():
    result = tetwave.run(two_ports(), **OPTIONS)
    table, matrix = result["s_parameters"], result.s_matrix()
    assert matrix.shape == (5, 2, 2)
    for i, j in np.ndindex(2, 2):
        assert np.array_equal(matrix[:, i, j], table[f"s{i + 1}{j + 1}_re"] + 1j * table[f"s{i + 1}{j + 1}_im"])
    assert (np.abs(matrix) ** 2).sum(axis=1) == pytest.approx(1, abs=0.01)
    assert [list(turn) for turn in result.ports] == [["s_parameters.waves"]] * 2
    with pytest.raises(tetwave.InputError, match="not a table of S-parameters"):
        result.ports[0].s_matrix("s_parameters.waves")


def test_an_error_has_the_message_of_the_command():
    message = harness.refusal("run", harness.write_case(materials={"bax": {"epsilon": 2}}))
    with pytest.raises(tetwave.InputError) as caught:
        tetwave.run("case.yaml")
    assert f"tetwave: {caught.value}" == message


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"ordr": 3}, 'case["ordr"]: the case has no key "ordr"; did you mean "order"'),
        ({"outputs": [{"type": "probe", "at": [[0, 0, 0], [9, 0, 0]]}]}, 'case["outputs"][0]["at"][1]: the point'),
        ({"materials": {"a\u2028\x85\n": {}}, "periodic": ["w"]}, 'case["periodic"][0]: '),
        ({"time": {"end": float("nan")}}, 'case["time"]["end"]: '),
        ({"materials": {"box": {"epsilon": 2 + 1j}}}, 'case["materials"]["box"]["epsilon"]: a case cannot hold'),
        ({"mesh": Path("absent.msh")}, "absent.msh: cannot"),
    ],
)
def test_an_error_in_a_dict_names_its_key(keys, words):
    with pytest.raises(tetwave.InputError, match="^" + re.escape(words)):
        tetwave.run(cavity(**keys))


@pytest.mark.parametrize(
    ("case", "options", "words"),
    [
        (cavity(), {"backend": "cpy"}, 'did you mean "cpu"'),
        (cavity(), {"threads": 2**32 + 1}, "threads cannot be"),
        (cavity(), {"resume": True}, "give the output folder"),
        ("part.msh", {}, "is a mesh, not a case"),
        ("case.yaml\0more", {}, "zero byte"),
    ],
)
def test_bad_arguments_are_refused(case, options, words):
    with pytest.raises(tetwave.InputError, match=words):
        tetwave.run(case, **options)


def test_a_failed_run_has_an_exception_of_its_own():
    Path("file").touch()
    with pytest.raises(tetwave.OutputError, match="file/out"):
        tetwave.run(cavity(), "file/out")
    with pytest.raises(tetwave.OutOfMemory):
        tetwave.run(cavity(mesh=harness.cube(100000)))
    with pytest.warns(tetwave.TetwaveWarning, match="stable") as seen, pytest.raises(tetwave.Diverged):
        tetwave.run(cavity(time={"end": 20, "step": 0.2}, outputs=[]), **OPTIONS)
    assert seen[0].filename == __file__
    assert str(seen[0].message).startswith('case["time"]["step"]: ')


def test_a_run_that_its_callback_stops_can_be_resumed():
    case = cavity(time={"end": 1e7}, outputs=[])
    with pytest.raises(tetwave.Stopped, match="resume=True") as caught:
        tetwave.run(case, "out", progress=lambda progress: progress.step == 0, **OPTIONS)
    stopped_at = float(re.search(r"at time (\S+),", str(caught.value))[1])
    seen = []
    result = tetwave.run(
        case, "out", settings={"time.end": stopped_at + 1}, resume=True, progress=seen.append, **OPTIONS
    )
    assert 0 < seen[0].step < seen[-1].step == result.summary["steps"]


def test_check_gives_the_report_of_the_command():
    expected, report = harness.report("check", harness.write_case()), tetwave.check("case.yaml", **OPTIONS)
    assert report.keys() == expected.keys()
    assert (report["face_groups"], report["dt"]) == (expected["face_groups"], expected["dt"])


def test_plots_show_the_tables():
    result = tetwave.run(cavity(**busy_case(2)), **OPTIONS)
    figure = result.plot()
    assert [axes.get_title() for axes in figure.axes] == ["probe", "energy", "error"]
    assert np.array_equal(figure.axes[1].lines[0].get_ydata(), result["energy"]["energy"])
    figure.savefig("tables.png")
    ports = tetwave.run(two_ports(), **OPTIONS)
    axes = ports.plot().axes[0]
    assert axes.get_xlabel() == "frequency (Hz)"
    assert axes.lines[1].get_ydata() == pytest.approx(20 * np.log10(np.abs(ports["s_parameters"]["s21"])))


@pytest.mark.parametrize("order", [1, 4])
def test_a_snapshot_is_drawn_on_triangles_that_cover_the_mesh(order):
    case = cavity(mesh=square(3), order=order, outputs=[{"type": "fields"}])
    picture = tetwave.run(case, **OPTIONS).snapshots["fields"][0].plot("ez").axes[0].collections[0]
    corners = np.array([path.vertices[:3] for path in picture.get_paths()])
    assert len(corners) == 18 * order**2
    assert np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])).sum() / 2 == pytest.approx(4)


def output_of(*words):
    return subprocess.check_output([sys.executable, "-B", *words], text=True, timeout=TIMEOUT)


def test_the_manual_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    *modes, volume, stepped, centre, ohms = output_of("-c", "".join(blocks)).splitlines()
    assert float(modes[0].strip("[").split()[0]) == pytest.approx(
        299792458 / 2 * np.hypot(1 / 0.04, 1 / 0.03), rel=1e-5
    )
    assert [float(word) for word in (volume, *stepped.split()[:2], centre, ohms)] == pytest.approx(
        [1, 1, np.pi / 80, 1 / 4, 59.9585 / np.sqrt(2.1) * np.log(95 / 30)], rel=2e-3
    )


def test_matplotlib_is_not_imported_for_a_run():
    assert (
        output_of("-c", f"import sys, tetwave; tetwave.run({cavity()}); print('matplotlib' in sys.modules)")
        == "False\n"
    )


def test_the_sweep_meets_the_condition_for_a_half_filled_cavity():
    rows = np.array([line.split()[::2] for line in output_of(ROOT / "examples/sweep/sweep.py").splitlines()], float)
    assert len(rows) == 9
    depth, wavenumber = rows[:, 0], 2 * np.pi * rows[:, 1] / 299.792458

    def slope_over_value(epsilon, length):
        along = np.sqrt(epsilon * wavenumber**2 - (np.pi / 20) ** 2 + 0j)
        return (along / np.tan(along * length)).real

    assert slope_over_value(2.25, depth) == pytest.approx(-slope_over_value(1, 30 - depth), rel=5e-3, abs=1e-4)


def test_the_optimisation_finds_the_quarter_wave_coating():
    index, thickness = map(float, re.findall(r"[\d.]+", output_of(ROOT / "examples/optimize/optimize.py"))[:2])
    assert (index, thickness) == pytest.approx((1.5**0.5, 550 / 4 / 1.5**0.5), rel=2e-3)
