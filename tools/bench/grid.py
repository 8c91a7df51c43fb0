"""An elevation grid, by default the size of a one-degree tile with a post every arc second."""

import json
import math
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

import scenes
from timing import Command, compare

SIDE = 3601
SPACING = 30  # metres
EAST, NORTH = 450_000, 5_200_000
FRAME = """srf_context_info: (srf_parameters_info: (rt_code: WGS_1984_IDENTITY, value: SET(
  orm_code: WGS_1984, srfs_code_info: UNIVERSAL_TRANSVERSE_MERCATOR(ZONE_32_NORTHERN_HEMISPHERE))))"""


def location(offset: int) -> str:
    return f"TM Augmented 3D Location({EAST + offset}, {NORTH + offset}, 0)"


def axis(coordinate: str, side: int) -> str:
    return f"""Regular Axis(axis_type: SPATIAL_LINEAR_{coordinate}_COORDINATE, axis_value_count: {side},
      value_unit: METRE, interpolation_type: LINEAR, axis_alignment: LOWER,
      first_value: LONG_FLOAT(0), spacing: LONG_FLOAT({SPACING}), spacing_type: ARITHMETIC)"""


def hills(side: int) -> Iterator[str]:
    """Rough hills, stored from south to north within each easting, so that a raster must transpose them."""
    chance, waves = random.Random(18023), [math.sin(post / 90) for post in range(side)]
    yield "Transmittal Summary(geometry_present: ENVIRONMENT_ROOT, data_tables_present: ENVIRONMENT_ROOT)"
    yield f"""Environment Root({FRAME}) {{
      Spatial Extent {{ {location(0)}; {location(side * SPACING)} }}
      Property Grid Hook Point {{ {location(0)}
        Property Grid(location_index: [0, 0], data_present: true, relative_to_hook_point: true, {FRAME}) {{
          Classification Data(TERRAIN_ELEVATION_PROPERTY_SET)
          {axis("PRIMARY", side)}; {axis("SECONDARY", side)}
          Table Property Description(
            meaning: ATTRIBUTE(TERRAIN_ELEVATION), value_unit: METRE, value_type: SINGLE_LONG_FLOAT)
          column ["""
    for across in waves:
        yield "".join(f"{500 + 300 * across * along + 4 * chance.random():.1f}, " for along in waves)
    yield "] } } }"


def geotiff(sedris: Path, runs: int, folder: Path, side: int = SIDE) -> None:
    """Time `extract` to GeoTIFF beside `lint`."""
    root = scenes.save_as_stf(sedris, scenes.transmittal("hills", hills(side)), folder)
    listing = json.loads(subprocess.check_output([sedris, "extract", root, "--format", "json"]))
    extract: Command = [sedris, "extract", root, "--object", listing["grids"][0]["id"]]
    print(f"\n`grid`: {side:,} by {side:,} posts, which are {8 * side * side / 1e6:.0f} MB raw.\n")
    commands: dict[str, Command] = {
        "`lint`": [sedris, "lint", root],
        "`extract` to GeoTIFF": [*extract, "-o", folder / "hills.tif", "--force"],
    }
    compare(commands, runs, folder)
