"""Time `sedris light-points` for one eye, beside `lights --summary` on the same file."""

import json
import math
import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import scenes
from scenes import TILE, Point, ground, location
from shadows import building
from timing import Command, compare

# On each tile, so that 22 by 22 have a million polygons and 100,000 light points.
BUILDINGS = 16
POINTS = 207

COLOURS = ["1, 1, 1", "1, 0, 0", "0, 1, 0", "1, 0.75, 0"]
BEHAVIOURS = [
    "Cone Directional Light(plane_angular_offset: 0, minimum_colour_intensity: 0)",
    "Pyramid Directional Light(minimum_colour_intensity: 0)",
]


def light_point(dice: random.Random, at: Point) -> str:
    """It shares nothing with another, and its level lobe is wide enough to take in most eyes."""
    bearing = dice.uniform(0, math.tau)
    return f"""Point {{
      {location(at)}
      Inline Colour(colour_mapping: [PRIMARY_LIGHT_RENDERING_BEHAVIOUR]) {{
        Primitive Colour {{ Emissive Colour {{ RGB Colour({dice.choice(COLOURS)}) }} }}
      }}
      Light Rendering Properties(
        display_type: RASTER, light_diameter: 2, light_extinguishing_range: 0,
        candela_value: {dice.randint(50, 20_000)},
      ) {{
        {dice.choice(BEHAVIOURS)} {{
          {location((0, 0, 0))}
          Lobe Data(horizontal_width: {dice.uniform(3.5, 6):.3f}, vertical_width: {dice.uniform(1.5, 3):.3f}) {{
            Reference Vector(unit_vector: [{math.cos(bearing)}, {math.sin(bearing)}, 0], vector_type: LIGHT_DIRECTION)
            Reference Vector(unit_vector: [0, 0, 1], vector_type: VERTICAL_AXIS)
          }}
        }}
      }}
    }}"""


def district(dice: random.Random, east: int, north: int) -> Iterator[str]:
    """The buildings of one tile, and the light points between them."""

    def somewhere(margin: float) -> tuple[float, float]:
        return east + dice.uniform(margin, TILE - margin), north + dice.uniform(margin, TILE - margin)

    yield "Presentation Domain([OTW])"
    plots = [(*somewhere(15), dice.uniform(5, 15)) for _ in range(BUILDINGS)]
    for x, y, half in plots:
        footing = ground(x, y) - 4  # below the lowest ground of a sloping plot
        for face in building(x, y, half, dice.uniform(12, 30)):
            yield scenes.polygon([location((u, v, footing + w)) for u, v, w in face])
    for _ in range(POINTS):
        x, y = somewhere(0)
        while any(max(abs(x - u), abs(y - v)) < half + 1 for u, v, half in plots):
            x, y = somewhere(0)
        yield light_point(dice, (x, y, ground(x, y) + dice.uniform(1, 10)))


def city(sedris: Path, runs: int, folder: Path, tiles: int = 22, lights: int = 20) -> None:
    """The shape `city` with buildings and light points, seen from 500 m west of it and 300 m up."""
    dice = random.Random(18023)
    content = scenes.city(tiles, lights, dice, partial(district, dice))
    root = scenes.save_as_stf(sedris, scenes.transmittal("light points", content), folder)
    polygons = tiles**2 * (2 * scenes.CELLS**2 + 5 * BUILDINGS)
    print(f"\n`points`: {polygons:,} polygons and {tiles**2 * lights:,} Light Sources.\n")
    look: Command = [sedris, "light-points", root, f"--eye=-500,{tiles * TILE / 2},300"]
    commands: dict[str, Command] = {
        "`lights --summary`": [sedris, "lights", root, "--summary"],
        "`light-points --eye`": look,
        "`light-points --eye --format jsonl`": [*look, "--format", "jsonl"],
    }
    rows = compare(commands, runs, folder)[-1].read_text().splitlines()
    reasons = Counter(json.loads(row)["reason"] for row in rows)
    counts = ", ".join(f"{count:,} are `{reason}`" for reason, count in reasons.most_common())
    print(f"\nOf the {len(rows):,} light points, {counts}.")
