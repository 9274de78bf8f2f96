#include "engine/api/race.hpp"
#include "engine/io/generators/generators.hpp"
#include "engine/krylov/idr.hpp"
#include "engine/present/snippets.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

class IdrTest : public Suite {
    Q_OBJECT

    [[nodiscard]] SolveRequest request(int s) const {
        SolveRequest settings{.solver = {row_named(methods(), "idr", "method").id, precond::none},
                              .execution = {device(), scalar().precision}};
        settings.options.given["shadow-vectors"] = s;
        return settings;
    }

    /// The residual after whole cycles, from the definition and with no recurrence. After j cycles it is
    /// (I - omega_j A) ... (I - omega_1 A) v, where v is b less a part in A K_js(A, b), and is orthogonal to
    /// K_j(A', P).
    static Column residualByDefinition(const Dense& a, const Column& b, int s, int cycles) {
        const auto size = static_cast<int>(b.size());
        const Dense identity = Dense::Identity(size, size);
        Dense left(size, s * cycles);
        Dense right(size, s * cycles);
        for (int j = 0; j < s * cycles; ++j) {
            right.col(j) = a * (j == 0 ? b : Column(right.col(j - 1)));
            for (int i = 0; i < size; ++i) {
                left(i, j) = j < s ? krylov::idr::shadow(i, j) : a.col(i).dot(left.col(j - s));
            }
        }
        Dense smoothing = identity;
        Column r;
        for (int count = s; count <= s * cycles; count += s) {
            const Dense tests = left.leftCols(count).adjoint();
            const Column v =
                smoothing * (b - right.leftCols(count) * solveByLu(tests * right.leftCols(count), tests * b));
            const Column t = a * v;
            const double cosine = std::abs(t.dot(v)) / (t.norm() * v.norm());
            const Complex omega = t.dot(v) / t.squaredNorm() * std::max(1.0, 0.7 / cosine);
            smoothing = (identity - omega * a) * smoothing;
            r = v - omega * t;
        }
        return r;
    }

private slots:
    void initTestCase_data() { addScalarRows(); }

    void cyclesMatchTheDefinition() {
        const Dense a = randomDominant(80, scalar().complex, 1);
        const Column b = randomDense(80, 1, 1, scalar().complex, 2);
        for (const auto& [s, cycles] : {std::pair(1, 3), {2, 2}, {3, 2}, {5, 1}}) {
            SolveRequest settings = request(s);
            settings.rhs = {toVector(b, scalar().complex)};
            settings.max_iterations = (s + 1) * cycles;
            const SolveResult result = solve(engine(), sparse(a, scalar().complex), settings);
            const double expected = residualByDefinition(a, b, s, cycles).norm() / b.norm();
            // It divides by inner products that nearly cancel. A wrong formula would be off by about
            // `expected`.
            QCOMPARE_LE(std::abs(result.history.at(settings.max_iterations).residual - expected),
                        10 * std::sqrt(epsilon()) * expected);
        }
    }

    // In exact arithmetic it ends within n + n / s products, however the eigenvalues lie.
    void itEndsWithinItsBound() {
        if (scalar().precision == Precision::float32) {
            QSKIP("Refinement starts it again, so the bound does not apply.");
        }
        for (const int size : {1, 2, 3, 12}) {
            const SolveResult result =
                solve(engine(), sparse(randomDense(size, size, 1, scalar().complex, 3), scalar().complex),
                      request(4));
            QCOMPARE(result.status, Status::solved);
            QCOMPARE_LE(result.iterations, size + size / 4);
        }
    }

    void codeForOtherToolsSaysWhatStandsIn() {
        const RaceRun run{request(4)};
        VERIFY_CONTAINS(as_scipy_code(run).text(), "SciPy has no IDR(s)");
        VERIFY_CONTAINS(as_petsc_options(run).text(), "PETSc has no IDR(s)");
    }

    void itJoinsTheRace() {
        const RaceResult result =
            race(engine(), generate("gen:convdiff:12"), {.execution = {device(), scalar().precision}});
        QVERIFY(std::ranges::any_of(result.runs, [](const RaceRun& run) {
            return run.settings.solver.method->name == "idr" && run.finished;
        }));
    }
};

const bool idrRegistered = registerSuite<IdrTest>("idr", OnEachDevice);

} // namespace sparsescope::test

#include "idr_test.moc"
