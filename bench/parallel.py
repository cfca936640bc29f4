"""Threads and ranks, by the wall clock."""

import math
from collections.abc import Callable

from .rig import Finished, Rig, require
from .tables import Tables


def scale_up(rig: Rig, tables: Tables, unit: str, bench: Callable[[int, list[str]], Finished]) -> None:
    tables.note("`tetwave bench` on the CPU at order 4, by the wall clock.")
    elements = math.ceil(rig.scale * 25_000 * max(6, rig.cores))
    counts = sorted({rig.cores, *(count for count in (1, 2, 4, 8, 16, 32, 64) if count < rig.cores)})
    alone = 0.0
    for count in counts:
        report = bench(count, ["bench", "--json", "--backend=cpu", f"--elements={elements}"]).report()
        alone = alone or report["gdof_per_pass"]
        tables.add(
            {
                unit: count,
                "Elements": report["elements"],
                "GDOF/s": report["gdof_per_pass"],
                "Gain": report["gdof_per_pass"] / alone,
                "Set-up, s": report["setup_seconds"],
            }
        )


def threads(rig: Rig, tables: Tables) -> None:
    scale_up(rig, tables, "Threads", lambda count, words: rig.command(*words, f"--threads={count}"))


def ranks(rig: Rig, tables: Tables) -> None:
    # Open MPI counts only physical cores, and refuses the root that containers have.
    launcher = ["env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"]
    launcher += ["OMPI_MCA_rmaps_base_oversubscribe=1", require("mpirun"), "-n"]
    scale_up(rig, tables, "Ranks", lambda count, words: rig.spawn(*launcher, count, rig.program, *words, "--threads=1"))
