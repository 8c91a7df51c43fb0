"""Time `sedris illuminance`: on a town beside Radiance's `rtrace`, and on a forest of instances."""

import importlib.util
import json
import math
import os
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from timing import Command, compare

Point = tuple[float, float, float]

# Direct light only, with every source tested and no sampling.
RTRACE = "-n 2 -h -I -ab 0 -av 0 0 0 -dt 0 -dc 1 -dj 0 -ds 0 -lr 40 -lw 1e-9 -w".split()
BULB = 0.001  # the radius of a lamp in Radiance, in metres


def square(x: float, y: float, half: float, z: float) -> list[Point]:
    return [(x - half, y - half, z), (x + half, y - half, z), (x + half, y + half, z), (x - half, y + half, z)]


def building(x: float, y: float, half: float, height: float) -> Iterator[list[Point]]:
    low, high = square(x, y, half, 0), square(x, y, half, height)
    yield high
    yield from ([low[side - 1], low[side], high[side], high[side - 1]] for side in range(4))


def numbers(point: Point, between: str = ", ") -> str:
    return between.join(f"{number:.15g}" for number in point)


def polygon(corners: list[Point]) -> str:
    return "Polygon { " + "; ".join(f"Vertex {{ LSR 3D Location({numbers(it)}) }}" for it in corners) + " }\n"


def lamp(at: Point, candela: float) -> str:
    law = f"radius: 5000, constant_attenuation_factor: 0, quadratic_attenuation_factor: {1 / candela!r}"
    return f"Positional Light({law}) {{ Diffuse Colour {{ RGB Colour(1, 1, 1) }}; LSR 3D Location({numbers(at)}) }}\n"


def lamps(dice: random.Random, reach: float, count: int) -> list[tuple[Point, float]]:
    places = [(dice.uniform(-reach, reach), dice.uniform(-reach, reach), dice.uniform(120, 123)) for _ in range(count)]
    return [(place, dice.uniform(500, 9000)) for place in places]


def write_points(file: Path, reach: int, step: int) -> int:
    line = range(step - reach, reach, step)
    file.write_text("".join(f"{x} {y} 0.5 0 0 1\n" for x in line for y in line))
    return len(line) ** 2


def town(sedris: Path, runs: int, folder: Path, buildings: int = 20_000) -> None:
    """Buildings of five polygons on one of ground, under 50 lamps that each reach every point."""
    dice, reach = random.Random(18023), round(math.sqrt(50 * buildings))
    faces = [square(0, 0, reach, 0)]
    for _ in range(buildings):
        # No wall stands on a whole number of metres, where the points are.
        x, y = (round(dice.uniform(-0.99, 0.99) * reach, 1) + 0.05 for _ in range(2))
        faces += building(x, y, round(dice.uniform(1, 3), 1), round(dice.uniform(2, 9), 1))
    lights, points = lamps(dice, 0.9 * reach, 50), folder / "points"
    count = write_points(points, reach, 5)
    content = "".join(map(polygon, faces)) + "".join(lamp(*it) for it in lights)
    scene = folder / "town.drm"
    union = f"Union Of Primitive Geometry {{ {content} }}"
    scene.write_text(f"drm 1\nTransmittal Root {{ Environment Root {{ {union} }} }}")

    lines = ["void plastic solid 0 0 5 0 0 0 0 0"]
    lines += [f"solid polygon face 0 0 12 {' '.join(numbers(it, ' ') for it in face)}" for face in faces]
    for at, candela in lights:
        radiance = candela / (math.pi * BULB**2)
        lines.append(f"void light glow 0 0 3 {radiance} {radiance} {radiance}")
        lines.append(f"glow sphere lamp 0 0 4 {numbers(at, ' ')} {BULB}")
    (folder / "town.rad").write_text("\n".join(lines) + "\n")
    package = importlib.util.find_spec("pyradiance")
    if package is None or package.origin is None:
        raise SystemExit("the town needs Radiance: pip install --requirement tools/requirements.txt")
    programs, octree = Path(package.origin).parent / "bin", folder / "town.oct"
    os.environ["RAYPATH"] = str(programs.parent / "lib")  # where rtrace finds rayinit.cal
    octree.write_bytes(subprocess.check_output([programs / "oconv", folder / "town.rad"]))

    print(f"\n`town`: {len(faces):,} polygons, {len(lights)} lamps and {count:,} points.\n")
    commands: dict[str, Command] = {
        "`illuminance`": [sedris, "illuminance", scene, "--points", "-", "--format", "jsonl"],
        "`rtrace -n 2`": [programs / "rtrace", *RTRACE, octree],
    }
    ours, theirs = (output.read_text().splitlines() for output in compare(commands, runs, folder, points))
    pairs = [(json.loads(a)["lux"], float(b.split()[0])) for a, b in zip(ours, theirs, strict=True)]
    agreed = sum(abs(a - b) <= 0.005 * b + 1e-6 for a, b in pairs)
    print(f"\nThey agree to 0.5% at {agreed / count:.2%} of the points.")


def forest(sedris: Path, runs: int, folder: Path, trees: int = 200_000) -> None:
    """Instances of one tree of 500 triangles, each turned and scaled."""
    dice, reach = random.Random(18023), round(5 * math.sqrt(trees))

    def leaf() -> list[Point]:
        x, y, z = dice.uniform(-2, 2), dice.uniform(-2, 2), dice.uniform(3, 9)
        return [(x + dice.uniform(-0.4, 0.4), y + dice.uniform(-0.4, 0.4), z + dice.random()) for _ in range(3)]

    def instance() -> str:
        angle, size = dice.uniform(0, math.tau), dice.uniform(0.7, 1.4)
        c, s = size * math.cos(angle), size * math.sin(angle)
        x, y = dice.uniform(-reach, reach), dice.uniform(-reach, reach)
        matrix = [c, -s, 0, x, s, c, 0, y, 0, 0, size, 0, 0, 0, 0, 1]
        return f"Geometry Model Instance {{ -> @tree; LSR Transformation {{ Local 4x4({matrix}) }} }}\n"

    tree = "".join(polygon(leaf()) for _ in range(500))
    ground = polygon(square(0, 0, reach, 0)) + "".join(lamp(*it) for it in lamps(dice, 0.5 * reach, 4))
    scene, points = folder / "forest.drm", folder / "points"
    scene.write_text(
        'drm 1\nTransmittal Root { Model Library { Model(name: "tree") { Geometry Model @tree {\n'
        f"Union Of Primitive Geometry {{ {tree} }} }} }} }}\n"
        f"Environment Root {{ Union Of Geometry Hierarchy {{ Union Of Primitive Geometry {{ {ground} }}\n"
        f"{''.join(instance() for _ in range(trees))} }} }} }}"
    )
    print(f"\n`forest`: {trees:,} trees, 4 lamps and {write_points(points, reach, 15):,} points.\n")
    command: Command = [sedris, "illuminance", scene, "--points", points, "--format", "jsonl"]
    compare({"`illuminance`": command}, runs, folder)
