#include "engine/api/race.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

class SsorTest : public Suite {
    Q_OBJECT

    [[nodiscard]] SolveRequest request(Method method) const {
        return {.solver = {method, row_named(preconditioners(), "ssor", "preconditioner").id},
                .execution = {device(), scalar().precision}};
    }

    /// The textbook's two sweeps on A z = r, from z = 0.
    static Column relax(const Dense& a, const Column& r, double omega) {
        const Eigen::Index size = r.size();
        Column z = Column::Zero(size);
        for (Eigen::Index step = 0; step < 2 * size; ++step) {
            const Eigen::Index i = step < size ? step : 2 * size - 1 - step;
            z[i] += omega * (r[i] - (a.row(i) * z).value()) / a(i, i);
        }
        return z;
    }

private slots:
    void initTestCase_data() { addScalarRows(); }

    // One step of GMRES gives a multiple of M⁻¹ b.
    void itEqualsAForwardAndABackwardSweep() {
        const Dense a = randomDominant(90, scalar().complex, 1);
        const Column b = randomDense(90, 1, 1, scalar().complex, 2);
        const Matrix matrix = sparse(a, scalar().complex);
        for (const double omega : {1.0, 0.6, 1.5}) {
            SolveRequest settings = request(method::gmres);
            settings.options.given["omega"] = omega;
            settings.rhs = {toVector(b, scalar().complex)};
            settings.max_iterations = 1;
            const Column z = relax(a, b, omega);
            const Column expected = (a * z).dot(b) / (a * z).squaredNorm() * z;
            QCOMPARE_LE(difference(dense(solve(engine(), matrix, settings).solution), expected),
                        500 * epsilon());
        }
    }

    void overRelaxationSavesIterationsOnAGrid() {
        const Matrix grid = generate("gen:grid5:60");
        SolveRequest settings = request(method::cg);
        const SolveResult plain = solve(engine(), grid, settings);
        settings.options.given["omega"] = 1.8;
        const SolveResult relaxed = solve(engine(), grid, settings);
        QVERIFY(plain.status == Status::solved && relaxed.status == Status::solved);
        QCOMPARE_LT(relaxed.iterations, plain.iterations * 3 / 4);
    }

    void aZeroOnTheDiagonalIsNamed() {
        Dense a = randomDominant(30, scalar().complex, 1);
        a(11, 11) = 0;
        const SolveResult result = solve(engine(), sparse(a, scalar().complex), request(method::gmres));
        QCOMPARE(result.status, Status::breakdown);
        VERIFY_CONTAINS(result.why_not_solved, "pivot in row 12");
    }

    void itJoinsTheRace() {
        const RaceResult result =
            race(engine(), generate("gen:grid5:12"), {.execution = {device(), scalar().precision}});
        QVERIFY(std::ranges::any_of(result.runs, [](const RaceRun& run) {
            return run.settings.solver.preconditioner->name == "ssor" && run.finished;
        }));
    }
};

const bool ssorRegistered = registerSuite<SsorTest>("ssor", OnEachDevice);

} // namespace sparsescope::test

#include "ssor_test.moc"
