#!/usr/bin/env python3
"""Print a seeded benchmark scene in the text form.

    scenes.py city 22 | sedris convert - city.stf --from drm
"""

import argparse
import math
import random
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Point = tuple[float, float, float]
Content = Callable[[int, int], Iterable[str]]  # the lines of a tile, from its south-west corner

TILE = 320  # metres
CELLS = 32  # along each side of a tile, with two triangles in each
LAMPS_PER_TILE = 1000  # in the geodetic scene

METADATA = """
Identification(abstract: "A generated benchmark scene.") {
  Citation(title: "Benchmark") { Absolute Time @date(time_significance: CREATION_DATE, time_value: DATE_Y(2026)) }
  Keywords(keyword_array: ["benchmark"], type: THEME)
  [Role Data(POINT_OF_CONTACT)] Responsible Party(
    organization_name: "Example Organisation",
    contact_information: (address: (delivery_point: ["1 Example Street"], country: "usa", email_address: ["data@example.org"])),
  )
  Security Constraints(classification: UNCLASSIFIED)
}
Data Quality(fictional: true)
@date
"""
COLOURS = (
    "Ambient Colour { RGB Colour(0.1, 0.1, 0.1) }; Diffuse Colour { RGB Colour(1, 0.9, 0.7) };"
    " Specular Colour { RGB Colour(1, 1, 1) }"
)
WGS_1984 = "srf_parameters_info: (rt_code: WGS_1984_IDENTITY, value: INSTANCE(GEODETIC_WGS_1984))"


def location(point: Point, frame: str = "LSR") -> str:
    return "{} 3D Location({!r}, {!r}, {!r})".format(frame, *point)


def polygon(corners: list[str]) -> str:
    return "Polygon { " + "; ".join(f"Vertex {{ {corner} }}" for corner in corners) + " }"


def ground(x: float, y: float) -> float:
    return 12 * math.sin(x / 170) * math.cos(y / 230) + 3 * math.sin(x / 41 + y / 59)


def light(dice: random.Random, at: Point) -> str:
    """A quarter are spots; 30% are scoped, 5% off and 1% overriding."""
    flags = [("apply_to_children", 0.3), ("active_light_value", 0.95), ("override_positional_lights", 0.01)]
    fields = ", ".join(f"{name}: {str(dice.random() < share).lower()}" for name, share in flags)
    fields += f", radius: {dice.uniform(20, 50):.2f}, quadratic_attenuation_factor: 0.01"
    if dice.random() >= 0.25:
        return f"Positional Light({fields}) {{ {COLOURS}; {location(at)} }}"
    return f"""Spot Light({fields}, horizontal_drop_off_rate: 0.5, vertical_drop_off_rate: 0.5) {{
      {COLOURS}; {location(at)}
      Lobe Data(horizontal_width: {dice.uniform(1, 2.4):.3f}, vertical_width: {dice.uniform(1, 2.4):.3f}) {{
        Reference Vector(unit_vector: [0, 0, -1], vector_type: LIGHT_DIRECTION)
        Reference Vector(unit_vector: [0, 1, 0], vector_type: VERTICAL_AXIS)
      }}
    }}"""


def terrain(east: int, north: int, place: Callable[[Point], str]) -> Iterator[str]:
    """The triangles of one tile. They share no Vertex."""
    steps = [step * TILE / CELLS for step in range(CELLS + 1)]
    grid = [[place((east + x, north + y, ground(east + x, north + y))) for x in steps] for y in steps]
    for near, far in zip(grid, grid[1:]):
        for cell in range(CELLS):
            yield polygon([near[cell], near[cell + 1], far[cell + 1]])
            yield polygon([near[cell], far[cell + 1], far[cell]])


def tiled(tiles: int, content: Content) -> Iterator[str]:
    yield "Union Of Geometry Hierarchy {"
    for row in range(tiles):
        yield "Union Of Geometry Hierarchy {"
        for column in range(tiles):
            yield from content(column * TILE, row * TILE)
        yield "}"
    yield "}"


def city(tiles: int, lights: int, dice: random.Random, more: Content = lambda east, north: ()) -> Iterator[str]:
    """Rolling terrain in a local frame, with `lights` lights and `more` components on each tile."""

    def tile(east: int, north: int) -> Iterator[str]:
        yield "Union Of Primitive Geometry {"
        yield from terrain(east, north, location)
        for _ in range(lights):
            x, y = east + dice.uniform(0, TILE), north + dice.uniform(0, TILE)
            yield light(dice, (x, y, ground(x, y) + dice.uniform(6, 12)))
        yield from more(east, north)
        yield "}"

    yield "Transmittal Summary(geometry_present: ENVIRONMENT_ROOT, colours_present: true)"
    yield "Environment Root {"
    yield f"Spatial Extent {{ {location((0, 0, -100))}; {location((tiles * TILE, tiles * TILE, 100))} }}"
    yield from tiled(tiles, tile)
    yield "}"


def geodetic(tiles: int, lights: int, dice: random.Random) -> Iterator[str]:
    """The same terrain in longitude and latitude, with many instances of two posts, one of them lit."""

    def place(point: Point) -> str:
        return location((8 + point[0] / 75_000, 47 + point[1] / 111_000, point[2]), "CD")

    def tile(east: int, north: int) -> Iterator[str]:
        yield "Union Of Primitive Geometry {"
        yield from terrain(east, north, place)
        yield "}"
        for number in range(LAMPS_PER_TILE):
            x, y = east + dice.uniform(0, TILE), north + dice.uniform(0, TILE)
            model = "lamp" if number < lights else "post"
            yield f"Geometry Model Instance {{ -> @{model}; World Transformation {{ {place((x, y, ground(x, y)))} }} }}"

    post = polygon([location(corner) for corner in [(-0.1, 0, 0), (0.1, 0, 0), (0.1, 0, 8), (-0.1, 0, 8)]])
    lamp = f"Positional Light(radius: 30, quadratic_attenuation_factor: 0.01) {{ {COLOURS}; {location((0, 1, 8))} }}"
    yield "Transmittal Summary(geometry_present: ENVIRONMENT_ROOT_AND_MODELS, models_present: true, colours_present: true)"
    yield "Model Library {"
    for name, parts in [("post", post), ("lamp", f"{post}; {lamp}")]:
        yield f'Model(name: "{name}") {{ Geometry Model @{name} {{ Union Of Primitive Geometry {{ {parts} }} }} }}'
    yield "}"
    yield f"Environment Root(srf_context_info: ({WGS_1984})) {{"
    yield f"Spatial Extent {{ {place((-10, -10, -100))}; {place((tiles * TILE + 10, tiles * TILE + 10, 100))} }}"
    yield from tiled(tiles, tile)
    yield "}"


SHAPES: dict[str, Callable[[int, int, random.Random], Iterator[str]]] = {"city": city, "geodetic": geodetic}


def transmittal(name: str, content: Iterable[str]) -> Iterator[str]:
    """The lines of a whole file."""
    yield f'drm 1\nTransmittal Root(name: "{name}") {{{METADATA}'
    yield from content
    yield "}"


def scene(shape: str, tiles: int, lights: int = 20, seed: int = 18023) -> Iterator[str]:
    return transmittal(f"{shape} of {tiles} by {tiles} tiles", SHAPES[shape](tiles, lights, random.Random(seed)))


def save_as_stf(sedris: Path, lines: Iterable[str], folder: Path) -> Path:
    """Gives the root file."""
    text, root = folder / "generated.drm", folder / "generated.stf"
    with text.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    subprocess.run([sedris, "convert", text, root], check=True)
    text.unlink()
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("tiles", type=int, help="along each side; a tile is about 14,500 objects")
    parser.add_argument("--lights", type=int, default=20, help="on each tile")
    parser.add_argument("--seed", type=int, default=18023)
    sys.stdout.writelines(f"{line}\n" for line in scene(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
