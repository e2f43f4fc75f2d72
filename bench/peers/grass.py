"""Times `r.cost` alone, without import or export. It runs inside a GRASS session."""

import json
import subprocess
import sys
import time


def grass(*arguments: str) -> None:
    subprocess.run([*arguments, "--quiet"], check=True)


def main(costs: str, rows: str, cols: str, row: str, col: str, answer: str, *flags: str) -> None:
    """`costs` and `answer` are raw float64 files, with -1 for no-data."""
    bounds = [f"north={rows}", "south=0", f"east={cols}", "west=0", f"rows={rows}", f"cols={cols}"]
    grass("r.in.bin", "-d", f"input={costs}", "output=costs", "anull=-1", *bounds)
    grass("g.region", "raster=costs")
    source = f"start_coordinates={int(col) + 0.5},{int(rows) - int(row) - 0.5}"
    start = time.perf_counter()
    # With this much memory it never goes to disk.
    grass("r.cost", *flags, "input=costs", "output=total", source, "memory=8000")
    seconds = time.perf_counter() - start
    grass("r.out.bin", "-f", "input=total", f"output={answer}", "null=-1", "bytes=8")
    print(json.dumps({"solve_seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
