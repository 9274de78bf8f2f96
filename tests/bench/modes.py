"""The 20 lowest modes of a bracket, beside SciPy's eigsh on the CPU and CuPy's lobpcg on the GPU.

Usage: modes.py BIN cpu|gpu [SIZE] [--folder FOLDER] [--make-problem TOOL]
docs/performance.md gives the method.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from multigrid import make

COUNT = 20
ROUNDING = 1e-14  # Of a residual, where K has a unit diagonal and x a norm of about 1.


def whole_command(words: list[str | Path]) -> tuple[float, dict[str, Any]]:
    start = time.perf_counter()
    done = subprocess.run(words, capture_output=True, check=True)
    return time.perf_counter() - start, json.loads(done.stdout)


def python_call(k: Any, m: Any, **settings: Any) -> float:
    """On fresh copies, so that nothing of an earlier call serves again."""
    import sparsescope

    k, m = k.copy(), m.copy()
    start = time.perf_counter()
    sparsescope.modes(k, m, count=COUNT, device="gpu", **settings)
    return time.perf_counter() - start


def beside_eigsh(words: list[str | Path], k: Any, m: Any) -> None:
    k, m = k.tocsc(), m.tocsc()
    ours, theirs = [], []
    for _ in range(3):
        seconds, result = whole_command(words)
        ours.append(seconds)
        start = time.perf_counter()
        expected = np.sort(sla.eigsh(k, COUNT, m, sigma=0, tol=1e-8)[0])
        theirs.append(time.perf_counter() - start)
        np.testing.assert_allclose(result["eigenvalues"], expected, rtol=1e-8)
    mine, peer = statistics.median(ours), statistics.median(theirs)
    print(f"The whole command takes {mine:.2f} s, and eigsh {peer:.2f} s. The speed-up is {peer / mine:.1f}.")


def beside_cupy(k: Any, m: Any, expected: Any, limit: float) -> None:
    """Gives Jacobi, and Chebyshev polynomials of it, as many iterations as fit into `limit` seconds."""
    import cupy as cp
    import cupyx.scipy.sparse as csp
    import cupyx.scipy.sparse.linalg as cla

    # With a unit diagonal, no preconditioner is the same as Jacobi's.
    scales = sp.diags(k.diagonal() ** -0.5)
    k, m = scales @ k @ scales, scales @ m @ scales
    unit = m.diagonal().mean()
    k, m, expected = csp.csr_matrix(k), csp.csr_matrix(m / unit), unit * np.array(expected)
    top = 1.05 * float(cla.eigsh(k, 1, tol=1e-2, return_eigenvectors=False)[0])
    start = cp.random.default_rng(1).standard_normal((k.shape[0], COUNT + COUNT // 4))
    update = cp.ElementwiseKernel("T r, T kz, T a, T b", "T step, T z", "step = a * step + b * (r - kz); z += step")

    def run(degree: int, iterations: int) -> tuple[float, Any, Any]:
        def chebyshev(r: Any) -> Any:
            centre, radius = (top + top / degree**2) / 2, (top - top / degree**2) / 2
            r = cp.asfortranarray(r)
            step, z, rho = r / centre, r / centre, radius / centre
            for _ in range(degree):
                last, rho = rho, 1 / (2 * centre / radius - rho)
                update(r, k @ z, rho * last, 2 * rho / radius, step, z)
            return z

        inverse = cla.LinearOperator(k.shape, chebyshev, matmat=chebyshev, dtype=float) if degree else None
        began = time.perf_counter()
        histories = {"retLambdaHistory": True, "retResidualNormsHistory": True}
        found = cla.lobpcg(k, start.copy(), m, inverse, tol=ROUNDING, maxiter=iterations, largest=False, **histories)
        values, residuals = (cp.stack(history).get()[:, :COUNT] for history in found[2:])
        return time.perf_counter() - began, abs(values / expected - 1), residuals / np.maximum(expected, ROUNDING / 1e-8)

    run(2, 2)  # It compiles the kernels.
    for degree in (128, 32, 0):
        seconds, *errors = run(degree, int(2 * limit / (run(degree, 2)[0] - run(degree, 0)[0])))
        for name, worst in zip(("eigenvalues", "residuals"), (error.max(axis=1) for error in errors), strict=True):
            steps = next(iter(np.flatnonzero(worst <= 1e-8)), len(worst) - 1)
            taken = seconds * steps / (len(errors[0]) - 1)
            print(f"CuPy, degree {degree}: the {name} reach {worst[steps]:.1e} in {taken:.1f} s and {steps} iterations.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("size", type=int, nargs="?")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--make-problem", type=Path, default=Path(__file__).parents[3] / "shared/tools/make-problem")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        size = given.size or {"cpu": 16, "gpu": 64}[given.device]
        stiffness = make(given.make_problem, given.folder or Path(scratch), "bracket", size)
        mass = stiffness.with_name("bracket_m.npz")
        k, m = sp.load_npz(stiffness), sp.load_npz(mass)
        words = [given.bin / "sparsescope", "modes", stiffness, "--mass", mass, "--count", str(COUNT), "--json"]
        words += ["--device", given.device]
        if given.device == "cpu":
            beside_eigsh(words, k, m)
            return
        nodes = stiffness.with_name("bracket_xyz.npy")
        cases: list[tuple[str, list[str | Path], dict[str, Any]]] = [
            ("With", ["--coordinates", nodes], {"coordinates": np.load(nodes)}),
            ("Without", [], {}),
        ]
        for name, flags, settings in cases:
            times, results = zip(*(whole_command([*words, *flags]) for _ in range(3)), strict=True)
            call = statistics.median(python_call(k, m, **settings) for _ in range(3))
            print(f"{name} coordinates, the whole command takes {statistics.median(times):.2f} s, and a call {call:.2f} s.")
        beside_cupy(k, m, results[0]["eigenvalues"], 6 * call)


if __name__ == "__main__":
    main()
