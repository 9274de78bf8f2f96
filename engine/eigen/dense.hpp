#pragma once

#include "engine/linalg/block_algebra.hpp"

#include <Eigen/Core>

#include <functional>
#include <optional>
#include <utility>

namespace sparsescope::eigen {

/// Of two eigenvalues, the one with the higher rank is wanted first.
using Rank = std::function<double(Complex)>;

/// Blocks of vectors by the BLAS, and small eigenproblems by LAPACK. T is double or Complex.
template <class T>
struct Dense {
    using Block = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
    using View = const Eigen::Ref<const Block>&;

    /// Not yet filled.
    static Block room(Eigen::Index rows, Eigen::Index cols);
    static Block from(const Columns& columns);
    static Columns columns(View block);
    /// The same memory, so `block` must not be an expression.
    static VectorBlock<T> vectors(View block);
    /// Seeded, within [-1, 1).
    static Block random(Index rows, Eigen::Index cols, std::uint64_t seed);

    /// a' b
    static Block inner(View a, View b);
    static Block times(View a, View b);
    static Block times(const Matrix& a, View b);
    /// c -= a b
    static void subtract(Eigen::Ref<Block>&& c, View a, View b);

    struct Pairs {
        Eigen::VectorXd values; ///< Ascending.
        Block vectors;
    };
    /// Of a y = λ b y. An empty `b` is the identity. Nothing unless it is positive definite.
    static std::optional<Pairs> hermitian_pairs(Block a, Block b = {});
    /// The same, where eigenvalues may differ by many powers of ten. Those that the rounding of the largest
    /// would spoil are found again among themselves.
    static std::optional<Pairs> graded_pairs(const Block& a, const Block& b);

    /// h = z t z', where t is triangular, but for blocks of two rows that hold the complex pairs of a real h.
    struct Schur {
        Block t;
        Block z;

        [[nodiscard]] Complex value(Eigen::Index k) const;
        /// `count`, or one more if that would cut a block.
        [[nodiscard]] Eigen::Index whole(Eigen::Index count) const {
            return count > 0 && count < t.rows() && t(count, count - 1) != T{} ? count + 1 : count;
        }
    };
    /// The first `leading` eigenvalues are those of the highest rank, in order. Nothing if h is not finite.
    static std::optional<Schur> ordered_schur(Block h, const Rank& rank, Eigen::Index leading);
};

struct GeneralPairs {
    Eigen::VectorXcd values;
    Eigen::MatrixXcd vectors;
};

/// The vectors of a real matrix's real eigenvalues are real.
GeneralPairs general_pairs(Eigen::MatrixXd a);
GeneralPairs general_pairs(Eigen::MatrixXcd a);

} // namespace sparsescope::eigen
