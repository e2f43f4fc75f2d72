//! Surface fire by fuel, wind and slope.
