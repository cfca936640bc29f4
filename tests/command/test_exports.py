"""The shared library offers what the header declares, and the manual explains it."""

import re
import subprocess

import pytest
from harness import BUILD, ROOT, needs_program

LIBRARY = BUILD / "libtetwave.so"
DECLARED = set(re.findall(r"^(?!typedef)\w[^(\n]*\b(tw_\w+)\(", (ROOT / "include/tetwave.h").read_text(), re.MULTILINE))


pytestmark = [needs_program("nm"), pytest.mark.skipif(not LIBRARY.exists(), reason=f"{LIBRARY} is absent")]


def symbols(which):
    lines = subprocess.check_output(["nm", "-D", which, LIBRARY], text=True).splitlines()
    return {line.split()[-1].partition("@")[0] for line in lines}


def test_exactly_the_public_functions_are_exported():
    assert symbols("--defined-only") == DECLARED


def test_nothing_is_left_undefined_or_prints():
    needed = symbols("--undefined-only")
    assert {name for name in needed if name.startswith("tw_")} == set()
    assert needed & {"printf", "__printf_chk", "puts", "perror"} == set()


def test_every_function_is_in_the_manual():
    assert DECLARED - set(re.findall(r"tw_\w+", (ROOT / "docs/library.md").read_text())) == set()
