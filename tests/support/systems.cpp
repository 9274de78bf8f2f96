#include "tests/support/systems.hpp"

#include "engine/core/random.hpp"

namespace sparsescope::test {
namespace {

template <class Visit>
void forEachEdge(int side, bool withDiagonals, const Visit& visit) {
    for (int node = 0; node < side * side; ++node) {
        for (const auto& [right, down] : {std::pair(1, 0), {0, 1}, {1, 1}}) {
            if (node % side + right < side && node / side + down < side && (withDiagonals || right != down)) {
                visit(node, node + right + down * side, right, down, 0.5 + uniform(node, 2 * right + down));
            }
        }
    }
}

} // namespace

Dense neumannGrid(int side) {
    Dense a = Dense::Zero(side * side, side * side);
    forEachEdge(side, false, [&](int i, int j, int /*right*/, int /*down*/, double weight) {
        a(i, j) = a(j, i) = -weight;
        a(i, i) += weight;
        a(j, j) += weight;
    });
    return a;
}

Dense groundedGrid(int side) {
    Dense a = neumannGrid(side);
    a(0, 0) += 1;
    a(a.rows() - 1, a.rows() - 1) += 1;
    return a;
}

Dense freeTruss(int side) {
    Dense a = Dense::Zero(2 * side * side, 2 * side * side);
    forEachEdge(side, true, [&](int i, int j, int right, int down, double weight) {
        const std::array unknowns{2 * i, 2 * i + 1, 2 * j, 2 * j + 1};
        const std::array stretch{1.0 * right, -0.7 * down, -1.0 * right, 0.7 * down};
        for (int k = 0; k < 16; ++k) {
            a(unknowns[k / 4], unknowns[k % 4]) += weight * (stretch[k / 4] * stretch[k % 4]);
        }
    });
    return a;
}

} // namespace sparsescope::test
