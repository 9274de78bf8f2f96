"""Times the first picture, and a zoom and pan in the real window, beside matspy.

Usage: pictures.py PROGRAM [MATRIX...]
docs/performance.md gives the method.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

import matspy
import numpy as np
import scipy.sparse as sp

FIRST = "gen:grid7:128"
LARGE = ["gen:grid7:256", "gen:rmat:22"]
TURNS = 5


def output_of(*command: str) -> Any:
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def load(program: str, source: str) -> Any:
    shape = output_of(program, "convert", source, "matrix.petsc", "--json")
    with open("matrix.petsc", "rb") as file:
        file.seek(16)
        starts = np.concatenate([[0], np.fromfile(file, ">i4", shape["rows"]).cumsum()]).astype(np.int32)
        columns = np.fromfile(file, ">i4", shape["nnz"]).astype(np.int32)
        return sp.csr_matrix((np.fromfile(file, ">f8").astype(float), columns, starts), (shape["rows"], shape["cols"]))


def peer_seconds(matrix: Any, buckets: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        matspy.to_spy_heatmap(matrix, buckets=buckets)
        return time.perf_counter() - start

    return statistics.median([once() for _ in range(TURNS + 1)][1:])


def ms(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def first_picture(program: str) -> None:
    runs = [output_of(program, "spy", FIRST, "-o", "spy.png", "--size", "1700", "--json") for _ in range(TURNS)]
    ours = statistics.median(run["timings"]["bin"] for run in runs)
    buckets = runs[0]["bins"]["rows"]
    peer = peer_seconds(load(program, FIRST), buckets)
    print(f"{FIRST} in {buckets} x {buckets} bins: {ms(ours)}, matspy {ms(peer)}, speed-up {peer / ours:.1f}\n")


def flight(program: str, source: str) -> None:
    runs = [output_of(f"{program}-view-bench", source, *more) for more in (["solve"], [], [])]
    peer = peer_seconds(load(program, source), 500)
    loaded = runs[0]["load"]
    print(f"{source}: matspy {ms(peer)}")
    for colouring in ("density", "magnitude"):
        frames = np.array([run[colouring]["frames"] for run in runs])
        slowest = np.median(frames.max(axis=1))
        share = runs[0][colouring]["cache_bytes"] / loaded["matrix_bytes"]
        print(
            f"  {colouring}: {frames.shape[1]} frames, median {ms(np.median(frames))}, slowest {ms(slowest)} "
            f"(of each flight: {', '.join(map(ms, frames.max(axis=1)))}), speed-up {peer / slowest:.1f}, "
            f"caches {share:.1%}"
        )
    first, ready = (statistics.median(run["load"][key] for run in runs) for key in ("first_picture", "zoom_ready"))
    stall = max(run["load"]["stall"] for run in runs)
    print(f"  first picture after {ms(first)}, overview after {ms(ready)}")
    print(f"  longest stall: {ms(stall)} in a load, {ms(runs[0]['solve']['stall'])} in the solve", flush=True)


def main() -> None:
    program = os.path.abspath(sys.argv[1])
    sources = [source if source.startswith("gen:") else os.path.abspath(source) for source in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        first_picture(program)
        for source in sources or LARGE:
            flight(program, source)


if __name__ == "__main__":
    main()
