#include "engine/diagnosis/lanczos.hpp"

#include "engine/core/error.hpp"
#include "engine/core/memory.hpp"

#include <Eigen/Eigenvalues>
#include <Spectra/SymEigsSolver.h>

namespace sparsescope {
namespace {

/// Spectra 1.0 is real. A Hermitian operator is a real symmetric one on the real and imaginary parts, with
/// each eigenvalue twice.
struct RealOperator {
    using Scalar = double;

    Index size;
    bool complex;
    const std::function<Vector(const Vector&)>& apply;

    [[nodiscard]] Eigen::Index rows() const { return Count{size} * (complex ? 2 : 1); }
    [[nodiscard]] Eigen::Index cols() const { return rows(); }

    void perform_op(const double* x, double* y) const {
        if (complex) {
            const auto* const pairs = reinterpret_cast<const Complex*>(x);
            std::ranges::copy(*apply(Vector(Buffer<Complex>(pairs, pairs + size))).as<Complex>(),
                              reinterpret_cast<Complex*>(y));
        } else {
            std::ranges::copy(*apply(Vector(Buffer<double>(x, x + size))).as<double>(), y);
        }
    }
};

std::optional<Eigenvalue> by_dense_matrix(const RealOperator& product, End end) {
    Eigen::MatrixXd dense(product.rows(), product.cols());
    for (Eigen::Index j = 0; j < product.cols(); ++j) {
        const Eigen::VectorXd unit = Eigen::VectorXd::Unit(product.rows(), j);
        product.perform_op(unit.data(), dense.col(j).data());
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(dense, Eigen::EigenvaluesOnly);
    if (solver.info() != Eigen::Success) {
        return std::nullopt;
    }
    const double lowest = solver.eigenvalues().minCoeff();
    const double highest = solver.eigenvalues().maxCoeff();
    return Eigenvalue{end == End::lowest || (end == End::largest_magnitude && -lowest > highest) ? lowest
                                                                                                 : highest};
}

} // namespace

std::optional<Eigenvalue> extreme_eigenvalue(Index size, bool complex,
                                             const std::function<Vector(const Vector&)>& apply, End end,
                                             int most_products) {
    constexpr int vectors = 24;
    RealOperator product{size, complex, apply};
    if (product.rows() <= 4 * vectors) {
        return by_dense_matrix(product, end);
    }
    require_memory(product.rows() * 2 * vectors * Count{sizeof(double)}, "The Lanczos vectors");
    const Spectra::SortRule rule = end == End::lowest    ? Spectra::SortRule::SmallestAlge
                                   : end == End::highest ? Spectra::SortRule::LargestAlge
                                                         : Spectra::SortRule::LargestMagn;
    // A rough figure comes first, since the ends of a mesh's spectrum are crowded and slow to resolve.
    std::optional<Eigenvalue> found;
    Eigen::VectorXd start;
    for (const double tolerance : {1e-2, 1e-4, 1e-8}) {
        Spectra::SymEigsSolver<RealOperator> solver(product, 1, vectors);
        try {
            found ? solver.init(start.data()) : solver.init();
            solver.compute(rule, std::max(1, 2 * most_products / vectors), tolerance);
        } catch (const Error&) {
            throw;
        } catch (const std::runtime_error&) { // Its inner eigensolver met numbers that are not finite.
            break;
        }
        if (solver.info() != Spectra::CompInfo::Successful) {
            break;
        }
        found = {solver.eigenvalues()[0], tolerance};
        // Alone, an eigenvector would end the recurrence at its first step.
        start = solver.eigenvectors().col(0) +
                Spectra::SimpleRandom<double>(1).random_vec(product.rows()).normalized() * tolerance;
        most_products -= static_cast<int>(solver.num_operations());
    }
    return found;
}

} // namespace sparsescope
