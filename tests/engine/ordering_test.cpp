#include "engine/api/factor.hpp"
#include "engine/api/files.hpp"
#include "engine/api/reorder.hpp"
#include "engine/io/generators/generators.hpp"
#include "engine/ordering/graph.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

#include <random>

namespace sparsescope::test {

class OrderingTest : public Suite {
    Q_OBJECT

    static ReorderResult reordered(const Matrix& a, Ordering ordering, Scaling scaling = Scaling::none) {
        return reorder(engine(), a, {{ordering, scaling}, {Device::cpu}});
    }

    static Matrix shuffled(const Matrix& a, bool alike) {
        std::mt19937 random(1);
        Renumbering order{identity_permutation(a.rows()), identity_permutation(a.cols())};
        std::ranges::shuffle(order.rows, random);
        std::ranges::shuffle(order.cols, random);
        return permuted(a, {order.rows, alike ? order.rows : order.cols});
    }

    /// Eliminates on a full table of which entries exist.
    static Eigen::MatrixXi fillOf(const Dense& a) {
        Eigen::MatrixXi exists = (a.array() != Complex() || a.transpose().array() != Complex()).cast<int>();
        exists.diagonal().setOnes();
        for (Eigen::Index k = 0; k + 1 < a.rows(); ++k) {
            const Eigen::VectorXi below = exists.col(k).tail(a.rows() - k - 1);
            auto rest = exists.bottomRightCorner(below.size(), below.size());
            rest = rest.cwiseMax(below * below.transpose());
        }
        return exists.triangularView<Eigen::Lower>();
    }

private slots:
    void anEmptyColumnDoesNotShiftTheDiagonalOfTheBlockForm() {
        Dense a = Dense::Identity(9, 9);
        a.diagonal(1).setOnes();
        a.diagonal(-1).setOnes();
        a.row(4).setZero();
        a.col(4).setZero();
        const ReorderResult result = reordered(sparse(a, false), Ordering::btf);
        QCOMPARE(result.preprocessed.facts.zero_diagonals, 1);
        QVERIFY(result.preprocessed.order->rows.back() == 4 && result.preprocessed.order->cols.back() == 4);
    }

    void everyOrderingMovesEntriesAndForecastsTheFill() {
        const Matrix a = sparse(randomDense(70, 70, 0.03, true, 1), true);
        for (const OrderingReport& report : compare_orderings(engine(), a, {.execution = {Device::cpu}})) {
            const PreprocessedSystem preprocessed = reordered(a, report.ordering).preprocessed;
            const Dense rows = dense(permutation_matrix(preprocessed.order->rows, 70));
            const Dense cols = dense(permutation_matrix(preprocessed.order->cols, 70));
            QVERIFY((rows * rows.transpose()).isIdentity() && (cols * cols.transpose()).isIdentity());
            QVERIFY(dense(preprocessed.matrix) == rows * dense(a) * cols.transpose());
            const Eigen::MatrixXi fill = fillOf(dense(preprocessed.matrix));
            QCOMPARE(report.forecast.nnz, 2 * fill.sum() - 70); // It is unsymmetric, so L and U count.
            QCOMPARE(report.forecast.flops, 2 * fill.colwise().sum().squaredNorm());
            QVERIFY(dense(symbolic_factor(preprocessed.matrix.pattern())) == fill.cast<Complex>());
            QCOMPARE(report.bandwidth,
                     std::max(preprocessed.facts.lower_bandwidth, preprocessed.facts.upper_bandwidth));
        }
    }

    void theForecastIsCholmodsCount_data() {
        QTest::addColumn<std::string>("source");
        QTest::newRow("grid") << std::string("gen:grid7:14");
        for (const char* name :
             {"bcsstk13.mtx", "1138_bus.tar.gz", "mhd1280b.mtx", "Trefethen_500.mat.txt", "bar.mat"}) {
            QTest::newRow(name) << publicMatrix(name).value_or("");
        }
    }

    void theForecastIsCholmodsCount() {
        QFETCH(const std::string, source);
        if (source.empty()) {
            QSKIP("The public matrices are absent.");
        }
        const Matrix a = load_matrix(source).matrix;
        for (const Ordering ordering : {Ordering::natural, Ordering::rcm, Ordering::amd, Ordering::nd}) {
            const FactorResult result =
                factor(engine(), a, {{method::cholesky, precond::none}, {}, {Device::cpu}, {ordering}});
            const FactorForecast forecast = reordered(a, ordering).report.forecast;
            QCOMPARE(result.library, "CHOLMOD");
            QCOMPARE(forecast.nnz, result.nnz);
            QCOMPARE(forecast.flops, result.flops);
            QCOMPARE(forecast.nnz, result.parts.at(0).matrix.nnz());
        }
    }

    void eachOrderingDoesItsJob() {
        QCOMPARE(reordered(shuffled(generate("gen:banded:500:3"), true), Ordering::rcm).report.bandwidth, 3);
        QCOMPARE(reordered(generate("gen:arrow:100"), Ordering::amd).report.forecast.nnz, 199);
        const Matrix grid = generate("gen:grid7:20");
        QCOMPARE(reordered(grid, Ordering::automatic).preprocessing.ordering, Ordering::nd);

        const ReorderResult coloured = reordered(grid, Ordering::colour);
        QCOMPARE(coloured.report.groups, 2);
        const Pattern& pattern = coloured.preprocessed.matrix.pattern();
        for (Index i = 0; i < 4000; ++i) {
            QCOMPARE(pattern.lower_bound(i, 4000) - pattern.row_start[i], 1);
        }

        const Dense triangle = randomDominant(40, false, 1).triangularView<Eigen::Lower>();
        const ReorderResult blocks = reordered(shuffled(sparse(triangle, false), false), Ordering::btf);
        QCOMPARE(blocks.report.groups, 40);
        QVERIFY(blocks.preprocessed.facts.lower_bandwidth == 0 &&
                blocks.preprocessed.facts.zero_diagonals == 0);
    }

    void aRectangularMatrixHasItsShorterSideOrdered() {
        const Dense tall = randomDense(90, 40, 0.04, false, 1).cwiseAbs().cast<Complex>();
        for (const Dense& a : {tall, Dense(tall.transpose())}) {
            const ReorderResult result = reordered(sparse(a, false), Ordering::colamd);
            const Dense b = dense(result.preprocessed.matrix);
            QCOMPARE(result.report.forecast.nnz,
                     fillOf(a.rows() > a.cols() ? Dense(b.transpose() * b) : Dense(b * b.transpose())).sum());
            QCOMPARE_LT(result.report.forecast.nnz, result.natural.forecast.nnz);
        }
        VERIFY_CONTAINS(faultOf([&] { reordered(sparse(tall, false), Ordering::rcm); }),
                        "RCM needs a square matrix");
    }

    void edgeSizes() {
        for (const Dense& a : {Dense(0, 0), Dense(0, 3), Dense(Dense::Zero(3, 3)),
                               Dense(Dense::Identity(1, 1)), Dense(Dense::Identity(5, 5))}) {
            QVERIFY(dense(reordered(sparse(a, false), Ordering::automatic, Scaling::equilibrate)
                              .preprocessed.matrix) == a);
        }
    }

    void scalings() {
        const Column sizes =
            Column::NullaryExpr(30, [](Eigen::Index i) { return std::pow(10.0, i % 17 - 8); });
        const Dense symmetric = sizes.asDiagonal() * randomPositiveDefinite(30, true, 1) * sizes.asDiagonal();
        const Dense unit = dense(
            reordered(sparse(symmetric, true), Ordering::natural, Scaling::diagonal).preprocessed.matrix);
        QVERIFY(unit.diagonal().isOnes(1e-15) && unit.isApprox(unit.adjoint(), 1e-15));

        const Matrix general = sparse(sizes.asDiagonal() * randomDominant(30, false, 2), false);
        const Eigen::MatrixXd even =
            dense(reordered(general, Ordering::natural, Scaling::equilibrate).preprocessed.matrix).cwiseAbs();
        QVERIFY(even.rowwise().maxCoeff().isOnes(0.1) && even.colwise().maxCoeff().isOnes(0.1));
    }

    void aPermutationIsReadInEveryUsualForm() {
        const Permutation expected{2, 0, 1};
        for (const char* text :
             {"3\n1\n2\n", "2\n0\n1\n", "3,1,2\n",
              "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 3\n2 1\n3 2\n"}) {
            QVERIFY2(*load_permutation(fileWith(text, "p.txt")) == expected, text);
        }
        write_permutation(scratch("p.mtx"), expected, 3);
        QVERIFY(*load_permutation(scratch("p.mtx")) == expected);
        const auto fault = [&](const char* text) {
            return faultOf([&] { load_permutation(fileWith(text, "p.txt")); });
        };
        VERIFY_CONTAINS(fault("1\n2\n2\n"), "p.txt: The permutation lists 2 twice, in entries 2 and 3");
        VERIFY_CONTAINS(fault("1\n2\n4\n"),
                        "Entry 3 of the permutation is 4, not a whole number from 1 to 3");
        VERIFY_CONTAINS(fault("1\n2.5\n3\n"), "is 2.5");
        VERIFY_CONTAINS(faultOf([&] {
                            reorder(engine(), generate("gen:arrow:4"),
                                    {{Ordering::file, Scaling::none, share(expected)}});
                        }),
                        "has 3 entries, but the matrix is 4 x 4");
    }
};

const bool orderingRegistered = registerSuite<OrderingTest>("ordering");

} // namespace sparsescope::test

#include "ordering_test.moc"
