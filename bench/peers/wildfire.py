"""Grows one fire with pyretechnics: LANDSCAPE surface|crown ROW COL MPH FROM UNTIL."""

import json
import sys
import time

import numpy as np
import rasterio
from pyretechnics.eulerian_level_set import SpreadState, spread_fire_with_phi_field
from pyretechnics.space_time_cube import SpaceTimeCube


def main() -> None:
    row, col, mph, bearing, until = map(float, sys.argv[3:])
    with rasterio.open(sys.argv[1]) as source:
        # Its first row is the southernmost.
        bands = source.read()[:, ::-1].astype("float32")
    _, slope, aspect, fuel, cover, height, base, density = bands
    layers = {
        "slope": np.tan(np.radians(slope)) * (aspect >= 0),
        "aspect": np.maximum(aspect, 0),
        "fuel_model": fuel,
        "canopy_cover": cover / 100,
        "canopy_height": height / 10,
        # It has no switch for crown fire, but crowns can be put out of the flames' reach.
        "canopy_base_height": base / 10 if sys.argv[2] == "crown" else 1000.0,
        "canopy_bulk_density": density / 100,
        "wind_speed_10m": mph * 1.609344 * 1.15,
        "upwind_direction": bearing,
        "fuel_moisture_dead_1hr": 0.06,
        "fuel_moisture_dead_10hr": 0.07,
        "fuel_moisture_dead_100hr": 0.08,
        "fuel_moisture_live_herbaceous": 0.6,
        "fuel_moisture_live_woody": 0.9,
        "foliar_moisture": 1.0,
    }
    shape = (1, *fuel.shape)
    cubes = {name: SpaceTimeCube(shape, layer) for name, layer in layers.items()}
    state = SpreadState(shape).ignite_cell((shape[1] - 1 - int(row), int(col)))
    start = time.perf_counter()
    result = spread_fire_with_phi_field(
        cubes, state, (2 * until, 30.0, 30.0), 0.0, until, use_wind_limit=False
    )
    seconds = time.perf_counter() - start
    cells = result["spread_state"].get_full_matrices()
    counts = {
        "burned_cells": int(np.isfinite(cells["time_of_arrival"]).sum()),
        "crown_cells": int((cells["fire_type"] > 1).sum()),
    }
    print(json.dumps({"solve_seconds": seconds, **counts}))


if __name__ == "__main__":
    main()
