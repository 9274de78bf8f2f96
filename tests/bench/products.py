"""Our fastest product beside the peer's fastest, from `sparsescope storage --bench`.

Usage: products.py PROGRAM cpu|gpu [--precision single] [--complex] [MATRIX ...]
docs/performance.md gives the method.
"""

import argparse
import json
import subprocess
from typing import Any

GRIDS = ["gen:grid7:256", "gen:grid27:128", "gen:block3:80"]
IRREGULAR = ["gen:mesh:4000000", "gen:rmat:22"]


def fastest(survey: dict[str, Any], ours: bool) -> tuple[float, dict[str, Any], dict[str, Any]]:
    timed = [
        (kernel["seconds"], form, kernel)
        for form in survey["formats"]
        for kernel in form["kernels"]
        if kernel["correct"] and (kernel["kernel"] == "own") == ours
    ]
    return min(timed, key=lambda entry: entry[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("matrices", nargs="*")
    parser.add_argument("--precision", default="double")
    parser.add_argument("--complex", action="store_true", help="time a real matrix in complex arithmetic")
    parser.add_argument("--keep", help="a file that each full survey is added to, as a line of JSON")
    arguments = parser.parse_intermixed_args()

    print("| matrix | our best | time | the peer's best | time | speed-up | of copy | repaid after | packed |")
    print("|---|---|--:|---|--:|--:|--:|--:|--:|")
    for matrix in arguments.matrices or GRIDS + (IRREGULAR if arguments.device == "gpu" else []):
        command = [arguments.program, "storage", matrix, "--bench", "--json", "--device", arguments.device]
        command += ["--precision", arguments.precision] + ["--complex"] * arguments.complex
        survey = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        if arguments.keep:
            with open(arguments.keep, "a") as kept:
                print(json.dumps(survey), file=kept)
        our_seconds, form, kernel = fastest(survey, True)
        peer_seconds, peer_form, peer_kernel = fastest(survey, False)
        packed = next(other["seconds"] for other in survey["formats"] if other["name"] == "packed")
        print(
            f"| `{matrix}` | {form['storage']} | {our_seconds * 1e6:.0f} µs "
            f"| {peer_form['storage']}, {peer_kernel['kernel']} | {peer_seconds * 1e6:.0f} µs "
            f"| {peer_seconds / our_seconds:.2f} | {kernel['bandwidth_share']:.0%} "
            f"| {form['repaid_after']} | {peer_seconds / packed:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
