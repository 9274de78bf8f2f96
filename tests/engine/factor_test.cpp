#include "engine/api/factor.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

class FactorTest : public Suite {
    Q_OBJECT

    [[nodiscard]] FactorResult factorOf(const Dense& a, Preconditioner kind, std::optional<double> shift = {},
                                        std::optional<int> block = {}) const {
        Options options;
        if (shift) {
            options.given["shift"] = *shift;
        }
        if (block) {
            options.given["block"] = *block;
        }
        return factor(engine(), sparse(a, scalar().complex),
                      {{method::automatic, kind}, options, {device(), scalar().precision}});
    }

    static Dense productOf(const FactorResult& result) {
        const Dense lower = dense(result.parts.at(0).matrix);
        return lower * (result.parts.size() == 2 ? dense(result.parts[1].matrix) : lower.adjoint());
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
        const FactorResult result = factorOf(a, precond::ic0);
        QCOMPARE(result.status, Status::factored);

        QCOMPARE(result.run.device.gpu, device() == Device::gpu);
        QVERIFY(result.parts.at(0).matrix.pattern() ==
                sparse(a.triangularView<Eigen::Lower>(), true).pattern());
        QCOMPARE_LE(errorOnPattern(result, a), 10 * epsilon());
        QCOMPARE(result.error.value().relative, difference(productOf(result), a));
        QVERIFY(result.run.notes.empty() && !result.bad_pivot_row);
    }

    void incompleteLu() {
        const Dense a = randomDominant(90, scalar().complex, 2);
        const FactorResult result = factorOf(a, precond::ilu0);
        QCOMPARE(result.nnz, (a.array() != Complex()).count());
        const Dense lower = dense(result.parts.at(0).matrix);
        QVERIFY(lower.isLowerTriangular() && lower.diagonal().isOnes());
        QVERIFY(dense(result.parts.at(1).matrix).isUpperTriangular());
        QCOMPARE_LE(errorOnPattern(result, a), 10 * epsilon());
        QCOMPARE(result.error.value().relative, difference(productOf(result), a));
    }

    void blockKindsMatchTheMatrixOnTheirBlocks() {
        constexpr int size = 50; // It ends within a block.
        for (const Preconditioner kind : {precond::block_ic0, precond::block_ilu0, precond::block_jacobi}) {
            const Dense a = (kind == precond::block_ic0 ? randomPositiveDefinite
                                                        : randomDominant)(size, scalar().complex, 1);
            const FactorResult result = factorOf(a, kind, {}, 3);
            QCOMPARE(result.status, Status::factored);
            const Dense error = productOf(result) - a;
            Count slotCount = 0;
            for (int i = 0; i < size; i += 3) {
                for (int j = 0; j < size; j += 3) {
                    const auto block = [&](const Dense& of) {
                        return Dense(of.block(i, j, std::min(3, size - i), std::min(3, size - j)));
                    };
                    if (kind == precond::block_jacobi ? i == j : !block(a).isZero(0)) {
                        QCOMPARE_LE(block(error).norm(), 10 * epsilon() * a.norm());
                        slotCount += block(a).size();
                    }
                }
            }
            QCOMPARE(result.nnz, kind == precond::block_ic0 ? (slotCount + size) / 2 : slotCount);
        }
    }

    void blockKindsNameTheRowOfABadPivot() {
        Dense a = Dense::Identity(7, 7);
        a.block(3, 3, 2, 2) = Dense{{1, 2}, {2, 4}};
        for (const Preconditioner kind : {precond::block_ic0, precond::block_ilu0, precond::block_jacobi}) {
            const FactorResult result = factorOf(a, kind, 0.0, 3);
            QCOMPARE(result.status, Status::breakdown);
            QCOMPARE(result.bad_pivot_row, 4);
        }
        // A block fills the diagonal entry that ILU(0) lacks.
        QCOMPARE(factorOf(Dense{{1, 1}, {1, 0}}, precond::block_ilu0).status, Status::factored);
    }

    void figuresOfAnIncompleteFactor() {
        const Dense a = randomDense(9, 9, 1, scalar().complex, 1) + 9 * Dense::Identity(9, 9);
        const FactorResult result = factorOf(a, precond::ilu0);
        QCOMPARE(result.flops, 444); // For a full matrix, the sum of k (2 k + 1) over k below 9.
        const double exact =
            a.cwiseAbs().colwise().sum().maxCoeff() * inverseByLu(a).cwiseAbs().colwise().sum().maxCoeff();
        QVERIFY(result.condition > exact / 3 && result.condition < exact * 1.001);
    }

    void aFullRowIsFactoredRightToo() {
        Dense a = dense(generate("gen:arrow:300"));
        a.row(150).setConstant(0.001);
        a.col(150).setConstant(0.001);
        a(150, 150) = 5;
        for (const Preconditioner kind : {precond::ic0, precond::ilu0}) {
            QCOMPARE_LE(errorOnPattern(factorOf(a, kind), a), 30 * epsilon());
        }
    }

    void aBadPivotIsRetriedWithAShift() {
        const FactorResult result = factorOf(kershaw(), precond::ic0);
        QCOMPARE(result.status, Status::factored);
        QCOMPARE(result.bad_pivot_row, 3);
        QCOMPARE(result.shift, 0.2); // The last pivot turns positive at a shift of 0.155.
        VERIFY_CONTAINS(result.run.notes.at(0), "non-positive pivot in row 4");
        VERIFY_CONTAINS(result.run.notes.at(0), "A + 0.2 diag(A)");
        QCOMPARE_LE(errorOnPattern(result, kershaw() + 0.6 * Dense::Identity(4, 4)), 10 * epsilon());
    }

    void aGivenShiftIsNotChanged() {
        const FactorResult result = factorOf(kershaw(), precond::ic0, 0.0);
        QCOMPARE(result.status, Status::breakdown);
        QCOMPARE(result.bad_pivot_row, 3);
        QVERIFY(result.parts.empty());
    }

    void pivotsThatNoShiftMendsAreReported() {
        const FactorResult cancelled = factorOf(Dense{{1, 2, 0}, {2, 4, 1}, {0, 1, 1}}, precond::ilu0);
        QCOMPARE(cancelled.status, Status::breakdown);
        QCOMPARE(cancelled.bad_pivot_row, 1);
        VERIFY_CONTAINS(factorOf(Dense{{1, 1}, {1, 0}}, precond::ilu0).run.notes.at(0),
                        "row 2: it has no diagonal entry");
        VERIFY_CONTAINS(factorOf(Dense{{1, 0}, {0, -3}}, precond::ic0).run.notes.at(0),
                        "row 2: its diagonal entry is -3");
    }

    void theEstimatedErrorIsNearTheExactOne() {
        const Dense a = randomPositiveDefinite(400, scalar().complex, 3);
        const FactorResult result = factorOf(a, precond::ic0);
        const FactorError estimate =
            factor_error(sparse(a, scalar().complex), {result.parts.at(0).matrix}, 0);
        QVERIFY(estimate.estimated);
        QCOMPARE_LT(std::abs(estimate.relative / difference(productOf(result), a) - 1), 0.15);
    }

    void edgeSizes() {
        QCOMPARE(factorOf(Dense(0, 0), precond::ilu0).status, Status::factored);
        QCOMPARE_LE(difference(dense(factorOf(Dense{{Complex(9)}}, precond::ic0).parts.at(0).matrix),
                               Dense{{Complex(3)}}),
                    epsilon());
    }

    void unsuitableMatricesAreRefused() {
        VERIFY_CONTAINS(faultOf([&] { return factorOf(Dense{{1, 2}, {3, 4}}, precond::ic0); }),
                        "row 1, column 2");
        VERIFY_CONTAINS(faultOf([&] { return factorOf(Dense::Ones(2, 3), precond::ilu0); }),
                        "needs a square matrix");
    }
};

const bool factorRegistered = registerSuite<FactorTest>("factor", OnEachDevice);

} // namespace sparsescope::test

#include "factor_test.moc"
