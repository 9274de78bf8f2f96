#include "tests/support/shapes.hpp"

#include "engine/core/triplets.hpp"
#include "tests/support/dense.hpp"

#include <QTest>

#include <random>

namespace sparsescope::test {
namespace {

/// Values that single precision holds exactly.
Matrix withValues(const Matrix& shape, bool complex, bool symmetric) {
    const Pattern& pattern = shape.pattern();
    Column values(shape.nnz());
    for (Index k = 0; k < shape.nnz(); ++k) {
        const unsigned i = pattern.row_of(k);
        const unsigned j = pattern.columns[k];
        std::minstd_rand random(symmetric ? (i + j) * 7919 + i * j : i * 7919 + j);
        random.discard(2);
        const auto number = [&] { return static_cast<double>(random() % 4096) / 1024 - 2.125; };
        values[k] = random() % 9 == 0 ? Complex() : Complex{number(), number()};
    }
    return {shape.shared_pattern(), toVector(values, complex)};
}

Matrix farFlung() {
    std::mt19937 random(7);
    Triplets<double> entries{40, 50'003};
    for (Index i = 0; i < entries.rows; ++i) {
        entries.add(i, i + 40'000, 1);
        for (auto k = i % 33 == 5 ? 1400 : random() % 12; k > 0; --k) {
            entries.add(i, static_cast<Index>(random() % entries.cols), 1);
        }
    }
    return assemble(entries);
}

Dense brokenBand(int size) {
    Dense band = randomDense(size, size, 0.01, false, 8);
    for (const int offset : {0, 1, 5, 40}) {
        band.diagonal(offset) = randomDense(size - offset, 1, 0.8, false, offset);
    }
    return band;
}

} // namespace

std::vector<Matrix> awkwardMatrices(bool complex) {
    Dense uneven = randomDense(301, 283, 0.01, false, 1);
    uneven.row(70).setOnes();
    uneven.topRows(40).setZero();
    std::vector<Matrix> matrices{withValues(farFlung(), complex, false)};
    for (const Dense& a :
         {uneven, brokenBand(131), randomDense(70, 250, 0.5, false, 6), randomDense(1, 37, 0.5, false, 3),
          randomDense(37, 1, 0.5, false, 4), Dense(Dense::Ones(12, 24)), Dense(Dense::Ones(40, 70)),
          Dense(Dense::Zero(5, 7)), Dense(0, 4), Dense(4, 0), Dense(0, 0)}) {
        matrices.push_back(withValues(sparse(a, false), complex, false));
    }
    for (const Dense& a : {brokenBand(97), randomDense(64, 64, 0.6, false, 5), Dense(Dense::Ones(1, 1))}) {
        matrices.push_back(withValues(sparse(a + a.transpose(), false), complex, true));
    }
    return matrices;
}

bool isSymmetric(const Matrix& matrix) {
    return identical(transpose(matrix), matrix);
}

void addStorageRows() {
    QTest::addColumn<int>("unused");
    for (const char* name : {"coo",   "csr",       "csc",     "dia",         "sdia",  "ell",    "ellr",
                             "sell",  "sell:5",    "sellcs",  "sellcs:4:10", "hyb",   "hyb:0",  "bsr:1",
                             "bsr:3", "bsr:4:col", "bsr:2x4", "bsr:5x2:col", "bsr:6", "packed", "dense"}) {
        QTest::newRow(name) << 0;
    }
}

} // namespace sparsescope::test
