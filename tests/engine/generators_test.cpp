#include "engine/core/parallel.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

#include <numbers>
#include <set>

namespace sparsescope::test {

class GeneratorsTest : public Suite {
    Q_OBJECT

private slots:
    void positiveDefiniteOnes_data() {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("entries");
        QTest::newRow("gen:grid5:7") << 49 << 5 * 49 - 4 * 7;
        QTest::newRow("gen:grid7:5") << 125 << 7 * 125 - 6 * 25;
        QTest::newRow("gen:grid7:1") << 1 << 1;
        QTest::newRow("gen:grid27:4") << 64 << 10 * 10 * 10;
        QTest::newRow("gen:block3:3") << 81 << 9 * 7 * 7 * 7;
        QTest::newRow("gen:arrow:20") << 20 << 58;
        QTest::newRow("gen:banded:20:2") << 20 << 5 * 20 - 6;
        QTest::newRow("gen:banded:3:9") << 3 << 9;
    }

    void positiveDefiniteOnes() {
        QFETCH(const int, rows);
        QFETCH(const int, entries);
        const Matrix matrix = generate(QTest::currentDataTag());
        QCOMPARE(matrix.rows(), rows);
        QCOMPARE(matrix.nnz(), entries);
        const Dense a = dense(matrix);
        QVERIFY(identical(matrix, sparse(a, false))); // So its columns ascend, and none repeats.
        QVERIFY(a == a.transpose());
        QCOMPARE_GT(smallestEigenvalue(a), 0);
        const std::set<double> distinct(matrix.values().as<double>()->begin(),
                                        matrix.values().as<double>()->end());
        QCOMPARE(std::ssize(distinct), (entries + rows) / 2);
    }

    void meshHasItsNeighboursNearby() {
        const Dense small = dense(generate("gen:mesh:150"));
        QVERIFY(small == small.transpose());
        QCOMPARE_GT(smallestEigenvalue(small), 0);

        const Matrix large = generate("gen:mesh:50000");
        QCOMPARE_LT(std::abs(large.nnz() / 50000.0 - 14.5), 0.5); // The cube's faces take a few from 15.
        Index near = 0;
        for (Index i = 0; i < large.rows(); ++i) {
            near += large.pattern().lower_bound(i, i + 500) - large.pattern().lower_bound(i, i - 500);
        }
        QCOMPARE_GT(near, 0.75 * large.nnz());
    }

    void rmatFollowsItsProbabilities() {
        const Dense a = dense(generate("gen:rmat:9")); // Repeats are summed, and each draw is 1 on average.
        const auto share = [&](int row, int column) {
            return a.block(row, column, 256, 256).real().sum() / (512 * 16);
        };
        QCOMPARE_LT(std::abs(share(0, 0) - 0.57), 0.02);
        QCOMPARE_LT(std::abs(share(0, 256) - 0.19), 0.02);
        QCOMPARE_LT(std::abs(share(256, 0) - 0.19), 0.02);
    }

    void stencilsMatchTheirEquations() {
        QCOMPARE_LT(
            difference(dense(generate("gen:convdiff:3:40")).row(4), Dense{{0, -7, 0, -9, 18, -1, 0, -1, 0}}),
            1e-15);
        const Complex centre = 4.0 - Complex(1, 0.1) * std::pow(std::numbers::pi, 2);
        QCOMPARE_LT(difference(dense(generate("gen:helmholtz:3:2")).row(4),
                               Dense{{0, -1, 0, -1, centre, -1, 0, -1, 0}}),
                    1e-15);
    }

    void resultsDoNotDependOnThreads() {
        const int before = thread_count();
        for (const char* source : {"gen:rmat:13", "gen:mesh:9000", "gen:random:9000", "gen:grid7:22"}) {
            set_thread_count(1);
            const Matrix alone = generate(source);
            set_thread_count(3);
            QVERIFY2(identical(alone, generate(source)), source);
        }
        set_thread_count(before);
    }

    void badDescriptionsAreRefused() {
        VERIFY_CONTAINS(faultOf([] { generate("gen:cube:3"); }), "The choices are grid5, grid7");
        VERIFY_CONTAINS(faultOf([] { generate("gen:grid7"); }), "gen:grid7:<side>");
        VERIFY_CONTAINS(faultOf([] { generate("gen:grid7:100000"); }), "from 1 to 674");
        VERIFY_CONTAINS(faultOf<MemoryError>([] { generate("gen:banded:2000000000:9"); }),
                        "more than the limit");
    }
};

const bool generatorsRegistered = registerSuite<GeneratorsTest>("generators");

} // namespace sparsescope::test

#include "generators_test.moc"
