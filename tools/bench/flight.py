"""Time the conversion of an OpenFlight terrain, beside OpenSceneGraph's own converter."""

import math
import struct
from collections.abc import Iterator
from pathlib import Path

from timing import Command, compare

SIDE = 32  # squares along a tile, each of two triangles
PUSH, POP = struct.pack(">HH", 10, 4), struct.pack(">HH", 11, 4)
VERTEX = struct.Struct(">HH2xH3d3f12x")


def record(opcode: int, length: int, layout: str = "", *fields: object) -> bytes:
    return struct.pack(">HH" + layout, opcode, length, *fields).ljust(length, b"\0")


def vertices(tiles: int) -> Iterator[bytes]:
    for j in range(tiles * SIDE + 1):
        for i in range(tiles * SIDE + 1):
            height = 20 * math.sin(i / 17) * math.cos(j / 23)
            yield VERTEX.pack(69, VERTEX.size, 0x2000, 10 * i, 10 * j, height, 0, 0, 1)


def tile(column: int, row: int, tiles: int) -> Iterator[bytes]:
    number, width = row * tiles + column, tiles * SIDE + 1
    yield record(2, 44, "8s", f"g{number}".encode()) + PUSH + record(4, 28, "8s", f"o{number}".encode()) + PUSH
    for square in range(SIDE * SIDE):
        a = (row * SIDE + square // SIDE) * width + column * SIDE + square % SIDE
        for half, corners in enumerate([(a, a + 1, a + width + 1), (a, a + width + 1, a + width)]):
            name = f"p{2 * (number * SIDE * SIDE + square) + half}".encode()
            # It is lit, with no texture or material, in one of eight packed colours.
            yield record(5, 80, "8s14x3h12xIB7x4B", name, -1, -1, -1, 1 << 28, 2, 0, 60, 100 + 16 * (number % 8), 80)
            yield PUSH + record(72, 16, "3I", *(8 + VERTEX.size * corner for corner in corners)) + POP
    yield POP + POP


def database(tiles: int) -> Iterator[bytes]:
    yield record(1, 324, "8si", b"db", 1640)
    yield record(67, 8, "I", 8 + VERTEX.size * (tiles * SIDE + 1) ** 2)
    yield from vertices(tiles)
    yield PUSH
    for number in range(tiles * tiles):
        yield from tile(number % tiles, number // tiles, tiles)
    yield POP


def convert(sedris: Path, runs: int, folder: Path, tiles: int = 23) -> None:
    source = folder / "terrain.flt"
    with source.open("wb") as file:
        file.writelines(database(tiles))
    print(f"\n`flight`: {2 * (tiles * SIDE) ** 2:,} faces in {source.stat().st_size / 1e6:.0f} MB.\n")
    commands: dict[str, Command] = {
        "`convert` to GLB": [sedris, "convert", source, folder / "terrain.glb", "--force"],
        "`osgconv` to OSGB": ["osgconv", source, folder / "terrain.osgb"],
    }
    # `osgconv` takes minutes, so each runs once.
    compare(commands, min(runs, 1), folder)
