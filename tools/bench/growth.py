#!/usr/bin/env python3
"""Print, in the text form, a scene on which a careless algorithm takes quadratic time.

    growth.py circuits 50000 > circuits.drm
"""

import argparse
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import lamps
import scenes
from scenes import COLOURS, Point, location, polygon
from shadows import square
from timing import Command, measure

Shape = Callable[[int], Iterator[str]]

ENDLESS = 3.4e38  # the radius that stands for no range
PLAIN = "geometry_present: ENVIRONMENT_ROOT, colours_present: true"
MODELLED = "geometry_present: ENVIRONMENT_ROOT_AND_MODELS, models_present: true, colours_present: true"


def face(corners: Iterable[Point]) -> str:
    return polygon([location(corner) for corner in corners])


def scattered(count: int, side: float) -> Iterator[tuple[float, float]]:
    dice = random.Random(count)
    return ((round(dice.uniform(0, side), 2), round(dice.uniform(0, side), 2)) for _ in range(count))


def lamp(x: float, y: float, radius: float = 25, fields: str = "", more: str = "") -> str:
    head = f"Positional Light(radius: {radius}, quadratic_attenuation_factor: 0.01{fields})"
    return f"{head} {{ {COLOURS}; {location((x, y, 8))}; {more} }}"


def ground(count: int, side: float) -> Iterator[str]:
    across = math.isqrt(count)
    steps = [(step + 0.5) * side / across for step in range(across)]
    return (face(square(x, y, side / across / 2, 0)) for y in steps for x in steps)


def union(*parts: Iterable[str], kind: str = "Primitive Geometry") -> Iterator[str]:
    yield f"Union Of {kind} {{ Presentation Domain([OTW])"
    for part in parts:
        yield from part
    yield "}"


def world(side: float, content: Iterable[str], model: str = "", variables: Iterable[str] = ()) -> Iterator[str]:
    """`variables` are the labels of those in the content."""
    yield f"Transmittal Summary({MODELLED if model else PLAIN})"
    if model:
        yield f'Model Library {{ Model(name: "model") {{ {model} }} }}'
    yield f"Environment Root {{ Spatial Extent {{ {location((-9, -9, -9))}; {location((side + 9, side + 9, 9))} }}"
    if links := "; ".join(f"<-> @{label}" for label in variables):
        yield f"Interface Template {{ {links} }}"
    yield from content
    yield "}"


def circuits(count: int) -> Iterator[str]:
    """Each ten lamps have a Variable of their own."""
    side = 30 * math.sqrt(count)

    def switched(number: int, x: float, y: float) -> str:
        label = f"c{number // 10}"
        variable = f"@{label}" if number % 10 else lamps.switch(label, label)
        return lamp(x, y, more=f"Light Source Control Link {{ {variable} }}")

    lights = (switched(number, *at) for number, at in enumerate(scattered(count, side)))
    return world(side, union(ground(count, side), lights), variables=(f"c{n}" for n in range(-(-count // 10))))


def posts(count: int, radius: float) -> Iterator[str]:
    """As many lamps as squares of ground."""
    side = 30 * math.sqrt(count)
    return world(side, union(ground(count, side), (lamp(*at, radius) for at in scattered(count, side))))


def field(count: int) -> Iterator[str]:
    """One polygon lies under all the lamps."""
    side = 40 * math.sqrt(count)
    return world(side, union(ground(1, side), (lamp(*at) for at in scattered(count, side))))


def far(count: int) -> Iterator[str]:
    """For each 200 squares there is a lamp without a range."""
    side = 10 * math.sqrt(count)
    return world(side, union(ground(count, side), (lamp(*at, ENDLESS) for at in scattered(count // 200, side))))


def star(count: int) -> Iterator[str]:
    """One polygon has long, thin spikes."""
    dice = random.Random(count)
    polar = ((dice.uniform(300, 600) if n % 2 else 900, math.tau * n / count) for n in range(count))
    outline = face((1000 + radius * math.cos(angle), 1000 + radius * math.sin(angle), 0) for radius, angle in polar)
    return world(2000, union([outline.replace("{", "(polygon_flags: [CONCAVE]) {", 1), lamp(1000, 1000)]))


def rooms(count: int) -> Iterator[str]:
    """Each has a floor, and a lamp that overrides the others."""
    side, fields = 30 * math.sqrt(count), ", apply_to_children: true, override_positional_lights: true"
    parts = (union([face(square(x, y, 2, 0)), lamp(x, y, 12, fields)]) for x, y in scattered(count, side))
    return world(side, union(*parts, kind="Geometry Hierarchy"))


def instances(count: int, parts: Iterable[str]) -> Iterator[str]:
    """A Model stands on level ground. The scene's Variable `night` is bound to its own, `on`."""
    side, content = 30 * math.sqrt(count), "\n".join(union(parts))
    model = f"Interface Template {{ <-> @on }}; Geometry Model @model {{ {content} }}"
    placed = (
        lamps.instance("model", x, y, "@night" if number else lamps.switch("night", "night"))
        for number, (x, y) in enumerate(scattered(count, side))
    )
    return world(side, union(union(ground(count, side)), placed, kind="Geometry Hierarchy"), model, ["night"])


def switched(count: int, depth: int = 0, faces: int = 2) -> Iterator[str]:
    """Each instance has a cone of faces, and a lamp whose switch is an Expression of that depth."""
    negation = "Predefined Function(value_type: BOOLEAN, function: NOT) {\n"
    link = f"Light Source Control Link {{ {negation * depth}{lamps.switch('on', 'on')}{'}' * depth} }}"
    rim = [(math.cos(step), math.sin(step), 0.0) for step in range(faces + 1)]
    return instances(count, [*(face([a, b, (0, 0, 7)]) for a, b in pairwise(rim)), lamp(0, 0, more=link)])


SHAPES: dict[str, Shape] = {
    "circuits": circuits,
    "ranged": lambda count: posts(count, 25),
    "rangeless": lambda count: posts(count, ENDLESS),
    "field": field,
    "far": far,
    "star": star,
    "rooms": rooms,
    "switched": switched,
    "expression": lambda count: switched(count, depth=count // 20 * 2),
    "trees": lambda count: switched(count, faces=500),
}

NIGHT = ["--set", "night=true"]
# The shape, its greater size, and a command without its input. An output is named by its extension.
CASES: list[tuple[str, int, list[str]]] = [
    ("circuits", 50_000, ["lint"]),
    ("ranged", 200_000, ["lint"]),
    ("rangeless", 200_000, ["lint"]),
    ("ranged", 200_000, ["lights", "--summary"]),
    ("rangeless", 200_000, ["lights", "--summary"]),
    ("star", 100_000, ["lint"]),
    ("expression", 100_000, ["lights", "--summary", *NIGHT]),
    ("rooms", 20_000, ["convert", ".scene", "--force"]),
    ("switched", 50_000, ["view", "-o", ".html", *NIGHT]),
    ("field", 50_000, ["view", "-o", ".png"]),
    ("far", 100_000, ["view", "-o", ".png"]),
    ("trees", 200_000, ["view", "-o", ".png", *NIGHT]),
    ("trees", 200_000, ["view", "-o", ".png", "--region", "0,0,200,200", *NIGHT]),
]


def table(sedris: Path, runs: int, folder: Path, fraction: int = 1) -> None:
    """Time each case at a tenth of its size and at all of it, both divided by `fraction`."""

    def stored(shape: str, count: int) -> Path:
        place = folder / f"{shape}-{count}"
        if not place.exists():
            place.mkdir()
            scenes.save_as_stf(sedris, scenes.transmittal(shape, SHAPES[shape](count)), place)
        return place / "generated.stf"

    def best(root: Path, name: str, *rest: str) -> tuple[float, int]:
        def once() -> tuple[float, int]:
            # A side file that is there already would not be written again.
            with tempfile.TemporaryDirectory(dir=folder) as fresh:
                given: Command = [Path(fresh, f"out{it}") if it.startswith(".") else it for it in rest]
                return measure([sedris, name, root, *given], folder / "output")

        return min(once() for _ in range(runs))

    print("\n| Shape | Size | Command | Seconds at a tenth | Seconds | Growth | Peak MB |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for shape, size, command in CASES:
        size //= fraction
        (tenth, _), (whole, peak) = (best(stored(shape, count), *command) for count in (size // 10, size))
        title = " ".join(word for word in command if word not in (*NIGHT, "--force", "-o"))
        figures = f"{tenth:.2f} | {whole:.2f} | {whole / tenth:.1f} | {peak / 1e6:.0f}"
        print(f"| `{shape}` | {size:,} | `{title}` | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    lines = scenes.transmittal(arguments.shape, SHAPES[arguments.shape](arguments.count))
    sys.stdout.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    main()
