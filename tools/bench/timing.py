"""Time whole processes."""

import os
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from subprocess import PIPE

KIB = 1024  # the unit of ru_maxrss on Linux

Command = list[str | Path]


def measure(command: Command, output: Path, source: Path | None = None) -> tuple[float, int]:
    """The seconds and the peak bytes of one run. GNU time reports the peak, since a child of this
    process would start with this process's own."""
    peak = output.with_suffix(".peak")
    with output.open("wb") as file, open(source or os.devnull, "rb") as given:
        start = time.perf_counter()
        run = subprocess.run(["time", "-f", "%M", "-o", peak, *command], stdin=given, stdout=file, stderr=PIPE)
        seconds = time.perf_counter() - start
    if run.returncode:
        raise SystemExit(f"{command} failed:\n{run.stderr.decode()}")
    return seconds, int(peak.read_text()) * KIB


def compare(commands: Mapping[str, Command], runs: int, folder: Path, source: Path | None = None) -> list[Path]:
    """Print a table of the commands, which take turns, and give the file with each one's output."""
    outputs = [folder / f"output{number}" for number in range(len(commands))]
    pairs = list(zip(commands.values(), outputs, strict=True))
    rounds = [[measure(command, output, source) for command, output in pairs] for _ in range(runs)]
    best = [(min(it[0] for it in column), max(it[1] for it in column)) for column in zip(*rounds, strict=True)]
    print("| Command | Seconds | Times the first | Peak MB |\n|---|--:|--:|--:|")
    for title, (seconds, peak) in zip(commands, best, strict=True):
        print(f"| {title} | {seconds:.2f} | {seconds / best[0][0]:.1f} | {peak / 1e6:.0f} |", flush=True)
    return outputs
