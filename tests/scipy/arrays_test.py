"""Exported arrays, read by their stated layout alone, give the matrix.

Usage: arrays_test.py PROGRAM
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    import scipy.sparse as sp
except ImportError:
    print("SKIP: SciPy is not installed.")
    sys.exit(77)

PROGRAM = sys.argv.pop(1)


def compressed(start):
    return np.repeat(np.arange(len(start) - 1), np.diff(start))


def diagonals(about, a):
    rows = np.tile(np.arange(about["rows"]), len(a["offsets"]))
    columns = rows + np.repeat(a["offsets"], about["rows"])
    found = list(zip(rows, columns, a["values"], strict=True))
    return found + [(j, i, v) for i, j, v in found if about["storage"] == "sdia" and i != j]


def ell(about, a):
    rows = np.arange(len(a["columns"])) % about["rows"]
    tail = zip(*(a.get(f"tail_{name}", []) for name in ("rows", "columns", "values")), strict=True)
    return [*zip(rows, a["columns"], a["values"], strict=True), *tail]


def sliced(about, a):
    height = about["slice_height"]
    lines = compressed(a["slice_start"]) * height + np.arange(len(a["columns"])) % height
    order = a.get("row_order", range(about["rows"]))
    return [(order[p], j, v) for p, j, v in zip(lines, a["columns"], a["values"], strict=True) if j >= 0]


def blocks(about, a):
    height, width = about["block_rows"], about["block_cols"]
    order = "F" if about["block_order"] == "column-major" else "C"
    values = a["values"].reshape(-1, height * width)
    for i, j, block in zip(compressed(a["block_start"]), a["block_columns"], values, strict=True):
        for (r, c), value in np.ndenumerate(block.reshape((height, width), order=order)):
            yield i * height + r, j * width + c, value


def packed(_, a):
    for number, fields in enumerate(a["slices"].reshape(-1, 8)):
        mask, value, near, wide, strips, jagged, long, long_lanes = map(int, fields)
        masks, values = iter(a["masks"][mask:]), iter(a["values"][value:])
        nears, wides = iter(a["near"][near:]), iter(a["wide"][wide:])

        def rows_of(lanes, top=32 * number):
            return [top + lane for lane in range(32) if int(lanes) >> lane & 1]

        for _ in range(strips):
            offset = next(wides)
            yield from [(i, i + offset, next(values)) for i in rows_of(next(masks))]
        for _ in range(jagged % 256):
            yield from [(i, i + int(next(nears)), next(values)) for i in rows_of(next(masks))]
        for _ in range(jagged // 256):
            yield from [(i, next(wides), next(values)) for i in rows_of(next(masks))]
        for i, (first, count) in zip(rows_of(long_lanes), a["long_rows"].reshape(-1, 2)[long:], strict=False):
            for at, column, length in a["pieces"].reshape(-1, 3)[first : first + count]:
                yield from [(i, a["wide"][column + k], a["values"][at + k]) for k in range(length)]


READERS = {
    "coo": lambda _, a: zip(a["row_indices"], a["columns"], a["values"], strict=True),
    "csr": lambda _, a: zip(compressed(a["row_start"]), a["columns"], a["values"], strict=True),
    "csc": lambda _, a: zip(a["row_indices"], compressed(a["column_start"]), a["values"], strict=True),
    "dia": diagonals,
    "sdia": diagonals,
    "ell": ell,
    "ellr": ell,
    "hyb": ell,
    "sell:8": sliced,
    "sellcs:8:32": sliced,
    "bsr:2x3": blocks,
    "bsr:3x2:col": blocks,
    "packed": packed,
    "dense": lambda about, a: ((*divmod(k, about["rows"])[::-1], v) for k, v in enumerate(a["values"])),
}


def load(path):
    if path.suffix == ".npz":
        arrays = dict(np.load(path))
        return json.loads(arrays.pop("description").item()), arrays
    about = json.loads(path.with_suffix(".bin.json").read_text())
    return about, {a["name"]: np.fromfile(path, a["type"], a["count"], offset=a["offset"]) for a in about["arrays"]}


class Arrays(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        random = np.random.default_rng(3)
        half = np.triu(random.random((71, 71)) * (random.random((71, 71)) < 0.05)) + np.eye(71, k=2)
        half[0] = random.random(71)
        self.matrix = (half + half.T) * (1 + 0.1j)
        sp.save_npz(self.folder / "a.npz", sp.csr_matrix(self.matrix))

    def export(self, storage, name):
        command = [PROGRAM, "arrays", self.folder / "a.npz", self.folder / name, "--storage", storage]
        subprocess.run(command, check=True, capture_output=True)
        return self.folder / name

    def test_each_layout_gives_the_matrix(self):
        for storage, read in READERS.items():
            for name in ("out.npz", "out.bin"):
                with self.subTest(storage=storage, name=name):
                    about, arrays = load(self.export(storage, name))
                    found = np.zeros_like(self.matrix)
                    for i, j, value in read(about, arrays):
                        if value != 0:
                            found[i, j] += value
                    np.testing.assert_array_equal(found, self.matrix)
                    self.assertEqual(about["index_base"], 0)

    def test_a_header_compiles_and_holds_the_same_values(self):
        for storage in ("coo", "packed"):
            self.export(storage, "3 m.h")
            source = self.folder / "main.c"
            source.write_text(
                '#include "3 m.h"\n#include <stdio.h>\n'
                "int main(void) { return !fwrite(matrix_3_m_values, 16, matrix_3_m_values_count, stdout); }\n"
            )
            subprocess.run(["cc", "-std=c99", "-pedantic-errors", source, "-o", self.folder / "main"], check=True)
            printed = subprocess.run([self.folder / "main"], check=True, capture_output=True).stdout
            self.assertEqual(printed, load(self.export(storage, "out.npz"))[1]["values"].tobytes())


if __name__ == "__main__":
    unittest.main()
