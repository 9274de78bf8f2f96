#include "engine/api/files.hpp"
#include "engine/api/solve.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

/// What surrounds the methods: the verdict, guesses, cancelling, and bad input.
class SolveTest : public Suite {
    Q_OBJECT

    const SolverType plainCg{method::cg, precond::none};

    [[nodiscard]] SolveResult solved(const Matrix& a, SolveRequest request = {},
                                     const Monitor& monitor = {}) const {
        request.execution.device = device();
        return solve(engine(), a, request, monitor);
    }

    static Matrix real(const Dense& a) { return sparse(a, false); }
    static Vector values(std::initializer_list<double> list) { return Vector(Buffer<double>(list)); }

private slots:
    void verdictFollowsItsFormulas() {
        const Verdict verdict = judge(real(Dense{{2, -1}, {0, 4}}), values({1, 2}), values({3, 4}));
        QCOMPARE(verdict.relative_residual, 1.0); // |(3, -4)| / |(3, 4)|
        QCOMPARE(verdict.backward_error, 4.0 / (4 * 2 + 4));
        const Verdict hidden = judge(real(Dense{{1, 0}, {1, 0}}), values({1, std::nan("")}), values({1, 1}));
        QVERIFY(std::isinf(hidden.relative_residual));
    }

    void aStartingGuessIsImproved() {
        const Matrix a = generate("gen:grid5:20");
        const auto constant = [&](double value) { return Vector(Buffer<double>(a.rows(), value)); };
        QCOMPARE(solved(a, {.guess = {constant(1)}}).iterations, 0);
        const SolveResult near = solved(a, {.solver = plainCg, .guess = {constant(1 + 1e-5)}});
        QCOMPARE(near.status, Status::solved);
        QCOMPARE_LT(near.iterations, solved(a, {.solver = plainCg}).iterations);
        QCOMPARE_LE(std::abs(near.history.front().residual - 1e-5), 1e-9);
        QCOMPARE_LE(difference(dense(near.solution), Column::Ones(a.rows())), 1e-6);
        const Vector imaginary(Buffer<Complex>(a.rows(), Complex(0, 1)));
        QCOMPARE_LE(difference(dense(solved(a, {.guess = {imaginary}}).solution), Column::Ones(a.rows())),
                    1e-6);
        VERIFY_CONTAINS(faultOf([&] { return solved(a, {.guess = {values({1})}}); }),
                        "starting guess has the wrong length");
    }

    void aHugeXCannotHideAResidual() {
        // 3 x₁ is 2 more than -x₂, but rounds to 4 more, so that a plain residual is zero.
        const Verdict verdict =
            judge(real(Dense{{3, 1}}), values({0x1p53 + 2, -3 * 0x1p53 - 4}), values({4}));
        QCOMPARE(verdict.relative_residual, 0.5);
    }

    void theTrueResidualIsTakenAlongTheWay() {
        for (const Method method :
             {method::cg, method::minres, method::bicgstab, method::gmres, method::lsmr}) {
            const SolveResult result = solved(
                generate("gen:grid5:12"),
                {.solver = {method, precond::none}, .options = {{{"restart", 5}}}, .watches_truth = true});
            int taken = 0;
            for (const Step& step : result.history) {
                taken += step.true_residual != Step::not_taken ? 1 : 0;
                QVERIFY(step.true_residual == Step::not_taken ||
                        std::abs(step.true_residual / step.residual - 1) < 1e-3);
            }
            QCOMPARE_GE(taken, 4);
            QVERIFY(std::ranges::is_sorted(result.history, {}, &Step::seconds));
        }
    }

    void aSystemWithoutASolutionIsNeverSolved() {
        for (const Choice<Method>& method : methods()) {
            if (method.id == method::triangular || method.id->petsc_only) {
                continue;
            }
            const SolveResult result =
                solved(real(Dense{{1, 2}, {2, 4}}), {.solver = {method.id}, .rhs = {values({1, 0})}});
            QVERIFY(!is_good(result.status) ||
                    (result.status == Status::least_squares && method.id->least_squares));
            QCOMPARE_GE(result.relative_residual, 0.89); // The distance from b to the range is 2 / sqrt(5).
        }
        QCOMPARE(solved(real(Dense{{1, 1}, {0, 0}}), {.rhs = {values({1, 1})}}).status, Status::singular);
    }

    void lsmrDoesNotOverlookASmallColumn() {
        const SolveResult result =
            solved(real(Dense{{1e4, 0}, {0, 1e-5}}), {.solver = {method::lsmr}, .rhs = {values({1, 1})}});
        QCOMPARE(result.status, Status::solved);
    }

    void aToleranceBelowRoundingIsMetAsFarAsItCanBe() {
        const SolveResult result = solved(generate("gen:grid5:20"), {.solver = plainCg, .tolerance = 1e-19});
        QCOMPARE(result.status, Status::solved);
        QVERIFY(result.relative_residual > 1e-19 && result.relative_residual < 1e-13);
        VERIFY_CONTAINS(result.run.notes.back(), "Rounding holds the residual");
        QCOMPARE_GE(result.correct_digits.value(), 11);
        QCOMPARE_LE((dense(result.solution).array() - 1).abs().maxCoeff(),
                    std::pow(10.0, -*result.correct_digits));
    }

    void cgTellsIndefiniteFromNegativeDefinite() {
        const SolveResult indefinite = solved(real(Dense{{2, 0}, {0, -1}}), {.solver = plainCg});
        QCOMPARE(indefinite.status, Status::breakdown);
        VERIFY_CONTAINS(indefinite.run.notes.at(0), "not positive definite");
        QCOMPARE(solved(real(-randomPositiveDefinite(40, false, 1)), {.solver = plainCg}).status,
                 Status::solved);
    }

    void aBadPivotIsABreakdownWithItsRow() {
        const SolveResult result =
            solved(real(Dense{{1, 1}, {1, 0}}), {.solver = {method::gmres, precond::jacobi}});
        QCOMPARE(result.status, Status::breakdown);
        QCOMPARE(result.bad_pivot_row, 1);
    }

    void extremeScalesDoNotOverflow() {
        const Dense a = randomPositiveDefinite(30, false, 1);
        const Column b = randomDense(30, 1, 1, false, 2);
        for (const double scale : {1e-250, 1e250}) {
            for (const Precision precision : {Precision::float32, Precision::float64}) {
                const SolveResult result = solved(
                    real(a), {.rhs = {toVector(scale * b, false)}, .execution = {.precision = precision}});
                QCOMPARE(result.status, Status::solved);
                QCOMPARE_LE(difference(dense(result.solution) * (1 / scale), solveByLu(a, b)), 1e-6);
            }
        }
    }

    void aRealMatrixTakesAComplexRightHandSide() {
        const Dense a = randomDominant(30, false, 1);
        const Column b = randomDense(30, 1, 1, true, 2);
        QCOMPARE_LE(
            difference(dense(solved(real(a), {.rhs = {toVector(b, true)}}).solution), solveByLu(a, b)), 1e-6);
    }

    void nothingToSolve() {
        const SolveResult zero = solved(real(Dense::Identity(2, 2)), {.rhs = {values({0, 0})}});
        QCOMPARE(zero.status, Status::solved);
        QVERIFY(zero.solution.size() == 2 && dense(zero.solution).isZero());
        QCOMPARE(solved(Matrix()).status, Status::solved);
        QCOMPARE(solved(real(Dense::Zero(2, 2)), {.rhs = {values({1, 1})}}).status, Status::singular);
    }

    void residualsArriveWhileItRunsAndCancelKeepsTheIterate() {
        for (const Method method : {method::cg, method::bicgstab, method::gmres}) {
            std::stop_source stop;
            std::vector<Step> live;
            const auto watch = [&](int first, std::span<const Step> steps) {
                live.resize(first);
                live.insert(live.end(), steps.begin(), steps.end());
                return live.size() > 10 && stop.request_stop();
            };
            const SolveResult result =
                solved(generate("gen:grid5:500"), {.solver = {method, precond::none}, .tolerance = 1e-13},
                       {stop.get_token(), {}, watch});
            QCOMPARE(result.status, Status::cancelled);
            QVERIFY(std::ranges::equal(live, result.history, {}, &Step::residual, &Step::residual));
            QCOMPARE_LT(std::abs(result.relative_residual / live.back().residual - 1), 1e-4);
        }
    }

    void cancelKeepsTheBestOfAllAttempts() {
        std::stop_source stop;
        int attempts = 0;
        const auto stopTheSecond = [&](int first, std::span<const Step>) {
            return first == 0 && ++attempts == 2 && stop.request_stop();
        };
        const SolveResult result = solved(
            generate("gen:grid5:20"), {.solver = {method::automatic, precond::jacobi}, .max_iterations = 40},
            {stop.get_token(), {}, stopTheSecond});
        QCOMPARE(result.status, Status::cancelled);
        QCOMPARE(result.solver.method, method::cg);
        QCOMPARE(result.iterations, 40);
        QCOMPARE_LT(result.relative_residual, 1e-3);
    }

    void singlePrecisionSolvesWhatItCouldNotHoldUnscaled() {
        const SolveResult result =
            solved(real(1e-200 * Dense::Identity(2, 2)),
                   {.solver = plainCg, .execution = {.precision = Precision::float32}});
        QCOMPARE(result.status, Status::solved);
        QCOMPARE_LE(difference(dense(result.solution), Column::Ones(2)), 1e-8);
    }

    void aFactorIsKeptForTheNextSolve() {
        const Matrix a = generate("gen:grid7:10");
        const SolveRequest request{.solver = {method::cg, precond::ic0}};
        const Timings first = solved(a, request).run.timings;
        QVERIFY(first[Phase::factor] > 0 && first[Phase::analysis] > 0 && first[Phase::solve] > 0);
        QCOMPARE(first[Phase::upload] > 0 && first[Phase::download] > 0, device() == Device::gpu);
        QVERIFY(solved(a, request).run.timings[Phase::factor] == 0);
    }

    // Three million rows make every copy pass through the staging buffers, and every thread take several
    // rows.
    void aLargeSystem() {
        const SolveResult result =
            solved(generate("gen:random:3000000:2"), {.solver = {method::bicgstab, precond::jacobi}});
        QCOMPARE(result.status, Status::solved);
        QCOMPARE_LE((dense(result.solution).array() - 1).abs().maxCoeff(), 1e-4);
    }

    void badInputIsRefused() {
        const Matrix unsymmetric = real(Dense{{1, 2}, {3, 4}});
        VERIFY_CONTAINS(
            faultOf([&] { return solved(unsymmetric, {.solver = plainCg}); }),
            "CG needs a symmetric matrix, but row 1, column 2 differs from row 2, column 1. Use GMRES");
        VERIFY_CONTAINS(faultOf([&] { return solved(generate("gen:helmholtz:3"), {.solver = plainCg}); }),
                        "Hermitian");
        VERIFY_CONTAINS(faultOf([&] { return solved(unsymmetric, {.rhs = {values({1, 2, 3})}}); }),
                        "it has 3 values, and the matrix has 2 rows");
        VERIFY_CONTAINS(faultOf([&] { return solved(unsymmetric, {.rhs = {values({1, std::nan("")})}}); }),
                        "row 2 is nan");
        VERIFY_CONTAINS(faultOf([&] { return solved(real(Dense::Ones(2, 3)), {.solver = {method::lu}}); }),
                        "2 x 3. Use QR or LSMR");
        VERIFY_CONTAINS(faultOf([&] { return solved(unsymmetric, {.solver = {method::lu, precond::ilu0}}); }),
                        "LU takes no preconditioner");
        VERIFY_CONTAINS(faultOf([&] { return solved(real(Dense{{1, 0}, {std::nan(""), 1}})); }),
                        "row 2, column 1 is nan");
    }

    void bcsstk13NeedsAShift() {
        const std::optional<std::string> path = publicMatrix("bcsstk13.mtx");
        if (!path) {
            QSKIP("The public matrices are absent.");
        }
        const SolveResult result = solved(load_matrix(*path).matrix, {.solver = {method::cg}});
        QCOMPARE(result.status, Status::solved);
        QCOMPARE(result.solver.title(), "CG with IC(0)");
        QCOMPARE(result.shift, 0.2);
        QCOMPARE_LE(std::abs(result.iterations - 390), 20);
    }
};

const bool solveRegistered = registerSuite<SolveTest>("solve", OnEachDevice);

} // namespace sparsescope::test

#include "solve_test.moc"
