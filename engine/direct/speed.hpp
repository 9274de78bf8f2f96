#pragma once

#include "engine/core/matrix.hpp"

namespace sparsescope {

/// What the CPU's sparse factorizations reach on large fronts.
inline double cpu_flops_per_second(int threads) {
    return 35e9 * std::sqrt(threads);
}

/// What those reach that have no dense kernels: CHOLMOD's LDL', and Eigen's.
inline constexpr double simplicial_flops_per_second = 3e9;

/// METIS takes ten times as long as AMD, and on a mesh it more than halves the flops. `seconds` is what
/// factoring would take in AMD's order, if the matrix were real.
inline bool does_dissection_pay(const Matrix& a, double seconds) {
    return 0.55 * seconds * (a.is_complex() ? 4 : 1) > 6e-6 * a.rows() + 3e-8 * a.nnz();
}

} // namespace sparsescope
