#include "engine/analysis/facts.hpp"
#include "engine/analysis/range_extents.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

class AnalysisTest : public Suite {
    Q_OBJECT

    static Facts facts_of(const Dense& a, bool complex = false) { return gather_facts(sparse(a, complex)); }

private slots:
    void factsOfASmallMatrix() {
        const Facts facts = facts_of(Dense{{4, 0, 0, -0.5}, {0, 0, 0, 0}, {1, 8, 2, 0}});
        QCOMPARE(facts.nnz, 5);
        QCOMPARE(facts.row_nnz.min, 0);
        QCOMPARE(facts.row_nnz.max, 3);
        QCOMPARE(facts.row_nnz.mean, 5.0 / 3);
        QCOMPARE(facts.row_nnz.empty, 1);
        QCOMPARE(facts.lower_bandwidth, 2);
        QCOMPARE(facts.upper_bandwidth, 3);
        QCOMPARE(facts.zero_diagonals, 1);
        QCOMPARE(facts.smallest_magnitude, 0.5);
        QCOMPARE(facts.largest_magnitude, 8.0);
        QCOMPARE(facts.symmetry(), "rectangular");
    }

    void factsOfNoRows() {
        const Facts facts = facts_of(Dense(0, 4));
        QCOMPARE(facts.row_nnz.min, 0);
        QCOMPARE(facts.row_nnz.mean, 0.0);
        QCOMPARE(facts.density(), 0.0);
    }

    void symmetries() {
        const Complex i(0, 1);
        QCOMPARE(facts_of(Dense{{1, 2}, {2, 1}}).symmetry(), "symmetric");
        QCOMPARE(facts_of(Dense{{1, 0.1 + 0.2}, {0.3, 1}}).symmetry(), "symmetric");
        QCOMPARE(facts_of(Dense{{1, 2}, {2 + 1e-10, 1}}).symmetry(), "symmetric pattern");
        QCOMPARE(facts_of(Dense{{1, 2}, {0, 1}}).symmetry(), "unsymmetric");
        QCOMPARE(facts_of(Dense{{1, i}, {-i, 1}}, true).symmetry(), "Hermitian");
        QCOMPARE(facts_of(Dense{{1, i}, {i, 1}}, true).symmetry(), "complex symmetric");
        QCOMPARE(facts_of(Dense{{i, 0}, {0, 1}}, true).symmetry(), "complex symmetric");
    }

    void oneOddEntryIsFoundInALargeMatrix() {
        const Matrix grid = generate("gen:grid5:150");
        QVERIFY(gather_facts(grid).hermitian && gather_facts(grid).diagonally_dominant);
        Buffer<double> values = *grid.values().as<double>();
        values[grid.pattern().find(20000, 20001)] *= 9;
        const Facts facts = gather_facts({grid.shared_pattern(), Vector(values)});
        QVERIFY(facts.first_non_hermitian == Position({20000, 20001}));
        QVERIFY(facts.symmetric_pattern && !facts.diagonally_dominant);
    }

    void binsCountTheirBlocks() {
        const Dense a = randomDense(211, 157, 0.1, false, 1);
        const Eigen::ArrayXXi stored = (a.array() != Complex()).cast<int>();
        const Matrix matrix = sparse(a, false);
        for (const double step : {0.2, 2.5, 49.0, 1000.0}) {
            for (const auto& [low, high] : {std::pair{-30.0, 400.0}, {17.5, 101.2}}) {
                const BinAxis rows = BinAxis::covering(low, high, 211, step);
                const BinAxis cols = BinAxis::covering(low, high, 157, step);
                QVERIFY(rows.begin <= std::max(low, 0.0) && rows.end >= std::min(high, 211.0));
                const BinnedPattern picture = bin_pattern(matrix.pattern(), rows, cols);
                const std::vector<Extent> lengths = row_lengths(matrix.shared_pattern()).over(rows);
                for (int r = 0; r < rows.bins(); ++r) {
                    const auto band = stored.middleRows(rows.first(r), rows.first(r + 1) - rows.first(r));
                    QCOMPARE(lengths[r].low, band.rowwise().sum().minCoeff());
                    QCOMPARE(lengths[r].high, band.rowwise().sum().maxCoeff());
                    for (int c = 0; c < cols.bins(); ++c) {
                        QCOMPARE(picture.count(r, c),
                                 band.middleCols(cols.first(c), cols.first(c + 1) - cols.first(c)).sum());
                    }
                }
            }
        }
    }

    void histogramCountsEveryRow() {
        const Histogram grid = row_length_histogram(generate("gen:grid5:10").pattern(), 10);
        QCOMPARE(grid.first, 3);
        QCOMPARE(grid.rows, std::vector<Index>({4, 32, 64}));
        const Histogram arrow = row_length_histogram(generate("gen:arrow:1000").pattern(), 4);
        QCOMPARE(arrow.rows, std::vector<Index>({999, 0, 0, 1}));
    }
};

const bool analysisRegistered = registerSuite<AnalysisTest>("analysis");

} // namespace sparsescope::test

#include "analysis_test.moc"
