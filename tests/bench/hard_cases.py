"""Times that could run away: with a dense row, on a busy machine, in the window, and in the verdict.

Usage: hard_cases.py PROGRAM [dense-row] [busy] [window] [verdict]
docs/performance.md gives the method.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

TURNS = 5
GMRES = ["--method", "gmres", "--precond", "none", "--device", "cpu"]


def run(command: list[str]) -> tuple[float, Any]:
    """The wall time, and the JSON that it printed. A solve that does not converge serves too."""
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return time.perf_counter() - start, json.loads(done.stdout)


def in_turns(*measures: Callable[[], float]) -> list[float]:
    turns = [[measure() for measure in measures] for _ in range(TURNS)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def wall_time(*command: str) -> Callable[[], float]:
    return lambda: run([*command, "--json"])[0]


def print_row(title: str, base: float, other: float) -> None:
    print(f"| {title} | {base:#.3g} s | {other:#.3g} s | {other / base:.2f} |", flush=True)


def free_line(rows: int) -> Any:
    steps = sp.diags([-1.0, 1.0], [0, 1], (rows - 1, rows))
    return steps.T @ steps


def mean_zero_grid(rows: int) -> Any:
    line = free_line(round(rows**0.5))
    ones = np.ones((line.shape[0] ** 2, 1))
    return sp.bmat([[sp.kronsum(line, line), ones], [ones.T, None]])


def markov_chain(rows: int) -> Any:
    return sp.vstack([sp.csr_matrix(free_line(rows))[:-1], np.ones((1, rows))])


def dense_row(program: str) -> None:
    print("| matrix and command | 20,000 rows | 200,000 rows | ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for title, make in (("a grid with a mean of zero", mean_zero_grid), ("a Markov chain", markov_chain)):
            files = {rows: f"{folder}/{rows}.npz" for rows in (20_000, 200_000)}
            for rows, file in files.items():
                sp.save_npz(file, sp.csr_matrix(make(rows)), compressed=False)
            for name, *flags in (["solve"], ["diagnose"], ["info", "--full"], ["report", "-o", f"{folder}/r.html"]):
                measures = [wall_time(program, name, file, *flags, "--device", "cpu") for file in files.values()]
                print_row(f"{title}, `{name}`", *in_turns(*measures))


@contextlib.contextmanager
def busy_cores() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(spinner.kill)
        yield


def busy(program: str) -> None:
    print("| solve | one thread | default threads | ratio |\n|---|--:|--:|--:|")
    with busy_cores():
        for title, words in (
            ("GMRES, 6,400 rows", ["gen:helmholtz:80:20", *GMRES, "--max-iterations", "3000"]),
            ("GMRES, 90,000 rows", ["gen:convdiff:300", *GMRES, "--max-iterations", "500"]),
            ("CG, 1,000,000 rows", ["gen:grid7:100", "--method", "cg", "--device", "cpu"]),
            ("Cholesky, 64,000 rows", ["gen:grid7:40", "--method", "cholesky", "--device", "cpu"]),
            ("LU, 160,000 rows", ["gen:convdiff:400", "--method", "lu", "--device", "cpu"]),
        ):
            solve = [program, "solve", *words]
            print_row(title, *in_turns(wall_time(*solve, "--threads", "1"), wall_time(*solve)))


def window(program: str) -> None:
    print("| GMRES on | command | window | ratio |\n|---|--:|--:|--:|")

    def compare(matrix: str) -> None:
        in_window = [str(Path(program).with_name("sparsescope-view-bench")), matrix, "gmres"]
        command = wall_time(program, "solve", matrix, *GMRES)
        print_row(f"`{matrix}`", *in_turns(command, lambda: float(run(in_window)[1]["seconds"])))

    for matrix in ("gen:helmholtz:80:20", "gen:convdiff:300", "gen:grid7:80"):
        compare(matrix)


def verdict(program: str) -> None:
    print("| matrix | the solve | its verdict | share |\n|---|--:|--:|--:|")
    for matrix in ("gen:grid7:256", "gen:grid27:128", "gen:block3:80"):
        runs = [run([program, "solve", matrix, "--device", "gpu", "--json"])[1]["timings"] for _ in range(TURNS)]
        print_row(f"`{matrix}`", *(statistics.median(one[key] for one in runs) for key in ("total", "verify")))


def main() -> None:
    cases = {"dense-row": dense_row, "busy": busy, "window": window, "verdict": verdict}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("cases", nargs="+", choices=cases)
    arguments = parser.parse_args()
    for name in arguments.cases:
        cases[name](arguments.program)
        print()


if __name__ == "__main__":
    main()
