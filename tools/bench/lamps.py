#!/usr/bin/env python3
"""Print a town of lamp posts in the text form. The Variable `night` switches its lamps.

    lamps.py 50000 > lamps.drm
"""

import argparse
import math
import sys
from collections.abc import Iterator
from pathlib import Path

import scenes
from scenes import COLOURS, TILE, Point, location, polygon
from shadows import square
from timing import Command, compare

LAMPS = 50_000
ROW = 10  # lamps along each side of a tile
SPACING = TILE / ROW  # metres
PLOTS = 5  # squares of ground along each side of a tile

LAW = "radius: 24, quadratic_attenuation_factor: 0.01"
DOWNWARDS = """Lobe Data(horizontal_width: 2.2, vertical_width: 1.8) {
  Reference Vector(unit_vector: [0, 0, -1], vector_type: LIGHT_DIRECTION)
  Reference Vector(unit_vector: [0, 1, 0], vector_type: VERTICAL_AXIS)
}"""
# For each Model, its light and what else that needs.
LIGHTS = {
    "globe": (f"Positional Light({LAW})", ""),
    "spot": (f"Spot Light({LAW}, horizontal_drop_off_rate: 0.5, vertical_drop_off_rate: 0.5)", DOWNWARDS),
}
POST: list[Point] = [(0.1, 0, 0), (-0.1, 0, 0), (-0.1, 0, 8), (0.1, 0, 8)]
ARM: list[Point] = [(-0.1, 0, 8), (0.1, 0, 8), (0.1, 2, 8), (-0.1, 2, 8)]


def switch(label: str, name: str) -> str:
    return f'Variable @{label}(name: "{name}", meaning: VARIABLE(LIGHT_SOURCE_ACTIVE), value_type: BOOLEAN)'


def surfaces(classification: str, faces: list[list[Point]], more: str = "") -> str:
    grey = "{ RGB Colour(0.5, 0.5, 0.5) }"
    return f"""Union Of Primitive Geometry(union_reason: CLASSIFIED_OBJECT) {{
      Classification Data({classification}); Presentation Domain([OTW])
      Inline Colour {{ Primitive Colour {{ Ambient Colour {grey}; Diffuse Colour {grey} }} }}
      {"; ".join(polygon([location(corner) for corner in face]) for face in faces)}
      {more}
    }}"""


def model(name: str) -> str:
    head, lobe = LIGHTS[name]
    link = f"Light Source Control Link {{ {switch(f'{name}_on', 'on')} }}"
    light = f"{head} {{ {COLOURS}; {location((0, 2, 7.9))}; {link}\n{lobe} }}"
    return f"""Model(name: "{name}") {{
      Interface Template {{ <-> @{name}_on }}
      Geometry Model @{name} {{ {surfaces("STREET_LAMP", [POST, ARM], light)} }}
    }}"""


def instance(name: str, x: float, y: float, night: str) -> str:
    place = f"Translation(axis: U, translation_amount: {x}); Translation(axis: V, translation_amount: {y})"
    argument = f"[Model Instance Template Index(1)] {night}"
    return f"Geometry Model Instance {{ -> @{name}; LSR Transformation {{ {place} }}; {argument} }}"


def town(lamps: int) -> Iterator[str]:
    """Level tiles, filled in turn with rows of lamps. Every fourth lamp is a spot."""
    tiles = math.ceil(math.sqrt(lamps) / ROW)
    numbers = iter(range(lamps))

    def tile(east: int, north: int) -> Iterator[str]:
        def centres(count: int) -> list[tuple[float, float]]:
            steps = [(step + 0.5) * TILE / count for step in range(count)]
            return [(east + x, north + y) for y in steps for x in steps]

        yield "Union Of Geometry Hierarchy {"
        yield surfaces("TERRAIN", [square(x, y, TILE / PLOTS / 2, 0) for x, y in centres(PLOTS)])
        for (x, y), number in zip(centres(ROW), numbers, strict=False):
            night = "@night" if number else switch("night", "night")
            yield instance("globe" if number % 4 else "spot", x, y, night)
        yield "}"

    content = "geometry_present: ENVIRONMENT_ROOT_AND_MODELS, models_present: true, colours_present: true"
    yield f"Transmittal Summary({content})"
    yield "Model Library {"
    yield from map(model, LIGHTS)
    yield "}"
    yield "Environment Root {"
    yield f"Spatial Extent {{ {location((0, 0, 0))}; {location((tiles * TILE, tiles * TILE, 8))} }}"
    yield "Interface Template { <-> @night }"
    yield from scenes.tiled(tiles, tile)
    yield "}"


def scene(lamps: int) -> Iterator[str]:
    return scenes.transmittal(f"town of {lamps:,} lamps", town(lamps))


def page(sedris: Path, runs: int, folder: Path, lamps: int = LAMPS) -> None:
    """Time `view` beside `lights --summary`, and weigh its page."""
    root, html = scenes.save_as_stf(sedris, scene(lamps), folder), folder / "lamps.html"
    print(f"\n`lamps`: {lamps:,} lamp posts.\n")
    commands: dict[str, Command] = {
        "`lights --summary`": [sedris, "lights", root, "--summary", "--set", "night=true"],
        "`view`, a page": [sedris, "view", root, "-o", html, "--set", "night=true"],
    }
    compare(commands, runs, folder)
    print(f"\nThe page is {html.stat().st_size / 1e6:.1f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lamps", type=int, nargs="?", default=LAMPS)
    sys.stdout.writelines(f"{line}\n" for line in scene(parser.parse_args().lamps))


if __name__ == "__main__":
    main()
