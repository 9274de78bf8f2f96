#include "engine/eigen/rayleigh_ritz.hpp"

#include "engine/linalg/residual.hpp"

namespace sparsescope::eigen {

template <class T>
std::optional<Modes> rayleigh_ritz(const Pencil& pencil, typename Dense<T>::View x) {
    using D = Dense<T>;
    using Block = typename D::Block;
    Block forces = D::times(pencil.k, x);
    const Eigen::Map<const Eigen::VectorXd> sizes(pencil.k_sizes.data(), pencil.size());
    for (Eigen::Index j = 0; j < x.cols(); ++j) {
        // So many digits cancel in a smooth mode of a slender structure that the sum needs twice the
        // precision.
        if (sizes.dot(x.col(j).cwiseAbs2()) > 1e6 * std::abs(x.col(j).dot(forces.col(j)))) {
            const Vector zero(Buffer<T>(pencil.size(), T{}));
            forces.col(j) = -D::from({exact_residual_of(pencil.k, D::columns(x.col(j)).front(), zero)});
        }
    }
    const Block k = D::inner(x, forces);
    const Block m = D::inner(x, D::times(pencil.m, x));
    std::optional<typename D::Pairs> pairs = D::graded_pairs(k, m);
    pairs = pairs ? pairs : D::graded_pairs(m, k);
    if (!pairs) {
        return std::nullopt;
    }
    // LAPACK's small eigenvalues carry the rounding of the large ones, and the quotients do not.
    const Block stiffnesses = D::inner(pairs->vectors, D::times(k, pairs->vectors));
    const Block masses = D::inner(pairs->vectors, D::times(m, pairs->vectors));
    Modes modes;
    for (Eigen::Index j = 0; const Vector& shape : D::columns(D::times(x, pairs->vectors))) {
        modes.push_back({real_part(stiffnesses(j, j)) / real_part(masses(j, j)), shape});
        ++j;
    }
    std::erase_if(modes, [](const Mode& mode) { return !is_finite(mode.value); });
    return modes;
}

template std::optional<Modes> rayleigh_ritz<double>(const Pencil&, Dense<double>::View);
template std::optional<Modes> rayleigh_ritz<Complex>(const Pencil&, Dense<Complex>::View);

Columns shapes_of(const Modes& modes) {
    Columns shapes;
    std::ranges::transform(modes, std::back_inserter(shapes), &Mode::shape);
    return shapes;
}

} // namespace sparsescope::eigen
