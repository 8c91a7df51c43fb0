"""Time `sedris extract` and `sedris find` on one union of features, at two sizes."""

import random
from collections.abc import Iterator
from pathlib import Path

import scenes
from timing import measure

FRAME = "(srf_parameters_info: (rt_code: WGS_1984_IDENTITY, value: INSTANCE(GEODETIC_WGS_1984)))"


def land(count: int) -> Iterator[str]:
    """Towers and roads in turn. Each has an attribute of its own, and inherits another."""
    dice = random.Random(1)

    def location() -> str:
        return f"CD 3D Location({dice.uniform(10, 11):.6f}, {dice.uniform(50, 51):.6f}, 0)"

    yield f"drm 1\nTransmittal Root {{ Environment Root(srf_context_info: {FRAME}) {{ Union Of Features {{"
    yield "Property Value(meaning: ATTRIBUTE(MAN_MADE), apply_property_inheritance: true, value: BOOLEAN(true))"
    for index in range(count):
        value = f"value: REAL(unit: METRE, value: SINGLE_VALUE({dice.randint(1, 100)}))"
        if index % 2:
            yield f"Linear Feature {{ Classification Data(ROAD); Property Value(meaning: ATTRIBUTE(WIDTH), {value})"
            yield f"[Edge Direction(true)] <-> @t{index} }}"
        else:
            yield f"Point Feature {{ Classification Data(TOWER); <-> @t{index}"
            yield f"Property Value(meaning: ATTRIBUTE(HEIGHT_ABOVE_SURFACE_LEVEL), {value}) }}"
    yield "Union Of Feature Topology(ZERO) {"
    for index in range(count):
        if index % 2:
            ends = f"[Edge Direction(true)] <-> @t{index - 1}; [Edge Direction(false)] <-> @t{max(index - 3, 0)}"
            yield f"Feature Edge @t{index} {{ {ends}; {location()} }}"
        else:
            yield f"Feature Node @t{index} {{ {location()} }}"
    yield "} } } }"


def union(sedris: Path, runs: int, folder: Path, count: int = 1_000_000) -> None:
    """With a tenth of the features, each should take about as long."""
    print("\n| Features | Command | Seconds | µs a feature | Bytes a feature |\n|--:|---|--:|--:|--:|")
    for size in (count // 10, count):
        place = folder / str(size)
        place.mkdir()
        root, out = scenes.save_as_stf(sedris, land(size), place), place / "features.geojson"
        commands: dict[str, list[str | Path]] = {
            "`info`": ["info", root],
            "`extract` to GeoJSON": ["extract", root, "-o", out],
            "`find --where`": ["find", root, "--where", "HEIGHT_ABOVE_SURFACE_LEVEL > 30", "--format", "jsonl"],
        }
        for title, arguments in commands.items():
            results = []
            for _ in range(runs):
                if out in arguments:
                    out.unlink(missing_ok=True)
                results.append(measure([sedris, *arguments], place / "output"))
            seconds, peak = min(it[0] for it in results), max(it[1] for it in results)
            figures = f"{seconds:.3f} | {1e6 * seconds / size:.2f} | {peak / size:.0f}"
            print(f"| {size:,} | {title} | {figures} |", flush=True)
        with out.open() as lines:
            written = sum(line.startswith('{"type":"Feature",') for line in lines)
        if written != size:
            raise SystemExit(f"{written:,} of {size:,} features were written")
