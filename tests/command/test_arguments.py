"""The command line: help, mistakes, and the benchmark's options."""

import re
from pathlib import Path

import pytest
from harness import ROOT, refusal, report, summary, tetwave, write_case

PAGES = dict.fromkeys(("run", "check", "bench", "relax", "line", "new", "schema"), "command.md")
PAGES |= {"relax": "relax.md", "line": "relax.md"}


def test_version_is_the_projects():
    version = re.search(r"project\(tetwave VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert tetwave("--version").stdout == f"tetwave {version}\n"


@pytest.mark.parametrize("word", ["--help", "-h", "help"])
def test_help_lists_the_commands(word):
    assert re.findall(r"^  (\w+) ", tetwave(word).stdout, re.MULTILINE) == list(PAGES)


@pytest.mark.parametrize("command", PAGES)
def test_every_option_in_the_help_is_in_the_manual(command):
    text = tetwave(command, "--help").stdout
    assert text == tetwave("help", command).stdout == tetwave(command, "-h").stdout
    options = re.findall(r"^  (-[-\w]+)", text, re.MULTILINE)
    assert options.pop() == "--help"
    manual = (ROOT / "docs" / PAGES[command]).read_text()
    assert [option for option in options if f"`{option}" not in manual] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "the command is missing"),
        ("rnu case.yaml", 'did you mean "run"'),
        ("run", "a file is missing"),
        ("run absent.yaml", "absent.yaml"),
        ("run case.yaml other.yaml", 'unexpected argument "other.yaml"'),
        ("run cube.msh", "cube.msh is a mesh"),
        ("run case.yaml --ouptut=x", 'did you mean "--output"'),
        ("run case.yaml --json", 'unknown option "--json"'),
        ("run case.yaml -xy", 'unknown option "-xy"'),
        ("run case.yaml --output", "--output needs a value"),
        ("run case.yaml --output=", "--output needs a value"),
        ("run case.yaml --backend cudda", 'did you mean "cuda"'),
        ("run case.yaml --threads 0", '--threads cannot be "0"'),
        ("run case.yaml --threads 2.5", '--threads cannot be "2.5"'),
        ("run case.yaml --threads 99999999999", "too large"),
        ("run case.yaml --set ordre=2", 'did you mean "order"'),
        ("check case.yaml --json=yes", "--json takes no value"),
        ("check cube.msh --set order=2", "cube.msh is a mesh"),
        ("bench case.yaml", "unexpected argument"),
        ("bench --dimension 1", "give 2 or 3"),
        ("bench --order 9", "give 1 to 8"),
        ("bench --elements -5", '--elements cannot be "-5"'),
        ("bench --precision half", "single, double"),
        ("bench --integrator rk4", "ader, lserk"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(line, message):
    write_case()
    assert message in refusal(*line.split())
    assert [path.name for path in Path().iterdir()] == ["case.yaml"]


def test_options_go_anywhere_and_the_last_setting_wins():
    write_case("-odd.yaml")
    tetwave("run", "--set", "order=1", "--output=results", "--set=order=2", "--threads", 1, "--", "-odd.yaml")
    assert (summary("results")["order"], summary("results")["threads"]) == (2, 1)


def test_a_report_that_cannot_be_printed_is_a_failure():
    with open("/dev/full", "w") as full:
        assert "No space left" in refusal("check", write_case(), "--json", status=1, stdout=full)


def test_bench_times_what_was_asked_for():
    asked = {"order": 2, "precision": "double", "integrator": "lserk", "backend": "cpu", "threads": 1}
    result = report("bench", "--elements=3000", *(f"--{key}={value}" for key, value in asked.items()))
    assert {key: result[key] for key in asked} == asked
    assert result["elements"] == pytest.approx(3000, rel=0.1)
    assert (result["dof"], result["passes_per_step"]) == (60 * result["elements"], 5)
    slowest, fastest = result["gdof_per_pass_range"]
    assert 0 < slowest <= result["gdof_per_pass"] <= fastest


def test_bench_speaks_in_words_without_json():
    assert re.search(r"order 4.*single.*\d GDOF/s per pass", tetwave("bench", "--elements", 1).stdout, re.DOTALL)


def test_bench_refuses_a_box_that_cannot_fit():
    assert "memory" in refusal("bench", "--elements", 2**63 - 1, status=1)
