#!/usr/bin/env python3
"""Print what GDAL finds in each GeoTIFF and NumPy in each NPY file, as a line of JSON. No data is null."""

import json
import sys

import numpy
import rasterio  # type: ignore[import-untyped]
from rasterio.warp import transform  # type: ignore[import-untyped]

DATUM = {"a", "b", "rf", "R", "ellps", "datum", "towgs84", "pm"}


def array(path: str) -> dict[str, object]:
    values = numpy.load(path)
    return {"shape": values.shape, "values": [None if numpy.isnan(it) else it for it in values.flat]}


def raster(path: str) -> dict[str, object]:
    with rasterio.open(path) as file:
        bands = file.read(masked=True)
        pixels = [
            [*file.xy(row, column), *bands[:, row, column].tolist()]
            for row in range(file.height)
            for column in range(file.width)
        ]
        found = {
            "pixels": pixels,
            "type": file.dtypes[0],
            "names": file.descriptions,
            "units": file.units,
            "tags": file.tags(),
        }
        if file.crs:
            # The first pixel's longitude and latitude, on the file's own datum.
            own = file.crs.to_dict()
            geographic = {"proj": "longlat"} | {key: own[key] for key in DATUM & own.keys()}
            [longitude], [latitude] = transform(own, geographic, [pixels[0][0]], [pixels[0][1]])
            found |= {"epsg": file.crs.to_epsg(100), "first": [longitude, latitude, 0]}
        return found


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(json.dumps(array(name) if name.endswith(".npy") else raster(name)))
