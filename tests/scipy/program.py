"""What the tests of whole systems share: the program, a folder for each test, and some matrices."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    import scipy.sparse as sp
    import scipy.sparse.linalg as sla
except ImportError:
    print("SKIP: SciPy is not installed.")
    sys.exit(77)

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
DEVICE = sys.argv.pop(1) if sys.argv[1:2] in (["cpu"], ["gpu"]) else "cpu"


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def run_program(self, line):
        done = subprocess.run([PROGRAM, *shlex.split(line), "--json", "--device", DEVICE], capture_output=True, text=True)
        self.messages = done.stderr
        return done

    def call(self, line, status=0):
        done = self.run_program(line)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def refused(self, line, message):
        self.assertEqual(self.run_program(line).returncode, 2, self.messages)
        self.assertIn(message, self.messages)

    def solution(self, line):
        """The x of a solve, with a column for each right-hand side."""
        self.result = self.call(f"solve {line} --solution x.npy")
        return np.load("x.npy")

    @staticmethod
    def save(a, b=None):
        sp.save_npz("a.npz", sp.csr_matrix(a), compressed=False)
        if b is not None:
            np.save("b.npy", b)
        return "a.npz" if b is None else "a.npz --rhs b.npy"


def free_grid(*shape, seed=None):
    """A Laplacian with free edges. With a seed, its conductances are random."""
    random, a = np.random.default_rng(seed), 0
    for axis, n in enumerate(shape):
        before, after = (sp.identity(int(np.prod(part))) for part in (shape[:axis], shape[axis + 1 :]))
        gradient = sp.kron(sp.kron(before, sp.diags([-1.0, 1.0], [0, 1], (n - 1, n))), after)
        weights = np.ones(gradient.shape[0]) if seed is None else random.uniform(0.5, 2, gradient.shape[0])
        a = a + gradient.T @ sp.diags(weights) @ gradient
    return sp.csr_matrix(a)


def beam(elements):
    """A cantilever of length 1 and stiffness 1 under a unit moment at its tip, which bends it to a parabola."""
    h = 1 / elements
    shape = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])
    local = shape * np.outer([1, h, 1, h], [1, h, 1, h]) / h**3
    unknowns = 2 * np.arange(elements)[:, None] + np.arange(4)
    places = np.repeat(unknowns, 4, axis=1).ravel(), np.tile(unknowns, 4).ravel()
    k = sp.coo_matrix((np.tile(local.ravel(), elements), places))
    s = h * np.arange(1, elements + 1)
    return k.tocsr()[2:, 2:], np.eye(1, 2 * elements, 2 * elements - 1).ravel(), np.column_stack([s * s / 2, s]).ravel()


def held_block(penalty, side=14):
    """A heated block with one face held near 350 by a penalty; the system with that face eliminated; and x."""
    a, held = free_grid(side, side, side, seed=1), np.arange(side**3) < side**2
    x = held * (350.0 + np.arange(side**3) % 7)
    inner, rest = a[~held][:, ~held], (1 - a @ x)[~held]
    b = 1 + penalty * x
    x[~held] = sla.spsolve(inner.tocsc(), rest)
    return (a + sp.diags(penalty * held), b), (inner, rest), x


def error_of(x, expected):
    return abs(np.ravel(x) - np.ravel(expected)).max() / abs(expected).max()
