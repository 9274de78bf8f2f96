#include "engine/core/timings.hpp"
#include "engine/linalg/eigen_view.hpp"
#include "tests/bench/peers.hpp"

#include <Eigen/IterativeLinearSolvers>

namespace sparsescope::bench {

Cg eigenCg(const Matrix& a, const Vector& b) {
    return [csr = a.as<double>(), rhs = b.as<double>()](int iterations) {
        const auto matrix = eigen_view(csr);
        Eigen::ConjugateGradient<EigenSparse<double>, Eigen::Lower | Eigen::Upper,
                                 Eigen::IdentityPreconditioner>
            cg(matrix);
        cg.setTolerance(0).setMaxIterations(iterations);
        Buffer<double> x(rhs->size());
        const Stopwatch watch;
        eigen_view(x) = cg.solve(eigen_view(*rhs));
        return Run{watch.seconds(), Vector(std::move(x))};
    };
}

} // namespace sparsescope::bench
