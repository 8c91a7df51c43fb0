#!/usr/bin/env python3
"""Fuzz each target in turn, and print a Markdown row for each. The exit status is 1 after a fault.

Seeds are made from the project's own files. Inputs that reach new code are kept in
target/work/NAME/corpus for the next run, and those that fail in target/work/NAME/faults.
"""

import argparse
import hashlib
import os
import random
import re
import shutil
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
SUFFIXES = {
    "stf": [".stf"],
    "blocks": [".stf"],
    "text": [".drm"],
    "json": [".json"],
    "resolver": [".rsl"],
    "scene": [".scene"],
    "gltf": [".gltf", ".glb"],
    "flt": [".flt"],
}
LARGEST = 48_000  # bytes of an input; larger ones slow the search more than they widen it
EXTREMES = b"0 -1 2 360 65535 2147483647 4294967295 1e-300 1e-20 1e-7 1e9 1e19 3e38 -1e39 1e200 -1.7e308".split()
SCAFFOLD = "Transmittal Root { Environment Root { Union Of Geometry Hierarchy {\n%s\n} } }"


def convert_sources(sedris: Path, suffixes: list[str], folder: Path) -> Iterator[Path]:
    """The project's files, and the examples on the lint rules' pages, in the formats wanted."""
    files = [file for top in ("tests/data", "transmittals") for file in sorted((PROJECT / top).rglob("*"))]
    yield from (file for file in files if file.suffix in suffixes)
    if suffixes in ([".rsl"], [".flt"]):
        return
    sources = [file for file in files if file.suffix in (".drm", ".scene", ".gltf") or is_root(file)]
    pages = "".join(page.read_text() for page in sorted((PROJECT / "src/lint/pages").iterdir()))
    for number, case in enumerate(re.findall(r"```drm\n(.*?)```", pages, re.S)):
        sources.append(folder / f"case{number}.drm")
        sources[-1].write_text("drm 1\n" + (case if case.startswith("Transmittal Root") else SCAFFOLD % case))
    for number, source in enumerate(sources):
        copy = folder / str(number) / f"s{suffixes[number % len(suffixes)]}"
        copy.parent.mkdir()
        subprocess.run([sedris, "convert", source, copy], capture_output=True)
        # Some sources are damaged on purpose, and some have nothing to export.
        if copy.exists():
            yield copy


def is_root(file: Path) -> bool:
    return file.suffix == ".stf" and file.read_bytes().startswith(b"\x55")


def with_named_files(file: Path) -> dict[Path, bytes]:
    """The content of a file, and of those beside it that it names, directly or not."""
    found, pending = {}, [file]
    while pending:
        path = pending.pop()
        content = found[path] = path.read_bytes()
        names = set(re.findall(rb"[\w.-]+\.(?:stf|obj|mtl|bin)\b", content))
        named = (file.with_name(name.decode()) for name in sorted(names))
        pending += [other for other in named if other.is_file() and other not in (*found, *pending)]
    return found


def inflated(data: bytes, is_big_endian: bool, largest: int) -> bytes:
    """A data file as the `blocks` target takes it, with blocks over `largest` bytes left empty."""
    order = ">" if is_big_endian else "<"
    count, table, sizes = struct.unpack_from(f"{order}HIH", data, 9)
    places = struct.iter_unpack(f"{order}II", data[table : table + 8 * count])
    stored = (data[offset : offset + size] for size, offset in places)
    blocks = map(zlib.decompress, stored) if sizes else stored
    return b"\n--block\n".join(block if len(block) <= largest else b"" for block in blocks)


def seeds(target: str, file: Path) -> Iterator[bytes]:
    if file.suffix == ".stf" and not is_root(file):
        return
    (_, main), *others = with_named_files(file).items()
    variants = [others]
    if target == "blocks":
        variants = [[(path, inflated(data, main[1] == 0, size)) for path, data in others] for size in (4000, 20_000)]
    for variant in variants:
        yield main + b"".join(b"\n--file %s\n%s" % (path.name.encode(), data) for path, data in variant)


def with_extremes(seed: bytes) -> Iterator[bytes]:
    """A text, and copies with a few numbers replaced. Blind mutation mostly just breaks the syntax."""
    yield seed
    dice, pieces = random.Random(seed), re.split(rb"(?<![\w./-])(-?\d[\d.e-]*)(?![\w/])", seed)
    for count in (1, 1, 2, 2, 4, 8) if len(pieces) > 1 and b"\0" not in seed else ():
        copy = pieces.copy()
        for _ in range(count):
            copy[dice.randrange(1, len(pieces), 2)] = dice.choice(EXTREMES)
        yield b"".join(copy)


def make_corpus(target: str, sedris: Path, more: list[Path], corpus: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        others = [file for top in more for file in top.rglob("*") if file.suffix in SUFFIXES[target]]
        files = [*convert_sources(sedris, SUFFIXES[target], Path(folder)), *others]
        corpus.mkdir(parents=True)
        for seed in (seed for file in files for seed in seeds(target, file) if len(seed) <= LARGEST):
            for variant in with_extremes(seed):
                (corpus / hashlib.sha1(variant).hexdigest()).write_bytes(variant)


def fuzz(target: str, seconds: int, work: Path) -> int:
    """Returns the number of inputs that failed. libFuzzer's fork mode goes on after each."""
    (work / "faults").mkdir(exist_ok=True)
    # It is started again for each job, so a rebuild must not change it.
    binary = shutil.copy(next(HERE.glob(f"target/*/release/{target}")), work)
    options = ["-fork=1", "-ignore_crashes=1", "-timeout=10", "-rss_limit_mb=2048", f"-max_len={LARGEST}"]
    with (work / "log").open("w") as log:
        command = [binary, "corpus", "-artifact_prefix=faults/", f"-max_total_time={seconds}", *options]
        *_, usage = os.wait4(subprocess.Popen(command, cwd=work, stderr=log).pid, 0)
    progress = r"^#(\d+): cov: (\d+) .* time: (\d+)s"
    runs, edges, wall = map(int, re.findall(progress, (work / "log").read_text(errors="replace"), re.M)[-1])
    cpu, faults = usage.ru_utime + usage.ru_stime, len(list((work / "faults").iterdir()))
    print(f"| `{target}` | {wall} | {cpu:.0f} | {runs:,} | {edges:,} | {faults} |", flush=True)
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", default=list(SUFFIXES), help=", ".join(SUFFIXES))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--sedris", type=Path, default="sedris", help="the binary that converts the seeds")
    parser.add_argument("--seeds", type=Path, action="append", default=[], help="a folder of more samples")
    arguments = parser.parse_args()
    # The dependencies are fuzzed in the versions that the program ships with.
    shutil.copy(PROJECT / "Cargo.lock", HERE)
    subprocess.run(["cargo", "build", "--release"], cwd=HERE, check=True)
    print("| Target | Seconds | CPU seconds | Executions | Edges | Failing inputs |\n|---|---|---|---|---|---|")
    faults = 0
    for target in arguments.targets:
        work = HERE / "target" / "work" / target
        if not (work / "corpus").exists():
            make_corpus(target, arguments.sedris, arguments.seeds, work / "corpus")
        faults += fuzz(target, arguments.seconds, work)
    raise SystemExit(faults > 0)


if __name__ == "__main__":
    main()
