#pragma once

#include "engine/core/matrix.hpp"

#include <functional>

namespace sparsescope::bench {

struct CgRun {
    double seconds = 0; ///< Of the iterations, with the matrix already in place.
    Vector x;
};

/// Runs exactly so many iterations of CG without a preconditioner, from x = 0.
using Cg = std::function<CgRun(int iterations)>;

/// Eigen's ConjugateGradient on a row-major matrix with both triangles, the form that it runs in parallel.
Cg eigenCg(const Matrix& a, const Vector& b);

/// The textbook loop: cuSPARSE's CSR product, cuBLAS for the vectors, and scalars on the host.
Cg textbookGpuCg(const Matrix& a, const Vector& b);

} // namespace sparsescope::bench
