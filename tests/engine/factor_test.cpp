#include "engine/io/generators/generators.hpp"
#include "engine/operations/factor.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

class FactorTest : public Suite {
    Q_OBJECT

    [[nodiscard]] FactorResult factorOf(const Dense& a, Preconditioner kind,
                                        std::optional<double> shift = {}) const {
        return factor(engine(), sparse(a, scalar().complex), {{kind, shift}, {device(), scalar().precision}});
    }

    static Dense productOf(const FactorResult& result) {
        const Dense lower = dense(result.factors.at(0).matrix);
        return lower * (result.factors.size() == 2 ? dense(result.factors[1].matrix) : lower.adjoint());
    }

    /// What defines a factorization without fill: L U equals A wherever A has an entry.
    static double errorOnPattern(const FactorResult& result, const Dense& a) {
        return difference((a.array() != Complex()).select(productOf(result), Dense::Zero(a.rows(), a.cols())),
                          a);
    }

    /// Positive definite, and yet IC(0) meets a negative pivot in its last row (Kershaw, 1978).
    static Dense kershaw() { return Dense{{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}}; }

private slots:
    void initTestCase_data() { addScalarRows(); }

    void incompleteCholesky() {
        const Dense a = randomPositiveDefinite(90, scalar().complex, 1);
        const FactorResult result = factorOf(a, Preconditioner::automatic);
        QCOMPARE(result.status, Status::factored);
        QCOMPARE(result.kind, Preconditioner::ic0);
        QCOMPARE(result.run.device.gpu, device() == Device::gpu);
        QVERIFY(result.factors.at(0).matrix.pattern() ==
                sparse(a.triangularView<Eigen::Lower>(), true).pattern());
        QCOMPARE_LE(errorOnPattern(result, a), 10 * epsilon());
        QCOMPARE(result.error.value().relative, difference(productOf(result), a));
        QVERIFY(result.run.notes.empty() && !result.report.bad_pivot_row);
    }

    void incompleteLu() {
        const Dense a = randomDominant(90, scalar().complex, 2);
        const FactorResult result = factorOf(a, Preconditioner::automatic);
        QCOMPARE(result.kind, Preconditioner::ilu0);
        QCOMPARE(result.factor_nnz, (a.array() != Complex()).count());
        const Dense lower = dense(result.factors.at(0).matrix);
        QVERIFY(lower.isLowerTriangular() && lower.diagonal().isOnes());
        QVERIFY(dense(result.factors.at(1).matrix).isUpperTriangular());
        QCOMPARE_LE(errorOnPattern(result, a), 10 * epsilon());
        QCOMPARE(result.error.value().relative, difference(productOf(result), a));
    }

    void aFullRowIsFactoredRightToo() {
        Dense a = dense(generate("gen:arrow:300"));
        a.row(150).setConstant(0.001);
        a.col(150).setConstant(0.001);
        a(150, 150) = 5;
        for (const Preconditioner kind : {Preconditioner::ic0, Preconditioner::ilu0}) {
            QCOMPARE_LE(errorOnPattern(factorOf(a, kind), a), 30 * epsilon());
        }
    }

    void aBadPivotIsRetriedWithAShift() {
        const FactorResult result = factorOf(kershaw(), Preconditioner::ic0);
        QCOMPARE(result.status, Status::factored);
        QCOMPARE(result.report.bad_pivot_row, 3);
        QCOMPARE(result.report.shift, 0.2); // The last pivot turns positive at a shift of 0.155.
        VERIFY_CONTAINS(result.run.notes.at(0), "non-positive pivot in row 4");
        VERIFY_CONTAINS(result.run.notes.at(0), "A + 0.2 diag(A)");
        QCOMPARE_LE(errorOnPattern(result, kershaw() + 0.6 * Dense::Identity(4, 4)), 10 * epsilon());
    }

    void aGivenShiftIsNotChanged() {
        const FactorResult result = factorOf(kershaw(), Preconditioner::ic0, 0.0);
        QCOMPARE(result.status, Status::breakdown);
        QCOMPARE(result.report.bad_pivot_row, 3);
        QVERIFY(result.factors.empty());
    }

    void pivotsThatNoShiftMendsAreReported() {
        const FactorResult cancelled = factorOf(Dense{{1, 2, 0}, {2, 4, 1}, {0, 1, 1}}, Preconditioner::ilu0);
        QCOMPARE(cancelled.status, Status::breakdown);
        QCOMPARE(cancelled.report.bad_pivot_row, 1);
        VERIFY_CONTAINS(factorOf(Dense{{1, 1}, {1, 0}}, Preconditioner::ilu0).report.message,
                        "row 2: it has no diagonal entry");
        VERIFY_CONTAINS(factorOf(Dense{{1, 0}, {0, -3}}, Preconditioner::ic0).report.message,
                        "row 2: its diagonal entry is -3");
    }

    void theEstimatedErrorIsNearTheExactOne() {
        const Dense a = randomPositiveDefinite(400, scalar().complex, 3);
        const FactorResult result = factorOf(a, Preconditioner::ic0);
        const FactorError estimate =
            factor_error(sparse(a, scalar().complex), {result.factors.at(0).matrix}, 0);
        QVERIFY(estimate.estimated);
        QCOMPARE_LT(std::abs(estimate.relative / difference(productOf(result), a) - 1), 0.15);
    }

    void edgeSizes() {
        QCOMPARE(factorOf(Dense(0, 0), Preconditioner::ilu0).status, Status::factored);
        QCOMPARE_LE(difference(dense(factorOf(Dense{{Complex(9)}}, Preconditioner::ic0).factors.at(0).matrix),
                               Dense{{Complex(3)}}),
                    epsilon());
    }

    void unsuitableMatricesAreRefused() {
        VERIFY_CONTAINS(faultOf([&] { return factorOf(Dense{{1, 2}, {3, 4}}, Preconditioner::ic0); }),
                        "row 1, column 2");
        VERIFY_CONTAINS(faultOf([&] { return factorOf(Dense::Ones(2, 3), Preconditioner::ilu0); }),
                        "needs a square matrix");
    }
};

const bool registered = registerSuite<FactorTest>("factor", OnEachDevice);

} // namespace sparsescope::test

#include "factor_test.moc"
