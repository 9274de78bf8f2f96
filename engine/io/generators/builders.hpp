#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"
#include "engine/core/random.hpp"

// The generators themselves. `generators()` says what their arguments mean.
namespace sparsescope::builders {

/// The strength of the coupling between two unknowns: symmetric, in [0.5, 1.5), and different for each pair.
constexpr double coupling(Index i, Index j) {
    return 0.5 + uniform(0, (std::uint64_t{1} << 32) * std::min(i, j) + std::max(i, j));
}

/// What a diagonal entry has beyond its row's couplings, which makes the matrix positive definite.
constexpr double dominance(Index i) {
    return 0.01 * coupling(i, i);
}

/// Emits one row of a weighted graph Laplacian. `neighbours(visit)` calls `visit(j)` in ascending order,
/// with i itself among them.
template <class Neighbours, class Emit>
void emit_laplacian_row(Index i, double excess, const Neighbours& neighbours, const Emit& emit) {
    double diagonal = excess;
    neighbours([&](Index j) { diagonal += j == i ? 0 : coupling(i, j); });
    neighbours([&](Index j) { emit(j, j == i ? diagonal : -coupling(i, j)); });
}

Matrix grid5(Index side, double unused, const Monitor& monitor);
Matrix grid7(Index side, double unused, const Monitor& monitor);
Matrix grid27(Index side, double unused, const Monitor& monitor);
Matrix block3(Index side, double unused, const Monitor& monitor);
Matrix convection_diffusion(Index side, double peclet, const Monitor& monitor);
Matrix helmholtz(Index side, double wavelengths, const Monitor& monitor);

Matrix arrow(Index rows, double unused, const Monitor& monitor);
Matrix banded(Index rows, double half_bandwidth, const Monitor& monitor);
Matrix random(Index rows, double draws, const Monitor& monitor);
Matrix rmat(Index scale, double draws, const Monitor& monitor);

Matrix mesh(Index points, double neighbours, const Monitor& monitor);

} // namespace sparsescope::builders
