#include "engine/diagnosis/diagnose.hpp"
#include "engine/diagnosis/mend.hpp"
#include "engine/diagnosis/spectrum.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/systems.hpp"

#include <fmt/ranges.h>

#include <numbers>

namespace sparsescope::test {

constexpr int side = 12;
constexpr int gridSize = side * side;

struct Case {
    Case(const Dense& entries, const std::optional<Column>& b = {}, double effort = 10) : a(entries) {
        system = {sparse(a, !a.imag().isZero(0)),
                  b ? Columns{toVector(*b, !b->imag().isZero(0))} : Columns{}};
        diagnosis = diagnose(system.matrix, {system.rhs, effort});
    }

    /// "zero-row error, null-vector warning"
    [[nodiscard]] std::string verdict() const {
        std::vector<std::string> words;
        for (const Finding& finding : diagnosis.findings) {
            words.push_back(fmt::format("{} {}", row_for(finding_ids(), finding.id).name,
                                        row_for(severities(), finding.severity).name));
        }
        return fmt::format("{}", fmt::join(words, ", "));
    }

    [[nodiscard]] const Finding& operator[](FindingId id) const {
        if (diagnosis.find(id) == nullptr) {
            throw std::runtime_error("A finding is missing from: " + verdict());
        }
        return *diagnosis.find(id);
    }

    [[nodiscard]] Case mended(FindingId id) const {
        const Mended result = apply_mend(system, (*this)[id]);
        return {dense(result.matrix),
                result.rhs.empty() ? std::nullopt : std::optional(dense(result.rhs[0]))};
    }

    [[nodiscard]] Column b() const { return dense(system.rhs.at(0)); }

    Dense a;
    System system;
    Diagnosis diagnosis;
};

Column randomColumn(Eigen::Index length) {
    return randomDense(static_cast<int>(length), 1, 1, false, 5);
}

Dense convection() {
    return dense(generate("gen:convdiff:12"));
}

#define VERIFY_VERDICT(planted, expected)                                                                    \
    QCOMPARE(QString::fromStdString((planted).verdict()), QString(expected))

class DiagnosisTest : public Suite {
    Q_OBJECT

private slots:
    void healthyMatricesRaiseNoAlarm() {
        for (const char* source :
             {"gen:grid5:30", "gen:grid7:9", "gen:grid27:6", "gen:block3:5", "gen:mesh:800",
              "gen:banded:60:4", "gen:random:500", "gen:convdiff:30", "gen:helmholtz:20", "gen:grid5:1"}) {
            const Matrix matrix = generate(source);
            const Diagnosis diagnosis = diagnose(matrix, {{toVector(randomColumn(matrix.rows()), false)}});
            QVERIFY2(diagnosis.findings.empty(), source);
            QVERIFY(diagnosis.unchecked.empty());
        }
        VERIFY_VERDICT(Case(groundedGrid(side), randomColumn(gridSize)), "");
        VERIFY_VERDICT(Case(-groundedGrid(side) * 1e-200), "");
        VERIFY_VERDICT(Case(groundedGrid(side) * groundedGrid(side) * 1e200, randomColumn(gridSize)), "");
        VERIFY_VERDICT(Case(randomPositiveDefinite(40, true, 1)), "");
        VERIFY_VERDICT(Case(Dense::Identity(5, 5)), "");
        VERIFY_VERDICT(Case(randomDense(60, 20, 0.5, false, 2)), "");
        VERIFY_VERDICT(Case(Dense(0, 0)), "");
        VERIFY_VERDICT(Case(Dense(0, 3)), "");
    }

    void zeroRow() {
        for (Dense a : {groundedGrid(side), convection()}) {
            a.row(40).setZero();
            const Case planted(a);
            VERIFY_VERDICT(planted, "zero-row error");
            QVERIFY(planted[FindingId::zero_row].rows == IndexSet::of({40}));
            VERIFY_CONTAINS(planted[FindingId::zero_row].message(), "row 41,");
            QVERIFY(planted.mended(FindingId::zero_row).diagnosis.findings.empty() ||
                    planted.mended(FindingId::zero_row).verdict() == "asymmetry warning");
        }
    }

    void storedZerosMakeAZeroRowToo() {
        const Matrix grid = generate("gen:grid5:9");
        Buffer<double> values = *grid.values().as<double>();
        std::fill(values.begin() + grid.pattern().row_start[7], values.begin() + grid.pattern().row_start[8],
                  0.0);
        const Diagnosis diagnosis = diagnose({grid.shared_pattern(), Vector(values)}, {});
        QVERIFY(diagnosis.findings.at(0).id == FindingId::zero_row &&
                diagnosis.findings[0].rows == IndexSet::of({7}));
        QCOMPARE(diagnosis.profile.structural_rank, 80);
    }

    void zeroColumn() {
        Dense a = groundedGrid(side);
        a.col(17).setZero();
        VERIFY_VERDICT(Case(a), "zero-column error");
        QVERIFY(Case(a)[FindingId::zero_column].columns == IndexSet::of({17}));

        Dense tall = randomDense(30, 8, 0.7, false, 3);
        tall.col(2).setZero();
        VERIFY_VERDICT(Case(tall), "zero-column warning");
        QCOMPARE(difference(Case(tall).mended(FindingId::zero_column).a.rightCols(5), tall.rightCols(5)),
                 0.0);
    }

    void zeroDiagonal() {
        Dense a = convection();
        a(30, 30) = a(90, 90) = 0;
        const Case planted(a);
        VERIFY_VERDICT(planted, "zero-diagonal warning");
        QVERIFY(planted[FindingId::zero_diagonal].rows == IndexSet::of({30, 90}));
    }

    void theRemedyForAStoredZeroOnTheDiagonalWorks() {
        const Matrix grid = generate("gen:convdiff:9");
        Buffer<double> values = *grid.values().as<double>();
        values[grid.pattern().find(40, 40)] = 0;
        const Matrix planted(grid.shared_pattern(), Vector(values));
        Timings timings;
        QCOMPARE(
            preprocess(engine(), planted, diagnose(planted, {}).findings.at(0).preprocessing, {}, timings, {})
                .facts.zero_diagonals,
            0);
    }

    void nonFinite() {
        Dense a = groundedGrid(side);
        a(50, 51) = std::nan("");
        a(70, 70) = HUGE_VAL;
        const Case planted(a);
        VERIFY_VERDICT(planted, "non-finite error");
        QVERIFY(planted[FindingId::non_finite].rows == IndexSet::of({50, 70}));
        VERIFY_CONTAINS(planted[FindingId::non_finite].message(), "nan, in row 51, column 52");
        QVERIFY(planted.mended(FindingId::non_finite).a.allFinite());

        Column b = randomColumn(gridSize);
        b[3] = std::nan("");
        QVERIFY(Case(groundedGrid(side), b)[FindingId::non_finite].rows == IndexSet::of({3}));
    }

    void asymmetry() {
        const Complex i(0, 1);
        const Dense hermitian = randomPositiveDefinite(gridSize, true, 4);
        for (const Dense& healthy : {groundedGrid(side), hermitian, Dense(groundedGrid(side) * (1.0 + i))}) {
            Dense a = healthy;
            a(20, 32) += 0.01;
            const Case planted(a);
            VERIFY_VERDICT(planted, "asymmetry warning");
            QVERIFY(planted[FindingId::asymmetry].rows == IndexSet::of({20, 32}));
            const Case mended = planted.mended(FindingId::asymmetry);
            VERIFY_VERDICT(mended, "");
            QCOMPARE_LE(difference(mended.a, healthy), 1e-3);
        }
        const Dense rounded = groundedGrid(side).cwiseProduct(
            Dense::Ones(gridSize, gridSize) + 1e-9 * randomDense(gridSize, gridSize, 1, false, 1));
        VERIFY_CONTAINS(Case(rounded)[FindingId::asymmetry].remedy, "rounding");
    }

    void fixedRowsWithTheirColumnsLeftIn() {
        Dense a = neumannGrid(side);
        a.topRows(side) = Dense::Identity(side, gridSize) * 2;
        const Case planted(a, randomColumn(gridSize));
        VERIFY_VERDICT(planted, "asymmetry warning");
        QVERIFY(planted[FindingId::asymmetry].rows == IndexSet::between(0, side));
        const Case mended = planted.mended(FindingId::asymmetry);
        QVERIFY(mended.diagnosis.profile.definiteness == Definiteness::positive_definite);
        QCOMPARE_LE(difference(solveByLu(mended.a, mended.b()), solveByLu(a, planted.b())), 1e-12);
    }

    void oneTriangle() {
        for (const Dense& whole : {groundedGrid(side), randomPositiveDefinite(30, true, 2)}) {
            const Case lower(whole.triangularView<Eigen::Lower>());
            VERIFY_VERDICT(lower, "one-triangle warning");
            QCOMPARE(difference(lower.mended(FindingId::one_triangle).a, whole), 0.0);
            VERIFY_CONTAINS(Case(whole.triangularView<Eigen::Upper>())[FindingId::one_triangle].message(),
                            "none below");
        }
    }

    void duplicateRows() {
        for (const Complex factor : {Complex(1), Complex(-1.0 / 3), Complex(0.1, 2)}) {
            Dense a = convection();
            a.row(101) = factor * a.row(100);
            const Case planted(a);
            QVERIFY(planted[FindingId::duplicate_rows].rows == IndexSet::of({100, 101}));
            QCOMPARE(planted.diagnosis.findings.front().message(),
                     "Row 102 is a multiple of row 101, so the matrix is singular.");
            a(101, 100) *= 1 + 1e-9;
            QVERIFY(Case(a).diagnosis.find(FindingId::duplicate_rows) == nullptr);
        }
    }

    void disconnected() {
        Dense a = Dense::Zero(gridSize + 16, gridSize + 16);
        a.topLeftCorner(16, 16) = groundedGrid(4);
        a.bottomRightCorner(gridSize, gridSize) = groundedGrid(side);
        VERIFY_VERDICT(Case(a), "disconnected note");
        QVERIFY(Case(a)[FindingId::disconnected].rows == IndexSet::between(0, 16));

        a.topLeftCorner(16, 16) = neumannGrid(4);
        VERIFY_VERDICT(Case(a), "null-vector warning, disconnected note");
        QVERIFY(Case(a)[FindingId::null_vector].rows == IndexSet::between(0, 16));
    }

    void structurallySingular() {
        Dense a = groundedGrid(side);
        for (const int row : {60, 61, 62}) {
            a.row(row).setZero();
            a(row, 60) = 1;
            a(row, 61) = row;
        }
        const Case planted(a);
        QVERIFY(planted.diagnosis.findings.front().id == FindingId::structurally_singular);
        QVERIFY(planted[FindingId::structurally_singular].rows == IndexSet::between(60, 63));
        QCOMPARE(planted.diagnosis.profile.structural_rank, gridSize - 1);
    }

    void neumannProblemNeedsNoFactorization() {
        const Dense a = neumannGrid(side);
        const Column b = randomColumn(gridSize);
        VERIFY_VERDICT(Case(a, a * b), "null-vector warning");
        const Case planted(a, b, 0);
        VERIFY_VERDICT(planted, "inconsistent-rhs error, null-vector warning");
        QVERIFY(planted.diagnosis.unchecked.empty());
        QVERIFY(planted.diagnosis.profile.definiteness == Definiteness::positive_semidefinite);
        VERIFY_CONTAINS(planted[FindingId::inconsistent_rhs].message(),
                        fmt::format("{:.1e}", difference(a * pseudoInverse(a) * b, b)));

        VERIFY_CONTAINS(faultOf([&] { return planted.mended(FindingId::null_vector); }),
                        "Make b consistent first");
        const Case balanced = planted.mended(FindingId::inconsistent_rhs);
        VERIFY_VERDICT(balanced, "null-vector warning");
        const Case pinned = balanced.mended(FindingId::null_vector);
        VERIFY_VERDICT(pinned, "disconnected note");
        QCOMPARE_LE(difference(a * solveByLu(pinned.a, pinned.b()), balanced.b()), 1e-12);
    }

    void nullVectorsThatAreNotConstant() {
        const Dense weights = (randomColumn(gridSize).array() + 2).matrix().asDiagonal();
        const Dense phases = (Complex(0, 3) * randomColumn(gridSize)).array().exp().matrix().asDiagonal();
        Dense dependent = convection();
        dependent.row(70) = dependent.row(71) - 0.3 * dependent.row(58);
        for (const Dense& a :
             {freeTruss(7), Dense(-freeTruss(5)), Dense(weights * neumannGrid(side) * weights * weights),
              Dense(phases * neumannGrid(side) * phases.adjoint()), dependent}) {
            const Column b = randomColumn(a.rows());
            const Case planted(a, b);
            const Column z = dense(planted[FindingId::null_vector].vectors.at(0));
            QCOMPARE_LE((a * z).norm(), 1e-12 * a.norm() * z.norm());
            const Dense projector = a * pseudoInverse(a);
            QCOMPARE_LE(difference(planted.mended(FindingId::inconsistent_rhs).b(), projector * b), 1e-6);
            QVERIFY(Case(a, a * b).diagnosis.find(FindingId::inconsistent_rhs) == nullptr);
        }
        Case truss(freeTruss(7));
        QVERIFY(truss.diagnosis.profile.definiteness == Definiteness::positive_semidefinite);
        QCOMPARE(truss[FindingId::null_vector].nullity, 3);
        truss = truss.mended(FindingId::null_vector);
        QVERIFY(truss.diagnosis.profile.definiteness == Definiteness::positive_definite);
    }

    void aDefiniteMatrixGetsNoErrorHoweverIllConditioned() {
        const Dense hilbert = Dense::NullaryExpr(13, 13, [](Eigen::Index i, Eigen::Index j) {
            return Complex(1.0 / static_cast<double>(i + j + 1));
        });
        for (const Dense& a :
             {hilbert, Dense(neumannGrid(side) + 3e-13 * Dense::Identity(gridSize, gridSize))}) {
            QCOMPARE(Case(a, randomColumn(a.rows())).diagnosis.findings.at(0).severity, Severity::warning);
        }
        VERIFY_VERDICT(Case(neumannGrid(side) + 1e-7 * Dense::Identity(gridSize, gridSize)), "");
    }

    void aSingularMatrixWrittenWithFewDigitsIsStillTold() {
        for (const double unit : {1e-7, 1e-10, 1e-12}) {
            const Dense a = (freeTruss(6).real() / unit).array().round().matrix() * unit;
            VERIFY_CONTAINS(Case(a, randomColumn(72))[FindingId::null_vector].message(), "close to singular");
        }
    }

    void aDiagonalLostInRoundingCountsAsZero() {
        Dense a = groundedGrid(side);
        a(41, 41) = 1e-17;
        VERIFY_VERDICT(Case(a), "zero-diagonal warning, indefinite warning");
    }

    void aZeroRowInANeumannProblem() {
        Dense a = neumannGrid(side);
        a.row(77).setZero();
        const Case planted(a, Column::Ones(gridSize));
        VERIFY_VERDICT(planted, "zero-row error, inconsistent-rhs error, null-vector warning");
        QVERIFY(planted[FindingId::inconsistent_rhs].rows == IndexSet::of({77}));
    }

    void rectangularMatrices() {
        Dense tall = randomDense(40, 10, 0.8, false, 6);
        VERIFY_VERDICT(Case(tall, randomColumn(40)), "inconsistent-rhs note");
        tall.col(7) = tall.col(1) + tall.col(4);
        QVERIFY(Case(tall)[FindingId::null_vector].columns == IndexSet::of({1, 4, 7}));
        const Case wide(tall.transpose(), randomColumn(10));
        VERIFY_VERDICT(wide, "inconsistent-rhs error");
        QVERIFY(wide[FindingId::inconsistent_rhs].rows == IndexSet::of({1, 4, 7}));
    }

    void badScaling() {
        for (const double factor : {1e7, 1e-9, 1e30}) {
            Dense rows = convection();
            rows.row(33) *= factor;
            VERIFY_VERDICT(Case(rows), "bad-scaling warning");
            QVERIFY(Case(rows)[FindingId::bad_scaling].rows == IndexSet::of({33}));
            QVERIFY(Case(rows.transpose())[FindingId::bad_scaling].columns == IndexSet::of({33}));
            Dense both = groundedGrid(side);
            both.row(33) *= factor;
            both.col(33) *= factor;
            const Case planted(both, randomColumn(gridSize));
            VERIFY_VERDICT(planted, "bad-scaling warning");
            QVERIFY(planted[FindingId::bad_scaling].rows == IndexSet::of({33}));
            QVERIFY(planted.diagnosis.profile.definiteness == Definiteness::positive_definite);
        }
    }

    void indefinite() {
        Dense a = groundedGrid(side);
        a(25, 25) *= -1;
        VERIFY_VERDICT(Case(a), "indefinite warning");
        QVERIFY(Case(a)[FindingId::indefinite].rows == IndexSet::of({25}));
        a = groundedGrid(side);
        a(25, 26) = a(26, 25) = -20;
        QVERIFY(Case(a)[FindingId::indefinite].rows == IndexSet::of({25, 26}));

        const double lowest = smallestEigenvalue(groundedGrid(side));
        const auto shifted = [&](double share) {
            return Dense(groundedGrid(side) - share * lowest * Dense::Identity(gridSize, gridSize));
        };
        VERIFY_VERDICT(Case(shifted(1.01)), "indefinite warning");
        QVERIFY(Case(shifted(0.999)).diagnosis.profile.definiteness == Definiteness::positive_definite);
        QVERIFY(Case(-shifted(0.999)).diagnosis.profile.definiteness == Definiteness::negative_definite);
    }

    void whatIsLeftUncheckedIsSaid() {
        const Dense a = groundedGrid(side) - 0.5 * Dense::Identity(gridSize, gridSize);
        const Case idle(a, {}, 0);
        VERIFY_VERDICT(idle, "");
        VERIFY_CONTAINS(idle.diagnosis.describe_unchecked(), "definiteness");
        QVERIFY(idle.diagnosis.profile.definiteness == Definiteness::unknown);
        // Enough for some products, and not for a factor.
        VERIFY_CONTAINS(Case(a, {}, 1.5e-4)[FindingId::indefinite].message(), "CG met");
    }

    void saddlePoint() {
        Dense a = Dense::Zero(gridSize + 3, gridSize + 3);
        a.topLeftCorner(gridSize, gridSize) = groundedGrid(side);
        for (int k = 0; k < 6; ++k) {
            a(gridSize + k / 2, 20 * k) = a(20 * k, gridSize + k / 2) = 1;
        }
        const Case planted(a);
        VERIFY_VERDICT(planted, "saddle-point warning, zero-diagonal note, indefinite note");
        QVERIFY(planted[FindingId::saddle_point].rows == IndexSet::between(gridSize, gridSize + 3));
    }

    void denseRow() {
        Dense a = convection();
        a.row(99).array() += 1e-3;
        VERIFY_VERDICT(Case(a), "dense-row note");
        QVERIFY(Case(a)[FindingId::dense_row].rows == IndexSet::of({99}));
        QVERIFY(Case(a.transpose())[FindingId::dense_row].columns == IndexSet::of({99}));
    }

    void aRightHandSideMustFit() {
        VERIFY_CONTAINS(faultOf([] { return Case(groundedGrid(3), Column::Ones(4)); }), "wrong length");
    }

    void spectrumOfTheSecondDifference() {
        constexpr int length = 400;
        Dense a = 2 * Dense::Identity(length, length);
        a.diagonal(1).array() = a.diagonal(-1).array() = -1;
        const auto eigenvalue = [](int k) { return 2 - 2 * std::cos(k * std::numbers::pi / (length + 1)); };
        for (const double unit : {1.0, -1e-180, 1e250}) {
            const Spectrum found = find_spectrum(sparse(a * unit, false));
            const auto [low, high] = std::minmax({unit * eigenvalue(1), unit * eigenvalue(length)});
            QCOMPARE_LE(std::abs(found.lowest_eigenvalue.value() / low - 1), 1e-6);
            QCOMPARE_LE(std::abs(found.highest_eigenvalue.value() / high - 1), 1e-6);
            QCOMPARE_LE(std::abs(found.condition().value() * eigenvalue(1) / eigenvalue(length) - 1), 1e-6);
            QCOMPARE(found.rank, length);
        }
        const Spectrum singular = find_spectrum(sparse(freeTruss(8), false));
        QCOMPARE(singular.rank, 125);
        QCOMPARE_LE(std::abs(singular.lowest_eigenvalue.value()), 1e-12);
        QCOMPARE(find_spectrum(sparse(Dense::Identity(300, 300), false)).condition().value(), 1.0);
    }
};

const bool diagnosisRegistered = registerSuite<DiagnosisTest>("diagnosis");

} // namespace sparsescope::test

#include "diagnosis_test.moc"
