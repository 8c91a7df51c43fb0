"""Writes tests/data/frames/proj.tsv: coordinates in many frames, and where PROJ puts them.

    pip install pyproj
    python3 tools/frames/proj_values.py > tests/data/frames/proj.tsv

Standard frames are given to PROJ by EPSG code, so the project's own SRM tables are checked too.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import atan2, degrees, radians

from pyproj import CRS, Geod, Proj, Transformer

Pair = tuple[float, float]

ELLIPSOIDS: dict[str, str] = {
    "WGS_1984": "+ellps=WGS84",
    "N_AM_1927": "+ellps=clrk66",
    "OSGB_1936": "+ellps=airy",
    "MARS_2000": "+a=3396190 +rf=169.894",
    "MARS_SPHERE_2000": "+R=3389500",
}


@dataclass(frozen=True)
class Case:
    """A frame in the text form, and places in it as degrees east and north."""

    frame: str
    ellipsoid: str
    places: list[Pair]
    project: Callable[[float, float], Pair]
    grid_north: Callable[[float, float], float] = lambda _east, _north: 0.0
    units: str = "linear_unit: METRE"
    per_metre: float = 1.0
    is_map: bool = True


def projected(frame: str, ellipsoid: str, proj: Proj, places: list[Pair]) -> Case:
    def grid_north(east: float, north: float) -> float:
        below, above = proj(east, north - 1e-3), proj(east, north + 1e-3)
        return degrees(atan2(below[0] - above[0], above[1] - below[1]))

    return Case(frame, ellipsoid, places, proj, grid_north)


def template(name: str, orm: str, **parameters: float | str) -> str:
    fields = ", ".join(
        f"{key}: {radians(float(value)) if 'itude' in key else value}"
        for key, value in parameters.items()
    )
    return f"TEMPLATE(orm_code: {orm}, parameters: {name}({fields or 0}))"


def custom(name: str, orm: str, proj: str, places: list[Pair], **parameters: float | str) -> Case:
    frame = template(name, orm, false_easting=30000, false_northing=-7000, **parameters)
    definition = f"+proj={proj} +x_0=30000 +y_0=-7000 {ELLIPSOIDS[orm]}"
    return projected(frame, ELLIPSOIDS[orm], Proj(definition), places)


def epsg(frame: str, code: int, *places: Pair) -> Case:
    crs = CRS.from_epsg(code)
    shape = f"+a={crs.ellipsoid.semi_major_metre} +rf={crs.ellipsoid.inverse_flattening}"
    # Longitudes count from the ORM's own prime meridian.
    terms = [term for term in Proj(crs).srs.split() if not term.startswith("+pm")]
    return projected(frame, shape, Proj(" ".join(terms)), list(places))


def member(orm: str, name: str) -> str:
    return f"SET(orm_code: {orm}, srfs_code_info: {name})"


def in_feet(case: Case) -> Case:
    return replace(case, units="linear_unit: FOOT", per_metre=1 / 0.3048)


def equidistant(orm: str, places: list[Pair]) -> Case:
    """PROJ's geodesic along the meridian gives the northing."""
    geod = CRS(f"+proj=longlat {ELLIPSOIDS[orm]}").get_geod()

    def project(east: float, north: float) -> Pair:
        arc = geod.inv(0, 0, 0, north)[2] * (1 if north > 0 else -1)
        return geod.a * 0.8 * radians(east - 10) + 500, arc - 900

    frame = template("EQUIDISTANT_CYLINDRICAL", orm, origin_longitude=10, central_scale=0.8,
                     false_easting=500, false_northing=-900)
    return Case(frame, ELLIPSOIDS[orm], places, project)


def oblique(crossing: float, azimuth: float, places: list[Pair]) -> Case:
    """The central line crosses the equator at this longitude and azimuth."""
    geod = Geod(a=3389500, b=3389500)
    first, second = (geod.fwd(crossing, 0, azimuth, far) for far in (1e6, 3e6))
    gamma = 90 if azimuth > 0 else -90  # Easting runs eastwards along the line.
    proj = f"omerc +lat_0=0 +lonc={crossing} +alpha={azimuth} +gamma={gamma} +k_0=0.99"
    return custom("OBLIQUE_MERCATOR_SPHERICAL", "MARS_SPHERE_2000", proj, places,
                  longitude1=first[0], latitude1=first[1], longitude2=second[0],
                  latitude2=second[1], central_scale=0.99)


def cases() -> Iterator[Case]:
    world: list[Pair] = [(4.3, 60.2), (-122.4, 37.6), (151.2, -33.9), (-70, -80), (9, 1e-6)]
    for orm, shape in ELLIPSOIDS.items():
        geodetic = Case(template("CELESTIODETIC", orm), shape, world, lambda x, y: (x, y), is_map=False)
        yield geodetic
        yield custom("MERCATOR", orm, "merc +lon_0=100 +k_0=0.97", world,
                     origin_longitude=100, central_scale=0.97)
        yield custom("TRANSVERSE_MERCATOR", orm, "tmerc +lon_0=170 +lat_0=-20 +k_0=0.9999",
                     [(171, -21), (-175, -10), (135, 5), (150, -70), (172, 80), (171, 1e-3)],
                     origin_longitude=170, origin_latitude=-20, central_scale=0.9999)
        yield custom("LAMBERT_CONFORMAL_CONIC", orm, "lcc +lon_0=135 +lat_0=-32 +lat_1=-28 +lat_2=-36",
                     [(136, -31), (60, -70), (-170, 10)],
                     origin_longitude=135, origin_latitude=-32, latitude1=-28, latitude2=-36)
        yield custom("POLAR_STEREOGRAPHIC", orm, "stere +lon_0=70 +lat_0=-90 +k_0=0.98",
                     [(10, -89), (-140, -60), (100, -5)],
                     polar_aspect="SOUTH", origin_longitude=70, central_scale=0.98)
        yield equidistant(orm, world)
    yield replace(in_feet(geodetic), units="linear_unit: FOOT, angular_unit: RADIAN",
                  project=lambda x, y: (radians(x), radians(y)))
    yield Case("INSTANCE(MARS_PLANETOGRAPHIC_2000)", ELLIPSOIDS["MARS_2000"], world,
               lambda x, y: (-x, y), is_map=False)
    yield oblique(20, 40, [(25, 10), (60, 30), (-10, -40), (0, 30)])
    yield oblique(-100, -65, [(-110, 3), (-150, 35), (-80, -20)])

    utm = "UNIVERSAL_TRANSVERSE_MERCATOR"
    ups = "UNIVERSAL_POLAR_STEREOGRAPHIC"
    yield epsg(member("WGS_1984", f"{utm}(ZONE_56_SOUTHERN_HEMISPHERE)"), 32756, (151.2, -33.9), (165, -79))
    yield in_feet(epsg(member("N_AM_1927", f"{utm}(ZONE_10_NORTHERN_HEMISPHERE)"), 26710, (-122.4, 37.6)))
    yield epsg(member("WGS_1984", f"{ups}(NORTHERN_POLE)"), 5041, (-60, 85), (170, 89.9))
    yield epsg(member("WGS_1984", f"{ups}(SOUTHERN_POLE)"), 5042, (-60, -85))
    yield epsg(member("N_AM_1983", "ALABAMA_SPCS(EAST_ZONE)"), 26929, (-85.2, 32))
    yield in_feet(epsg(member("N_AM_1983", "WISCONSIN_SPCS(NORTH_ZONE)"), 32152, (-91, 46)))
    yield epsg(member("N_AM_1983", "JAPAN_RECTANGULAR_PLANE_CS(ZONE_IX)"), 6677, (139.7, 35.7))
    yield epsg(member("NTF_1896_PM_PARIS", "LAMBERT_NTF(ZONE_IV)"), 27564, (6.5, 42))
    yield epsg("INSTANCE(BRITISH_NATIONAL_GRID_AIRY)", 27700, (-0.45, 51.47), (-7, 58))
    yield epsg("INSTANCE(IRISH_TRANSVERSE_MERCATOR_1989)", 2157, (-6.3, 53.4))
    yield epsg("INSTANCE(LAMBERT_93)", 2154, (2.5, 49), (9, 42))
    yield epsg("INSTANCE(MARYLAND_SPCS_1983)", 26985, (-76.7, 39.2))


def main() -> None:
    print("srf_context_info\tcoordinate\tgeocentric\tgrid_north_deg")
    for case in cases():
        to_geocentric = Transformer.from_pipeline(f"+proj=cart {case.ellipsoid}")
        for index, (east, north) in enumerate(case.places):
            height = 1500.0 * index - 80
            scale = case.per_metre if case.is_map else 1
            first, second = case.project(east, north)
            coordinate = (first * scale, second * scale, height * case.per_metre)
            print(
                f"{case.units}, srf_parameters_info: (rt_code: UNSPECIFIED, value: {case.frame})",
                " ".join(f"{value:.14g}" for value in coordinate),
                " ".join(f"{value:.5f}" for value in to_geocentric.transform(east, north, height)),
                f"{case.grid_north(east, north):.6f}",
                sep="\t",
            )


if __name__ == "__main__":
    main()
