"""The iterative methods take as many steps as SciPy's, and exported factors multiply to the matrix.

Usage: solvers_test.py PROGRAM [cpu|gpu]
"""

import inspect
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    import scipy.io
    import scipy.sparse as sp
    import scipy.sparse.linalg as sla
except ImportError:
    print("SKIP: SciPy is not installed.")
    sys.exit(77)

PROGRAM = sys.argv.pop(1)
DEVICE = sys.argv.pop(1) if len(sys.argv) > 1 else "cpu"
PUBLIC = Path(os.environ.get("SPARSESCOPE_MATRICES", Path(__file__).parent / "../../../shared/matrices"))
TOLERANCE = 1e-8

CASES = {
    "cg": ["gen:grid7:12", "lap3D_7pt_n20.mtx", "bar.mat", "Trefethen_500.mat.txt", "nos5.mtx.gz", "pts5ldd03.mtx"],
    "minres": ["gen:grid7:12", "lap3D_7pt_n20.mtx", "bar.mat", "rdb200.petsc", "pts5ldd03.mtx"],
    "bicgstab": ["gen:random:2000", "lap3D_7pt_n20.mtx", "pts5ldd03.mtx", "smallmesh.mat"],
    "gmres": ["gen:convdiff:30", "bfw62a.petsc", "lap3D_7pt_n20.mtx", "pts5ldd03.mtx", "Trefethen_500.mat.txt"],
    "fgmres": ["gen:convdiff:30", "bfw62a.petsc"],
    "lsmr": ["gen:random:2000", "heart_scale", "lp_afiro.rra", "ash219.mtx", "illc1850.mtx.gz"],
}


def row_weights(a, b):
    """Where the rows differ, a method's norm serves the row-scaled and the plain residual at once."""
    sizes = np.ravel(abs(a).sum(axis=1))
    if sizes.max() <= 32 * sizes.min():
        return np.ones(len(b))
    return np.maximum(1 / sizes / np.linalg.norm(b / sizes), 1 / np.linalg.norm(b))


def scipy_iterations(method, a, b):
    """Until the true residual has fallen by the tolerance, since SciPy's MINRES and LSMR stop by other rules."""
    if method == "lsmr":
        return sla.lsmr(a, b, atol=0, btol=TOLERANCE, conlim=0, maxiter=10000)[2]
    solver, weights, steps = getattr(sla, method.lstrip("f")), row_weights(a, b), []
    tolerance = "rtol" if "rtol" in inspect.signature(solver).parameters else "tol"

    def note_if_close(x):
        steps.append(np.linalg.norm(weights * (b - a @ x)) <= TOLERANCE * np.linalg.norm(weights * b))

    if "gmres" in method:
        weighted = sp.diags(weights) @ a @ sp.diags(1 / weights)
        more = {"restart": 30, "callback_type": "pr_norm", tolerance: TOLERANCE}
        solver(weighted, weights * b, callback=steps.append, atol=0, maxiter=10000, **more)
        return len(steps)
    solver(a, b, callback=note_if_close, maxiter=2000, **{tolerance: 1e-13}, **({} if method == "minres" else {"atol": 0}))
    return steps.index(True) + 1


def renumberings(a, b):
    """The same system in other orders. They differ only in rounding, and show how far that moves a count."""
    yield a, b
    for seed in range(4):
        rows = np.random.default_rng(seed).permutation(a.shape[0])
        yield (a[rows][:, rows] if a.shape[0] == a.shape[1] else a[rows]), b[rows]


class Solvers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *words):
        done = subprocess.run(
            [PROGRAM, *map(str, words), "--json", "--device", DEVICE], capture_output=True, text=True, check=True
        )
        return json.loads(done.stdout)

    def load(self, name):
        source = name if name.startswith("gen:") else PUBLIC / name
        if isinstance(source, Path) and not source.exists():
            self.skipTest("The public matrices are absent.")
        subprocess.run([PROGRAM, "convert", source, self.folder / "a.npz"], capture_output=True, check=True)
        return sp.load_npz(self.folder / "a.npz").tocsr()

    def test_iteration_counts(self):
        for method, names in CASES.items():
            for name in names:
                with self.subTest(method=method, matrix=name):
                    a = self.load(name)
                    b = a @ np.random.default_rng(1).uniform(0.5, 1.5, a.shape[1])
                    np.save(self.folder / "b.npy", b)
                    settings = ["--rhs", self.folder / "b.npy", "--method", method, "--precond", "none", "--history"]
                    history = self.call("solve", self.folder / "a.npz", *settings)["history"]
                    ours = [step["residual"] <= TOLERANCE for step in history].index(True)
                    counts = [scipy_iterations(method, *system) for system in renumberings(a, b)]
                    theirs = min(counts, key=lambda count, ours=ours: abs(count - ours))
                    print(f"{method:9}{name:24}{ours:6}{min(counts):6} to {max(counts)}")
                    self.assertLessEqual(abs(ours - theirs), 1 + 0.02 * theirs)

    def test_exported_factors_multiply_to_the_matrix(self):
        for name, kind in [("gen:grid5:9", "dense-cholesky"), ("gen:helmholtz:9", "lu"), ("gen:grid5:9", "ldl")]:
            with self.subTest(kind=kind):
                a = self.load(name)
                out = self.folder / kind
                settings = ["--kind", kind, "--scaling", "equilibrate", "--out", out]
                if self.call("factor", self.folder / "a.npz", *settings)["symbolic"]:
                    self.assertTrue((out / "L_pattern.mtx").exists() and not (out / "L.mtx").exists())
                    continue
                m = {path.stem: sp.csr_matrix(scipy.io.mmread(str(path))) for path in out.iterdir()}
                difference = m["Pr"] @ m["Dr"] @ a @ m["Dc"] @ m["Pc"] - m["L"] @ m["U"]
                self.assertLess(abs(difference).max(), 1e-12)


if __name__ == "__main__":
    unittest.main()
