#pragma once

#include "engine/direct/decomposition.hpp"

// What the back ends share about dense factorizations. Both hold the factors as LAPACK does: in place of
// the matrix, column by column. QR works on the conjugate transpose of a wide matrix.
namespace sparsescope {

struct DenseLayout {
    Method method;
    bool flipped; ///< The matrix is wide.
    Index rows;   ///< Of the array, so at least `cols`.
    Index cols;

    /// Throws MemoryError unless the matrix and its factors fit into `free` bytes.
    DenseLayout(const Matrix& a, const DirectSettings& settings, Count free, bool gpu);

    [[nodiscard]] Count size() const { return Count{rows} * cols; }

    /// The matrix, or its conjugate transpose.
    [[nodiscard]] Matrix upright(const Matrix& a) const;
    [[nodiscard]] Scales upright(const Scales& scales) const;

    /// Sets the report's fault and rank from its pivots.
    void judge_pivots(const Matrix& a, const DirectSettings& settings, DirectReport& report) const;

    /// The counts of the factors.
    [[nodiscard]] FactorSet describe() const;
    /// `q` is empty unless the method is QR.
    [[nodiscard]] std::vector<NamedMatrix> parts(const Vector& packed, const Vector& q) const;
};

} // namespace sparsescope
