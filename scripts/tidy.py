"""Runs clang-tidy once on each C file: tidy.py BUILD FILE...

The build compiles a kernel's file many times with different macros, and clang-tidy would analyse it for each. Headers
are checked through the files that include them.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path


def suits_clang(flag: str) -> bool:
    """Warnings and tuning are the compiler's own, and clang refuses some of GCC's."""
    return flag.startswith("-fopenmp") or not flag.startswith(("-f", "-W", "--param="))


def first_commands(build: Path) -> list[dict[str, str]]:
    commands: dict[str, dict[str, str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if entry["file"].endswith(".c"):
            entry["command"] = shlex.join(filter(suits_clang, shlex.split(entry["command"])))
            commands.setdefault(entry["file"], entry)
    return list(commands.values())


def is_clean(database: str, file: str) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", "-p", database, file], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(build: str, *files: str) -> int:
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(first_commands(Path(build))))
        results = list(pool.map(partial(is_clean, database), files))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
