#include "engine/api/factor.hpp"
#include "engine/api/reorder.hpp"
#include "engine/io/generators/generators.hpp"
#include "engine/storage/formats.hpp"
#include "engine/teaching/editing.hpp"
#include "engine/teaching/walkthrough.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

/// The last step of each walk-through, against the engine's own result and against dense algebra.
class WalkthroughTest : public Suite {
    Q_OBJECT

    [[nodiscard]] Execution execution() const { return {device(), scalar().precision}; }

    [[nodiscard]] Walkthrough through(const Dense& a, const Stage& stage) const {
        Walkthrough walked = walk(engine(), sparse(a, scalar().complex), stage, execution());
        if (walked.refused || (walked.run && walked.run->device.gpu != (device() == Device::gpu))) {
            throw std::runtime_error("Refused, or on the wrong device: " + walked.frames.front().sentence);
        }
        return walked;
    }

    [[nodiscard]] FactorResult factored(const Dense& a, SolverType kind) const {
        FactorRequest request;
        request.kind = kind;
        request.execution = execution();
        request.preprocessing.ordering = Ordering::natural;
        return factor(engine(), sparse(a, scalar().complex), request);
    }

    static Dense numbersOf(const Grid& grid) {
        Dense a(grid.rows, grid.cols);
        for (Index k = 0; k < a.size(); ++k) {
            const Tile& tile = grid.tiles[k];
            a(k / grid.cols, k % grid.cols) = tile.look == Look::dropped ? 0 : tile.number.value_or(0);
        }
        return a;
    }

    static Dense inOrder(const Dense& a, const Renumbering& order) {
        return Dense::NullaryExpr(a.rows(), a.cols(), [&](Eigen::Index i, Eigen::Index j) {
            return a(old_index(order.rows, static_cast<Index>(i)),
                     old_index(order.cols, static_cast<Index>(j)));
        });
    }

    static Dense lowerTimesUpper(const Dense& both) {
        return Dense(both.triangularView<Eigen::UnitLower>()) * Dense(both.triangularView<Eigen::Upper>());
    }

    /// With a phase on each unknown, if the scalar is complex.
    static Dense grid() {
        const Column phases = Column::NullaryExpr(16, [](Eigen::Index k) {
            return std::polar(1.0, scalar().complex ? static_cast<double>(k) : 0);
        });
        const Dense a =
            phases.asDiagonal() * dense(generate("gen:grid5:4")) * phases.conjugate().asDiagonal();
        return (a + a.adjoint()) / 2;
    }

private slots:
    void initTestCase_data() { addScalarRows(); }

    void productInEveryFormat() {
        const Dense half = randomDense(19, 19, 0.15, scalar().complex, 2);
        const Dense a = half + half.transpose();
        for (const FormatRow& format : storage_formats()) {
            Stage stage{.topic = Topic::product};
            stage.storage.format = format.id;
            stage.shares_rows = scalar().complex;
            const Walkthrough walked = through(a, stage);
            // The last frame has the engine's y, and the one before has the sums of what the lanes read.
            for (const Frame& frame : std::span(walked.frames).last(2)) {
                const Grid y{{}, 19, 1, frame.figure.shelves.back().strips.back().tiles};
                QCOMPARE_LE(difference(numbersOf(y), a * Eigen::VectorXd::LinSpaced(19, 1, 19)),
                            10 * epsilon());
            }
        }
    }

    void ellIsCoalescedAndCsrIsNot() {
        const auto measures = [&](Format format) {
            return through(Dense::Ones(8, 4), {.topic = Topic::product, .storage = {format}}).measures;
        };
        QCOMPARE(measures(Format::ell)["segments"], scalar().complex ? 16 : 8);
        QCOMPARE(measures(Format::csr)["segments"], 32);
        QCOMPARE(measures(Format::csr)["rounds"], 4);
        QCOMPARE(measures(Format::csr)["idle"], 0);
    }

    void eliminationGivesTheFactorsAndTheForecastFill() {
        for (const auto& [numbering, ordering] : {std::pair(Numbering::natural, Ordering::natural),
                                                  {Numbering::rcm, Ordering::rcm},
                                                  {Numbering::amd, Ordering::amd},
                                                  {Numbering::nd, Ordering::nd}}) {
            const Walkthrough walked = through(grid(), {.topic = Topic::eliminate, .numbering = numbering});
            const Grid& last = walked.frames.back().figure.grids.front();
            QCOMPARE_LE(difference(lowerTimesUpper(numbersOf(last)), inOrder(grid(), last.order)),
                        10 * epsilon());
            ReorderRequest request;
            request.preprocessing.ordering = ordering;
            const Count lower = reorder(engine(), generate("gen:grid5:4"), request).report.forecast.nnz;
            QCOMPARE(walked.measures.at("fill"), 2 * lower - 16 - 64);
        }
    }

    void theArrowFillsUnlessItIsFlipped() {
        const Dense arrow = dense(generate("gen:arrow:6"));
        QCOMPARE(through(arrow, {.topic = Topic::eliminate}).measures.at("fill"), 20);
        QCOMPARE(
            through(arrow, {.topic = Topic::eliminate, .numbering = Numbering::reversed}).measures.at("fill"),
            0);
    }

    void pivotingGivesTheEnginesLu() {
        // Phases by column, so that the largest entry is the same by its modulus and by LAPACK's measure.
        Dense a = randomDense(9, 9, 0.6, false, 4) + 0.01 * Dense::Identity(9, 9);
        a *= scalar().complex ? Complex(0.6, 0.8) : 1;
        const Grid last =
            through(a, {.topic = Topic::eliminate, .pivoting = true}).frames.back().figure.grids.front();
        QVERIFY(!last.order.rows.empty());
        QCOMPARE_LE(difference(lowerTimesUpper(numbersOf(last)), inOrder(a, last.order)), 20 * epsilon());
        const Factors engines = factored(a, {method::dense_lu, precond::none}).triangles();
        QCOMPARE_LE(difference(numbersOf(last).triangularView<Eigen::Upper>(), dense(*engines.upper)),
                    200 * epsilon());
    }

    void aZeroPivotSwapsAndASingularMatrixIsNamed() {
        const Walkthrough swapped = through(Dense{{0, 2}, {3, 1}}, {.topic = Topic::eliminate});
        QVERIFY(numbersOf(swapped.frames.back().figure.grids.front()) == Dense({{3, 1}, {0, 2}}));
        VERIFY_CONTAINS(through(Dense{{1, 2}, {2, 4}}, {.topic = Topic::eliminate}).frames.back().sentence,
                        "zero on its diagonal");
    }

    void incompleteBesideFull() {
        const Walkthrough walked = through(grid(), {.topic = Topic::incomplete});
        const std::vector<Grid>& grids = walked.frames.back().figure.grids;
        const Dense full = numbersOf(grids[1]);
        const Dense partial = numbersOf(grids[2]);
        QCOMPARE_LE(difference(full * full.adjoint(), grid()), 10 * epsilon());
        QCOMPARE_LE(
            difference(partial, dense(factored(grid(), {method::automatic, precond::ic0}).triangles().lower)),
            10 * epsilon());
        const Dense error = Dense(partial * partial.adjoint() - grid()).triangularView<Eigen::Lower>();
        QCOMPARE((error.array().abs() > 1e-4).count(), std::ssize(walked.new_cells));
        for (const Position cell : walked.new_cells) {
            QCOMPARE_GT(std::abs(error(cell.row, cell.column)), 0.1);
        }
    }

    void levelsSolveTheTriangle() {
        for (const auto& [numbering, levels] : {std::pair(Numbering::natural, 7), {Numbering::colour, 2}}) {
            const Walkthrough walked = through(grid(), {.topic = Topic::levels, .numbering = numbering});
            const std::vector<Grid>& grids = walked.frames.back().figure.grids;
            const Dense lower = inOrder(grid(), grids[0].order).triangularView<Eigen::Lower>();
            QCOMPARE_LE(difference(lower * numbersOf(grids[1]), Column::Ones(16)), 10 * epsilon());
            QCOMPARE(walked.measures.at("levels"), levels);
        }
    }

    void theSearchEndsInTheEnginesOrder() {
        for (const double density : {0.03, 0.1, 0.3}) {
            const Dense a = randomDense(20, 20, density, scalar().complex, 6);
            const Walkthrough walked = through(a, {.topic = Topic::rcm});
            ReorderRequest request;
            request.preprocessing.ordering = Ordering::rcm;
            const ReorderResult engines = reorder(engine(), sparse(a, scalar().complex), request);
            QVERIFY(numbersOf(walked.frames.back().figure.grids.back()) ==
                    dense(engines.preprocessed.matrix));
            QCOMPARE(walked.measures.at("bandwidth"), engines.report.bandwidth);
        }
    }

    void rotationsGiveTheEnginesR() {
        // With real values, a complex matrix takes the rotation whose sine is real.
        for (const bool complex : {false, scalar().complex}) {
            const Dense a = randomDense(9, 6, 0.6, complex, 8);
            const Dense r = numbersOf(through(a, {.topic = Topic::givens}).frames.back().figure.grids.back());
            QVERIFY(r.isUpperTriangular(0));
            QCOMPARE_LE(difference(r.adjoint() * r, a.adjoint() * a), 20 * epsilon());
            const FactorResult engines = factored(a, {method::dense_qr, precond::none});
            const Grid ordered = through(inOrder(a, engines.order), {.topic = Topic::givens})
                                     .frames.back()
                                     .figure.grids.back();
            QCOMPARE_LE(difference(numbersOf(ordered).topRows(6).cwiseAbs(),
                                   dense(engines.parts.back().matrix).cwiseAbs()),
                        100 * epsilon());
        }
    }

    void anUnsuitableMatrixStaysOnTheBoardWithTheReason() {
        const auto reason = [&](const std::vector<std::string>& rows, Topic topic) {
            const Walkthrough walked = walk(engine(), parse_sketch(rows), {.topic = topic}, execution());
            return walked.refused && walked.frames.front().figure.grids.size() == 1
                       ? walked.frames.front().sentence
                       : "";
        };
        VERIFY_CONTAINS(reason({"1 2 3"}, Topic::eliminate), "square");
        VERIFY_CONTAINS(reason({"1 2", "3 4"}, Topic::incomplete), "mirror image");
        VERIFY_CONTAINS(reason({"1 2", "2 1"}, Topic::incomplete), "pivot 1 is not positive");
        VERIFY_CONTAINS(reason({"1 .", "2 ."}, Topic::levels), "Row 1 has a zero on the diagonal");
    }
};

const bool walkthroughRegistered = registerSuite<WalkthroughTest>("walkthrough", OnEachDevice);

} // namespace sparsescope::test

#include "walkthrough_test.moc"
