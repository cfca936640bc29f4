"""Times `tetwave line` beside atlc on cross-sections with known impedances: line.py TETWAVE FOLDER [PATTERN]

FOLDER holds the images and expected.csv. atlc uses one core, and so does tetwave here. Each program is timed whole,
without pictures and with them; tetwave's time is the median of five runs.
"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image  # type: ignore[import]

OUTPUTS: dict[str, tuple[list[str], list[str]]] = {
    "numbers": (["--no-pictures"], ["-s", "-S"]),
    "pictures": ([], ["-S"]),
}


def seconds(*words: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def compare(program: str, image: Path, case: dict[str, str]) -> str:
    options = case["options"].split()
    ours = [program, "line", str(image), "--threads=1", *options]
    report = json.loads(subprocess.check_output([*ours, "--no-pictures", "--json"]))
    exact = float(case["exact_z0"])
    error = report["z0" if case["mode"] == "single" else f"z_{case['mode']}"] / exact - 1
    line = f"{case['file']:22}{case['mode']:7}error {error:+.3%}"
    for label, (our_words, atlc_words) in OUTPUTS.items():
        our_time = statistics.median(seconds(*ours, *our_words) for _ in range(5))
        atlc_time = seconds("atlc", *atlc_words, *options, image)
        line += f"  {label} {our_time:.3f} s, atlc {atlc_time:.2f} s, ratio {atlc_time / our_time:.0f}"
    return line


def main(program: str, folder: str, pattern: str = "_800") -> None:
    with Path(folder, "expected.csv").open() as table, tempfile.TemporaryDirectory() as scratch:
        for case in csv.DictReader(table):
            if pattern in case["file"]:
                image = Path(scratch, case["file"]).with_suffix(".bmp")
                Image.open(Path(folder, case["file"])).convert("RGB").save(image)
                print(compare(program, image, case), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
