"""Where a DataArray lies on the map, and results that lie in the same place."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import InputError
from ._types import Cell, Layer

_EASTINGS = {"x", "lon", "longitude", "easting"}
_NORTHINGS = {"y", "lat", "latitude", "northing"}
#: How far from even, in cells, coordinates may be.
_SLACK = 0.01


def is_data_array(value: object) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(value, xarray.DataArray)


def unpacked(array: Any) -> tuple[Any, float | None]:
    """The cells with any scale and offset applied, and the value that marks a missing one."""
    marks = (array.attrs.get(key) for key in ("_FillValue", "missing_value", "nodata"))
    nodata = next((float(mark) for mark in marks if mark is not None), None)
    scale, offset = array.attrs.get("scale_factor", 1), array.attrs.get("add_offset", 0)
    if scale == 1 and offset == 0:
        return array.data, nodata
    present = True if nodata is None else array != nodata
    return (array.astype(float).where(present) * scale + offset).data, None


@dataclass(frozen=True)
class Frame:
    """A DataArray without its cells."""

    dims: tuple[Hashable, ...]
    coords: dict[Hashable, Any]
    #: The name of the coordinate that holds the CRS.
    mapping: str
    transform: tuple[float, ...] | None
    crs: str | None

    @classmethod
    def of(cls, array: Any, name: str, crs: str | None = None) -> "Frame":
        """The frame of the last two dimensions. `crs` takes the place of the array's own."""
        dims = array.dims[-2:]
        if str(dims[0]).lower() in _EASTINGS and str(dims[1]).lower() in _NORTHINGS:
            raise InputError(f"{name}: its rows must run along {dims[0]}; call `.transpose()`")
        coords = {k: v.variable for k, v in array.coords.items() if set(v.dims) <= set(dims)}
        mapping = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping", "spatial_ref"))
        stated = coords[mapping].attrs if mapping in coords else {}
        transform = _transform(coords, dims, stated.get("GeoTransform"), name)
        own = stated.get("crs_wkt") or stated.get("spatial_ref")
        if own is None and crs is None:
            in_degrees = str(dims[0]).lower() in ("lat", "latitude")
            crs = array.attrs.get("crs", "EPSG:4326" if in_degrees else None)
        if crs is not None:
            coords[mapping] = ((), 0, {"crs_wkt": str(crs)})
        return cls(dims, coords, mapping, transform, own if crs is None else str(crs))

    def label(self, cells: Any, name: str) -> Layer:
        """Gives an array of the input's shape the input's coordinates."""
        import xarray

        array = xarray.DataArray(cells, self.coords, self.dims, name)
        if self.mapping in self.coords:
            array.encoding["grid_mapping"] = self.mapping
        return array

    def moved(self, origin: Cell, shape: tuple[int, ...]) -> "Frame":
        """The frame of a rectangle of the same plane, which may reach past the input."""
        coords: dict[Hashable, Any] = {
            key: value for key, value in self.coords.items() if key == self.mapping
        }
        if self.transform and self.transform[2] == self.transform[4] == 0:
            left, width, _, top, _, height = self.transform
            axes = zip(self.dims, (top, left), (height, width), origin, shape, strict=True)
            for dim, edge, step, first, count in axes:
                coords[dim] = edge + step * (first + 0.5 + np.arange(count))
        return Frame(self.dims, coords, self.mapping, None, self.crs)


def _transform(
    coords: dict[Hashable, Any], dims: tuple[Hashable, ...], stated: str | None, name: str
) -> tuple[float, ...] | None:
    """GDAL's coefficients. The stated ones are exact, but slicing leaves them out of date."""
    numbers = tuple(map(float, stated.split())) if stated else None
    if not all(dim in coords and coords[dim].dtype.kind in "iuf" for dim in dims):
        return numbers
    left, width, _, top, _, height = numbers or (0.0,) * 6
    top, height = _axis(coords[dims[0]].values, top, height, f"{name}: its {dims[0]}")
    left, width = _axis(coords[dims[1]].values, left, width, f"{name}: its {dims[1]}")
    # A lone row or column has no spacing, so its cells are taken to be square.
    if not (width or height):
        return None
    if not height:
        top, height = top + abs(width) / 2, -abs(width)
    if not width:
        left, width = left - abs(height) / 2, abs(height)
    return left, width, 0.0, top, 0.0, height


def _axis(centres: Any, edge: float, step: float, name: str) -> tuple[float, float]:
    """The first edge and the step that give these centres, keeping those stated where they do."""
    first, count = float(centres[0]), len(centres)
    rounding = float(np.spacing(np.abs(centres).max())) if centres.dtype.kind == "f" else 0.0

    def fits(edge: float, step: float) -> bool:
        error = np.abs(edge + step * (np.arange(count) + 0.5) - centres).max()
        return bool(error <= _SLACK * abs(step) + 2 * rounding)

    measured = (float(centres[-1]) - first) / max(count - 1, 1)
    for guess in [(edge, step), (first - step / 2, step), (first - measured / 2, measured)]:
        if fits(*guess):
            return guess
    raise InputError(f"{name} coordinates are not evenly spaced; resample it, or drop them")
