#pragma once

#include "engine/core/matrix.hpp"

#include <optional>

namespace sparsescope {

/// A pair with K x = λ M x, and how well it meets that.
struct Mode {
    Complex value{};
    Vector shape{};
    double residual = 1; ///< |K x - λ M x| / |λ M x|, with each row weighted by its size.
    double backward_error = 1;
    double rounding = 0; ///< How far λ moves if each entry of K and M moves by one rounding.

    /// As that of a rigid-body mode is.
    [[nodiscard]] bool may_be_zero() const { return std::abs(value) <= 4 * rounding; }
    [[nodiscard]] bool is_held_by_rounding() const {
        return backward_error <= 2e-14 || (backward_error <= 1e-11 && residual * std::abs(value) <= rounding);
    }
    [[nodiscard]] bool meets(double tolerance) const {
        return residual <= tolerance || is_held_by_rounding();
    }
    /// In cycles for each unit of time.
    [[nodiscard]] double frequency() const;
};

using Modes = std::vector<Mode>;

/// The two matrices of K x = λ M x, in one field.
struct Pencil {
    /// Without a mass, M is the identity.
    Pencil(const Matrix& stiffness, const std::optional<Matrix>& mass, bool is_hermitian, bool in_complex);

    Matrix k;
    Matrix m;
    bool hermitian;
    Buffer<double> k_sizes; ///< The magnitudes on the diagonal, or the sum of a row that has a zero there.
    Buffer<double> m_sizes;
    Index masses = 0;               ///< The rows where M(i, i) is positive.
    double least_ratio = 0;         ///< Of K(i, i) / M(i, i) among those. The lowest eigenvalue is no higher.
    double softest = 0;             ///< The least ratio of a row's two sizes, where it has both.
    bool has_negative_mass = false; ///< The diagonal of M shows that it is not semi-definite.
    Index constraints = 0;          ///< The rows with no mass, and no positive stiffness on the diagonal.

    [[nodiscard]] Index size() const { return k.rows(); }
    [[nodiscard]] bool has_massless() const { return masses < size(); }
    /// The size of an eigenvalue in the middle of the spectrum.
    [[nodiscard]] double scale() const;
    /// K - shift M
    [[nodiscard]] Matrix shifted(Complex shift) const;
    /// A row of a mode's residual is divided by the root of its size in K, plus this times its size in M. So
    /// neither units nor a penalty matter.
    [[nodiscard]] double mass_weight(Complex eigenvalue) const {
        return std::max(std::abs(eigenvalue), softest);
    }
    /// What a residual is relative to. An eigenvalue near zero is judged beside the `largest` that was found.
    [[nodiscard]] double reference(const Mode& mode, double largest) const;

    /// Recomputes each mode's figures from the matrices, by code that no eigensolver shares.
    void judge(Modes& modes) const;
};

/// Scales a shape to a modal mass of 1 if `by_mass`, or else to a peak of 1. Its peak becomes real and
/// positive.
void normalise(Mode& mode, const Pencil& pencil, bool by_mass);

} // namespace sparsescope
