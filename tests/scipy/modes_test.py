"""Eigenvalues through the command line, against dense solvers and closed forms.

Usage: modes_test.py PROGRAM [cpu|gpu]
"""

import unittest

import scipy.linalg as la
from program import Case, beam, free_grid, np, sp
from scipy.io import savemat
from scipy.optimize import brentq


def line(n):
    return sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (n, n), "csr")


def grid(*shape):
    a = line(shape[0])
    for n in shape[1:]:
        a = sp.kronsum(a, line(n))
    return sp.csr_matrix(a)


def truss(*shape):
    """A free block of steel bars along all edges and diagonals, with its masses and nodes."""
    points = np.argwhere(np.ones(shape)).astype(float)
    first, second = np.nonzero(np.triu(abs(points[:, None] - points).max(axis=2) == 1))
    along = points[second] - points[first]
    bars = np.repeat(np.arange(len(first)), 6)
    unknowns = np.column_stack([3 * first[:, None] + np.arange(3), 3 * second[:, None] + np.arange(3)]).ravel()
    strain = sp.csr_matrix((np.column_stack([-along, along]).ravel(), (bars, unknowns)))
    return sp.csr_matrix(2e11 * strain.T @ strain), 7850 * sp.identity(3 * len(points), format="csr"), points


def on_a_beam(elements, shape, scale):
    h = 1 / elements
    local = scale * np.array(shape) * np.outer([1, h, 1, h], [1, h, 1, h])
    unknowns = 2 * np.arange(elements)[:, None] + np.arange(4)
    places = np.repeat(unknowns, 4, axis=1).ravel(), np.tile(unknowns, 4).ravel()
    return sp.coo_matrix((np.tile(local.ravel(), elements), places)).tocsr()[2:, 2:]


def beam_mass(elements):
    shape = [[156, 22, 54, -13], [22, 4, 13, -3], [54, 13, 156, -22], [-13, -3, -22, 4]]
    return on_a_beam(elements, shape, 1 / elements / 420)


def dense(k, m=None):
    return la.eigvalsh(k.toarray(), None if m is None else m.toarray())


class Modes(Case):
    def modes(self, k, m=None, flags="", complete=True):
        if m is not None:
            sp.save_npz("m.npz", sp.csr_matrix(m))
        self.result = self.call(f"modes {self.save(k)} {'' if m is None else '--mass m.npz'} --vectors v.npy {flags}")
        self.assertEqual((self.result["status"], self.result["complete"]), ("solved", complete), self.messages)
        self.shapes = np.load("v.npy")
        return np.array(self.result["eigenvalues"]) + 1j * np.array(self.result["imaginary_parts"] or 0)

    def agrees(self, k, m, flags, expected):
        """With a dense solver, whose zeros are only as small as the rounding of the largest."""
        found = self.modes(k, m, flags).real
        np.testing.assert_allclose(found, expected, rtol=1e-8, atol=1e-11 * abs(expected).max())
        inertia = self.shapes if m is None else m @ self.shapes
        np.testing.assert_allclose(self.shapes.conj().T @ inertia, np.identity(len(found)), atol=1e-7)
        residuals = np.linalg.norm(k @ self.shapes - inertia * found, axis=0)
        self.assertLess((residuals / np.linalg.norm(inertia, axis=0)).max(), 1e-6 * abs(expected).max())


class Structures(Modes):
    def test_a_cantilever_has_its_closed_form(self):
        guesses = (np.arange(5) + 0.5) * np.pi
        roots = np.array([brentq(lambda s: np.cos(s) + 1 / np.cosh(s), s - 0.5, s + 0.5) for s in guesses])
        found = self.modes(beam(512)[0], beam_mass(512), "--count 5").real
        np.testing.assert_allclose(found, roots**4, rtol=1e-8)
        np.testing.assert_allclose(self.result["frequencies"], roots**2 / (2 * np.pi), rtol=1e-8)

    def test_a_membrane_has_its_closed_form_at_both_ends_and_within(self):
        along = 2 - 2 * np.cos(np.pi * np.arange(1, 81) / 81)
        exact, k = np.sort(np.add.outer(along, along).ravel()), grid(80, 80)
        self.agrees(k, None, "--count 30", exact[:30])
        self.agrees(k, None, "--count 30 --method lobpcg", exact[:30])
        self.agrees(k, None, "--which highest", exact[-10:])
        nearest = np.sort(exact[np.argsort(abs(exact - 1.3))[:12]])
        self.agrees(k, None, "--near 1.3 --count 12", nearest)
        self.agrees(k, None, f"--near-frequency {np.sqrt(1.3) / 2 / np.pi} --count 12", nearest)
        self.agrees(k, None, f"--near {exact[0]} --count 8", exact[:8])
        self.agrees(k, None, "--near 4 --count 20", np.full(20, 4.0))
        self.agrees(k, None, "--near -3 --count 6", exact[:6])

    def test_a_free_cube_has_six_rigid_modes_and_all_its_repeats(self):
        k, m, points = truss(7, 7, 7)
        np.save("xyz.npy", points)
        exact = dense(k, m)
        for flags in ("", "--method lobpcg --coordinates xyz.npy", "--near 0"):
            with self.subTest(flags):
                self.agrees(k, m, f"--count 25 {flags}", exact[:25])
                self.assertEqual(self.result["frequencies"][:7].count(0), 6)
        self.assertEqual(list(self.modes(k, m, "--count 4")), [0] * 4)

    def test_a_free_structure_that_was_written_with_eight_digits(self):
        k, m, _ = truss(9, 5, 4)
        k = sp.csr_matrix(k * np.pi)
        k.data = np.array([float(f"{value:.7e}") for value in k.data])
        self.agrees(k, m, "--count 12", dense(k, m)[:12])

    def test_twenty_equal_parts_repeat_each_mode_twenty_times(self):
        k = sp.block_diag([grid(7, 5)] * 20)
        for flags in ("", "--method lobpcg"):
            self.agrees(k, None, f"--count 45 {flags}", dense(k)[:45])
        self.assertIn("repeated beyond the count", self.messages)

    def test_units_and_penalties_do_not_matter(self):
        k, m, points = truss(12, 4, 3)
        held = np.repeat(points[:, 0] == 0, 3)
        exact = dense(k[~held][:, ~held], m[~held][:, ~held])[:10]
        units = sp.diags(10.0 ** np.random.default_rng(1).uniform(-5, 5, len(held)))
        penalised = k + sp.diags(1e30 * held)
        for stiffness, mass in ((penalised, m), (units @ penalised @ units, units @ m @ units), (1e-30 * penalised, 1e-30 * m)):
            for flags in ("", "--method lobpcg"):
                np.testing.assert_allclose(self.modes(stiffness, mass, flags).real, exact, rtol=1e-8)

    def test_massless_unknowns(self):
        k, _, _ = beam(60)
        lumped = sp.diags(np.tile([1 / 60, 0], 60))
        # The flexibility at the masses gives the finite eigenvalues.
        exact = np.sort(60 / la.eigvalsh(la.inv(k.toarray())[::2, ::2]))
        np.testing.assert_allclose(self.modes(k, lumped, "--count 8").real, exact[:8], rtol=1e-7)
        few = sp.diags(1.0 * (np.arange(900) % 300 == 7))
        exact = np.sort(1 / la.eigvalsh(la.inv(grid(30, 30).toarray())[7::300, 7::300]))
        self.agrees(grid(30, 30), few, "", exact)
        self.assertIn("only 3 finite eigenvalues", self.messages)
        self.refused("modes a.npz --mass m.npz --which highest", "highest eigenvalues are infinite")

    def test_lobpcg_with_massless_unknowns_and_with_few_rows(self):
        k, lumped = grid(30, 23), sp.diags(1.0 * (np.arange(690) % 3 > 0))
        self.agrees(k, lumped, "--method lobpcg", 1 / dense(lumped, k)[:-11:-1])
        for size in (1, 2, 13, 30):
            self.agrees(line(size), None, "--method lobpcg", dense(line(size))[:10])

    def test_a_few_point_masses_on_a_light_structure(self):
        k = grid(20, 17)
        flexibility = la.inv(k.toarray())
        for seed, rest in enumerate((0, 0, 0, 0, 1e-13, 1e-15, 1e-20, 1e-30)):
            heavy = np.random.default_rng(seed).choice(340, 4 + seed % 4, replace=False)
            masses = np.where(np.isin(np.arange(340), heavy), 1.0, rest)
            exact = np.sort(1 / la.eigvalsh(flexibility[np.ix_(heavy, heavy)]))
            for method in ("auto", "lobpcg"):
                found = self.modes(k, sp.diags(masses), f"--count 4 --method {method}").real
                np.testing.assert_allclose(found, exact[:4], rtol=1e-8)
        found = self.modes(k, sp.diags(masses.round()), "--count 10 --method lobpcg").real
        np.testing.assert_allclose(found, exact, rtol=1e-8)
        self.assertIn("only 7 finite eigenvalues", self.messages)

    def test_one_eigenvalue_far_below_the_others(self):
        k = sp.block_diag([grid(30, 30), np.array([[1.0, 50], [50, 1]])])
        self.agrees(k, None, "", dense(k)[:10])

    def test_lobpcg_does_not_pass_over_a_negative_load_factor(self):
        m = sp.diags(1.0 * (np.arange(340) != 5)).tolil()
        m[150, 190] = m[190, 150] = -30
        sp.save_npz("m.npz", m.tocsr())
        self.call(f"modes {self.save(grid(20, 17))} --mass m.npz --method lobpcg", 1)
        self.assertIn("indefinite, as for buckling", self.messages)
        inverses = dense(m, grid(20, 17))
        np.testing.assert_allclose(self.modes(grid(20, 17), m).real, np.sort(1 / inverses[np.argsort(-abs(inverses))[:10]]))

    def test_lobpcg_in_extreme_units(self):
        k, m = grid(20, 17), sp.identity(340)
        for stiffness, mass in ((1e150, 1), (1e-150, 1), (1e100, 1e100), (1e-250, 1e-250)):
            found = self.modes(stiffness * k, mass * m, "--method lobpcg").real
            np.testing.assert_allclose(found, stiffness / mass * dense(k)[:10], rtol=1e-8)

    def test_a_singular_consistent_mass_has_no_highest_mode(self):
        mass = sp.block_diag([np.ones((2, 2))] * 20)
        np.testing.assert_allclose(self.modes(line(40), mass).real, 1 / dense(mass, line(40))[:-11:-1], rtol=1e-8)
        self.refused("modes a.npz --mass m.npz --which highest", "highest eigenvalues are infinite")

    def test_a_very_fine_cantilever_has_no_rigid_mode(self):
        found = self.modes(beam(4096)[0], beam_mass(4096), "--count 3").real
        np.testing.assert_allclose(found[0], 1.8751040687**4, rtol=1e-3)

    def test_a_penalty_in_both_matrices_hides_no_mode(self):
        held = sp.diags(1e30 * (np.arange(900) < 3))
        exact = np.append(dense(grid(30, 30)[3:, 3:] / 1e-2)[:5], [1] * 3)
        for flags in ("", "--method lobpcg"):
            found = self.modes(100 * grid(30, 30) + held, sp.identity(900) + held, f"--count 8 {flags}").real
            np.testing.assert_allclose(found, np.sort(exact), rtol=1e-8)

    def test_constraints_by_multipliers(self):
        k, held = free_grid(15, 14, seed=2), sp.identity(210, format="csr")[:14]
        mass = sp.block_diag([sp.identity(210), sp.csr_matrix((14, 14))])
        self.agrees(sp.bmat([[k, held.T], [held, None]]), mass, "", dense(k[14:, 14:])[:10])
        np.testing.assert_allclose(self.modes(sp.bmat([[k, held.T], [held, None]]), mass, "--count 205"), dense(k[14:, 14:]))

    def test_a_column_buckles_at_eulers_loads(self):
        shape = [[36, 3, -36, 3], [3, 4, -3, -1], [-36, -3, 36, -3], [3, -1, -3, 4]]
        geometric, loads = on_a_beam(256, shape, 256 / 30), ((np.arange(3) + 0.5) * np.pi) ** 2
        np.testing.assert_allclose(self.modes(beam(256)[0], geometric, "--count 3").real, loads, rtol=1e-8)
        np.testing.assert_allclose(self.modes(beam(256)[0], -geometric, "--count 3").real, -loads[::-1], rtol=1e-8)

    def test_buckling_under_tension_and_compression(self):
        k = grid(20, 17)
        for g in (sp.diags(np.linspace(-1, 1.3, 340)), sp.csr_matrix(sp.identity(340) + 0.8 * (k - 4 * sp.identity(340)))):
            loads = 1 / dense(g, k)
            np.testing.assert_allclose(self.modes(k, g).real, np.sort(loads[np.argsort(abs(loads))[:10]]), rtol=1e-8)
            self.assertEqual((self.result["buckling"], self.result["frequencies"]), (True, None))

    def test_indefinite_and_complex_matrices(self):
        turn = sp.diags(np.exp(1j * np.arange(400)))
        k, m = sp.csr_matrix(turn @ free_grid(20, 20, seed=3) @ turn.conj()), sp.identity(400) + 0.1 * grid(20, 20)
        exact = dense(k, m)
        self.agrees(k, m, "", exact[:10])
        self.agrees(k, m, "--method lobpcg", exact[:10])
        self.agrees(k, m, "--which highest", exact[-10:])
        self.agrees((k + k.conj().T) / 2 - 2 * m, m, "", exact[:10] - 2)

    def test_tiny_matrices_give_all_their_modes(self):
        for k in (sp.csr_matrix([[3.0]]), free_grid(2), free_grid(5), sp.identity(7), -line(4)):
            self.agrees(k, None, "", dense(k))


class Unsymmetric(Modes):
    def same(self, found, expected):
        self.assertLess(abs(found[:, None] - expected).min(axis=0).max(), 1e-8 * abs(expected).max())
        self.assertEqual(len(found), len(expected))

    def test_the_nearest_and_the_largest(self):
        a = sp.random(400, 400, 0.02, random_state=3) - sp.random(400, 400, 0.02, random_state=4) + line(400)
        for m in (None, sp.diags(np.linspace(1, 2, 400))):
            exact = la.eigvals(a.toarray(), None if m is None else m.toarray())
            for flags, distance in (("", abs(exact)), ("--near 2+0.5i", abs(exact - 2 - 0.5j)), ("--which highest", -abs(exact))):
                order = np.argsort(distance)
                count = 7 if np.isclose(distance[order[5]], distance[order[6]]) else 6
                found = self.modes(a, m, f"--count {count} {flags}", complete=False)
                self.same(found, exact[order[:count]])
                residuals = a @ self.shapes - (self.shapes if m is None else m @ self.shapes) * found
                self.assertLess(abs(residuals).max(), 1e-7)

    def test_eigenvalues_that_rounding_decides_are_not_called_solved(self):
        a = sp.diags([-1.6, 2.0, -0.4], [-1, 0, 1], (200, 200))
        self.assertEqual(self.call(f"modes {self.save(a)} --count 4", 1)["status"], "inaccurate")

    def test_repeated_values_all_appear(self):
        part = sp.diags([-1.2, 2.0, -0.8], [-1, 0, 1], (20, 20))
        found = self.modes(sp.block_diag([part] * 9), None, "--count 12", complete=False)
        exact = 2 - 2 * np.sqrt(0.96) * np.cos(np.pi * np.array([1] * 9 + [2] * 3) / 21)
        np.testing.assert_allclose(found, exact, rtol=1e-8)


class Inputs(Case):
    def test_masses_as_a_vector_or_a_variable(self):
        k, masses = line(30), np.linspace(1, 2, 30)
        np.savetxt("m.txt", masses)
        savemat("model.mat", {"K": k, "M": sp.diags(masses).tocsc()})
        for words in (f"{self.save(k)} --mass m.txt", "model.mat --variable K --mass-variable M"):
            np.testing.assert_allclose(self.call(f"modes {words}")["eigenvalues"], dense(k, sp.diags(masses))[:10])

    def test_what_does_not_fit_is_named(self):
        self.save(line(30))
        for mass, cause in ((line(29), "is 29 x 29"), (0 * line(30), "all zeros"), (sp.tril(line(30)), "one triangle")):
            sp.save_npz("m.npz", sp.csr_matrix(mass))
            self.refused("modes a.npz --mass m.npz", cause)
        self.refused("modes a.npz --near 1 --near-frequency 2", "not both")
        self.refused("modes a.npz --near 1 --method lobpcg", "only the lowest")
        self.refused("modes a.npz --vectors a.npz", "one of this command's inputs")
        empty = sp.block_diag([line(9), sp.csr_matrix((1, 1))], "csr")
        sp.save_npz("m.npz", empty)
        self.assertEqual(self.call(f"modes {self.save(empty)} --mass m.npz", 1)["status"], "singular")

    def test_ritz_values_span_the_preconditioned_spectrum(self):
        a = free_grid(12, 12, seed=1) + sp.diags(np.linspace(0.1, 9, 144))
        flow = a + sp.diags([-0.9, 0.9], [-1, 1], a.shape)
        for matrix, method in ((a, "cg"), (flow, "gmres")):
            result = self.call(f"solve {self.save(matrix)} --method {method} --precond jacobi --ritz")
            ritz = abs(np.array([complex(value["re"], value["im"]) for value in result["ritz_values"]]))
            exact = abs(la.eigvals(matrix.toarray() / matrix.diagonal()))
            np.testing.assert_allclose([ritz.min(), ritz.max()], [exact.min(), exact.max()], rtol=1e-3)


if __name__ == "__main__":
    unittest.main()
