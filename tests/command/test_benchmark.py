"""The benchmark in bench/ runs, on tiny inputs. Nothing here depends on a time."""

import json
import os
import subprocess
import sys

from harness import PROGRAM, ROOT


def benchmark(folder, *words, **environment):
    tables = folder / "tables.json"
    options = ["--program", PROGRAM, "--scale=0.002", "--orders=2", "--json", tables]
    command = [sys.executable, "-B", "-m", "bench", *words, *options]
    run = subprocess.run(command, cwd=ROOT, env={**os.environ, **environment}, capture_output=True, text=True)
    return run, {section["section"]: section for section in json.loads(tables.read_text())}


def test_sections_fill_their_tables(tmp_path):
    rows = {"reading": 6, "kernels": 1, "kinds": 6, "monitors": 7, "files": 3, "package": 4, "line": 3, "examples": 1}
    run, sections = benchmark(tmp_path, *rows, "--examples=lumped_line")
    assert run.returncode == 0, run.stdout + run.stderr
    assert {name: len(section["rows"]) for name, section in sections.items()} == rows
    assert sections["examples"]["rows"][0]["Elements"] == 36
    assert "| lumped_line | 36 |" in run.stdout


def test_a_section_without_gmsh_says_that_it_is_skipped(tmp_path):
    run, sections = benchmark(tmp_path, "levels", "sizes", PATH=str(tmp_path))
    assert run.returncode == 0
    assert "Skipped levels: gmsh is not installed." in run.stdout
    assert sections["sizes"]["rows"]


def test_a_failure_sets_the_status_and_lets_the_rest_run(tmp_path):
    run, sections = benchmark(tmp_path, "examples", "sizes", "--examples=none")
    assert run.returncode == 1
    assert "FAILED examples: there is no example none" in run.stdout
    assert sections["sizes"]["rows"]
