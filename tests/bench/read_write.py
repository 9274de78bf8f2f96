"""Times reading and writing a 500 MB Matrix Market file beside SciPy, which must be 1.12 or later.

Usage: read_write.py PROGRAM
docs/performance.md gives the method.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp

SOURCE = "gen:grid7:128"
TURNS = 5


def our_seconds(phase: str, *arguments: str) -> float:
    done = subprocess.run([sys.argv[1], *arguments, "--json"], capture_output=True, check=True)
    return float(json.loads(done.stdout)["timings"][phase])


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def scipy_read(path: str) -> Any:
    return scipy.io.mmread(path).tocsr()


def scipy_write(path: str, matrix: Any) -> None:
    scipy.io.mmwrite(path, matrix, symmetry="general")


def compare(title: str, ours: Callable[[], float], peer: Callable[[], float]) -> None:
    os.sync()
    turns = [(ours(), peer()) for _ in range(TURNS + 1)][1:]
    our_time, peer_time = (statistics.median(side) for side in zip(*turns, strict=True))
    print(f"| {title} | {our_time:.2f} s | {peer_time:.2f} s | {peer_time / our_time:.2f} |", flush=True)


def main() -> None:
    our_seconds("write", "convert", SOURCE, "by-row.mtx")
    our_seconds("write", "convert", SOURCE, "by-column.mtx", "--storage", "csc")
    matrix = scipy_read("by-row.mtx")
    entries = matrix.tocoo()
    order = np.random.default_rng(0).permutation(entries.nnz)
    shuffled = sp.coo_matrix((entries.data[order], (entries.row[order], entries.col[order])), matrix.shape)
    scipy_write("shuffled.mtx", shuffled)

    print(f"| | SparseScope | SciPy {scipy.__version__} | speed-up |\n|---|--:|--:|--:|")
    for name in ("by-row", "by-column", "shuffled"):
        path = f"{name}.mtx"
        our_seconds("write", "convert", path, "check.petsc")
        with open("check.petsc", "rb") as file:
            file.seek(4 * (4 + matrix.shape[0]))
            columns, values = np.fromfile(file, ">i4", matrix.nnz), np.fromfile(file, ">f8")
        if not (np.array_equal(columns, matrix.indices) and np.array_equal(values, matrix.data)):
            sys.exit(f"The two readers disagree on {path}.")
        compare(f"read, {name}", partial(our_seconds, "load", "info", path), partial(seconds, scipy_read, path))
    compare(
        "write",
        partial(our_seconds, "write", "convert", SOURCE, "out.mtx"),
        partial(seconds, scipy_write, "out.mtx", matrix),
    )


if __name__ == "__main__":
    sys.argv[1] = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
