"""SciPy reads what SparseScope writes, and SparseScope reads what SciPy writes.

Usage: interop_test.py PROGRAM
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    import scipy.io
    import scipy.sparse as sp
except ImportError:
    print("SKIP: SciPy is not installed.")
    sys.exit(77)

PROGRAM = sys.argv.pop(1)

WRITERS = {
    "a.mtx": scipy.io.mmwrite,
    "csr.npz": sp.save_npz,
    "csc.npz": lambda path, a: sp.save_npz(path, a.tocsc(), compressed=False),
    "coo.npz": lambda path, a: sp.save_npz(path, a.tocoo()),
    "bsr.npz": lambda path, a: sp.save_npz(path, a.tobsr((2, 3))),
    "dia.npz": lambda path, a: sp.save_npz(path, a.todia()),
    "arrays.npz": lambda path, a: np.savez(path, K=a.toarray(), v=np.ones(3)),
    "rows.npy": lambda path, a: np.save(path, a.toarray()),
    "columns.npy": lambda path, a: np.save(path, a.toarray(order="F")),
    "big-endian.npy": lambda path, a: np.save(path, a.toarray().astype(a.dtype.newbyteorder(">"))),
    "v4.mat": lambda path, a: scipy.io.savemat(path, {"K": a}, format="4"),
    "v4-dense.mat": lambda path, a: scipy.io.savemat(path, {"K": a.toarray()}, format="4"),
    "v5.mat": lambda path, a: scipy.io.savemat(path, {"n": 3, "K": a}, do_compression=True),
    "area.mat": lambda path, a: scipy.io.savemat(path, {"A": 0.01, "K": a}),
    "cell.mat": lambda path, a: scipy.io.savemat(path, {"n": 5, "c": np.array([a, "x"], dtype=object)}),
    "v5-dense.mat": lambda path, a: scipy.io.savemat(path, {"K": a.toarray()}),
}

READERS = {
    "a.mtx": scipy.io.mmread,
    "a.mtx.gz": scipy.io.mmread,
    "a.npz": sp.load_npz,
    "a.npy": np.load,
    "a.mat": lambda path: scipy.io.loadmat(path)["A"],
}


def matrices():
    """Real and complex, with values that any of the formats holds exactly."""
    random = np.random.default_rng(1)
    real = sp.csr_matrix(random.integers(-99, 99, (6, 9)) / 8 * (random.random((6, 9)) < 0.3))
    return real, real * (1 + 2j)


class Interop(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def convert(self, source, name):
        target = str(self.folder / name)
        subprocess.run([PROGRAM, "convert", source, target], check=True, capture_output=True)
        return target

    def assert_same(self, found, expected):
        np.testing.assert_array_equal(sp.coo_matrix(found).toarray(), expected.toarray())

    def test_we_read_what_scipy_writes(self):
        for matrix in matrices():
            for name, write in WRITERS.items():
                with self.subTest(name=name, type=matrix.dtype):
                    path = str(self.folder / name)
                    write(path, matrix)
                    self.assert_same(scipy.io.mmread(self.convert(path, "out.mtx")), matrix)

    def test_a_flipped_bit_never_changes_a_compressed_mat_file(self):
        matrix = matrices()[0]
        path = self.folder / "a.mat"
        scipy.io.savemat(path, {"A": matrix}, do_compression=True)
        whole = path.read_bytes()
        for at in range(136, len(whole), 3):
            path.write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
            try:
                self.assert_same(scipy.io.mmread(self.convert(str(path), "out.mtx")), matrix)
            except subprocess.CalledProcessError as refusal:
                self.assertEqual(refusal.returncode, 2)

    def test_scipy_reads_what_we_write(self):
        source = str(self.folder / "source.npz")
        for matrix in matrices():
            sp.save_npz(source, matrix)
            for name, read in READERS.items():
                with self.subTest(name=name, type=matrix.dtype):
                    self.assert_same(read(self.convert(source, name)), matrix)


if __name__ == "__main__":
    unittest.main()
