#!/usr/bin/env python3
"""Time the main commands, and print a Markdown table for each scene.

A scene is an STF root file, or SHAPE:TILES[:LIGHTS] to generate one. Times are the best of a few
runs of the whole process. A baseline is what one core needs to inflate the scene with stock zlib.
The scene `tiny` times every command on a file of a few objects instead. The scenes `town[:BUILDINGS]`
and `forest[:TREES]` time `illuminance`, and `points[:TILES[:LIGHTS]]` times `light-points`.
`flight[:TILES]` times `convert` on OpenFlight beside `osgconv`. `lamps[:LAMPS]` times `view`, and weighs
its page. `grid[:SIDE]` times `extract` to GeoTIFF. `features[:COUNT]` times `extract` and `find` on that
many features, and on a tenth as many. `growth[:DIVISOR]` does likewise for the shapes of growth.py.
"""

import argparse
import json
import os
import statistics
import struct
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import features
import flight
import grid
import growth
import lamps
import light_points
import scenes
import shadows
from timing import measure

PROJECT = Path(__file__).resolve().parents[2]
# Each takes the binary, the runs, a folder and the numbers after its name.
OTHERS: dict[str, Callable[..., None]] = {
    "town": shadows.town,
    "forest": shadows.forest,
    "points": light_points.city,
    "lamps": lamps.page,
    "flight": flight.convert,
    "grid": grid.geotiff,
    "features": features.union,
    "growth": growth.table,
}


def generate(sedris: Path, name: str, folder: Path) -> Path:
    shape, *numbers = name.split(":")
    return scenes.save_as_stf(sedris, scenes.scene(shape, *map(int, numbers)), folder)


def inflater(root: Path) -> Callable[[], float]:
    """What takes one baseline of a compressed, little-endian transmittal."""
    blocks = []
    for file in root.parent.glob(f"{root.stem}_[0-9]*.stf"):
        data = file.read_bytes()
        count, table = struct.unpack_from("<HI", data, 9)
        entries = struct.iter_unpack("<II", data[table : table + 8 * count])
        blocks += [data[offset : offset + size] for size, offset in entries]

    def once() -> float:
        start = time.perf_counter()
        for block in blocks:
            zlib.decompress(block)
        return time.perf_counter() - start

    return once


def report(sedris: Path, name: str, runs: int, folder: Path) -> None:
    root = Path(name) if name.endswith(".stf") else generate(sedris, name, folder)
    objects = json.loads(subprocess.check_output([sedris, "info", root, "--format", "json"]))["objects"]
    baseline, copy, text = inflater(root), folder / "copy.stf", folder / "copy.drm"
    commands: dict[str, list[str | Path]] = {
        "`info`": ["info", root],
        "`lint`": ["lint", root],
        "`lights --summary`": ["lights", root, "--summary"],
        "`lights --format jsonl`": ["lights", root, "--format", "jsonl"],
        "STF to STF": ["convert", root, copy, "--force"],
        "STF to text": ["convert", root, text, "--force"],
        "text to STF": ["convert", text, copy, "--force"],
    }
    # The commands take turns with the baseline, since a machine's speed drifts.
    units: list[float] = []
    results: dict[str, list[tuple[float, int]]] = {title: [] for title in commands}
    for _ in range(runs):
        for title, arguments in commands.items():
            units.append(baseline())
            results[title].append(measure([sedris, *arguments], folder / "output"))
    unit = min(units)
    print(f"\n`{Path(name).name}`: {objects:,} objects; a baseline is {unit:.3f} s.\n")
    print("| Command | Seconds | Baselines | ns an object | Bytes an object |\n|---|--:|--:|--:|--:|")
    for title, measured in results.items():
        seconds, peak = min(it[0] for it in measured), max(it[1] for it in measured)
        figures = f"{seconds:.3f} | {seconds / unit:.1f} | {1e9 * seconds / objects:.0f} | {peak / objects:.0f}"
        print(f"| {title} | {figures} |", flush=True)


def report_tiny(sedris: Path, runs: int, folder: Path) -> None:
    source, root = PROJECT / "transmittals" / "minimal.drm", folder / "tiny.stf"
    subprocess.run([sedris, "convert", source, root], check=True)
    lit = ["--set", "lamp_on=true"]
    commands: dict[str, list[str | Path]] = {
        "`info`": ["info", root],
        "`tree`": ["tree", root],
        "`lint`": ["lint", root],
        "`lights`": ["lights", root, *lit],
        "`diff`": ["diff", source, root],
        "`convert` to STF": ["convert", source, folder / "copy.stf", "--force"],
        "`convert` to glTF": ["convert", root, folder / "copy.glb", "--force", *lit],
        "`view`, a page": ["view", root, "-o", folder / "copy.html", *lit],
        "`view`, a map": ["view", root, "-o", folder / "copy.png", *lit],
    }

    def once(arguments: list[str | Path]) -> float:
        start = time.perf_counter()
        subprocess.run([sedris, *arguments], capture_output=True, check=True)
        return time.perf_counter() - start

    print(f"\n`{source.name}`, the median of {10 * runs} runs.\n\n| Command | ms |\n|---|--:|")
    for title, arguments in commands.items():
        print(f"| {title} | {1e3 * statistics.median(once(arguments) for _ in range(10 * runs)):.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="*", default=["tiny", "city:7", "city:7:200", "city:22", "geodetic:7", *OTHERS])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sedris", type=Path, help="the binary; by default a release build of this checkout")
    arguments = parser.parse_args()
    if arguments.sedris is None:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=PROJECT, check=True)
        arguments.sedris = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target")) / "release" / "sedris"
    for name in arguments.scenes:
        with tempfile.TemporaryDirectory() as folder:
            kind, *numbers = name.split(":")
            if kind in OTHERS:
                OTHERS[kind](arguments.sedris, arguments.runs, Path(folder), *map(int, numbers))
            elif name == "tiny":
                report_tiny(arguments.sedris, arguments.runs, Path(folder))
            else:
                report(arguments.sedris, name, arguments.runs, Path(folder))


if __name__ == "__main__":
    main()
