"""Iterations and time of PETSc's solvers on more and more ranks, beside our own solve.

Usage: ranks.py PROGRAM [MATRIX] [--ranks 1 2 4 8 16]
docs/cluster.md gives the method.
"""

import argparse
import json
import statistics
import subprocess

PRECONDITIONERS = ["jacobi", "ic0", "gamg", "boomeramg"]


def measure(command: list[str], repeats: int, phases: list[str]) -> tuple[str, float]:
    """A cell with the iterations and the median time of those phases; and the median time of all others."""
    runs = [json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout) for _ in range(repeats)]
    seconds = statistics.median(sum(run["timings"][phase] for phase in phases) for run in runs)
    total = statistics.median(run["timings"]["total"] for run in runs)
    return f"{runs[0]['iterations']} | {seconds:#.3g} s", total - seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("matrix", nargs="?", default="gen:grid7:128")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    solve = [arguments.program, "solve", arguments.matrix, "--json", "--method", "cg", "--precond"]

    print("| ranks | " + " | ".join(f"`{name}` | time" for name in PRECONDITIONERS) + " | start and files |")
    print("|--:" * (2 * len(PRECONDITIONERS) + 2) + "|")
    for ranks in arguments.ranks:
        flags = ["--device", "mpi", "--ranks", str(ranks)]
        cells = [measure([*solve, name, *flags], arguments.repeats, ["factor", "solve"]) for name in PRECONDITIONERS]
        overhead = statistics.median(rest for _, rest in cells)
        print(f"| {ranks} | " + " | ".join(cell for cell, _ in cells) + f" | {overhead:.1f} s |", flush=True)

    devices = json.loads(subprocess.run([arguments.program, "devices", "--json"], check=True, capture_output=True).stdout)
    for device in devices["devices"]:
        phases = ["convert", "upload", "analysis", "factor", "solve", "download"]
        cells = [measure([*solve, name, "--device", device["id"]], arguments.repeats, phases) for name in ("jacobi", "ic0")]
        print(f"| our {device['id']} | " + " | ".join(cell for cell, _ in cells) + " | | | | | |", flush=True)


if __name__ == "__main__":
    main()
